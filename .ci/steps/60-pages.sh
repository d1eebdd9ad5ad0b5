#!/usr/bin/env bash
# Checks the pages' JavaScript, then drives both pages in headless Chromium.
set -euo pipefail

missing=()
command -v chromium >/dev/null || missing+=(chromium fonts-dejavu-core)
command -v pdftotext >/dev/null || missing+=(poppler-utils)
command -v npm >/dev/null || missing+=(nodejs npm)
if ((${#missing[@]})); then
  apt-get update -qq
  DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}"
fi

tools=tests/browser
npm ci --prefix "$tools" --no-audit --no-fund
"$tools/node_modules/.bin/tsc" --project "$tools"
"$tools/node_modules/.bin/eslint" --config "$tools/eslint.config.js" --max-warnings 0 src "$tools"

# The tests' binary serves; `cargo build` would compile it again with other features.
cargo test --locked --no-run --test pages
GRADER=$(realpath "${CARGO_TARGET_DIR:-target}/debug/grader") node --test --test-concurrency 2 "$tools"/*.test.js
