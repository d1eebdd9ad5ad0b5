//! What each comment on a file or a line was made on.
//!
//! It is kept beside the student's file, which so stays readable by people and by every release.

use super::journal::PendingWrite;
use super::line_files::{adding, line_file, read};
use crate::prelude::*;
use crate::score::{Anchor, Comment, StudentWork};

pub const FOLDER: &str = "anchors";

#[derive(Serialize, Deserialize)]
struct AnchorLine {
    part: Option<String>,
    /// Its id.
    comment: String,
    file: String,
    line: Option<u32>,
    anchor: Anchor,
}

/// Fills in each [`Comment::anchor`] that is known.
pub fn attach(marks: &Path, id: &StudentId, work: &mut StudentWork) -> Result<()> {
    if !work.points_into_files() {
        return Ok(());
    }
    let saved: Vec<AnchorLine> = read(&line_file(FOLDER, id).under(marks), "an anchor")?;
    let in_use: HashSet<String> = work.comments_by_part().map(|(_, it)| it.id.clone()).collect();
    for (part, comment) in work.comments_by_part() {
        let is_here = |it: &&AnchorLine| {
            (it.part.as_deref(), Some(&it.file), it.line)
                == (part, comment.file.as_ref(), comment.line)
        };
        let here = || saved.iter().rev().filter(is_here);
        // Rewording a comment in an editor changes its id.
        let own = here().find(|it| it.comment == comment.id);
        let found = own.or_else(|| here().find(|it| !in_use.contains(&it.comment)));
        comment.anchor = found.map(|it| it.anchor.clone());
    }
    Ok(())
}

/// Adds those of `work`'s anchors that would not be read back. Hold the marks folder's lock.
pub fn saving(marks: &Path, id: &StudentId, work: &StudentWork) -> Result<Option<PendingWrite>> {
    let (mut wanted, mut read_back) = (work.clone(), work.clone());
    attach(marks, id, &mut read_back)?;
    let pairs = wanted.comments_by_part().zip(read_back.comments_by_part());
    let new = pairs.filter(|((_, wanted), (_, read))| wanted.anchor != read.anchor);
    let lines = new.filter_map(|((part, comment), _)| {
        let Comment { id, file, line, anchor, .. } = comment.clone();
        let part = part.map(str::to_owned);
        Some(AnchorLine { part, comment: id, file: file?, line, anchor: anchor? })
    });
    let lines = lines.collect_vec();
    (!lines.is_empty()).then(|| adding(marks, FOLDER, id, &lines)).transpose()
}
