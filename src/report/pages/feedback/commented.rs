//! The pieces of a student's code that markers commented on.

use crate::prelude::*;
use crate::report::pages::highlight::source_text;
use crate::score::{AccountLine, Remark, StudentMarks};
use crate::store::{ResultsFolder, WorkVersion};

/// Lines of source shown on either side of a comment.
const CONTEXT: usize = 3;

pub struct CommentedFile<'a> {
    pub path: RelPath,
    pub source: String,
    /// The lines to show, by number from 1, each with its comments.
    pub shown: BTreeMap<usize, Vec<&'a Remark>>,
}

/// The student's code and other text, if any comment points into them.
pub fn quoted_sources(
    student: &StudentRecord,
    marks: &StudentMarks,
    folder: &ResultsFolder,
) -> Result<FileSet, Fault> {
    let mut remarks = marks.manual.iter().flat_map(|part| &part.remarks).chain(&marks.remarks);
    match remarks.any(|remark| remark.place.sure_line().is_some()) {
        true => folder.readable(&WorkVersion::of(student)).map(FileSet::from_iter),
        false => Ok(FileSet::new()),
    }
}

pub fn commented_files<'a>(lines: &[AccountLine<'a>], sources: FileSet) -> Vec<CommentedFile<'a>> {
    let placed: Vec<(RelPath, usize, &Remark)> = (lines.iter().flat_map(|line| line.remarks))
        .filter_map(|remark| {
            let (file, line) = remark.place.sure_line()?;
            Some((RelPath::new(file)?, line as usize, remark))
        })
        .collect();
    let mut files = Vec::new();
    let is_commented = |(path, _): &(RelPath, _)| placed.iter().any(|(file, ..)| file == path);
    for (path, bytes) in sources.into_iter().filter(is_commented) {
        let source = source_text(&path, &bytes);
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

/// The file and line, for a comment that has a place, or why it has lost it.
pub fn place(remark: &Remark) -> Option<String> {
    remark.place.in_words(", line ")
}
