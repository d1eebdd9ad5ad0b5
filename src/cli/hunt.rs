//! `grader hunt`.

use super::Outcome;
use super::context::Globals;
use crate::error::Result;

/// Find the smallest input that a submission gets wrong
#[derive(Debug, clap::Args)]
pub struct Args {}

pub fn run(args: &Args, globals: &Globals) -> Result<Outcome> {
    todo!()
}
