#!/usr/bin/env bash
# The tests that are too slow for `cargo test`, in the areas that have no step of their own.
set -euo pipefail

cargo test --locked --test core --test deploy --test intake --test pages --test release --test shapes \
  -- --ignored --skip slurm::
