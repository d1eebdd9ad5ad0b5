#!/usr/bin/env bash
# Gradescope runs this once, as root, to build the autograder's image.
set -euo pipefail
umask 022

here=$(cd "$(dirname "$0")" && pwd)
languages='' packages=()
# shellcheck source=/dev/null
. "$here/settings.sh"

# A binary that this system cannot start fails the build, not every submission.
chmod 755 "$here/grader"
"$here/grader" --version

install_packages() {
  apt-get update
  DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends "$@"
}

((${#packages[@]} == 0)) || install_packages "${packages[@]}"
for language in $languages; do
  needed=needs_$language
  if "${!needed}"; then "install_$language"; fi
done
