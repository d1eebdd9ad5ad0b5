//! `grader doctor`.

use super::Outcome;
use super::context::Globals;
use crate::error::Result;

/// Show the toolchains and the sandbox, and what is missing
#[derive(Debug, clap::Args)]
pub struct Args {}

pub fn run(args: &Args, globals: &Globals) -> Result<Outcome> {
    todo!()
}
