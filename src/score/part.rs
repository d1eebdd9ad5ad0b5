//! The mark of one part that a person judges.

use super::gradebook::deducted;
use super::rubric::RubricItem;
use super::{Comment, Flag, FlagKind, Marking, MarkingState, Part, PartMarks, Remark, Rubric};
use crate::prelude::*;

/// `forfeit` is why the part gets 0 whatever a marker says.
pub(super) fn mark(
    part: &Part,
    student: &StudentRecord,
    marking: &Marking,
    rubric: &Rubric,
    forfeit: Option<&str>,
    flags: &mut Vec<Flag>,
) -> PartMarks {
    let Part { name, maximum, .. } = part;
    let mut remarks = remarks(marking, rubric);
    let mut flag = |kind, text: String| flags.push(Flag::new(kind, format!("{name} {text}")));

    let (state, marks, reason) = if let Some(reason) = forfeit {
        if marking.is_marked() && marking.mark != Some(Marks::zero()) {
            flag(FlagKind::MarksFile, format!("is 0 ({reason}); its mark is kept but not counted"));
        }
        (MarkingState::Forfeited, Some(Marks::zero()), reason.to_owned())
    } else if let Some(doubt) = doubt(part, marking, rubric) {
        flag(FlagKind::MarksFile, doubt);
        (MarkingState::InDoubt, None, "withheld: a person must look at it".to_owned())
    } else if let Some(mark) = &marking.mark {
        (MarkingState::Marked, Some(mark.clone()), "given by the marker".to_owned())
    } else if marking.done {
        let lost = deducted(&remarks);
        let reason =
            if lost.is_zero() { "no deductions".to_owned() } else { format!("{lost} deducted") };
        (MarkingState::Marked, Some((maximum - &lost).max(Marks::zero())), reason)
    } else {
        (MarkingState::Unmarked, None, "not yet marked".to_owned())
    };

    if state == MarkingState::Forfeited || marking.mark.is_some() {
        remarks.iter_mut().for_each(|remark| remark.deduct = Marks::zero());
    }
    let code_changed = state == MarkingState::Marked
        && marking.code.as_ref().is_some_and(|code| *code != part.code(student));
    if code_changed {
        let fix = "look again, then run `grader marks confirm`";
        let text = format!("{name} was marked, and the code has changed since; {fix}");
        let confirm = StaffCommand::about("marks confirm", &student.identity.id).argument(name);
        flags.push(Flag::new(FlagKind::CodeChanged, text).advising([confirm]));
    }
    PartMarks {
        name: name.clone(),
        problem: part.problem.clone(),
        state,
        marks,
        maximum: maximum.clone(),
        reason,
        remarks,
        by: marking.by.clone(),
        is_direct: marking.mark.is_some(),
        code_changed,
    }
}

fn doubt(part: &Part, marking: &Marking, rubric: &Rubric) -> Option<String> {
    let maximum = &part.maximum;
    match &marking.mark {
        Some(mark) => (mark.is_negative() || mark > maximum)
            .then(|| format!("is {mark}, outside 0 to {maximum}; mark it again")),
        None => (marking.items.iter().find(|id| rubric.item(id).is_none()))
            .map(|id| format!("uses `{id}`, which is not in the rubric; add it, or take it off")),
    }
}

fn remarks(marking: &Marking, rubric: &Rubric) -> Vec<Remark> {
    // Going through the rubric counts an item once, even if a merge listed it twice.
    let items = rubric.items.iter().filter(|item| marking.items.contains(&item.id));
    let items = items.cloned().map(|RubricItem { id, text, deduct, .. }| Remark {
        text,
        deduct,
        item: Some(id),
        ..Remark::default()
    });
    items.chain(marking.comments.iter().map(Remark::from)).collect()
}

/// Such as "-2 Off by one (FILE:12)".
impl std::fmt::Display for Remark {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let Self { text, deduct, place, .. } = self;
        let cost = if deduct.is_zero() { String::new() } else { format!("-{deduct} ") };
        let place = place.in_words(":").map(|place| format!(" ({place})")).unwrap_or_default();
        write!(f, "{cost}{text}{place}")
    }
}

impl From<&Comment> for Remark {
    fn from(comment: &Comment) -> Self {
        let (text, deduct) = (comment.text.clone(), comment.deduct.clone());
        Self { text, deduct, item: None, place: comment.place() }
    }
}
