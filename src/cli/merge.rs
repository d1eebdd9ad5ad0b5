//! `grader merge`.

use super::Outcome;
use super::context::Globals;
use crate::error::Result;

/// Join the shards of a class
#[derive(Debug, clap::Args)]
pub struct Args {}

pub fn run(args: &Args, globals: &Globals) -> Result<Outcome> {
    todo!()
}
