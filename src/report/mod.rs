//! Shows a graded class: in the terminal, as pages, and as files for other programs.

pub mod given;
pub mod gradebook;
pub mod gradescope;
pub mod junit;
mod languages;
pub mod pages;
pub mod terminal;
mod unit;
mod visibility;

pub use visibility::Reader;

use crate::prelude::*;
use crate::score::Class;
use crate::store::ResultsFolder;
use crate::threads::try_each;

/// Rewrites every file that is made from the record and the marks. Hold the folder's lock.
pub fn publish(class: &Class<'_>, folder: &ResultsFolder) -> Result<()> {
    try_each(&[gradebook::write, pages::write_report, pages::write_feedback], |write| {
        write(class, folder)
    })
}
