#!/usr/bin/env bash
# Audits the four shipped suites, and hunts every known solution: each bug must be exposed by a
# small input, and no right solution by any. Also runs the slower tests of hunt, audit and init.
set -euo pipefail

cargo test --locked --test author -- --ignored --nocapture
