//! Compares what the release wrote with what is written now, leaving the wording aside.

use serde_json::Value;

use crate::common::Project;
use crate::{files, fixture, pinned};

/// Our own sentences, which may be reworded.
const PROSE: [&str; 5] = ["reason", "message", "notes", "flags[].text", "hints[].text"];

/// What depends on the machine, or is advice that may get better.
const OF_ONE_RUN: [&str; 8] =
    ["cpu_ms", "peak_memory_kib", "near_limit", "toolchain", "sandbox", "stderr", "hints", "diff"];

/// For results that were only read back.
#[track_caller]
pub fn results(released: &Value, now: &Value) {
    assert_same(released, now, &PROSE);
}

/// For results of running the programs again.
#[track_caller]
pub fn regraded(released: &Value, now: &Value) {
    assert_same(released, now, &[&PROSE[..], &OF_ONE_RUN].concat());
}

#[track_caller]
fn assert_same(released: &Value, now: &Value, ignored: &[&str]) {
    let found = differences(released, now, "", ignored);
    assert!(found.is_empty(), "in {}:\n{}", released["assignment"], found.join("\n"));
}

/// A field that only `now` has is no difference.
fn differences(released: &Value, now: &Value, path: &str, ignored: &[&str]) -> Vec<String> {
    // Each unmatched entry is a sentence, so only their number counts.
    if path.ends_with(".unmatched[]") || ignored.iter().any(|it| path.ends_with(&format!(".{it}")))
    {
        return Vec::new();
    }
    match (released, now) {
        (Value::Object(old), Value::Object(_)) => {
            let id = old.get("id").and_then(Value::as_str);
            let label = id.map(|id| format!("{id}: ")).unwrap_or_default();
            // The release still asked for a person after an excusal had settled the matter.
            let is_settled = old.get("excused") == Some(&Value::Bool(true));
            (old.iter())
                .filter(|(key, _)| !(is_settled && *key == "flags"))
                .flat_map(|(key, old)| {
                    differences(old, &now[key], &format!("{path}.{key}"), ignored)
                })
                .map(|difference| format!("{label}{difference}"))
                .collect()
        }
        (Value::Array(old), Value::Array(new)) if old.len() == new.len() => (old.iter().zip(new))
            .flat_map(|(old, new)| differences(old, new, &format!("{path}[]"), ignored))
            .collect(),
        _ if released == now => Vec::new(),
        _ => vec![format!("{path} was {released}, and is {now}")],
    }
}

/// Every column that the release's `marks.csv` had, but the remarks.
#[track_caller]
pub fn marks_csv(project: &Project, assignment: &str) {
    let path = format!("results/{assignment}/marks.csv");
    let now = columns(&project.read(&path));
    let [released, corrected] = <[_; 2]>::from(crate::SHARED_ID).map(|id| format!("{id},Absent"));
    // The release named these two as Canvas squashes a name into a file's, and not as the roster does.
    let before = (fixture(&path).replace(&released, &corrected))
        .replace(",prompt,", ",\"Example, Prompt\",")
        .replace(",tardy,", ",\"Example, Tardy\",");
    for column in columns(&before).iter().filter(|column| column[0] != "remarks") {
        assert_eq!(now.iter().find(|it| it[0] == column[0]), Some(column), "{path}");
    }
}

/// Each starts with its title.
fn columns(text: &str) -> Vec<Vec<String>> {
    let mut reader = csv::ReaderBuilder::new().has_headers(false).from_reader(text.as_bytes());
    let rows: Vec<_> = reader.records().map(Result::unwrap).collect();
    (0..rows[0].len()).map(|at| rows.iter().map(|row| row[at].to_owned()).collect()).collect()
}

/// Every file that the release left in `folder` is as it was, byte for byte.
#[track_caller]
pub fn bytes(project: &Project, folder: &str) {
    let now = files(&project.path(folder));
    for (path, bytes) in files(&pinned("fixtures").join(folder)) {
        assert!(now.get(&path) == Some(&bytes), "{folder}/{path} has changed");
    }
}
