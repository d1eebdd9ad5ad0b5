#!/usr/bin/env bash
# Merges two markers' files with a real git, kills an import part of the way through, and runs the
# slower tests of marks.
set -euo pipefail

command -v git >/dev/null || apt-get install -y --no-install-recommends git
cargo test --test marks -- --ignored
