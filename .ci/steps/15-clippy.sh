#!/usr/bin/env bash
# Lints all of the Rust, and then the code that only macOS and Windows compile.
set -euo pipefail

cargo clippy --locked --all-targets --target-dir "${CARGO_TARGET_DIR:-target}/clippy" -- -D warnings

# Nothing is linked or run, so the targets' standard libraries are enough. conda-forge has them,
# with the compiler that they must match.
rust=1.96
targets=(aarch64-apple-darwin x86_64-pc-windows-msvc)
build=$(realpath -m "${CARGO_TARGET_DIR:-target}/platforms")
toolchain=$build/rust-$rust

if [ ! -e "$toolchain/installed" ]; then
  packages=(rust "rust-std-$(rustc --print host-tuple)" "${targets[@]/#/rust-std-}")
  rm -rf "$toolchain"
  # Their dependencies are a C compiler, which the system has, and Windows itself.
  micromamba create --quiet --yes --prefix "$toolchain" --channel conda-forge --no-deps \
    "${packages[@]/%/=$rust}"
  touch "$toolchain/installed"
fi

# Without `pure`, blake3 would need a C compiler for each target.
PATH=$toolchain/bin:$PATH cargo clippy --locked --target-dir "$build" --features blake3/pure \
  "${targets[@]/#/--target=}" -- -D warnings
