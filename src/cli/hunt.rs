//! `grader hunt`.

use super::Outcome;
use super::context::Globals;
use crate::error::Result;

/// Find the smallest input that a submission gets wrong
#[derive(Debug, clap::Args)]
pub struct Args {}

/// The options of `grade --hunt`.
#[derive(Debug, clap::Args)]
#[group(id = "hunting")]
pub struct GradeArgs {}

/// Fills in `ProblemRecord::hunt` if asked to. `students` are in the batch's order.
pub fn after_grading(
    args: &GradeArgs,
    engine: &crate::runner::Engine,
    batch: &crate::runner::Batch<'_, '_>,
    students: &mut [crate::model::StudentRecord],
) -> Result<()> {
    Ok(())
}

pub fn run(args: &Args, globals: &Globals) -> Result<Outcome> {
    todo!()
}
