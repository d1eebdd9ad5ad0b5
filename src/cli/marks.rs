//! `grader marks`.

use super::Outcome;
use super::context::Globals;
use crate::error::Result;

/// Enter manual marks, extensions, excusals and overrides
#[derive(Debug, clap::Args)]
pub struct Args {}

pub fn run(args: &Args, globals: &Globals) -> Result<Outcome> {
    todo!()
}
