//! The archive in which an LMS takes feedback back, named as its download was.

use std::collections::BTreeMap;
use std::io::{Cursor, Write};

use zip::write::SimpleFileOptions;

use super::{Entry, Outcome, Plan};
use crate::class::Class;
use crate::error::{Fault, Result};
use crate::model::{Identity, Layout, StudentRecord};
use crate::score;
use crate::score::{Enrolled, Match};
use crate::store::ResultsFolder;
use crate::store::marks::sheet::Lms;

pub struct Feedback<'a> {
    /// `html` or `txt`.
    pub ending: &'a str,
    /// What Sakai calls `Feedback Attachment(s)`, in the download's language.
    pub sakai_folder: &'a str,
}

pub struct Archive {
    pub bytes: Vec<u8>,
    pub pages: usize,
    /// Exported students whose feedback has no place in it.
    pub skipped: Vec<String>,
}

/// The feedback, if any, of everyone whose mark is exported; for Sakai, the marks too.
/// `None` if there is nothing to put in it.
pub fn archive(
    class: &Class<'_>,
    plan: &Plan<'_>,
    folder: &ResultsFolder,
    feedback: Option<&Feedback<'_>>,
) -> Result<Option<Archive>> {
    let mut files = BTreeMap::new();
    let mut skipped = Vec::new();
    let root = sakai_root(plan.sheet.sheet.rows[0].get(0));
    for Entry { person, found, outcome } in &plan.entries {
        let is_exported = person.total.is_some() && !matches!(outcome, Outcome::LeftOut(_));
        let (Some(feedback), Some(index), Match::Row(row), true) =
            (feedback, person.submission, found, is_exported)
        else {
            continue;
        };
        let student = &class.record.students[index];
        let file = format!("feedback.{}", feedback.ending);
        let path = match (plan.sheet.lms, score::layout(&class.record, student)) {
            (Lms::Sakai, _) => sakai_folder(&student.identity, &plan.sheet.students[*row])
                .map(|own| format!("{root}/{own}/{}/{file}", feedback.sakai_folder)),
            (Lms::Brightspace, Some(Layout::Brightspace)) => {
                brightspace_folder(&student.identity).map(|own| format!("{own}/{file}"))
            }
            (Lms::Canvas, Some(Layout::Canvas)) => {
                canvas_prefix(&student.identity).map(|own| format!("{own}_{file}"))
            }
            (Lms::Moodle, Some(Layout::Moodle)) => {
                Some(format!("{}/{file}", moodle_folder(&student.identity)))
            }
            _ => None,
        };
        match path {
            Some(path) => drop(files.insert(path, page(folder, student, feedback.ending)?)),
            None => skipped.push(person.id.to_string()),
        }
    }
    let pages = files.len();
    if plan.sheet.lms == Lms::Sakai {
        files.insert(format!("{root}/grades.csv"), plan.file());
    }
    if files.is_empty() {
        return Ok(None);
    }
    let bytes = zip(&files).map_err(|cause| Fault::new(format!("cannot zip feedback: {cause}")))?;
    Ok(Some(Archive { bytes, pages, skipped }))
}

fn page(folder: &ResultsFolder, student: &StudentRecord, ending: &str) -> Result<Vec<u8>, Fault> {
    let name = format!("{}.{ending}", student.identity.id.file_stem());
    let path = folder.root().join("feedback").join(name);
    std::fs::read(&path).map_err(|cause| Fault::io("read", &path, cause))
}

fn zip(files: &BTreeMap<String, Vec<u8>>) -> zip::result::ZipResult<Vec<u8>> {
    let mut writer = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (path, bytes) in files {
        writer.start_file(path, SimpleFileOptions::default())?;
        writer.write_all(bytes)?;
    }
    Ok(writer.finish()?.into_inner())
}

fn parts(identity: &Identity) -> impl Iterator<Item = &str> {
    identity.entry.split(['/', '\\'])
}

fn one_name(text: &str) -> String {
    text.replace(|c: char| matches!(c, '/' | '\\') || c.is_control(), " ")
}

/// Sakai takes any path with `comments` in it for the instructor's comment.
fn misleads_sakai(name: &str) -> bool {
    name.contains("comments") || name.starts_with('.') || name.is_empty()
}

fn sakai_root(title: &str) -> String {
    Some(one_name(title)).filter(|name| !misleads_sakai(name)).unwrap_or("Assignment".to_owned())
}

/// Sakai reads only what is inside the last parentheses, so any name before them serves.
fn sakai_folder(identity: &Identity, row: &Enrolled) -> Option<String> {
    let key = format!("({})", row.id);
    let downloaded = parts(identity).find_map(|part| Some(&part[..part.find(&key)?]));
    let names = downloaded.into_iter().chain(row.name.as_deref()).chain(["Student"]);
    names.map(|name| one_name(&format!("{name}{key}"))).find(|name| !misleads_sakai(name))
}

/// The upload's folder or, in a flat download, what would have been its name.
fn brightspace_folder(identity: &Identity) -> Option<&str> {
    let name = parts(identity).find(|part| part.starts_with(&format!("{}-", identity.id)))?;
    let ends_a_time = |before: &str| {
        let digits = before.trim_end_matches(['A', 'P', 'M']).trim_end();
        before.contains(", ") && digits.ends_with(|c: char| c.is_ascii_digit())
    };
    let mut befores = name.match_indices(" - ").map(|(end, _)| &name[..end]);
    Some(befores.find(|before| ends_a_time(before)).unwrap_or(name))
}

/// The file's name up to its user id and attachment id.
fn canvas_prefix(identity: &Identity) -> Option<String> {
    let fields: Vec<&str> = parts(identity).last()?.split('_').collect();
    let is_number = |field: &str| !field.is_empty() && field.bytes().all(|it| it.is_ascii_digit());
    let user = fields.iter().position(|field| *field == identity.id.as_str())?;
    fields.get(user + 1).filter(|field| is_number(field)).map(|_| fields[..=user + 1].join("_"))
}

/// Moodle ignores the name, but splits the whole at underscores and skips hidden files.
fn moodle_folder(identity: &Identity) -> String {
    let name = one_name(identity.name.as_deref().unwrap_or("Participant")).replace('_', " ");
    format!("{}_{}_assignsubmission_file", name.trim_start_matches(['.', '~']), identity.id)
}
