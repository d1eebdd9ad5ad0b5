//! The class list, and how far its marking has got, in the types of `assets/server.js`.

use serde_json::{Value, json};

use super::state::{Snapshot, key};
use super::work::standing;
use crate::prelude::*;
use crate::score::Gradebook;

/// Digits of the key that stand in for a hidden name.
const ALIAS_DIGITS: usize = 5;

/// `trouble` is why the reports are behind the marks. `null` if the view is still at `unless`.
pub fn view(
    results: &Snapshot,
    marker: &str,
    trouble: Option<String>,
    hide_names: bool,
    unless: Option<&str>,
) -> Result<Value> {
    let stamp = Digest::builder("class").field(results.stamp_with_marks()).value(&trouble);
    let stamp = stamp.finish().short();
    if unless == Some(&stamp) {
        return Ok(Value::Null);
    }
    let gradebook = Gradebook::new(&results.assignment, &results.record, &results.store.load()?);
    let split = results.store.split()?;
    let students = gradebook.students.iter().map(|marks| {
        let (key, marker) = (key(&marks.id), split.value.students.get(&marks.id));
        let (name, id) = match &marks.name {
            _ if hide_names => (format!("Student {}", &key[..ALIAS_DIGITS]), String::new()),
            Some(name) => (visible(name), visible(marks.id.as_str())),
            None => (visible(marks.id.as_str()), String::new()),
        };
        json!({ "key": key, "name": name, "id": id, "marker": marker, "standing": standing(marks) })
    });
    // By name even when hidden: the aliases then shuffle the class.
    let students = students.sorted_by_cached_key(|row| row["name"].as_str().map(str::to_lowercase));
    let parts = gradebook
        .parts
        .iter()
        .map(|it| json!({ "component": it.name, "problem": it.problem, "maximum": it.maximum }));
    let whole = json!({ "component": null, "problem": null, "maximum": gradebook.maximum });
    Ok(json!({
        "marker": marker,
        "stamp": stamp,
        "trouble": trouble,
        "results": results.stamp,
        "parts": parts.chain([whole]).collect_vec(),
        "markers": BTreeSet::from_iter(split.value.students.values()),
        "split_revision": split.revision,
        "students": students.collect_vec(),
    }))
}
