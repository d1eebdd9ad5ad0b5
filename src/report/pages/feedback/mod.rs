//! What each student is told, as a page and as plain text.

mod page;
mod plain;
mod sheet;

use std::ffi::OsString;
use std::fs;

use sheet::FeedbackSheet;

use super::document::SIGNATURE;
use crate::paths;
use crate::prelude::*;
use crate::score::Class;
use crate::store::{ResultsFolder, atomic};

pub fn write(class: &Class<'_>, folder: &ResultsFolder) -> Result<(), Fault> {
    let feedback = folder.root().join("feedback");
    let mut current = BTreeSet::new();
    for (student, marks) in class.students() {
        let sheet = FeedbackSheet::new(class, student, marks, folder)?;
        let stem = student.identity.id.file_stem();
        atomic::write(&feedback.join(format!("{stem}.html")), page::render(&sheet))?;
        atomic::write(&feedback.join(format!("{stem}.txt")), plain::render(&sheet))?;
        current.insert(format!("{stem}.html").to_lowercase());
    }
    remove_others(&feedback, &current)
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
