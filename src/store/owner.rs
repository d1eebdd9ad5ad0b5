//! Which assignment a results folder belongs to.
//!
//! The label is small and shared in git, so a second marker's copy of the course, which has no
//! record yet, finds the marks in the same place.

use serde::de::IgnoredAny;

use super::atomic;
use super::results::{MARKS_NAME, RECORD_NAME, read_versioned};
use crate::prelude::*;

const LABEL_NAME: &str = "assignment.json";
const FORMAT: u32 = 1;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Owner {
    format: u32,
    pub assignment: String,
    /// Those that were graded last; none before the first run.
    pub problems: BTreeSet<String>,
}

#[derive(Deserialize)]
struct RecordHeading {
    assignment: String,
    suites: BTreeMap<String, IgnoredAny>,
}

impl Owner {
    pub(super) fn new(assignment: &str, problems: BTreeSet<String>) -> Self {
        Self { format: FORMAT, assignment: assignment.to_owned(), problems }
    }

    /// `None` if `root` holds no results or marks. Damage is left to the commands that read those,
    /// so that `check` works for someone who may not.
    pub fn of(root: &Path) -> Option<Self> {
        let recorded = || {
            let record: RecordHeading =
                read_versioned(&root.join(RECORD_NAME), RECORD_FORMAT).ok()??;
            Some(Self::new(&record.assignment, record.suites.into_keys().collect()))
        };
        let unnamed = || {
            let is_used = [RECORD_NAME, MARKS_NAME].iter().any(|name| root.join(name).exists());
            is_used.then(|| Self::new(DEFAULT_ASSIGNMENT, BTreeSet::new()))
        };
        Self::on_label(root).ok().flatten().or_else(recorded).or_else(unnamed)
    }

    /// Older releases wrote none.
    pub fn has_label(root: &Path) -> bool {
        root.join(LABEL_NAME).exists()
    }

    pub(super) fn on_label(root: &Path) -> Result<Option<Self>> {
        read_versioned(&root.join(LABEL_NAME), FORMAT)
    }

    pub(super) fn save(&self, root: &Path) -> Result<(), Fault> {
        let text = serde_json::to_string(self).expect("what we store is plain data");
        atomic::write(&root.join(LABEL_NAME), text + "\n")
    }

    /// The course had no `[assignments]` then, and may have given this one a name since.
    pub fn is_unnamed(&self) -> bool {
        self.assignment == DEFAULT_ASSIGNMENT
    }
}
