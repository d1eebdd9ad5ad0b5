//! `grader grade`.

use super::Outcome;
use super::context::Globals;
use crate::error::Result;

/// Grade a class from an LMS download or a folder of submissions
#[derive(Debug, clap::Args)]
pub struct Args {}

pub fn run(args: &Args, globals: &Globals) -> Result<Outcome> {
    todo!()
}
