//! The options that every command shares.

use super::choosing::{announce, ask_which, would_ask};
use super::output::Terminal;
use crate::prelude::*;
use crate::workspace::{ASSIGNMENT_VARIABLE, Selection, Workspace};

#[derive(Debug, Clone, clap::Args)]
#[command(next_help_heading = "Course options")]
pub struct Globals {
    /// The course's settings [default: the nearest grader.toml at or above here]
    #[arg(long, global = true, value_name = "FILE")]
    pub config: Option<PathBuf>,
    /// Which assignment [default: GRADER_ASSIGNMENT, or the first; for regen, audit, pack and status, all]
    #[arg(long, global = true, value_name = "NAME")]
    pub assignment: Option<String>,
    /// The results folder [default: results beside the settings, or results/NAME for an assignment that started among several]
    #[arg(long, global = true, value_name = "DIR")]
    pub out: Option<PathBuf>,
    #[arg(skip = std::env::var(ASSIGNMENT_VARIABLE).ok().and_then(|name| unless_blank(&name)))]
    shell_assignment: Option<String>,
}

impl Globals {
    pub fn selection(&self) -> Selection<'_> {
        let (config, out) = (self.config.as_deref(), self.out.as_deref());
        let (assignment, shell_assignment) =
            (self.assignment.as_deref(), self.shell_assignment.as_deref());
        Selection { config, out, assignment, shell_assignment, submissions: None }
    }

    pub fn open(&self) -> Result<Workspace> {
        Workspace::open(self.selection(), &Terminal)
    }

    /// For a command about one assignment's results, which it names.
    pub fn open_results(&self) -> Result<Workspace> {
        self.open().inspect(announce)
    }

    /// The same, for one that could do harm to the wrong assignment.
    pub fn open_to_change(&self) -> Result<Workspace> {
        let first = self.open()?;
        if would_ask(&first) { ask_which(&first) } else { Ok(first) }.inspect(announce)
    }

    pub fn open_outside(&self, submissions: &Path) -> Result<Workspace> {
        Workspace::open(Selection { submissions: Some(submissions), ..self.selection() }, &Terminal)
    }
}
