//! The options of every command that runs programs.

use std::num::NonZeroUsize;

use crate::prelude::*;
use crate::workspace::RunOptions;

/// For a command that looks at one submission's program for one problem.
#[derive(Debug, clap::Args)]
pub struct ProgramArgs {
    /// A folder, an archive or one source file
    pub path: PathBuf,
    /// The problem [default: the assignment's only one]
    #[arg(long, value_name = "ID")]
    pub problem: Option<String>,
}

#[derive(Debug, Clone, clap::Args)]
#[command(next_help_heading = "Running")]
pub struct RunArgs {
    /// How many programs run at once [default: as many as the cores and memory allow]
    #[arg(long, short, value_name = "N")]
    pub jobs: Option<NonZeroUsize>,
    /// Compile and run everything again; this replaces what the cache has, and adds no program to it
    #[arg(long)]
    pub no_cache: bool,
    /// Start a new process for every compilation and test, in every language
    #[arg(long = "fresh-jvm")]
    pub always_fresh: bool,
    /// How programs are contained; limits-only lets them read and change your files
    #[arg(long, value_name = "TIER", env = "GRADER_SANDBOX", default_value = "auto")]
    pub sandbox: SandboxChoice,
}

impl RunArgs {
    pub fn options(&self) -> RunOptions {
        let tier = match self.sandbox {
            SandboxChoice::Auto => None,
            SandboxChoice::Full => Some(Tier::Full),
            SandboxChoice::Restricted => Some(Tier::Restricted),
            SandboxChoice::LimitsOnly => Some(Tier::LimitsOnly),
        };
        let Self { jobs, no_cache, always_fresh, .. } = *self;
        RunOptions { jobs, no_cache, always_fresh, tier, granted_cores: None }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum SandboxChoice {
    Auto,
    Full,
    Restricted,
    LimitsOnly,
}
