//! What each student is told, as a page and as plain text.

mod commented;
mod page;
mod plain;
mod sheet;

use std::ffi::OsString;
use std::fs;

pub use commented::quoted_sources;
use sheet::FeedbackSheet;

use super::document::SIGNATURE;
use crate::paths;
use crate::prelude::*;
use crate::score::Class;
use crate::store::{ResultsFolder, atomic};
use crate::threads::try_each;

const FOLDER: &str = "feedback";

/// `feedback/ID.html` and `feedback/ID.txt`.
pub fn feedback_paths(student: &StudentRecord, folder: &ResultsFolder) -> [PathBuf; 2] {
    ["html", "txt"].map(|ending| folder.root().join(FOLDER).join(name(student, ending)))
}

fn name(student: &StudentRecord, ending: &str) -> String {
    format!("{}.{ending}", student.identity.id.file_stem())
}

/// Writes both for each student whose place in the record `is_due`.
pub fn write_feedback(
    class: &Class<'_>,
    folder: &ResultsFolder,
    is_due: impl Fn(usize) -> bool,
) -> Result<()> {
    let due = class.students().enumerate().filter(|(index, _)| is_due(*index));
    try_each(&due.collect_vec(), |(_, (student, marks))| {
        let (sheet, [html, text]) =
            (FeedbackSheet::new(class, student, marks, folder)?, feedback_paths(student, folder));
        atomic::write(&html, page::render(&sheet))?;
        atomic::write(&text, plain::render(&sheet))
    })?;
    let current = class.students().map(|(student, _)| name(student, "html").to_lowercase());
    Ok(remove_others(&folder.root().join(FOLDER), &current.collect())?)
}

/// What `feedback/ID.ENDING` holds once it is up to date.
pub fn feedback_of(
    class: &Class<'_>,
    submission: usize,
    folder: &ResultsFolder,
    ending: &str,
) -> Result<String, Fault> {
    let (student, marks) =
        (&class.record.students[submission], &class.gradebook.students[submission]);
    let render = if ending == "txt" { plain::render } else { page::render };
    Ok(render(&FeedbackSheet::new(class, student, marks, folder)?))
}

/// Removes the feedback of students who have left the record, and no file that is not ours.
/// Names are compared in lower case, as many file systems compare them.
fn remove_others(feedback: &Path, current: &BTreeSet<String>) -> Result<(), Fault> {
    let is_stale = |name: &OsString| {
        let name = name.to_string_lossy().to_lowercase();
        name.ends_with(".html") && !current.contains(&name)
    };
    let names = paths::entries(feedback).map(|file| file.file_name());
    for page in names.filter(is_stale).map(|name| feedback.join(name)) {
        if fs::read_to_string(&page).is_ok_and(|html| html.contains(SIGNATURE)) {
            atomic::remove(&page.with_extension("txt")).and_then(|_| atomic::remove(&page))?;
        }
    }
    Ok(())
}
