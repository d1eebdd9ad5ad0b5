#!/usr/bin/env bash
# Installs JUnit, and runs the tests of unit-test courses that need it or are slow.
set -euo pipefail

packages=(junit4 junit5 libhamcrest-java libassertj-core-java libmockito-java)
if [ "$(dpkg-query -W -f '${db:Status-Status}\n' "${packages[@]}" 2>/dev/null | grep -cx installed)" != "${#packages[@]}" ]; then
  apt-get update -qq
  DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${packages[@]}"
fi
cargo test --locked --test units -- --ignored
