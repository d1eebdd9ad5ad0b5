//! Works out expected outputs from the reference. Nothing is written here.

use crate::config::{as_case_text, read_case_file};
use crate::error::Result;
use crate::intake;
use crate::judge::compare;
use crate::lang::Session;
use crate::model::{Case, CompareMode, Comparison, Difference, Problem, Tool};
use crate::runner::{Engine, Judge, Request, Runnable, describe_ending, tool_limits};
use crate::text::excerpt;

/// How a case's saved output stands against the reference's.
pub enum Standing {
    Current,
    Missing {
        output: Vec<u8>,
    },
    Stale {
        output: Vec<u8>,
        difference: Difference,
    },
    /// A hand-written output that the reference does not give.
    SampleDisagrees(Difference),
    ReferenceFailed(String),
}

/// Runs `reference` on every case of `problem`.
pub fn review<'a>(
    engine: &Engine,
    problem: &'a Problem,
    reference: &Tool,
) -> Result<Vec<(&'a Case, Standing)>> {
    let libraries = intake::load_libraries(&problem.libraries)?;
    let reference =
        Runnable::tool(engine, &format!("the reference of {}", problem.id), reference, &libraries)?;
    let judge = Judge::new(engine, problem, &libraries)?;

    let each =
        |session: &mut Session, case: &Case| standing(problem, case, &reference, &judge, session);
    let standings = engine.map(&problem.cases, each);
    problem.cases.iter().zip(standings).map(|(case, standing)| Ok((case, standing?))).collect()
}

fn standing(
    problem: &Problem,
    case: &Case,
    reference: &Runnable<'_>,
    judge: &Judge<'_>,
    session: &mut Session,
) -> Result<Standing> {
    let input = read_case_file(problem, &case.input)?;
    let limits = tool_limits(case.limits);
    let execution =
        reference.run(session, Request { io: &problem.io, input: &input, limits, fresh: false })?;
    if let Some((_, how)) = describe_ending(execution.ending, limits) {
        let stderr = excerpt(&execution.stderr, 10, 200);
        return Ok(Standing::ReferenceFailed(format!("{how}\n{stderr}").trim_end().to_owned()));
    }
    let Some(output) = judge.output(&execution) else {
        return Ok(Standing::ReferenceFailed("It did not write the output file.".to_owned()));
    };
    let output = as_case_text(problem, output.to_vec());
    if !case.expected.exists() {
        return Ok(Standing::Missing { output });
    }
    let saved = read_case_file(problem, &case.expected)?;
    // An editor's tidying does not make a file stale, unless the comparison would notice it.
    let exact = problem.comparison.mode == CompareMode::Exact;
    let rules = if exact { problem.comparison } else { Comparison::default() };
    let Some(difference) = compare::difference(&saved, &output, rules) else {
        return Ok(Standing::Current);
    };
    if !case.is_sample() {
        return Ok(Standing::Stale { output, difference });
    }
    // Both ways round, since a checker may judge an output without reading the answer.
    let agrees = judge.objection(session, &input, &saved, &output)?.is_none()
        && judge.objection(session, &input, &output, &saved)?.is_none();
    Ok(if agrees { Standing::Current } else { Standing::SampleDisagrees(difference) })
}
