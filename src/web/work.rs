//! What markers have decided about one student, as the page shows it.

use serde::Serialize;

use super::desk::Results;
use crate::error::Result;
use crate::model::{Digest, Marks, RelPath, StudentRecord};
use crate::score::{
    Comment, ComponentMarks, FlagKind, Gradebook, Marking, MarkingState, Rubric, RubricItem,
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
    /// Each component, then the submission as a whole.
    parts: Vec<PartView>,
    standing: Vec<Standing>,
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

/// How far one component of one student has got.
#[derive(Serialize)]
pub struct Standing {
    state: MarkingState,
    marks: Option<Marks>,
    by: Option<String>,
    changed: bool,
}

pub fn standing(marks: &StudentMarks) -> Vec<Standing> {
    (marks.manual.iter())
        .map(|part| Standing {
            state: part.state,
            marks: shown(&part.marks),
            by: part.by.clone(),
            changed: part.code_changed,
        })
        .collect()
}

fn shown(marks: &Option<Marks>) -> Option<Marks> {
    marks.as_ref().map(|marks| marks.rounded(2))
}

pub fn view(results: &Results, student: &StudentRecord) -> Result<WorkView> {
    let stored = results.store.student(&student.identity.id)?;
    let rubric = results.store.rubric()?;
    let work = &stored.value;
    let marks =
        Gradebook::of_one(&results.assignment, &results.record, student, &rubric.value, work);
    let files: Vec<RelPath> = results.folder.sources(student)?.into_keys().collect();
    let untouched = Marking::default();
    let components = marks.manual.iter().map(|part| {
        let marking = work.components.get(&part.name).unwrap_or(&untouched);
        component(part, marking, &rubric.value, &files)
    });
    let whole = PartView {
        marks: shown(&marks.total),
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
        parts: components.chain([whole]).collect(),
        standing: standing(&marks),
    })
}

/// The page shows changed code in its own way, and the other kinds may name the student.
fn is_for_markers(kind: FlagKind) -> bool {
    matches!(kind, FlagKind::MarksFile | FlagKind::Outdated)
}

fn component(
    part: &ComponentMarks,
    marking: &Marking,
    rubric: &Rubric,
    files: &[RelPath],
) -> PartView {
    let offered =
        |item: &&RubricItem| item.applies_to(&part.name) || marking.items.contains(&item.id);
    // An item that has left the rubric is listed too, so that it can be taken off.
    let lost = (marking.items.iter().filter(|id| rubric.item(id).is_none())).map(|id| RubricItem {
        id: id.clone(),
        component: String::new(),
        text: format!("{id} (no longer in the rubric)"),
        deduct: Marks::zero(),
    });
    PartView {
        marks: shown(&part.marks),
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
