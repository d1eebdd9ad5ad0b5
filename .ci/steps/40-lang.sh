#!/bin/bash
# Lints and rebuilds the Java helpers, and holds the fast path equal to fresh JVMs on the oldest and
# the newest JDK as well as the system's. Those two also try the forms of main, what each lacks,
# and JUnit, which 35-units.sh installs.
set -euo pipefail

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
chmod 755 "$scratch"

helpers=src/lang/java/helpers
scripts/build-helpers.sh --check
cargo test --test lang -- --ignored

if ! command -v micromamba >/dev/null; then
    echo "micromamba is not installed, so JDK 11 and the newest JDK were not tried" >&2
    exit 0
fi
for package in openjdk=11 openjdk; do
    prefix="$scratch/${package/=/-}"
    micromamba create --quiet --yes --prefix "$prefix" --channel conda-forge "$package"
    "$prefix/bin/javac" -version
    JAVA_HOME="$prefix" cargo test --test lang -- --include-ignored --skip limits_are_judged \
        differential:: fast_path:: java::nothing_in_the_environment mains:: other_jdks::
    JAVA_HOME="$prefix" cargo test --test units -- --ignored runs_as_it_is_written
done
"$scratch/openjdk/bin/javac" -Xlint:all -Werror -d "$scratch/classes" "$helpers"/*.java
