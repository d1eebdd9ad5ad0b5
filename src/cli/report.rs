//! `grader report`.

use super::globals::Globals;
use super::{Outcome, saving};
use crate::grading::republish;
use crate::prelude::*;

/// Show the marks and rewrite the reports from saved results, running nothing
#[derive(Debug, clap::Args)]
pub struct Args {
    /// Print the results as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: &Args, globals: &Globals) -> Result<Outcome> {
    let workspace = globals.open_results()?;
    saving::show(&workspace, &republish(&workspace)?, None, args.json)
}
