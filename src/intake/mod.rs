//! From what was handed in, however it was packed, to programs ready to compile.

use std::path::Path;

use jiff::Timestamp;

use crate::error::{Fault, Result};
use crate::model::{FileSet, Layout, Origin, Policy, Program, StudentId, Submission};

pub struct DownloadOptions<'a> {
    /// Overrides recognition by shape.
    pub layout: Option<Layout>,
    pub policy: &'a Policy,
    /// Holds each student's overrides file; it need not exist.
    pub overrides: &'a Path,
    /// A student's own deadline, extension and grace included.
    pub deadline: &'a (dyn Fn(&StudentId) -> Option<Timestamp> + Sync),
    /// Folders that are ours rather than a student's, should they lie inside the download.
    pub ignore: &'a [&'a Path],
}

/// A class's submissions. Opening lists them; each is read only when asked for. `Sync`.
pub struct Download {}

impl Download {
    pub fn open(path: &Path, options: &DownloadOptions<'_>) -> Result<Self> {
        todo!()
    }

    pub fn origin(&self) -> &Origin {
        todo!()
    }

    /// Everybody who handed something in, sorted by id.
    pub fn students(&self) -> &[crate::model::Identity] {
        todo!()
    }

    /// The submission of `students()[index]`. Anything unreadable shows in its `attention`.
    pub fn load(&self, index: usize) -> Result<Submission, Fault> {
        todo!()
    }
}

/// One submission, or one of the instructor's programs: a folder, an archive or a source file.
/// Files and folders in `ignore` are left out.
pub fn load_one(path: &Path, ignore: &[&Path]) -> Result<Submission> {
    todo!()
}

/// The `.java` files and jars in a problem's libraries.
pub fn load_libraries(paths: &[std::path::PathBuf]) -> Result<FileSet> {
    todo!()
}

/// What to look for in a submission.
#[derive(Debug, Clone, Copy)]
pub struct Wanted<'a> {
    /// The problem's id, for `Submission::chosen_mains`.
    pub problem: &'a str,
    pub main: Option<&'a str>,
    /// The mains of the assignment's other problems, which are no near names for this one.
    pub other_mains: &'a [&'a str],
    /// A submission's only main serves even if it has another name.
    pub only_problem: bool,
    /// From [`load_libraries`]. A submission's own copies of these classes are left out.
    pub libraries: &'a FileSet,
}

pub enum Located {
    Found {
        program: Program,
        notes: Vec<String>,
    },
    /// What was looked for.
    Missing(String),
    /// The candidates, and how to settle it.
    NeedsAttention(String),
}

/// Finds one problem's program, mending its packaging but never its code.
pub fn locate(submission: &Submission, wanted: Wanted<'_>) -> Located {
    todo!()
}
