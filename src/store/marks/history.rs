//! The decisions about a student that were replaced or taken back.

use super::journal::PendingWrite;
use super::line_files::{self, line_file};
use crate::prelude::*;
use crate::score::FormerDecision;

pub const FOLDER: &str = "history";

/// Oldest first.
pub fn read(marks: &Path, id: &StudentId) -> Result<Vec<FormerDecision>> {
    let mut decisions: Vec<FormerDecision> =
        line_files::read(&line_file(FOLDER, id).under(marks), "a decision")?;
    decisions.sort_by_key(|it| it.replaced_at);
    Ok(decisions)
}

/// Hold the marks folder's lock.
pub fn adding(marks: &Path, id: &StudentId, decisions: &[FormerDecision]) -> Result<PendingWrite> {
    line_files::adding(marks, FOLDER, id, decisions)
}
