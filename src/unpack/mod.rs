//! Reads folders and archives of any kind into memory, within limits and without clutter.

mod archive;
mod gather;
pub mod kinds;
pub mod limits;
mod tree;

pub use archive::Refusal;
pub use gather::{Gathered, Omission};
pub use tree::Node;
