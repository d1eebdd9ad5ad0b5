//! Compiling and running Java and Rust, and the fast path's agreement with fresh JVMs.

#[path = "../common/mod.rs"]
mod common;

mod differential;
mod fast_path;
mod files_differential;
mod hidden;
mod java;
mod libraries;
mod mains;
mod other_jdks;
mod prose;
mod quick_rust;
mod rust;
mod shared_files;
mod support;
#[cfg(unix)]
mod toolchains;
