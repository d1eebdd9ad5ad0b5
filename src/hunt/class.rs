//! Hunts every graded program of a class.

use super::{Budget, Oracle, Report, compile, hunt, program_for};
use crate::error::{Error, Result};
use crate::model::Digest;
use crate::runner::{Batch, Engine, Suite};
use crate::threads::Memo;

/// A hunt for each of the batch's `students`, given by index, on one problem.
pub fn hunt_class(
    engine: &Engine,
    batch: &Batch<'_, '_>,
    suite: &Suite<'_>,
    students: &[usize],
    budget: Budget,
    on_done: &(dyn Fn() + Sync),
) -> Result<Vec<Result<Report>>> {
    let Suite { problem, libraries, .. } = suite;
    let oracle = Oracle::new(engine, problem, libraries)?;
    let threads = engine.jobs / students.len().max(1);
    let by_program: Memo<Digest, Result<Report>> = Memo::new();
    let one = |index: usize| {
        let submission = (batch.load)(index)?;
        let program =
            program_for(&submission, problem, &batch.mains, libraries).map_err(Error::Input)?;
        by_program.get(&program.digest(), || {
            let target = compile(engine, program, libraries)?.map_err(Error::Input)?;
            hunt(&oracle, &target, budget, threads)
        })
    };
    Ok(engine.map(students, |_, index| {
        let report = one(*index);
        on_done();
        report
    }))
}
