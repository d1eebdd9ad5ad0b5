//! The changes that the page may ask for. Each is on the disk before it is answered.

use super::edit_log::EditLog;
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
    /// Edits or deletes a comment for all who have it.
    #[serde(default)]
    everyone: bool,
}

pub fn student(results: &Snapshot, marker: &Marker<'_>, request: StudentRequest) -> Result<Update> {
    let student = results.student(&request.student)?;
    if student.digest != request.submission {
        return Ok(Update::Conflict);
    }
    let (part, revision) = (request.part.as_deref(), Some(request.revision));
    match request.change {
        WorkEdit::Comment(edit) if request.everyone => {
            marker.edit_for_everyone(&student.identity.id, part, edit, revision)
        }
        edit => marker.edit(student, vec![(part, edit)], revision),
    }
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
    /// The results in which these students failed alike.
    results: Option<Digest>,
}

pub fn group(results: &Snapshot, marker: &Marker<'_>, request: GroupRequest) -> Result<Update> {
    let GroupRequest { students, part, text, deduct, remove, results: seen } = request;
    if seen.is_some_and(|stamp| stamp != results.stamp) {
        return Ok(Update::Conflict);
    }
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

pub fn split(results: &Snapshot, marker: &Marker<'_>, request: SplitRequest) -> Result<Update> {
    let mut ids: Vec<&StudentId> =
        results.record.students.iter().map(|student| &student.identity.id).collect();
    // Not in alphabetical order, which would give away hidden names.
    ids.sort_by_cached_key(|id| key(id));
    deal(&marker.store, ids, &request.markers, request.revision)
}

#[derive(Deserialize)]
pub struct UndoRequest {
    /// The name that the page gave the edit.
    edit: String,
}

pub fn undo(log: &EditLog, marker: &Marker<'_>, request: UndoRequest) -> Result<Update> {
    let unknown = "it was never saved, or `grader mark` has been started again since";
    marker.undo(log.changes(&request.edit).ok_or_else(|| Error::input(unknown))?)
}
