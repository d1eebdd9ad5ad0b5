//! The pieces of a student's code that markers commented on.

use crate::prelude::*;
use crate::report::pages::highlight::source_text;
use crate::score::{AccountLine, Remark, StudentMarks};
use crate::store::ResultsFolder;

/// Lines of source shown on either side of a comment.
const CONTEXT: usize = 3;

pub struct CommentedFile<'a> {
    pub path: RelPath,
    pub source: String,
    /// The lines to show, by number from 1, each with its comments.
    pub shown: BTreeMap<usize, Vec<&'a Remark>>,
}

/// The student's code, if any comment points into it.
pub fn quoted_sources(
    student: &StudentRecord,
    marks: &StudentMarks,
    folder: &ResultsFolder,
) -> Result<FileSet, Fault> {
    let mut remarks = marks.manual.iter().flat_map(|part| &part.remarks).chain(&marks.remarks);
    match remarks.any(|remark| remark.file.is_some() && remark.line.is_some()) {
        true => folder.sources(student),
        false => Ok(FileSet::new()),
    }
}

pub fn commented_files<'a>(lines: &[AccountLine<'a>], sources: FileSet) -> Vec<CommentedFile<'a>> {
    let placed: Vec<(RelPath, usize, &Remark)> = (lines.iter().flat_map(|line| line.remarks))
        .filter_map(|remark| {
            Some((RelPath::new(remark.file.as_ref()?)?, remark.line? as usize, remark))
        })
        .collect();
    let mut files = Vec::new();
    for (path, bytes) in sources {
        let source = source_text(&bytes);
        let last = source.lines().count();
        let mut shown: BTreeMap<usize, Vec<&Remark>> = BTreeMap::new();
        for (_, line, remark) in placed.iter().filter(|(file, ..)| *file == path) {
            if (1..=last).contains(line) {
                for near in line.saturating_sub(CONTEXT).max(1)..=last.min(line + CONTEXT) {
                    shown.entry(near).or_default().extend((near == *line).then_some(remark));
                }
            }
        }
        if !shown.is_empty() {
            files.push(CommentedFile { path, source, shown });
        }
    }
    files
}

/// The file and line, for a comment that has a place.
pub fn place(remark: &Remark) -> Option<String> {
    let file = visible(remark.file.as_ref()?);
    Some(match remark.line {
        Some(line) => format!("{file}, line {line}"),
        None => file,
    })
}

pub const CODE_CHANGED: &str =
    "Your code has changed since it was marked, so a comment may have moved from its line.";
