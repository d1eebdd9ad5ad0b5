//! The class report and each student's feedback, and the parts that the marking page shares.

pub mod document;
pub mod failure;
mod feedback;
pub mod groups;
pub mod highlight;
mod overview;
pub mod similarity;
pub mod wording;

pub use feedback::{feedback_of, write_feedback};

use crate::prelude::*;
use crate::score::Class;
use crate::store::{ResultsFolder, atomic};

pub fn write_report(class: &Class<'_>, folder: &ResultsFolder) -> Result<()> {
    Ok(atomic::replace(&folder.root().join("report.html"), |file| overview::write(class, file))?)
}
