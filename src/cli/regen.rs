//! `grader regen`.

use super::Outcome;
use super::context::Globals;
use crate::error::Result;

/// Write expected outputs from the reference
#[derive(Debug, clap::Args)]
pub struct Args {}

pub fn run(args: &Args, globals: &Globals) -> Result<Outcome> {
    todo!()
}
