//! `grader explain`.

use super::Outcome;
use super::globals::Globals;
use super::output::say;
use crate::prelude::*;
use crate::report::gradebook::explanation;
use crate::score::Directory;

/// Explain one student's mark line by line
#[derive(Debug, clap::Args)]
pub struct Args {
    /// An id, a login or a name
    student: String,
}

pub fn run(args: &Args, globals: &Globals) -> Result<Outcome> {
    let workspace = globals.open()?;
    let class = workspace.class()?;
    let found = Directory::new(&class.gradebook).find(&args.student).map_err(Error::input)?;
    say(explanation(&class, found));
    Ok(Outcome::Done)
}
