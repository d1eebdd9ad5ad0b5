//! A graded class: saved results joined with markers' work.

use crate::prelude::*;
use crate::score::{Gradebook, ManualMarks, StudentMarks};

pub struct Class<'a> {
    pub assignment: &'a Assignment,
    pub record: RunRecord,
    pub gradebook: Gradebook,
    /// Includes private notes.
    pub manual: ManualMarks,
}

impl<'a> Class<'a> {
    pub fn new(assignment: &'a Assignment, record: RunRecord, manual: ManualMarks) -> Self {
        let gradebook = Gradebook::new(assignment, &record, &manual);
        Self { assignment, record, gradebook, manual }
    }

    /// Marks `record` by its tests alone, as for a student's own check.
    pub fn from_tests(assignment: &'a Assignment, record: RunRecord) -> Self {
        let gradebook = Gradebook::from_tests(assignment, &record);
        let manual = ManualMarks::default();
        Self { assignment, record, gradebook, manual }
    }

    /// Each submission's results with its marks.
    pub fn students(&self) -> impl Iterator<Item = (&StudentRecord, &StudentMarks)> {
        self.record.students.iter().zip(&self.gradebook.students)
    }
}
