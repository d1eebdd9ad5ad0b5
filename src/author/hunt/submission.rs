//! Hunts one submission.

use super::oracle::Oracle;
use super::target::{only_program, program_for};
use super::{Budget, Report, hunt};
use crate::intake::Sought;
use crate::prelude::*;
use crate::runner::Judge;
use crate::workspace::{RunOptions, Workspace};

/// `problem` may be left out where the assignment has only one.
pub fn hunt_submission<'w>(
    workspace: &'w Workspace,
    path: &Path,
    problem: Option<&str>,
    budget: Budget,
    options: RunOptions,
) -> Result<(&'w Problem, Report)> {
    let (assignment, problem) = workspace.one_problem(problem)?;
    if let Some(why) = Oracle::lack(problem) {
        return Err(Error::in_file(&workspace.course.config, why));
    }
    Oracle::blind_spot(problem).into_iter().for_each(|text| workspace.note(text));
    let submission = workspace.submission(path)?;
    let engine = workspace.engine_for_class(options, path, workspace.own_cache());
    let judge = Judge::new(&engine, problem)?;
    let unusable = |why| {
        Error::in_file(path, format!("there is no program for {} to hunt; {why}", problem.id))
    };
    // One file, named on the command line, is the program whatever it is called.
    let program = match path.is_file() && submission.files.len() == 1 {
        true => only_program(&submission, &judge),
        false => program_for(&submission, &judge, &Sought::in_assignment(assignment)),
    };
    let program = program.map_err(unusable)?;
    let report = {
        let oracle = Oracle::new(&engine, problem)?;
        let target = judge.compile(program)?.map_err(|why| unusable(format!("it {why}")))?;
        let _spinner = workspace.observer.progress(format!("hunting {}", problem.id), None);
        hunt(&oracle, &target, budget, engine.jobs)?
    };
    drop(judge);
    workspace.finish(engine);

    Ok((problem, report))
}
