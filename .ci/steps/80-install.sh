#!/usr/bin/env bash
# Installs the grader from its package, and has that copy do its job away from the checkout. An
# install from git builds a clean clone, as the rest of CI does.
# Also lints the release workflow, and tries the JSON Schema with a validator that is not ours.
set -euo pipefail

checkout=$PWD
target=${CARGO_TARGET_DIR:-$checkout/target}
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

echo "Linting the release workflow"
if ! command -v actionlint >/dev/null; then
  micromamba create -q -y -p "$scratch/tools" -c conda-forge actionlint
  PATH=$PATH:$scratch/tools/bin
fi
actionlint .github/workflows/*.yml

echo "Trying the schema"
if ! /usr/bin/python3 -c 'import jsonschema' 2>/dev/null; then
  apt-get update -qq
  DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends python3-jsonschema
fi
fits_schema() {
  /usr/bin/python3 -c 'import json, sys, tomllib; json.dump(tomllib.load(sys.stdin.buffer), sys.stdout)' |
    /usr/bin/python3 -m jsonschema docs/grader.schema.json
}
fits_schema <grader.toml
for mistake in 'time_limt = 2' 'marks = "ten"' 'marks = -1' 'compare = "loose"'; do
  if printf '[problems.p1]\n%s\n' "$mistake" | fits_schema 2>/dev/null; then
    echo "the schema accepts $mistake" >&2
    exit 1
  fi
done

echo "Installing from the package"
cargo package --quiet --locked --no-verify --allow-dirty --target-dir "$scratch/packaging"
crate=$(echo "$scratch"/packaging/package/grader-*.crate)
size=$(stat -c %s "$crate")
echo "The package is $((size / 1024)) KiB"
if ((size > 7 * 1024 * 1024)); then
  echo "that is too close to the 10 MB that crates.io allows" >&2
  exit 1
fi
mkdir "$scratch/source"
# With the archive's old dates, Cargo would take the checkout's build for this one.
tar --touch -xzf "$crate" -C "$scratch/source" --strip-components=1
# Sharing the build folder spares compiling the dependencies again.
cargo install --quiet --debug --locked --target-dir "$target" --root "$scratch/installed" \
  --path "$scratch/source"
rm -rf "$scratch/source" "$scratch/packaging"

echo "Grading the example course with that copy"
cd "$scratch"
export PATH=$scratch/installed/bin:$PATH GRADER_CACHE_DIR=$scratch/cache
grader --version
grader init --example course >/dev/null
cd course
for part in grader.toml suites reference examples/class; do
  diff -r "$checkout/$part" "$part"
done
# The endless loop would only add waiting.
rm -r examples/class/endless-loop
grader grade examples/class --out marked --json >results.json
/usr/bin/python3 -c 'import json, sys
marks = {each["id"]: each["automatic"] for each in json.load(sys.stdin)["students"]}
sys.exit(None if marks["right-java"] == marks["right-rust"] == 40 > marks["crash"] else str(marks))' <results.json
grader pack --output ../pack
cp examples/class/right-java/*.java ../pack
cd ../pack
grader check --problem p1 --case 'sample*'
