//! A graded class: saved results joined with markers' work.

use crate::prelude::*;
use crate::score::{Flag, Gradebook, ManualMarks, ProblemMarks, Scorer, StudentMarks};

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

    /// Takes in the rubric and the roster as they are now, and the work of some students. Gives
    /// each submission's flags as they were.
    pub fn mark_again(&mut self, changed: ManualMarks) -> Vec<Vec<Flag>> {
        let ManualMarks { rubric, roster, students } = changed;
        let before = std::mem::take(&mut self.gradebook.students);
        let flags = before.iter().map(|marks| marks.flags.clone()).collect();
        let has_same_rubric = rubric == self.manual.rubric;
        // A decision may have been a member's, whose work has another id.
        let holds = |marks: &StudentMarks| {
            has_same_rubric && !marks.is_decided && !students.contains_key(&marks.id)
        };
        let known = before.into_iter().map(|marks| Some(marks).filter(holds)).collect();
        (self.manual.rubric, self.manual.roster) = (rubric, roster);
        self.manual.students.extend(students);
        let scorer = Scorer::new(self.assignment, &self.record, &self.manual.rubric);
        self.gradebook = Gradebook::build(scorer, &self.manual, known);
        flags
    }

    /// Each submission's results with its marks.
    pub fn students(&self) -> impl Iterator<Item = (&StudentRecord, &StudentMarks)> {
        self.record.students.iter().zip(&self.gradebook.students)
    }

    /// The results that no override or excusal has taken the place of. Only these can need a person.
    pub fn open_results(&self) -> impl Iterator<Item = OpenResult<'_>> {
        let open = self.students().enumerate().filter(|(_, (_, marks))| !marks.is_decided);
        open.flat_map(|(submission, (student, marks))| {
            marks.problems.iter().filter(|it| !it.is_overridden).filter_map(move |marks| {
                let record = student.problem(&marks.id)?;
                Some(OpenResult { submission, id: &student.identity.id, record, marks })
            })
        })
    }
}

pub struct OpenResult<'a> {
    /// Its place in the record.
    pub submission: usize,
    pub id: &'a StudentId,
    pub record: &'a ProblemRecord,
    marks: &'a ProblemMarks,
}

impl<'a> OpenResult<'a> {
    /// If its mark is withheld: whether that is a doubt or our fault, and why. One that only
    /// awaits a regrade has a flag instead.
    pub fn withheld(&self) -> Option<(Status, &'a str)> {
        let status = Some(self.record.status).filter(|it| it.is_withheld());
        let why = self.record.message.as_deref().unwrap_or(&self.marks.reason);
        (self.marks.marks.is_none() && !self.marks.awaits_regrade)
            .then_some((status.unwrap_or(Status::GraderFault), why))
    }
}
