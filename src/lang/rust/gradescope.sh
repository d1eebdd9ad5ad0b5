# shellcheck shell=bash
# Ubuntu's own Rust is old. This one goes where a user other than root can reach it.
install_rust() {
  ! command -v rustc >/dev/null || return 0
  install_packages ca-certificates curl gcc libc6-dev
  curl --proto '=https' --tlsv1.2 -fsS https://sh.rustup.rs |
    RUSTUP_HOME=/opt/rust/rustup CARGO_HOME=/opt/rust/cargo \
      sh -s -- -y --profile minimal --no-modify-path
}

use_rust() {
  [ ! -d /opt/rust/cargo/bin ] || export RUSTUP_HOME=/opt/rust/rustup PATH=/opt/rust/cargo/bin:$PATH
}
