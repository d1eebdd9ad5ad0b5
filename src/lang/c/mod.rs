//! C and C++, which differ only in their [`profile::Dialect`].
//!
//! ```text
//! directives → outline → pool → selection → survey     which files make a program
//! options → compiler → build or make → rejection       building it
//! runtime → forking, binary → incident → hints         running it, and saying where it went wrong
//! ```

mod binary;
mod build;
mod compiler;
mod directives;
mod forkable;
mod formats;
mod headers;
mod hints;
mod incident;
mod keys;
mod language;
mod make;
mod messages;
mod options;
mod outline;
mod pool;
mod precompiled;
mod profile;
mod quick_link;
mod recipe;
mod rejection;
mod runtime;
mod selection;
mod shelf;
mod survey;
mod test_frameworks;
mod toolchain;
mod tracer;

pub use formats::is_native_library;
pub use language::{C, CPP};
