#!/usr/bin/env bash
# Gradescope runs this once, as root, to build the autograder's image.
set -euo pipefail
umask 022

here=$(cd "$(dirname "$0")" && pwd)
needs_java=false needs_rust=false jdk=''
# shellcheck source=/dev/null
. "$here/settings.sh"

# A binary that this system cannot start fails the build, not every submission.
chmod 755 "$here/grader"
"$here/grader" --version

packages=()
if "$needs_java" && ! command -v javac >/dev/null; then
  packages+=("openjdk-$jdk-jdk-headless")
fi
if "$needs_rust" && ! command -v rustc >/dev/null; then
  packages+=(ca-certificates curl gcc libc6-dev)
fi
if ((${#packages[@]})); then
  apt-get update
  DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends "${packages[@]}"
fi

# Ubuntu's own Rust is old. This one goes where a user other than root can reach it.
if "$needs_rust" && ! command -v rustc >/dev/null; then
  export RUSTUP_HOME=/opt/rust/rustup CARGO_HOME=/opt/rust/cargo
  curl --proto '=https' --tlsv1.2 -fsS https://sh.rustup.rs |
    sh -s -- -y --profile minimal --no-modify-path
fi
