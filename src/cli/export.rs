//! `grader export`.

use super::Outcome;
use super::context::Globals;
use crate::error::Result;

/// Fill in the LMS's gradebook file, and pack the feedback
#[derive(Debug, clap::Args)]
pub struct Args {}

pub fn run(args: &Args, globals: &Globals) -> Result<Outcome> {
    todo!()
}
