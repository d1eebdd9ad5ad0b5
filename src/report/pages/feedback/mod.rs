//! What each student is told, as a page and as plain text.

mod addressee;
mod commented;
mod files;
mod headline;
mod mistakes;
mod page;
mod plain;
mod sheet;

pub use addressee::Addressee;
pub use commented::quoted_sources;
pub use files::FeedbackFiles;
use sheet::FeedbackSheet;

use crate::prelude::*;
use crate::score::Class;
use crate::store::{ResultsFolder, atomic};

/// Writes both forms, to their [`FeedbackFiles::paths`].
pub fn write_feedback(
    class: &Class<'_>,
    to: &Addressee<'_>,
    folder: &ResultsFolder,
    [html, text]: &[PathBuf; 2],
) -> Result<(), Fault> {
    let sheet = FeedbackSheet::new(class, to, folder)?;
    atomic::write(html, page::render(&sheet))?;
    atomic::write(text, plain::render(&sheet))
}

/// What their file with this ending holds.
pub fn feedback_of(
    class: &Class<'_>,
    to: &Addressee<'_>,
    folder: &ResultsFolder,
    ending: &str,
) -> Result<String, Fault> {
    let render = if ending == "txt" { plain::render } else { page::render };
    Ok(render(&FeedbackSheet::new(class, to, folder)?))
}
