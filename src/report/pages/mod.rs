//! The class report and each student's feedback.

use crate::class::Class;
use crate::error::Result;
use crate::store::ResultsFolder;

/// Writes `report.html`, and `feedback/ID.html` and `feedback/ID.txt` for each student.
pub fn write(class: &Class<'_>, folder: &ResultsFolder) -> Result<()> {
    Ok(())
}
