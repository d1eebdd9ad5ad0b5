#!/usr/bin/env bash
# Audits the four shipped suites, and hunts every known solution: each bug must be exposed by a
# small input, and no right solution by any.
set -euo pipefail

cargo test --locked --test author -- --ignored --nocapture
