//! `grader regen`.

use super::context::{Context, Globals};
use super::output::say;
use super::running::RunArgs;
use super::{Outcome, output, running};
use crate::error::{Error, Result};
use crate::exec::interrupt;
use crate::expected;
use crate::expected::Standing;
use crate::model::Case;
use crate::report::terminal::{BAD, DOUBT, GOOD, difference_text, indent, styled};
use crate::store::atomic;
use crate::text::count;

/// Write expected outputs from the reference
#[derive(Debug, clap::Args)]
#[command(after_help = "\
To add a test, put NAME.in in a suite and run `grader regen`. Outputs of cases
named sample* are yours: they are checked against the reference, never replaced.")]
pub struct Args {
    /// Write nothing; exit 1 if an output is stale or missing
    #[arg(long)]
    check: bool,
    /// Only this problem
    #[arg(long, value_name = "ID")]
    problem: Option<String>,
    #[command(flatten)]
    running: RunArgs,
}

pub fn run(args: &Args, globals: &Globals) -> Result<Outcome> {
    let context = Context::load(globals)?;
    let problems = context.problems(args.problem.as_deref())?;
    if problems.iter().all(|problem| problem.reference.is_none()) {
        let cause =
            "no problem here has a reference; add `reference = \"FOLDER\"` with a solution in it";
        return Err(Error::in_file(&context.course.config, cause));
    }
    let engine = args.running.engine_for_own_code(&context);
    let mut cases = Vec::new();
    for problem in problems {
        match &problem.reference {
            Some(reference) => cases.extend(expected::review(&engine, problem, reference)?),
            None => output::note(format!(
                "{} has no reference; its outputs are left as they are",
                problem.id
            )),
        }
    }
    running::finish(engine);
    interrupt::checkpoint();

    let failures = show_failures(&context, &cases);
    if failures > 0 && !args.check {
        let cases = count(failures, "case");
        return Err(Error::input(format!(
            "the reference is at odds with {cases}, so nothing was written; mend it or them"
        )));
    }
    let mut changed = 0;
    for (case, standing) in &cases {
        let (output, label, detail) = match standing {
            Standing::Missing { output } => {
                (output, if args.check { "missing" } else { "created" }, String::new())
            }
            Standing::Stale { output, difference } => (
                output,
                if args.check { "stale" } else { "updated" },
                format!(", from line {}", difference.line),
            ),
            _ => continue,
        };
        if !args.check {
            atomic::write_durably(&case.expected, output)?;
        }
        changed += 1;
        say(format!(
            "{} {}{detail}",
            styled(if args.check { DOUBT } else { GOOD }, format!("{label:7}")),
            context.relative(&case.expected)
        ));
    }
    let current = count(cases.len() - changed - failures, "output");
    say(match (changed, args.check) {
        (0, _) => format!("{current} up to date"),
        (_, true) => {
            format!("{changed} stale or missing, {current} up to date; run `grader regen`")
        }
        (_, false) => format!("{changed} written, {current} already up to date"),
    });
    Ok(if args.check && changed + failures > 0 { Outcome::FoundFailure } else { Outcome::Done })
}

/// Says how many there were.
fn show_failures(context: &Context, cases: &[(&Case, Standing)]) -> usize {
    let failures = cases.iter().filter_map(|(case, standing)| match standing {
        Standing::ReferenceFailed(how) => {
            Some(("the reference failed on", &case.input, indent(how, 2)))
        }
        Standing::SampleDisagrees(difference) => Some((
            "the reference disagrees with the sample",
            &case.expected,
            difference_text(difference),
        )),
        _ => None,
    });
    failures
        .map(|(what, path, detail)| {
            say(format!("{} {}\n{detail}", styled(BAD, what), context.relative(path)))
        })
        .count()
}
