//! A graded class: saved results joined with markers' work.

use jiff::Timestamp;

use crate::error::Result;
use crate::model::{Assignment, RunRecord, StudentId};
use crate::score::Gradebook;
use crate::store::ResultsFolder;

pub struct Class<'a> {
    pub assignment: &'a Assignment,
    pub record: RunRecord,
    pub gradebook: Gradebook,
}

impl<'a> Class<'a> {
    /// Marks `record` with the markers' work kept for `folder`.
    pub fn new(
        assignment: &'a Assignment,
        record: RunRecord,
        folder: &ResultsFolder,
    ) -> Result<Self> {
        todo!()
    }

    /// Marks `record` by its tests alone, as for a student's own check.
    pub fn from_tests(assignment: &'a Assignment, record: RunRecord) -> Self {
        todo!()
    }
}

/// Each student's own deadline, extension and grace included. Fails if any marker's file is
/// unreadable, so that a run can stop before it starts.
pub fn deadlines(
    assignment: &Assignment,
    folder: &ResultsFolder,
) -> Result<impl Fn(&StudentId) -> Option<Timestamp> + Sync + use<>> {
    Ok(|_: &StudentId| None)
}
