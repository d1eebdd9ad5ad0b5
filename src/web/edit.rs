//! The changes that the page may ask for. Each is on the disk before it is answered.

use super::state::{Snapshot, key};
use crate::marking::{Marker, RubricEdit, WorkEdit, deal};
use crate::prelude::*;
use crate::store::marks::Update;

#[derive(Deserialize)]
pub struct StudentRequest {
    student: String,
    revision: Digest,
    submission: Digest,
    /// `None` for the submission as a whole.
    #[serde(rename = "component")]
    part: Option<String>,
    change: WorkEdit,
}

pub fn student(results: &Snapshot, marker: &Marker<'_>, request: StudentRequest) -> Result<Update> {
    let student = results.student(&request.student)?;
    if student.digest != request.submission {
        return Ok(Update::Conflict);
    }
    marker.edit(student, vec![(request.part.as_deref(), request.change)], Some(request.revision))
}

#[derive(Deserialize)]
pub struct GroupRequest {
    students: Vec<String>,
    #[serde(rename = "component")]
    part: Option<String>,
    text: String,
    deduct: String,
    /// Takes the comment away instead.
    remove: bool,
}

pub fn group(results: &Snapshot, marker: &Marker<'_>, request: GroupRequest) -> Result<Update> {
    let GroupRequest { students, part, text, deduct, remove } = request;
    let ids =
        students.iter().map(|key| Ok(&results.student(key)?.identity.id)).collect::<Result<_>>()?;
    marker.comment_to_all(ids, part.as_deref(), (&text, &deduct), remove).map(|()| Update::Saved)
}

#[derive(Deserialize)]
pub struct RubricRequest {
    revision: Digest,
    change: RubricEdit,
}

pub fn rubric(marker: &Marker<'_>, request: RubricRequest) -> Result<Update> {
    Ok(marker.edit_rubric(request.change, Some(request.revision))?.0)
}

#[derive(Deserialize)]
pub struct SplitRequest {
    revision: Digest,
    /// Nobody, to undo the split.
    markers: Vec<String>,
}

pub fn split(results: &Snapshot, request: SplitRequest) -> Result<Update> {
    let mut ids: Vec<&StudentId> =
        results.record.students.iter().map(|student| &student.identity.id).collect();
    // Not in alphabetical order, which would give away hidden names.
    ids.sort_by_cached_key(|id| key(id));
    deal(&results.store, ids, &request.markers, request.revision)
}
