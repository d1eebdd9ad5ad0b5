//! Works out expected outputs from the reference.

use crate::config::{as_expected, read_expected, read_input};
use crate::judge::compare;
use crate::lang::Session;
use crate::prelude::*;
use crate::runner::{Engine, Judge, Request, Runnable, describe_ending, tool_limits};
use crate::store::atomic;
use crate::workspace::{RunOptions, Workspace};

/// How a case's saved output stands against the reference's.
pub enum OutputState {
    /// They agree.
    Current,
    /// None is saved.
    Missing { output: Vec<u8> },
    /// A generated output that the reference no longer gives.
    Stale { output: Vec<u8>, difference: Difference },
    /// A hand-written output that the reference does not give.
    SampleDisagrees(Difference),
    /// Why the reference gave no output.
    ReferenceFailed(String),
}

/// Reviews every problem that has a reference, or `only` that one.
pub fn review_course<'w>(
    workspace: &'w Workspace,
    only: Option<&str>,
    options: RunOptions,
) -> Result<Vec<(&'w OutputTest, OutputState)>> {
    let problems = workspace.problems(only)?;
    if problems.iter().all(|problem| problem.reference.is_none()) {
        let cause =
            "no problem here has a reference; add `reference = \"FOLDER\"` with a solution in it";
        return Err(Error::in_file(&workspace.course.config, cause));
    }
    let engine = workspace.engine_for_own_code(options);
    let mut cases = Vec::new();
    for problem in problems {
        match &problem.reference {
            Some(reference) => cases.extend(review(&engine, problem, reference)?),
            None => workspace
                .note(format!("{} has no reference; its outputs are left as they are", problem.id)),
        }
    }
    workspace.finish(engine);
    Ok(cases)
}

/// Writes the outputs that are missing or stale, unless the reference is in doubt.
pub fn save_outputs(cases: &[(&OutputTest, OutputState)]) -> Result<()> {
    let is_failure = |state: &OutputState| {
        matches!(state, OutputState::SampleDisagrees(_) | OutputState::ReferenceFailed(_))
    };
    let failures = cases.iter().filter(|(_, state)| is_failure(state)).count();
    if failures > 0 {
        return Err(Error::input(format!(
            "the reference fails {}, so nothing was written; mend the reference or the test",
            count(failures, "case")
        )));
    }
    for (case, state) in cases {
        if let OutputState::Missing { output } | OutputState::Stale { output, .. } = state {
            atomic::write_durably(&case.expected, output)?;
        }
    }
    Ok(())
}

/// Runs `reference` on every case of `problem`.
pub fn review<'a>(
    engine: &Engine,
    problem: &'a Problem,
    reference: &Tool,
) -> Result<Vec<(&'a OutputTest, OutputState)>> {
    let judge = Judge::new(engine, problem)?;
    let reference = judge.tool("reference", reference)?;
    let each =
        |session: &mut Session, case: &&OutputTest| standing(case, &reference, &judge, session);
    let tests: Vec<_> = problem.output_tests().collect();
    let standings = engine.map(&tests, each);
    tests.into_iter().zip(standings).map(|(case, standing)| Ok((case, standing?))).collect()
}

fn standing(
    case: &OutputTest,
    reference: &Runnable<'_>,
    judge: &Judge<'_>,
    session: &mut Session,
) -> Result<OutputState> {
    let problem = judge.problem;
    let input = read_input(problem, &case.input)?;
    let limits = tool_limits(case.limits);
    let execution = reference.run(
        session,
        Request { io: &problem.io, input: &input, data: &judge.data, limits, fresh: false },
    )?;
    if let Some((_, how)) = describe_ending(execution.ending, limits) {
        let stderr = excerpt(&execution.stderr, 10, 200);
        return Ok(OutputState::ReferenceFailed(format!("{how}\n{stderr}").trim_end().to_owned()));
    }
    let Some(output) = judge.output(&execution) else {
        return Ok(OutputState::ReferenceFailed("It did not write the output file.".to_owned()));
    };
    let output = as_expected(problem, output.to_vec());
    if !case.expected.exists() {
        return Ok(OutputState::Missing { output });
    }
    let saved = read_expected(problem, &case.expected)?;
    // An editor's tidying does not make a file stale, unless the comparison would notice it.
    let exact = problem.comparison.mode == CompareMode::Exact;
    let rules = if exact { problem.comparison } else { Comparison::default() };
    let Some(difference) = compare::difference(&saved, &output, rules) else {
        return Ok(OutputState::Current);
    };
    if !case.is_sample() {
        return Ok(OutputState::Stale { output, difference });
    }
    // Both ways round, since a checker may judge an output without reading the answer.
    let agrees = judge.objection(session, &input, &saved, &output)?.is_none()
        && judge.objection(session, &input, &output, &saved)?.is_none();
    Ok(if agrees { OutputState::Current } else { OutputState::SampleDisagrees(difference) })
}
