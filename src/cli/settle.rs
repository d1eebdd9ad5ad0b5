//! `grader settle`.

use super::Outcome;
use super::context::Globals;
use crate::error::Result;

/// Decide which upload, main or patched copy counts for a student
#[derive(Debug, clap::Args)]
pub struct Args {}

pub fn run(args: &Args, globals: &Globals) -> Result<Outcome> {
    todo!()
}
