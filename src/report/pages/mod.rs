//! The class report and each student's feedback, and the parts that the marking page shares.

pub mod document;
pub mod failure;
mod feedback;
pub mod groups;
pub mod highlight;
mod identical;
mod overview;
pub mod similarity;
pub mod wording;

pub use feedback::{Addressee, feedback_of};
pub(super) use feedback::{FeedbackFiles, quoted_sources, write_feedback};

use super::spliced::{self, Earlier, PieceSpan, Splicer};
use crate::prelude::*;
use crate::score::Class;
use crate::store::ResultsFolder;

/// Its first piece has the details of every failure, and each student has one of the rest.
pub(super) fn write_report(
    class: &Class<'_>,
    folder: &ResultsFolder,
    earlier: Option<Earlier>,
) -> Result<Vec<PieceSpan>> {
    spliced::replace(&report_path(folder), earlier, |out| overview::write(class, folder, &[], out))
}

/// The report on those who have finished, for as long as others hold a run up.
pub fn write_report_so_far(
    class: &Class<'_>,
    folder: &ResultsFolder,
    still_running: &[&Identity],
) -> Result<()> {
    let write = |out: &mut Splicer<'_>| overview::write(class, folder, still_running, out);
    spliced::replace(&folder.report_so_far(), None, write).map(drop)
}

pub(super) fn report_path(folder: &ResultsFolder) -> PathBuf {
    folder.root().join("report.html")
}
