//! Shows a graded class: in the terminal, as pages, and as files for other programs.

pub mod efficiency;
pub mod findings;
mod gathering;
pub mod given;
pub mod gradebook;
pub mod gradescope;
pub mod junit;
mod languages;
pub mod pages;
mod publishing;
mod spliced;
pub mod terminal;
mod unit;
mod visibility;
mod way;

pub use publishing::{Edition, publish};
pub use visibility::Reader;
