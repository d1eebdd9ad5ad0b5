#!/usr/bin/env bash
# Gradescope runs this as root for each submission. However the grader ends, a valid
# results.json is left behind. What is printed here is shown to staff alone.
set -uo pipefail
umask 022

# The folder that holds source/, submission/ and results/: on Gradescope, /autograder.
here=$(cd "$(dirname "$0")" && pwd)
root=${AUTOGRADER_ROOT:-${here%/source}}

mkdir -p "$root/results"
cat >"$root/results/results.json" <<'JSON'
{
  "score": 0,
  "output": "NOT GRADED: the autograder itself failed, so the score shown is not your mark. Submit again, and tell your instructor if this comes back.",
  "output_format": "text",
  "visibility": "visible",
  "stdout_visibility": "hidden",
  "extra_data": { "withheld": true },
  "tests": [{ "name": "NOT GRADED: the autograder failed", "status": "failed", "visibility": "visible" }]
}
JSON

grade() (
  hidden_tests='' seconds='' languages=''
  # shellcheck source=/dev/null
  . "$root/source/settings.sh" || exit
  # Student code runs as another user, to whom these must be closed.
  chmod 700 "$root/source" "$root/results" || exit
  [ ! -e "$root/submission_metadata.json" ] || chmod 600 "$root/submission_metadata.json" || exit

  work=$(mktemp -d) || exit
  trap 'rm -rf "$work"' EXIT
  chmod 755 "$work" && install -m 755 "$root/source/grader" "$work/grader" || exit
  for language in $languages; do "use_$language"; done

  # One process at a time, to fit in the default memory.
  GRADER_CACHE_DIR=$work/cache timeout --kill-after=10 "$seconds" \
    "$work/grader" gradescope run "$root/submission" \
    --config "$root/source/course/grader.toml" --results "$root/results/results.json" \
    --hidden-tests "$hidden_tests" --jobs 1 --fresh-jvm --no-cache
)

grade
status=$?
case $status in
0) ;;
124) echo "The grader was stopped close to Gradescope's time limit. The mark is withheld." ;;
*) echo "The grader ended with status $status. The mark is withheld." ;;
esac
