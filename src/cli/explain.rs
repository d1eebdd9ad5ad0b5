//! `grader explain`.

use super::Outcome;
use super::globals::Globals;
use super::output::say;
use crate::marking::Markbook;
use crate::prelude::*;
use crate::report::gradebook::explanation;

/// Explain one student's mark line by line
#[derive(Debug, clap::Args)]
pub struct Args {
    /// An id, a login or a name
    student: String,
}

pub fn run(args: &Args, globals: &Globals) -> Result<Outcome> {
    let workspace = globals.open_results()?;
    let book = Markbook::open_to_read(&workspace, None)?;
    let found = book.find(&args.student)?;
    say(explanation(book.class()?, found, &book.history(&args.student)?));
    Ok(Outcome::Done)
}
