//! Looks for one small edit that mends a program, by trying edits on a copy. No mark changes.

mod edits;
mod search;
mod trials;

use search::EditSearch;
pub use search::Effort;
use trials::Workbench;

use crate::author::hunt::Oracle;
use crate::intake::Sought;
use crate::prelude::*;
use crate::runner::Suite;
use crate::store::hunts;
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
    let diagnosis = {
        let _spinner = workspace.observer.progress(format!("diagnosing {}", problem.id), None);
        let (suite, mains) = (&Suite::load(&engine, problem)?, &Sought::in_assignment(assignment));
        let bench = &Workbench { suite, mains, threads: engine.jobs };
        let builds = bench.build(submission);
        let before = match &builds.stopped {
            None => Ok(bench.run_all(&builds, false)?),
            Some((Status::CompileError, why)) => Err(why.for_all.clone()),
            Some((Status::GraderFault, why)) => return Err(Fault::new(why.to_string()).into()),
            Some((_, why)) => {
                let cause = format!("there is no program for {} to diagnose. {why}", problem.id);
                return Err(Error::in_file(path, cause));
            }
        };
        let program = builds.record();
        let sources = program.as_ref().map_or(&[][..], |program| &program.sources);
        let can_hunt = Oracle::lack(problem).is_none() && suite.output_tests().next().is_some();
        let key = Digest::builder("diagnosis")
            .field(suite.digest)
            .field(digest_files(&submission.files))
            .value(&(&program, &submission.wrapper, effort.seed, effort.edits))
            .field(Digest::of_value(&(&problem.marks, &problem.cases, &problem.groups)))
            .value(&can_hunt.then(|| hunts::basis(problem)).transpose()?);
        let search = || {
            let oracle = can_hunt.then(|| Oracle::new(&engine, problem)).transpose()?;
            EditSearch { bench, oracle: oracle.as_ref(), submission, sources, before, effort }.run()
        };
        engine.remembered(key.finish(), search, |it| !it.out_of_time)?
    };
    workspace.finish(engine);
    Ok((problem, diagnosis))
}
