//! The class list, and how far its marking has got, in the types of `assets/server.js`.

use serde_json::{Value, json};

use super::mask::plain;
use super::state::{Snapshot, key};
use super::work::standing;
use crate::prelude::*;
use crate::score::{Person, StudentMarks};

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
    let (gradebook, split) = (results.gradebook()?, results.store.split()?);
    let people = grouped(gradebook.people.iter().map(|person| (person.submission, person)));
    let people_of = |submission| people.get(&submission).map_or(&[][..], Vec::as_slice);
    let namesakes =
        gradebook.students.iter().filter_map(|it| it.name.as_deref().map(plain)).counts();
    let students = gradebook.students.iter().enumerate().map(|(index, marks)| {
        let people = people_of(Some(index));
        let in_download = results.record.students[index].identity.name.as_deref();
        let (name, id) = name_and_id(&marks.id, in_download, hide_names);
        let (shown_name, shown_id) = name_and_id(&marks.id, marks.name.as_deref(), hide_names);
        let has_namesake = marks.name.as_deref().is_some_and(|name| namesakes[&plain(name)] > 1);
        json!({
            "key": key(&marks.id),
            "name": name,
            "id": id,
            "shown": { "name": shown_name, "id": shown_id },
            "has_namesake": has_namesake && !hide_names,
            "also_known_as": if hide_names { String::new() } else { other_names(marks, people) },
            "marker": split.value.students.get(&marks.id),
            "standing": standing(marks),
            "people": people.iter().map(|it| person(it, hide_names)).collect_vec(),
        })
    });
    // By name even when hidden: the aliases then shuffle the class.
    let by_name =
        |row: &Value| row.get("shown").unwrap_or(row)["name"].as_str().map(str::to_lowercase);
    let absent = people_of(None).iter().map(|it| person(it, hide_names));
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
        "students": students.sorted_by_cached_key(by_name).collect_vec(),
        "absent": absent.sorted_by_cached_key(by_name).collect_vec(),
    }))
}

fn name_and_id(id: &StudentId, name: Option<&str>, hide_names: bool) -> (String, String) {
    match name {
        _ if hide_names => (format!("Student {}", &key(id)[..ALIAS_DIGITS]), String::new()),
        Some(name) => (visible(name), visible(id.as_str())),
        None => (visible(id.as_str()), String::new()),
    }
}

/// A decision's reason is left out with the names, since it may hold one.
fn person(person: &Person, hide_names: bool) -> Value {
    let (name, id) = name_and_id(&person.id, person.name.as_deref(), hide_names);
    json!({
        "name": name,
        "id": id,
        "total": rounded(&person.total),
        "excused": person.excused,
        "reason": if hide_names { String::new() } else { visible(&person.reason) },
        "in_group": person.group.is_some(),
    })
}

/// What else a search finds the submission by.
fn other_names(marks: &StudentMarks, people: &[&Person]) -> String {
    let names = people.iter().flat_map(|it| it.name.iter().chain(&it.name_in_download));
    let keys = people.iter().flat_map(|it| it.keys.iter().chain([&it.id.0]));
    let spellings = names.chain(&marks.name).flat_map(|name| [visible(name), plain(name)]);
    spellings.chain(keys.map(visible)).unique().join(" ")
}
