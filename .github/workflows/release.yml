# Pushing a tag such as v0.1.0 builds a binary for each system and drafts a release with them.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: ubuntu-24.04, target: x86_64-unknown-linux-musl }
          - { os: ubuntu-24.04-arm, target: aarch64-unknown-linux-musl }
          - { os: macos-latest, target: aarch64-apple-darwin }
          - { os: macos-latest, target: x86_64-apple-darwin }
          - { os: windows-latest, target: x86_64-pc-windows-msvc }
    runs-on: ${{ matrix.os }}
    env:
      TARGET: ${{ matrix.target }}
    steps:
      - name: Keep line endings as they are committed
        run: git config --global core.autocrlf false
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - name: Install Rust
        run: rustup toolchain install stable --profile minimal --target "$TARGET" --no-self-update
      - name: Install musl
        if: runner.os == 'Linux'
        run: |
          sudo apt-get update
          sudo apt-get install -y musl-tools
          echo CC=musl-gcc >> "$GITHUB_ENV"
      - name: Link the C runtime in, so that students need nothing else
        if: runner.os == 'Windows'
        run: echo 'RUSTFLAGS=-C target-feature=+crt-static' >> "$GITHUB_ENV"
      - name: Build
        run: cargo +stable build --profile dist --locked --target "$TARGET"
      - name: Check a right answer with it
        if: matrix.target != 'x86_64-apple-darwin'
        run: |
          "target/$TARGET/dist/grader" check examples/class/right-java --case 'sample*'
      - name: Archive
        run: |
          mkdir dist archive
          cp LICENSE README.md archive/
          cd archive
          if [ "$RUNNER_OS" = Windows ]; then
            cp "../target/$TARGET/dist/grader.exe" .
            7z a "../dist/grader-$TARGET.zip" ./*
          else
            cp "../target/$TARGET/dist/grader" .
            tar -czf "../dist/grader-$TARGET.tar.gz" -- *
          fi
      - uses: actions/upload-artifact@v7
        with:
          name: ${{ matrix.target }}
          path: dist/

  draft:
    if: github.ref_type == 'tag'
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          merge-multiple: true
      - name: Draft the release
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          sha256sum grader-* > SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --draft --generate-notes grader-* SHA256SUMS
