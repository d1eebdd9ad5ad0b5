//! `grader pack`.

use super::Outcome;
use super::context::Globals;
use crate::error::Result;

/// Write what students need to check their own work
#[derive(Debug, clap::Args)]
pub struct Args {}

pub fn run(args: &Args, globals: &Globals) -> Result<Outcome> {
    todo!()
}
