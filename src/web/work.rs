//! What markers have decided about one student, as the page shows it.

use super::state::Snapshot;
use crate::prelude::*;
use crate::score::{
    Comment, FlagKind, Gradebook, Marking, MarkingState, PartMarks, Rubric, RubricItem,
    StudentMarks,
};

#[derive(Serialize)]
pub struct WorkView {
    /// Of the student's marks file and of the submission. An edit must quote both.
    revision: Digest,
    submission: Digest,
    rubric_revision: Digest,
    rubric_label: String,
    flags: Vec<String>,
    /// Each part, then the submission as a whole.
    parts: Vec<PartView>,
    standing: Vec<PartProgress>,
}

#[derive(Serialize, Default)]
struct PartView {
    marks: Option<Marks>,
    reason: String,
    direct: Option<Marks>,
    rubric: Vec<RubricItem>,
    applied: Vec<String>,
    comments: Vec<CommentView>,
    private: String,
}

#[derive(Serialize)]
struct CommentView {
    text: String,
    deduct: Marks,
    /// A position in the student's files, since a path may give a name away.
    file: Option<usize>,
    line: Option<u32>,
    by: Option<String>,
}

/// How far one part of one student has got.
#[derive(Serialize)]
pub struct PartProgress {
    state: MarkingState,
    marks: Option<Marks>,
    by: Option<String>,
    changed: bool,
}

pub fn standing(marks: &StudentMarks) -> Vec<PartProgress> {
    (marks.manual.iter())
        .map(|part| PartProgress {
            state: part.state,
            marks: rounded(&part.marks),
            by: part.by.clone(),
            changed: part.code_changed,
        })
        .collect()
}

pub fn view(results: &Snapshot, student: &StudentRecord) -> Result<WorkView> {
    let stored = results.store.student(&student.identity.id)?;
    let rubric = results.store.rubric()?;
    let work = &stored.value;
    let marks =
        Gradebook::of_one(&results.assignment, &results.record, student, &rubric.value, work);
    let files: Vec<RelPath> = results.folder.sources(student)?.into_keys().collect();
    let untouched = Marking::default();
    let parts = marks.manual.iter().map(|part| {
        let marking = work.parts.get(&part.name).unwrap_or(&untouched);
        part_view(part, marking, &rubric.value, &files)
    });
    let whole = PartView {
        marks: rounded(&marks.total),
        reason: marks.reason.clone(),
        comments: comments(&work.comments, &files),
        private: work.private.clone(),
        ..PartView::default()
    };
    Ok(WorkView {
        revision: stored.revision,
        submission: student.digest,
        rubric_revision: rubric.revision,
        rubric_label: rubric.value.label.clone(),
        flags: (marks.flags.iter().filter(|flag| is_for_markers(flag.kind)))
            .map(|flag| flag.text.clone())
            .collect(),
        parts: parts.chain([whole]).collect(),
        standing: standing(&marks),
    })
}

/// The page shows changed code in its own way, and the other kinds may name the student.
fn is_for_markers(kind: FlagKind) -> bool {
    matches!(kind, FlagKind::MarksFile | FlagKind::Outdated)
}

fn part_view(part: &PartMarks, marking: &Marking, rubric: &Rubric, files: &[RelPath]) -> PartView {
    let offered =
        |item: &&RubricItem| item.applies_to(&part.name) || marking.items.contains(&item.id);
    // An item that has left the rubric is listed too, so that it can be taken off.
    let lost = (marking.items.iter().filter(|id| rubric.item(id).is_none())).map(|id| RubricItem {
        id: id.clone(),
        part: String::new(),
        text: format!("{id} (no longer in the rubric)"),
        deduct: Marks::zero(),
    });
    PartView {
        marks: rounded(&part.marks),
        reason: part.reason.clone(),
        direct: marking.mark.clone(),
        rubric: rubric.items.iter().filter(offered).cloned().chain(lost).collect(),
        applied: marking.items.clone(),
        comments: comments(&marking.comments, files),
        private: marking.private.clone(),
    }
}

fn comments(comments: &[Comment], files: &[RelPath]) -> Vec<CommentView> {
    (comments.iter())
        .map(|comment| CommentView {
            text: comment.text.clone(),
            deduct: comment.deduct.clone(),
            file: files.iter().position(|path| Some(path.as_str()) == comment.file.as_deref()),
            line: comment.line,
            by: comment.by.clone(),
        })
        .collect()
}
