//! Looks for one small edit that mends a program, by trying edits on a copy. No mark changes.

mod class;
mod edits;
mod problem;
mod search;
mod trials;

pub use class::diagnose_class;
use problem::ProblemDiagnoser;
pub use search::Effort;

use crate::intake::Sought;
use crate::paths;
use crate::prelude::*;
use crate::runner::Suite;
use crate::workspace::{RunOptions, Workspace};

/// `problem` may be left out where the assignment has only one.
pub fn diagnose_submission<'w>(
    workspace: &'w Workspace,
    path: &Path,
    problem: Option<&str>,
    effort: Effort,
    options: RunOptions,
) -> Result<(&'w Problem, Diagnosis)> {
    let (assignment, problem) = workspace.one_problem(problem)?;
    let submission = &workspace.submission(path)?;
    let engine = workspace.engine_for_class(options, path, workspace.own_cache());
    let mut diagnosis = {
        let _spinner = workspace.observer.progress(format!("diagnosing {}", problem.id), None);
        let (suite, mains) = (&Suite::load(&engine, problem)?, &Sought::in_assignment(assignment));
        let diagnoser = ProblemDiagnoser::new(&engine, suite, mains, engine.jobs);
        diagnoser.diagnose(submission, effort)?.map_err(|cause| Error::in_file(path, cause))?
    };
    workspace.finish(engine);
    if let Some(Mend { edit, .. }) = &mut diagnosis.found {
        edit.file = paths::join(&submission.wrapper, &edit.file);
    }
    Ok((problem, diagnosis))
}
