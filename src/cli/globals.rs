//! The options that every command shares.

use super::output::Terminal;
use crate::prelude::*;
use crate::workspace::{Selection, Workspace};

#[derive(Debug, Clone, clap::Args)]
#[command(next_help_heading = "Course options")]
pub struct Globals {
    /// The course's settings [default: the nearest grader.toml at or above here]
    #[arg(long, global = true, value_name = "FILE")]
    pub config: Option<PathBuf>,
    /// Which assignment [default: the first; for regen, audit and pack, all]
    #[arg(long, global = true, value_name = "NAME")]
    pub assignment: Option<String>,
    /// The results folder [default: results beside the settings, or results/NAME if there are several assignments]
    #[arg(long, global = true, value_name = "DIR")]
    pub out: Option<PathBuf>,
}

impl Globals {
    pub fn selection(&self) -> Selection<'_> {
        let (config, out) = (self.config.as_deref(), self.out.as_deref());
        Selection { config, out, assignment: self.assignment.as_deref(), submissions: None }
    }

    pub fn open(&self) -> Result<Workspace> {
        Workspace::open(self.selection(), &Terminal)
    }

    pub fn open_outside(&self, submissions: &Path) -> Result<Workspace> {
        Workspace::open(Selection { submissions: Some(submissions), ..self.selection() }, &Terminal)
    }
}
