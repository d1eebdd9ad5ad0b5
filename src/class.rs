//! A graded class: saved results joined with markers' work.

use jiff::Timestamp;

use crate::error::Result;
use crate::model::{Assignment, RunRecord, StudentId, StudentRecord};
use crate::score;
use crate::score::{Gradebook, ManualMarks, StudentMarks};
use crate::store::ResultsFolder;
use crate::store::marks::MarksStore;

pub struct Class<'a> {
    pub assignment: &'a Assignment,
    pub record: RunRecord,
    pub gradebook: Gradebook,
    /// Includes private notes.
    pub manual: ManualMarks,
    /// It will be shown to a student, so hidden cases give their verdicts alone.
    pub for_student: bool,
    /// How the run went, for the JSON on standard output.
    pub stats: Option<serde_json::Value>,
}

impl<'a> Class<'a> {
    /// Marks `record` with the markers' work kept for `folder`.
    pub fn new(
        assignment: &'a Assignment,
        record: RunRecord,
        folder: &ResultsFolder,
    ) -> Result<Self> {
        let manual = MarksStore::new(assignment, folder).load()?;
        let gradebook = Gradebook::new(assignment, &record, &manual);
        Ok(Self { assignment, record, gradebook, manual, for_student: false, stats: None })
    }

    /// Marks `record` by its tests alone, as for a student's own check.
    pub fn from_tests(assignment: &'a Assignment, record: RunRecord) -> Self {
        let gradebook = Gradebook::from_tests(assignment, &record);
        let manual = ManualMarks::default();
        Self { assignment, record, gradebook, manual, for_student: true, stats: None }
    }

    /// Each submission's results with its marks.
    pub fn students(&self) -> impl Iterator<Item = (&StudentRecord, &StudentMarks)> {
        self.record.students.iter().zip(&self.gradebook.students)
    }
}

/// Each student's own deadline, extension and grace included. Fails if any marker's file is
/// unreadable, so that a run can stop before it starts.
pub fn deadlines(
    assignment: &Assignment,
    folder: &ResultsFolder,
) -> Result<impl Fn(&StudentId) -> Option<Timestamp> + Sync + use<>> {
    let students = MarksStore::new(assignment, folder).load()?.students;
    let policy = assignment.policy.clone();
    Ok(move |id: &StudentId| {
        let extension = students.get(id).and_then(|work| work.extension.as_ref());
        score::deadline(&policy, extension.map(|extension| extension.time))
    })
}
