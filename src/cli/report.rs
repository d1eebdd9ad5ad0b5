//! `grader report`.

use super::Outcome;
use super::context::Globals;
use crate::error::Result;

/// Show the marks and rewrite the reports from saved results
#[derive(Debug, clap::Args)]
pub struct Args {}

pub fn run(args: &Args, globals: &Globals) -> Result<Outcome> {
    todo!()
}
