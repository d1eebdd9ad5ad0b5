//! `grader similarity`.

use super::Outcome;
use super::context::Globals;
use crate::error::Result;

/// Write clean source trees for JPlag and Dolos
#[derive(Debug, clap::Args)]
pub struct Args {}

pub fn run(args: &Args, globals: &Globals) -> Result<Outcome> {
    todo!()
}
