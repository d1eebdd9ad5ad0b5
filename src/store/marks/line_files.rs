//! A student's files of JSON lines that are only ever added to, which git merges by keeping both sides.

use serde::de::DeserializeOwned;

use super::journal::PendingWrite;
use crate::config::text_if_present;
use crate::prelude::*;
use crate::store::atomic;

const FORMAT: u32 = 1;

#[derive(Serialize, Deserialize)]
struct NumberedLine<T> {
    format: u32,
    #[serde(flatten)]
    entry: T,
}

pub fn line_file(folder: &str, id: &StudentId) -> RelPath {
    RelPath::new(&format!("{folder}/{}.jsonl", id.file_stem())).expect("a file stem is one name")
}

/// `what` is what each line should be, as in "a decision".
pub fn read<T: DeserializeOwned>(path: &Path, what: &str) -> Result<Vec<T>> {
    let text = text_if_present(path)?.unwrap_or_default();
    let lines = text.lines().zip(1..).filter(|(line, _)| !line.trim().is_empty());
    let parse = |(line, number): (&str, usize)| {
        let damaged = |_| {
            Error::in_file(path, format!("line {number} is not {what}; mend or delete that line"))
        };
        let NumberedLine { format, entry } = serde_json::from_str(line).map_err(damaged)?;
        check_format(path, format, FORMAT)?;
        serde_json::from_value(entry).map_err(damaged)
    };
    lines.map(parse).collect()
}

/// Hold the marks folder's lock. Earlier lines are not parsed, so a damaged one does not stop this.
pub fn adding(
    marks: &Path,
    folder: &str,
    id: &StudentId,
    entries: &[impl Serialize],
) -> Result<PendingWrite> {
    let attributes = marks.join(folder).join(".gitattributes");
    if !attributes.exists() {
        atomic::write(&attributes, "*.jsonl merge=union\n")?;
    }
    let file = line_file(folder, id);
    let old = text_if_present(&file.under(marks))?.unwrap_or_default();
    let new = entries.iter().map(|entry| {
        serde_json::to_string(&NumberedLine { format: FORMAT, entry })
            .expect("what we store is plain data")
    });
    let text = old.lines().map(str::to_owned).chain(new).map(|line| line + "\n").collect();
    Ok(PendingWrite { file, replaces: Digest::of(old), text })
}
