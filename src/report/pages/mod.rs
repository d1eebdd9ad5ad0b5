//! The class report and each student's feedback, and the parts that the marking page shares.

pub mod document;
pub mod failure;
mod feedback;
pub mod groups;
pub mod highlight;
mod overview;
pub mod similarity;
pub mod wording;

use crate::prelude::*;
use crate::score::Class;
use crate::store::{ResultsFolder, atomic};

/// Writes `report.html`, and `feedback/ID.html` and `feedback/ID.txt` for each student.
pub fn write(class: &Class<'_>, folder: &ResultsFolder) -> Result<()> {
    feedback::write(class, folder)?;
    Ok(atomic::replace(&folder.root().join("report.html"), |file| overview::write(class, file))?)
}
