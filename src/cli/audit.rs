//! `grader audit`.

use super::Outcome;
use super::context::Globals;
use crate::error::Result;

/// Check the suites against known right and wrong solutions
#[derive(Debug, clap::Args)]
pub struct Args {}

pub fn run(args: &Args, globals: &Globals) -> Result<Outcome> {
    todo!()
}
