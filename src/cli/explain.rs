//! `grader explain`.

use super::Outcome;
use super::context::Globals;
use crate::error::Result;

/// Explain one student's mark line by line
#[derive(Debug, clap::Args)]
pub struct Args {}

pub fn run(args: &Args, globals: &Globals) -> Result<Outcome> {
    todo!()
}
