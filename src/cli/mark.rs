//! `grader mark`.

use super::Outcome;
use super::context::Globals;
use crate::error::Result;

/// Mark code quality in the browser
#[derive(Debug, clap::Args)]
pub struct Args {}

pub fn run(args: &Args, globals: &Globals) -> Result<Outcome> {
    todo!()
}
