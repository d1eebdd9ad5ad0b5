#!/usr/bin/env bash
# Installs JUnit, and runs the tests of unit-test courses that need it or are slow.
set -euo pipefail
# shellcheck source=.ci/packages.sh
. .ci/packages.sh

need_packages junit4 junit5 libhamcrest-java libassertj-core-java libmockito-java
cargo test --locked --test units -- --ignored
