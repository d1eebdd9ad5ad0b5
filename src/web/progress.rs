//! The class list, and how far its marking has got.

use super::state::{Snapshot, key};
use super::work::{PartProgress, standing};
use crate::prelude::*;
use crate::score::Gradebook;

/// Digits of the key that stand in for a hidden name.
const ALIAS_DIGITS: usize = 5;

#[derive(Serialize)]
pub struct PageSession<'a> {
    pub marker: &'a str,
    /// Changes when anything in the view may have.
    pub stamp: String,
    /// Why the reports are behind the marks, if they are.
    pub trouble: Option<String>,
}

#[derive(Serialize)]
pub struct ClassView<'a> {
    #[serde(flatten)]
    session: PageSession<'a>,
    /// Changes with a regrade.
    results: Digest,
    /// Each part, then the submission as a whole.
    parts: Vec<PartRow>,
    markers: BTreeSet<String>,
    split_revision: Digest,
    students: Vec<StudentRow>,
}

#[derive(Serialize)]
struct PartRow {
    /// `None` for the submission as a whole.
    #[serde(rename = "component")]
    part: Option<String>,
    problem: Option<String>,
    maximum: Marks,
}

#[derive(Serialize)]
struct StudentRow {
    key: String,
    name: String,
    /// Empty if it is hidden, or is the name.
    id: String,
    marker: Option<String>,
    standing: Vec<PartProgress>,
}

pub fn view<'a>(
    results: &Snapshot,
    session: PageSession<'a>,
    hide_names: bool,
) -> Result<ClassView<'a>> {
    let gradebook = Gradebook::new(&results.assignment, &results.record, &results.store.load()?);
    let split = results.store.split()?;
    let mut students: Vec<StudentRow> = (gradebook.students.iter())
        .map(|marks| {
            let key = key(&marks.id);
            let (name, id) = match &marks.name {
                _ if hide_names => (format!("Student {}", &key[..ALIAS_DIGITS]), ""),
                Some(name) => (name.clone(), marks.id.as_str()),
                None => (marks.id.to_string(), ""),
            };
            StudentRow {
                key,
                name: visible(&name),
                id: visible(&id),
                marker: split.value.students.get(&marks.id).cloned(),
                standing: standing(marks),
            }
        })
        .collect();
    // By name even when hidden: the aliases then shuffle the class.
    students.sort_by_cached_key(|row| row.name.to_lowercase());
    let parts = gradebook.parts.into_iter().map(|part| PartRow {
        part: Some(part.name),
        problem: part.problem,
        maximum: part.maximum,
    });
    let whole = PartRow { part: None, problem: None, maximum: gradebook.maximum };
    Ok(ClassView {
        session,
        results: results.stamp,
        parts: parts.chain([whole]).collect(),
        markers: BTreeSet::from_iter(split.value.students.into_values()),
        split_revision: split.revision,
        students,
    })
}
