//! Marks for spreadsheets, scripts and the LMS.

mod changes;
mod explain;
mod json;
mod table;

pub use changes::changes;
pub use explain::explanation;
pub use json::write_json;
pub use table::marking_sheet;

use super::visibility::Reader;
use crate::prelude::*;
use crate::score::Class;
use crate::store::{ResultsFolder, atomic};

/// Writes `marks.csv` and `results.json`.
pub fn write(class: &Class<'_>, folder: &ResultsFolder) -> Result<()> {
    atomic::write(&folder.root().join("marks.csv"), table::marks_csv(class))?;
    Ok(atomic::replace(&results_path(folder), |file| write_json(class, Reader::Staff, None, file))?)
}

fn results_path(folder: &ResultsFolder) -> PathBuf {
    folder.root().join("results.json")
}
