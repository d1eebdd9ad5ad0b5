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
use crate::threads::both;

/// Writes `marks.csv` and `results.json`, which has a piece for each student. That is replaced last,
/// so that a command which could not write the table can still say whose mark moved when it is repeated.
pub(super) fn write(
    class: &Class<'_>,
    folder: &ResultsFolder,
    earlier: Option<Earlier>,
) -> Result<Vec<PieceSpan>> {
    let write_table = || atomic::write(&folder.root().join("marks.csv"), table::marks_csv(class));
    let mut table = Ok(());
    let pieces = spliced::replace(&results_path(folder), earlier, |out| {
        let written;
        (written, table) =
            both(|| json::write_in_pieces(class, Reader::Staff, None, out), write_table);
        written.and(table.clone().map_err(|Fault(why)| std::io::Error::other(why)))
    });
    table?;
    pieces
}

pub(super) fn results_path(folder: &ResultsFolder) -> PathBuf {
    folder.root().join("results.json")
}
