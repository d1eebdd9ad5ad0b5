//! The archive in which an LMS takes feedback back, named as its download was.

use std::io::{Cursor, Write};

use zip::write::SimpleFileOptions;

use super::plan::{ExportPlan, MarkChange, PlannedMark, came_from};
use crate::lms::{FeedbackFile, LmsSheet};
use crate::prelude::*;
use crate::report::pages::{Addressee, feedback_of};
use crate::score::{Class, Match, Person};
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
    // The gradebook may show members that the roster does not, and the other way round.
    let people = plan.entries.iter().map(|entry| &entry.person).chain(&class.gradebook.people);
    let members = people.filter(|person| person.group.is_some());
    let members = grouped(members.filter_map(|person| Some((person.submission?, person))));
    for PlannedMark { person, found, outcome } in &plan.entries {
        let is_exported = person.total.is_some() && !matches!(outcome, MarkChange::LeftOut(_));
        let (Some(feedback), Match::Row(row), true) = (feedback, found, is_exported) else {
            continue;
        };
        let absentee = Identity::new(person.id.as_str(), "");
        let work = person.submission.map(|index| &class.record.students[index]);
        let file = FeedbackFile {
            name: &format!("feedback.{}", feedback.ending),
            identity: work.map_or(&absentee, |work| &work.identity),
            is_own_download: came_from(class, plan.sheet, person),
            row: &students[*row],
            sheet,
            folder: feedback.folder,
        };
        match format.feedback_path.and_then(|path_for| path_for(&file)) {
            Some(path) => {
                let to = addressee(class, plan.sheet, person, &members);
                files.insert(path, feedback_of(class, &to, folder, feedback.ending)?.into_bytes());
            }
            None => skipped.extend(work.map(|_| person.id.to_string())),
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

/// The whole group, where its `members` would all be sent the one file.
fn addressee<'a>(
    class: &'a Class<'_>,
    sheet: &LmsSheet,
    person: &'a Person,
    members: &BTreeMap<usize, Vec<&'a Person>>,
) -> Addressee<'a> {
    let is_shared = sheet.lists_groups() || !sheet.format.feedback_by_row;
    match person.submission.and_then(|index| members.get_key_value(&index)).filter(|_| is_shared) {
        Some((index, all)) => Addressee::group(&class.gradebook, *index, all.iter().copied()),
        None => Addressee::person(&class.gradebook, person),
    }
}

fn zip(files: &BTreeMap<String, Vec<u8>>) -> zip::result::ZipResult<Vec<u8>> {
    let mut writer = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (path, bytes) in files {
        writer.start_file(path, SimpleFileOptions::default())?;
        writer.write_all(bytes)?;
    }
    Ok(writer.finish()?.into_inner())
}
