#!/usr/bin/env bash
# Grades the example class on a quiet machine, then again and again with every core kept busy,
# and fails if any mark moves.
#
# Usage: scripts/fairness.sh [RUNS]     RUNS is 10 unless given; GRADER names a binary to use.
set -euo pipefail

runs=${1:-10}
if [[ ! $runs =~ ^[1-9][0-9]*$ ]]; then
  echo "usage: $0 [RUNS], where RUNS is a positive number" >&2
  exit 2
fi
grader=${GRADER:+$(realpath "$(command -v "$GRADER")")}
cd "$(dirname "$0")/.."
if [[ -z $grader ]]; then
  cargo build --release --quiet
  grader=${CARGO_TARGET_DIR:-target}/release/grader
fi

work=$(mktemp -d)
burners=()
clean_up() {
  if ((${#burners[@]})); then kill "${burners[@]}" 2>/dev/null || true; fi
  rm -rf "$work"
}
trap clean_up EXIT

grade() {
  local start=$SECONDS
  if ! "$grader" grade examples/class --no-cache --out "$work/$1" >"$work/log" 2>&1; then
    cat "$work/log" >&2
    exit 1
  fi
  printf '%-8s %4d s' "$1" $((SECONDS - start))
}

grade quiet
echo

# Linux shares the cores among sessions, and each graded program has its own, so each loop gets
# one too. A loop ends by itself if this script is killed.
cores=$(getconf _NPROCESSORS_ONLN)
for ((core = 0; core < cores; core++)); do
  # shellcheck disable=SC2016
  setsid bash -c 'while kill -0 "$1" 2>/dev/null; do :; done' busy $$ &
  burners+=($!)
done

for ((run = 1; run <= runs; run++)); do
  grade "busy-$run"
  if ! cmp -s "$work/quiet/marks.csv" "$work/busy-$run/marks.csv"; then
    echo "  the marks moved:"
    diff "$work/quiet/marks.csv" "$work/busy-$run/marks.csv" || true
    exit 1
  fi
  echo "  same marks"
done
echo "marks.csv was the same in $runs runs with $cores busy cores as in the quiet run"
