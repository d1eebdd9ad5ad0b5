//! `grader report`.

use super::context::{Context, Globals};
use super::{Outcome, saving};
use crate::error::Result;
use crate::report;
use crate::report::gradebook;

/// Show the marks and rewrite the reports from saved results, running nothing
#[derive(Debug, clap::Args)]
pub struct Args {
    /// Print the results as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: &Args, globals: &Globals) -> Result<Outcome> {
    let context = Context::load(globals)?;
    let (class, lock) = context.locked_class()?;
    let changes = gradebook::changes(&class, &class.record, &context.folder);
    report::publish(&class, &context.folder)?;
    drop(lock);
    saving::show(
        &context,
        &class,
        Some(&changes[..]).filter(|moved| !moved.is_empty()),
        args.json,
    )?;
    Ok(Outcome::Done)
}
