//! `grader generate`.

use super::Outcome;
use super::context::Globals;
use crate::error::Result;

/// Print shell completions, the man page or the JSON Schema of grader.toml
#[derive(Debug, clap::Args)]
pub struct Args {}

pub fn run(args: &Args, globals: &Globals) -> Result<Outcome> {
    todo!()
}
