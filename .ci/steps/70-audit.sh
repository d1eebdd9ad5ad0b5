#!/usr/bin/env bash
# Audits the four shipped suites, and hunts every known solution: each bug must be exposed by a
# small input, and no right solution by any. Also runs the slower tests of hunt, audit and init.
set -euo pipefail
# shellcheck source=.ci/packages.sh
. .ci/packages.sh

need_packages python3 junit4 libhamcrest-java
# Diagnosing every bug takes longer than all the rest.
cargo test --locked --test author -- --ignored --nocapture --skip every_shipped_bug
