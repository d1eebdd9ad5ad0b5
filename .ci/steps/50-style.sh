#!/usr/bin/env bash
# Runs the real Checkstyle, Clippy and Ruff. Checkstyle is unpacked and not installed, or every
# other step that grades the shipped course would wait for it.
set -euo pipefail
# shellcheck source=.ci/packages.sh
. .ci/packages.sh

need_packages python3 python3-venv

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
chmod 755 "$scratch"
/usr/bin/python3 -m venv "$scratch/tools"
"$scratch/tools/bin/pip" install --quiet ruff==0.17.8

jars=(checkstyle libantlr-java libantlr4-runtime-java libcommons-beanutils-java
  libcommons-collections3-java libcommons-logging-java libguava-java libpicocli-java libsaxonhe-java)
download() { (cd "$scratch" && apt-get download -qq -o APT::Sandbox::User=root "${jars[@]}"); }
download || { apt-get update -qq && download; }
for package in "$scratch"/*.deb; do
  dpkg-deb -x "$package" "$scratch/tools"
done
cat >"$scratch/tools/bin/checkstyle" <<SCRIPT
#!/bin/sh
exec java -cp '$scratch/tools/usr/share/java/*' com.puppycrawl.tools.checkstyle.Main "\$@"
SCRIPT
chmod 755 "$scratch/tools" "$scratch/tools/bin/checkstyle"

PATH=$scratch/tools/bin:$PATH cargo test --locked --test style -- --ignored
