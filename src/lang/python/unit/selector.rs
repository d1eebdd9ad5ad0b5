//! What picks out one test for a run.

use crate::prelude::*;

/// In place of a path: all of a file's tests that its source does not show.
pub const MADE_AT_RUN_TIME: &str = "*";

pub const STARTER_ENDING: &str = ".examples";

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum PyEngine {
    #[default]
    Unittest,
    Pytest,
    Doctest,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct PySelector {
    pub engine: PyEngine,
    /// Among the suite's files.
    pub file: String,
    /// Within that: `TestSum.test_zero`. Empty for the examples of a whole file.
    pub path: String,
    /// Its place, from 0, and how many there are.
    pub row: Option<(usize, usize)>,
    /// It is skipped on a condition that is about the machine alone.
    pub skips_by_machine: bool,
    /// Its file only has the examples for the student's module of that name.
    pub is_starter: bool,
    /// The suite's modules that a starter imports, and which students' code therefore needs whole.
    pub given: Vec<String>,
}

/// The name under which a starter is built, so that nothing takes it for the student's module.
pub fn starter_place(path: &str) -> Option<RelPath> {
    RelPath::new(&format!("{path}{STARTER_ENDING}"))
}

impl PySelector {
    pub fn written(&self) -> String {
        serde_json::to_string(self).expect("a selector is plain data")
    }

    pub fn read(written: &str) -> Result<Self, Fault> {
        serde_json::from_str(written).map_err(|_| Fault::new("a test has no place"))
    }
}
