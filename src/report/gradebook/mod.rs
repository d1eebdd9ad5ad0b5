//! Marks for spreadsheets, scripts and the LMS.

use crate::class::Class;
use crate::error::Result;
use crate::store::ResultsFolder;

/// Writes `marks.csv` and `results.json`.
pub fn write(class: &Class<'_>, folder: &ResultsFolder) -> Result<()> {
    todo!()
}

/// The JSON document of `grade`, `check` and `report`.
pub fn write_json(class: &Class<'_>, writer: impl std::io::Write) -> std::io::Result<()> {
    todo!()
}

/// Whose mark moved since the results in `folder` were last published, from what to what and
/// why, as lines for the terminal. Call it before [`write`]. `before` is the record being replaced.
pub fn changes(
    class: &Class<'_>,
    before: &crate::model::RunRecord,
    folder: &ResultsFolder,
) -> Vec<String> {
    Vec::new()
}
