//! Reads folders and archives of any kind into memory, within limits and without clutter.

mod archive;
mod budget;
mod documents;
mod entry;
mod file_count;
mod from_disk;
mod gather;
pub mod kinds;
pub mod limits;
mod links;
mod open_archive;
mod seven_z;
mod tars;
mod tree;
mod zips;

pub use entry::Refusal;
pub use gather::{Gathered, Omission};
pub use tree::Node;
