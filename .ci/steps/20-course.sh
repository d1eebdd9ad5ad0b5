#!/usr/bin/env bash
# The shipped course is built outside Cargo, so it is linted and checked here.
set -euo pipefail

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

echo "Linting the course's Rust"
lint_rust() {
    rustfmt --check --config-path . --edition 2021 --style-edition 2024 "$1"
    clippy-driver --edition 2021 -D warnings --emit metadata --out-dir "$scratch" "$1"
}
for source in reference/*.rs reference/solutions/*/right/*.rs examples/class/right-rust/grid_*.rs; do
    lint_rust "$source"
done

echo "Linting the course's Java"
mkdir "$scratch/library"
lint_java() {
    javac --release 11 -Xlint:all -Werror -cp "$scratch/library" "$@"
}
lint_java -d "$scratch/library" suites/brock/basicio/BasicIO/*.java
lint_java -d "$scratch/classes" suites/brock/checker/*.java tests/course/*.java \
    examples/class/right-java/*.java
for source in reference/solutions/*/right/*.java; do
    lint_java -d "$scratch/classes" "$source"
done

echo "Linting the example courses, but for their faulty students"
for course in examples/courses/*/; do
    mapfile -t sources < <(git ls-files "${course}class/right/*.java" "${course}provided/*.java")
    ((${#sources[@]} == 0)) || lint_java -d "$scratch/classes" "${sources[@]}"
done
lint_java -d "$scratch/classes" examples/courses/own-words/class/plain/*.java
lint_java -d "$scratch/classes" examples/courses/own-words/class/chatty/*.java
cp examples/courses/rust-driver/{provided,class/right}/*.rs "$scratch"
for source in "$scratch/main.rs" examples/courses/*/class/right-in-rust/*.rs; do
    lint_rust "$source"
done

echo "Rebuilding and validating the large cases"
for tool in generate validate; do
    rustc -O --edition 2021 --out-dir "$scratch" "reference/$tool.rs"
done
for input in suites/*/max-*.in; do
    problem=$(basename "$(dirname "$input")")
    "$scratch/generate" "$problem" 1 "$(basename "$input" .in)" | cmp - "$input"
    status=0
    "$scratch/validate" "$problem" <"$input" || status=$?
    if [ "$status" -ne 42 ]; then
        echo "$input is not fit to score" >&2
        exit 1
    fi
done

cargo test --locked --test course -- --ignored
