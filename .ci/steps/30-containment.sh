#!/usr/bin/env bash
# The misbehaving programs in every tier, as root and as an ordinary user.
set -euo pipefail
# shellcheck source=.ci/packages.sh
. .ci/packages.sh

need_packages python3 g++ make

# Many of the programs only sleep, so more tests than cores can run at once.
cargo test --locked --test containment -- --ignored --test-threads 4
