//! When taking a deduction off leaves a part unmarked, so that a slip never awards full marks.

use crate::prelude::*;
use crate::score::{Marking, Rubric};

/// What has been taken off one part.
#[derive(PartialEq)]
pub struct Deductions {
    items: usize,
    pub by_comments: Marks,
}

impl Deductions {
    /// An item that has left the rubric deducts nothing, so taking it off is only tidying.
    pub fn of(marking: &Marking, rubric: &Rubric) -> Self {
        Self {
            items: marking.items.iter().filter(|id| rubric.item(id).is_some()).count(),
            by_comments: marking.comments.iter().map(|comment| comment.deduct.clone()).sum(),
        }
    }

    /// What is left after the last item may be a group's comment, which marks nobody.
    pub fn lack_the_last_of(&self, before: &Self) -> bool {
        self != before && self.items == 0 && (before.items > 0 || self.by_comments.is_zero())
    }
}
