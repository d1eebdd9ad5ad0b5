//! Everything kept on disk. Files are plain, versioned and replaced atomically.

pub mod atomic;
pub mod cache;
pub mod hunts;
pub mod marks;
mod results;
mod sources;

pub use marks::{deadlines, mark};
pub use results::{Lock, ResultsFolder, read_versioned, save_json};
