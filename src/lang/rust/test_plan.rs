//! The crates that a submission and a course's unit tests are built as.

use super::package::PackageSettings;
use crate::prelude::*;

/// All paths are among the program's files.
#[derive(Serialize, Deserialize)]
pub struct TestPlan {
    /// What the tests call the library.
    pub crate_name: String,
    pub course: PackageSettings,
    pub own: PackageSettings,
    /// Its root, which is absent from the files if the student wrote none.
    pub library: Option<RelPath>,
    /// The root of each binary that the tests start, by the name that they give it.
    pub binaries: BTreeMap<String, RelPath>,
    pub parts: Vec<PlannedTests>,
}

/// The tests that are reached from one file.
#[derive(Serialize, Deserialize)]
pub struct PlannedTests {
    pub file: RelPath,
    /// What their cases' names start with.
    pub prefix: String,
    pub place: TestPlace,
}

#[derive(Serialize, Deserialize)]
pub enum TestPlace {
    OwnCrate,
    /// They are added to a module of the student's, or of provided code.
    Module {
        root: RelPath,
        path: Vec<String>,
    },
    /// The submission lacks the module of this name.
    Nowhere(String),
}

impl PlannedTests {
    /// Of the crate that they are built in.
    pub fn root(&self) -> Option<&RelPath> {
        match &self.place {
            TestPlace::OwnCrate => Some(&self.file),
            TestPlace::Module { root, .. } => Some(root),
            TestPlace::Nowhere(_) => None,
        }
    }
}
