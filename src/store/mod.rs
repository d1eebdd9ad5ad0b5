//! Everything kept on disk. Files are plain, versioned and replaced atomically.

pub mod atomic;
pub mod cache;
pub mod marks;
mod results;

pub use results::{ResultsFolder, read_versioned, write_json};
