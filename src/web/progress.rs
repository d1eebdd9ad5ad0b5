//! The class list, and how far its marking has got.

use std::collections::BTreeSet;

use serde::Serialize;

use super::desk::{Results, key};
use super::work::{Standing, standing};
use crate::error::Result;
use crate::model::{Digest, Marks};
use crate::score::Gradebook;
use crate::text::visible;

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
    /// Each component, then the submission as a whole.
    parts: Vec<Part>,
    markers: BTreeSet<String>,
    split_revision: Digest,
    students: Vec<Row>,
}

#[derive(Serialize)]
struct Part {
    /// `None` for the submission as a whole.
    component: Option<String>,
    problem: Option<String>,
    maximum: Marks,
}

#[derive(Serialize)]
struct Row {
    key: String,
    name: String,
    /// Empty if it is hidden, or is the name.
    id: String,
    marker: Option<String>,
    standing: Vec<Standing>,
}

pub fn view<'a>(
    results: &Results,
    session: PageSession<'a>,
    hide_names: bool,
) -> Result<ClassView<'a>> {
    let gradebook = Gradebook::new(&results.assignment, &results.record, &results.store.load()?);
    let split = results.store.split()?;
    let mut students: Vec<Row> = (gradebook.students.iter())
        .map(|marks| {
            let key = key(&marks.id);
            let (name, id) = match &marks.name {
                _ if hide_names => (format!("Student {}", &key[..ALIAS_DIGITS]), ""),
                Some(name) => (name.clone(), marks.id.as_str()),
                None => (marks.id.to_string(), ""),
            };
            Row {
                key,
                name: visible(name.as_bytes()),
                id: visible(id.as_bytes()),
                marker: split.value.students.get(&marks.id).cloned(),
                standing: standing(marks),
            }
        })
        .collect();
    // By name even when hidden: the aliases then shuffle the class.
    students.sort_by_cached_key(|row| row.name.to_lowercase());
    let components = gradebook.components.into_iter().map(|component| Part {
        component: Some(component.name),
        problem: component.problem,
        maximum: component.maximum,
    });
    let whole = Part { component: None, problem: None, maximum: gradebook.maximum };
    Ok(ClassView {
        session,
        results: results.stamp,
        parts: components.chain([whole]).collect(),
        markers: BTreeSet::from_iter(split.value.students.into_values()),
        split_revision: split.revision,
        students,
    })
}
