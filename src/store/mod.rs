//! Everything kept on disk. Files are plain, versioned and replaced atomically.

pub mod atomic;
pub mod cache;
pub mod exports;
pub mod hunts;
mod large_record;
pub mod marks;
mod owner;
mod results;
pub mod secrets;
mod sources;

pub use marks::{deadlines, mark};
pub use owner::Owner;
pub use results::{Lock, ResultsFolder, read_versioned, save_json};
