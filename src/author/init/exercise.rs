//! What `init` makes of one exercise, whatever kind of folder it came from.

use toml_edit::{Item, Table};

use crate::prelude::*;
use crate::workspace::{Observer, RunOptions};

/// A folder to look at. Looking never changes it.
#[derive(Clone, Copy)]
pub struct Site<'a> {
    /// Where `grader.toml` is, or will be.
    pub root: &'a Path,
    /// The exercise's folder within `root`; `None` for `root` itself.
    pub inside: Option<&'a RelPath>,
    /// The solution's class or program, if the user named it.
    pub main: Option<&'a str>,
    /// For a reader that has to run the folder's programs.
    pub options: RunOptions,
    pub observer: &'static dyn Observer,
    /// The `[languages]` of the course that is added to.
    pub languages: Option<&'a Item>,
}

impl Site<'_> {
    pub fn folder(&self) -> PathBuf {
        self.inside.map_or_else(|| self.root.to_owned(), |inside| inside.under(self.root))
    }

    /// A path within the exercise's folder, as the settings name it. `""` is the folder itself.
    pub fn setting(&self, path: &str) -> String {
        match (self.inside, path) {
            (None, "") => ".".to_owned(),
            (None, path) => path.to_owned(),
            (Some(inside), "") => inside.to_string(),
            (Some(inside), path) => format!("{inside}/{path}"),
        }
    }
}

/// One problem, before anything is written.
#[derive(Default)]
pub struct Exercise {
    /// What the folder is, to follow "Found": `a Kattis package with 14 tests`.
    pub found: String,
    /// The keys of its `[problems.ID]` table. A `reference` among them is checked at the end.
    pub settings: Table,
    /// New files that the settings need, by their path from the course's folder.
    pub files: FileSet,
    /// What was done that the user might not expect.
    pub notes: Vec<String>,
    /// What was left out, or may give a wrong mark.
    pub warnings: Vec<String>,
}

/// Gives `None` for a folder of another kind, and an error for one of its kind that cannot serve.
pub type Reader = fn(&Site<'_>) -> Result<Option<Exercise>>;
