//! Turns verdicts, policy and markers' work into exact marks.

mod absent;
mod anchor;
mod case_groups;
mod class;
mod code_costs;
mod decided;
mod directory;
mod formula;
mod gradebook;
mod groups;
mod landmarks;
mod late;
mod manual;
mod names;
mod part;
mod people;
mod problem;
mod roster;
mod rubric;
pub mod setup;
mod setup_advice;
mod stamp;
mod submission;

pub use anchor::{Adrift, Anchor, CommentPlace, ReadableFile, shared_ending, shown_text};
pub use case_groups::{LostGroup, group_losses};
pub use class::{Class, OpenResult};
pub use decided::{Decided, FormerDecision, signed};
pub use directory::{Directory, FoundStudent};
pub use formula::{Formula, marks_for, weigh, worth};
pub use gradebook::*;
pub use late::{deadline, show_time};
pub use manual::*;
pub use names::plain_name;
pub use roster::*;
pub use rubric::{Rubric, RubricItem};
pub use stamp::{STAMP_TITLE, Stamp};
use submission::Scorer;

use crate::prelude::*;
use crate::threads::map_each;

#[cfg(test)]
mod formula_tests;

impl Gradebook {
    pub fn new(assignment: &Assignment, record: &RunRecord, manual: &ManualMarks) -> Self {
        Self::build(Scorer::new(assignment, record, &manual.rubric), manual, Vec::new())
    }

    /// With no markers' work and no deadline.
    pub fn from_tests(assignment: &Assignment, record: &RunRecord) -> Self {
        let manual = ManualMarks::default();
        let scorer = Scorer::new(assignment, record, &manual.rubric);
        Self::build(Scorer { keeps_deadlines: false, ..scorer }, &manual, Vec::new())
    }

    /// One submission's marks, without the flags that need the whole class.
    pub fn of_one(
        assignment: &Assignment,
        record: &RunRecord,
        student: &StudentRecord,
        rubric: &Rubric,
        work: &StudentWork,
    ) -> StudentMarks {
        Scorer::new(assignment, record, rubric).mark(student, work)
    }

    /// `known` has, in the record's order, any marks that still hold.
    fn build(
        scorer: Scorer<'_>,
        manual: &ManualMarks,
        mut known: Vec<Option<StudentMarks>>,
    ) -> Self {
        let untouched = StudentWork::default();
        let work = |id: &StudentId| manual.students.get(id).unwrap_or(&untouched);
        let all = &scorer.record.students;
        known.resize(all.len(), None);
        let unknown = all.iter().zip(&known).filter(|(_, marks)| marks.is_none()).collect_vec();
        let anew =
            map_each(&unknown, |(student, _)| scorer.mark(student, work(&student.identity.id)));
        let mut anew = anew.into_iter();
        let mut students =
            known.into_iter().filter_map(|it| it.or_else(|| anew.next())).collect_vec();
        for (marks, student) in students.iter_mut().zip(all) {
            // These depend on the rest of the class, and are raised again below.
            marks.flags.retain(|flag| flag.kind != FlagKind::Roster);
            marks.name.clone_from(&student.identity.name);
        }
        let people = people::list(scorer.record, &mut students, manual);
        let members = people.iter().filter_map(|it| Some((it.submission?, it.has_own_decision)));
        for (index, _) in grouped(members).iter().filter(|(_, own)| !own.contains(&false)) {
            let student = &scorer.record.students[*index];
            scorer.close(student, work(&student.identity.id), &mut students[*index]);
        }

        let known: BTreeSet<&StudentId> = (students.iter().map(|student| &student.id))
            .chain(people.iter().map(|person| &person.id))
            .collect();
        let strays = (manual.students.iter())
            .filter(|(id, work)| !known.contains(id) && !work.is_empty())
            .map(|(id, _)| id.clone())
            .collect();
        let Scorer { parts, automatic_maximum, maximum, .. } = scorer;
        Self { students, people, parts, strays, automatic_maximum, maximum }
    }
}
