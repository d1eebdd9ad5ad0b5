#!/usr/bin/env bash
# The misbehaving programs in every tier, as root and as an ordinary user.
set -euo pipefail

# Many of the programs only sleep, so more tests than cores can run at once.
cargo test --locked --test containment -- --ignored --test-threads 4
