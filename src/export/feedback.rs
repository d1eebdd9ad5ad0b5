//! The archive in which an LMS takes feedback back, named as its download was.

use std::io::{Cursor, Write};

use zip::write::SimpleFileOptions;

use super::plan::{ExportPlan, MarkChange, PlannedMark, came_from};
use crate::lms::{FeedbackFile, LmsSheet};
use crate::prelude::*;
use crate::report::pages::feedback_of;
use crate::score::{Class, Match};
use crate::store::ResultsFolder;

pub struct Feedback<'a> {
    /// `html` or `txt`.
    pub ending: &'a str,
    /// As [`FeedbackFile::folder`].
    pub folder: &'a str,
}

pub struct Archive {
    pub bytes: Vec<u8>,
    pub pages: usize,
    /// Exported students whose feedback has no place in it.
    pub skipped: Vec<String>,
}

/// The feedback, if any, of everyone whose mark is exported; the marks too, if the LMS wants that.
/// `None` if there is nothing to put in it.
pub fn archive(
    class: &Class<'_>,
    plan: &ExportPlan<'_>,
    folder: &ResultsFolder,
    feedback: Option<&Feedback<'_>>,
) -> Result<Option<Archive>> {
    let mut files = BTreeMap::new();
    let mut skipped = Vec::new();
    let LmsSheet { format, sheet, students, .. } = plan.sheet;
    for PlannedMark { person, found, outcome } in &plan.entries {
        let is_exported = person.total.is_some() && !matches!(outcome, MarkChange::LeftOut(_));
        let (Some(feedback), Some(index), Match::Row(row), true) =
            (feedback, person.submission, found, is_exported)
        else {
            continue;
        };
        let student = &class.record.students[index];
        let file = FeedbackFile {
            name: &format!("feedback.{}", feedback.ending),
            identity: &student.identity,
            is_own_download: came_from(class, plan.sheet, person),
            row: &students[*row],
            sheet,
            folder: feedback.folder,
        };
        match format.feedback_path.and_then(|path_for| path_for(&file)) {
            Some(path) => {
                let page = feedback_of(class, index, folder, feedback.ending)?;
                files.insert(path, page.into_bytes());
            }
            None => skipped.push(person.id.to_string()),
        }
    }
    let pages = files.len();
    files.extend(format.path_in_archive.map(|path_for| (path_for(sheet), plan.file())));
    if files.is_empty() {
        return Ok(None);
    }
    let bytes = zip(&files).map_err(|cause| Fault::new(format!("cannot zip feedback: {cause}")))?;
    Ok(Some(Archive { bytes, pages, skipped }))
}

fn zip(files: &BTreeMap<String, Vec<u8>>) -> zip::result::ZipResult<Vec<u8>> {
    let mut writer = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (path, bytes) in files {
        writer.start_file(path, SimpleFileOptions::default())?;
        writer.write_all(bytes)?;
    }
    Ok(writer.finish()?.into_inner())
}
