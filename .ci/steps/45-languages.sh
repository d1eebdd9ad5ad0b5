#!/usr/bin/env bash
# Lints our own Python and C, and tests Python, C, C++ and two languages that a course defines.
set -euo pipefail
# shellcheck source=.ci/packages.sh
. .ci/packages.sh

need_packages python3 python3-venv g++ make clang libclang-rt-dev gfortran perl

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
chmod 755 "$scratch"
/usr/bin/python3 -m venv "$scratch/python"
export PATH=$scratch/python/bin:$PATH
pip install --quiet pytest==9.2.0 ruff==0.17.8 mypy==2.5.0

echo "Linting Python, but for the faulty students"
examples=(examples/courses/py*/class/right examples/courses/pytest/{reference,tests})
ruff check --no-cache src/lang/python "${examples[@]}"
ruff format --no-cache --check src/lang/python "${examples[@]}"
mypy --strict --cache-dir "$scratch/mypy" src/lang/python/helpers src/lang/python/unit/_grader

echo "Linting C and C++"
strictly=(-Wall -Wextra -Werror -fsyntax-only)
runtime=src/lang/c/runtime
gcc "${strictly[@]}" -DPRELOADED "$runtime/watch.c"
cat "$runtime"/{watch,sanitizers,leaks}.c | gcc "${strictly[@]}" -x c -
gcc "${strictly[@]}" -DARGUMENT_BYTES=64 src/lang/forking.c
gcc "${strictly[@]}" "$runtime/start.c" examples/courses/c/class/right/*.c
g++ "${strictly[@]}" -I examples/courses/cpp/class/right examples/courses/cpp/provided/*.cpp

cargo test --locked --test languages -- --ignored
