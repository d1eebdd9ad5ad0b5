//! Hunts one submission.

use super::oracle::Oracle;
use super::target::{compile, only_program, program_for};
use super::{Budget, Report, hunt};
use crate::intake;
use crate::prelude::*;
use crate::workspace::{RunOptions, Workspace};

/// `problem` may be left out where the assignment has only one.
pub fn hunt_submission<'w>(
    workspace: &'w Workspace,
    path: &Path,
    problem: Option<&str>,
    budget: Budget,
    options: RunOptions,
) -> Result<(&'w Problem, Report)> {
    let (assignment, problem) = match (problem, &workspace.assignment().problems[..]) {
        (Some(id), _) => workspace.problem(id)?,
        (None, [only]) => (workspace.assignment(), only),
        (None, several) => {
            let ids = several.iter().map(|problem| problem.id.as_str()).join(", ");
            return Err(Error::input(format!("choose one of {ids} with --problem")));
        }
    };
    if let Some(why) = Oracle::lack(problem) {
        return Err(Error::in_file(&workspace.course.config, why));
    }
    let submission = workspace.submission(path)?;
    let libraries = intake::load_libraries(&problem.libraries)?;
    let unusable = |why| {
        Error::in_file(path, format!("there is no program for {} to hunt; {why}", problem.id))
    };
    // One file, named on the command line, is the program whatever it is called.
    let program = match path.is_file() && submission.files.len() == 1 {
        true => only_program(&submission, problem, &libraries),
        false => program_for(&submission, problem, &assignment.mains(), &libraries),
    };
    let program = program.map_err(unusable)?;

    let engine = workspace.engine_for_class(options, path, workspace.own_cache());
    let report = {
        let oracle = Oracle::new(&engine, problem, &libraries)?;
        let target = compile(&engine, program, &libraries)?.map_err(unusable)?;
        let _spinner = workspace.observer.progress(format!("hunting {}", problem.id), None);
        hunt(&oracle, &target, budget, engine.jobs)?
    };
    workspace.finish(engine);

    Ok((problem, report))
}
