//! The types that every layer speaks in. Nothing here does I/O.

mod course;
mod digest;
mod execution;
mod files;
mod marks;
mod program;
mod record;
mod submission;

pub use course::*;
pub use digest::{Digest, *};
pub use execution::{Execution, Limits, *};
pub use files::{FileSet, RelPath, digest_files};
pub use marks::*;
pub use program::{Build, BuildFailure, EntryPoint, Program};
pub use record::{Hint, *};
pub use submission::{Submission, *};
