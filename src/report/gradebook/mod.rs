//! Marks for spreadsheets, scripts and the LMS.

mod changes;
mod explain;
pub mod export;
mod json;
mod table;

use std::io;
use std::io::{BufWriter, Write};
use std::path::PathBuf;

pub use changes::changes;
pub use explain::explanation;
pub use table::marking_sheet;

use crate::class::Class;
use crate::error::Result;
use crate::store::{ResultsFolder, atomic};

/// Writes `marks.csv` and `results.json`.
pub fn write(class: &Class<'_>, folder: &ResultsFolder) -> Result<()> {
    atomic::write(&folder.root().join("marks.csv"), table::marks_csv(class))?;
    Ok(atomic::replace(&results_path(folder), |file| {
        let mut writer = BufWriter::with_capacity(1 << 16, file);
        json::write(class, false, &mut writer)?;
        writer.flush()
    })?)
}

/// The JSON document of `grade`, `check` and `report`.
pub fn write_json(class: &Class<'_>, writer: impl Write) -> io::Result<()> {
    json::write(class, true, writer)
}

fn results_path(folder: &ResultsFolder) -> PathBuf {
    folder.root().join("results.json")
}
