//! `grader gradescope`.

use super::Outcome;
use super::context::Globals;
use crate::error::Result;

/// Build a Gradescope autograder
#[derive(Debug, clap::Args)]
pub struct Args {}

pub fn run(args: &Args, globals: &Globals) -> Result<Outcome> {
    todo!()
}
