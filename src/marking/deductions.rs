//! When taking a deduction off leaves a part unmarked, so that a slip never awards full marks.

use crate::prelude::*;
use crate::score::{Marking, Rubric};

/// What has been taken off one part.
#[derive(PartialEq)]
pub struct Deductions {
    items: usize,
    by_own_comments: Marks,
    pub by_comments: Marks,
}

impl Deductions {
    /// An item that has left the rubric deducts nothing, so taking it off is only tidying.
    pub fn of(marking: &Marking, rubric: &Rubric) -> Self {
        let own = marking.comments.iter().filter(|comment| !comment.group);
        Self {
            items: marking.items.iter().filter(|id| rubric.item(id).is_some()).count(),
            by_own_comments: own.map(|comment| comment.deduct.clone()).sum(),
            by_comments: marking.comments.iter().map(|comment| comment.deduct.clone()).sum(),
        }
    }

    /// What is left after the student's own last deduction may be a group's, which marks nobody.
    pub fn lack_the_last_of(&self, before: &Self) -> bool {
        self != before && !self.has_own() && (before.has_own() || self.by_comments.is_zero())
    }

    fn has_own(&self) -> bool {
        self.items > 0 || !self.by_own_comments.is_zero()
    }
}

/// Changes a part's comments without judging it: that never makes it marked, but may unmark it.
pub fn change_unread<T>(
    marking: &mut Marking,
    rubric: &Rubric,
    change: impl FnOnce(&mut Marking) -> T,
) -> T {
    let before = Deductions::of(marking, rubric);
    let outcome = change(marking);
    let after = Deductions::of(marking, rubric);
    // A student's own comment that joins a group's takes nothing off.
    marking.done &= after.by_comments == before.by_comments || !after.lack_the_last_of(&before);
    outcome
}
