//! The types that every layer speaks in. Nothing here does I/O.

mod course;
mod digest;
mod execution;
mod files;
mod marks;
mod record;
mod submission;

pub use course::*;
pub use digest::*;
pub use execution::*;
pub use files::*;
pub use marks::*;
pub use record::*;
pub use submission::*;
