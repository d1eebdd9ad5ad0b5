//! The decisions about a student that were replaced or taken back.
//!
//! Each is one line that is only ever added, so git can keep both markers' lines in a merge.

use super::journal::PendingWrite;
use crate::config::text_if_present;
use crate::prelude::*;
use crate::score::FormerDecision;
use crate::store::atomic;

const FORMAT: u32 = 1;
pub const FOLDER: &str = "history";

#[derive(Serialize, Deserialize)]
struct HistoryLine<T> {
    format: u32,
    #[serde(flatten)]
    decision: T,
}

fn file(id: &StudentId) -> RelPath {
    RelPath::new(&format!("{FOLDER}/{}.jsonl", id.file_stem())).expect("a file stem is one name")
}

/// Oldest first.
pub fn read(marks: &Path, id: &StudentId) -> Result<Vec<FormerDecision>> {
    let path = file(id).under(marks);
    let text = text_if_present(&path)?.unwrap_or_default();
    let mut decisions = Vec::new();
    for (line, number) in text.lines().zip(1..).filter(|(line, _)| !line.trim().is_empty()) {
        let damaged = |_| {
            Error::in_file(
                &path,
                format!("line {number} is not a decision; mend or delete that line"),
            )
        };
        let HistoryLine { format, decision } = serde_json::from_str(line).map_err(damaged)?;
        check_format(&path, format, FORMAT)?;
        decisions.push(serde_json::from_value::<FormerDecision>(decision).map_err(damaged)?);
    }
    decisions.sort_by_key(|it| it.replaced_at);
    Ok(decisions)
}

/// Hold the marks folder's lock. Earlier lines are not read, so a damaged one stops no marking.
pub fn adding(marks: &Path, id: &StudentId, decisions: &[FormerDecision]) -> Result<PendingWrite> {
    let attributes = marks.join(FOLDER).join(".gitattributes");
    if !attributes.exists() {
        atomic::write(&attributes, "*.jsonl merge=union\n")?;
    }
    let file = file(id);
    let old = text_if_present(&file.under(marks))?.unwrap_or_default();
    let new = decisions.iter().map(|decision| {
        serde_json::to_string(&HistoryLine { format: FORMAT, decision })
            .expect("what we store is plain data")
    });
    let text = old.lines().map(str::to_owned).chain(new).map(|line| line + "\n").collect();
    Ok(PendingWrite { file, replaces: Digest::of(old), text })
}
