#!/usr/bin/env bash
# Installs JUnit, and runs the tests of unit-test courses that need it or are slow.
set -euo pipefail

if [ ! -e /usr/share/java/junit-platform-launcher.jar ] || [ ! -e /usr/share/java/assertj-core.jar ]; then
  apt-get update -qq
  DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends \
    junit4 junit5 libhamcrest-java libassertj-core-java
fi
cargo test --locked --test units -- --ignored
