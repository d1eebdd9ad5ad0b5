//! `grader check`.

use super::Outcome;
use super::context::Globals;
use crate::error::Result;

/// Check one submission and show why tests fail
#[derive(Debug, clap::Args)]
pub struct Args {}

pub fn run(args: &Args, globals: &Globals) -> Result<Outcome> {
    todo!()
}
