//! A course's unit tests, as they are read from its own files before anything is built.

use std::path::PathBuf;

use super::execution::Limits;
use super::files::{FileSet, RelPath};
use super::marks::Marks;
use super::setting::SettingPlace;

/// What a problem's `unit_tests` names.
#[derive(Debug, Clone)]
pub struct UnitSuite {
    /// The files and folders; at least one.
    pub places: Vec<PathBuf>,
    /// The folder that `files` are named from: the one in which the course's own tools would run.
    pub project: PathBuf,
    pub language: &'static str,
    /// The tests' sources, as UTF-8 with LF line endings, and what else they read.
    pub files: FileSet,
    /// In their files' order. A disabled one may be no case.
    pub tests: Vec<UnitTest>,
    /// For mistakes that show only later.
    pub setting: SettingPlace,
}

#[derive(Debug, Clone, Default)]
pub struct UnitTest {
    /// Its case's, which ends with the test's own.
    pub name: String,
    /// For one row of a parameterised test, the name without the row's number.
    pub row_of: Option<String>,
    /// Picks it out for a run, in a form that only its language reads. It does not change when
    /// other tests are taken out of its file.
    pub selector: String,
    pub code: CodePlace,
    /// The file of the class that runs it, which may only inherit it.
    pub runs_in: Option<String>,
    /// The class, or the like, whose tests can share one process.
    pub container: String,
    /// Its container asks for its tests to run together.
    pub shares_state: bool,
    /// From its annotations. The error says why that cannot be read.
    pub weight: Option<Result<Marks, String>>,
    pub is_hidden: bool,
    pub is_disabled: bool,
    /// The time that the test itself allows.
    pub own_limit_ms: Option<u64>,
}

/// Where a test is written. Tests that are written in one place are hidden together.
#[derive(Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct CodePlace {
    /// Among [`UnitSuite::files`].
    pub file: String,
    /// In bytes.
    pub start: usize,
}

impl CodePlace {
    pub fn new(file: &RelPath, start: usize) -> Self {
        Self { file: file.to_string(), start }
    }
}

/// One unit test, or all of those that share their state.
#[derive(Debug, Clone)]
pub struct UnitStep {
    pub cases: Vec<String>,
    /// One for each case.
    pub selectors: Vec<String>,
    /// For each test.
    pub limits: Limits,
}
