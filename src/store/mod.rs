//! Everything kept on disk. Files are plain, versioned and replaced atomically.

pub mod atomic;
pub mod attachments;
pub mod cache;
pub mod exports;
pub mod hunts;
mod large_record;
pub mod marks;
mod owner;
mod places;
mod results;
pub mod secrets;
mod sources;
mod versions;

pub use marks::{deadlines, mark};
pub use owner::Owner;
pub use places::Placer;
pub use results::{Lock, ResultsFolder, read_versioned, save_json};
pub use versions::WorkVersion;
