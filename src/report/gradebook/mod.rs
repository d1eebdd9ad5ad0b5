//! Marks for spreadsheets, scripts and the LMS.

mod changes;
mod explain;
mod json;
mod table;

pub use changes::changes;
pub(super) use changes::changes_among;
pub use explain::explanation;
pub use json::write_json;
pub use table::marking_sheet;

use super::spliced::{self, Earlier, PieceSpan};
use super::visibility::Reader;
use crate::prelude::*;
use crate::score::Class;
use crate::store::{ResultsFolder, atomic};

/// Writes `marks.csv` and `results.json`, which has a piece for each student.
pub(super) fn write(
    class: &Class<'_>,
    folder: &ResultsFolder,
    earlier: Option<Earlier>,
) -> Result<Vec<PieceSpan>> {
    atomic::write(&folder.root().join("marks.csv"), table::marks_csv(class))?;
    spliced::replace(&results_path(folder), earlier, |out| {
        json::write_in_pieces(class, Reader::Staff, None, out)
    })
}

pub(super) fn results_path(folder: &ResultsFolder) -> PathBuf {
    folder.root().join("results.json")
}
