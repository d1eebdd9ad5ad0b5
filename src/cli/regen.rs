//! `grader regen`.

use super::Outcome;
use super::globals::Globals;
use super::output::say;
use super::running::RunArgs;
use crate::author::expected::{OutputState, Review, review_course, save_outputs};
use crate::author::leniency;
use crate::prelude::*;
use crate::report::terminal::{BAD, DOUBT, GOOD, difference_text, indent, styled, wrap};
use crate::workspace::Workspace;

/// Write expected outputs from the reference
#[derive(Debug, clap::Args)]
#[command(after_help = "\
To add a test, put NAME.in, NAME.args or NAME.files/ in a suite and run `grader
regen`. An empty NAME.outputs/ asks for the files that the reference writes, and
an empty NAME.rc for its exit status. Outputs of cases named sample* are yours:
they are checked against the reference, never replaced.")]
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
    let workspace = globals.open()?;
    let cases = review_course(&workspace, args.problem.as_deref(), args.running.options())?;

    let failures = show_failures(&workspace, &cases);
    if !args.check {
        save_outputs(&cases)?;
    }
    for Review { path, warnings, .. } in &cases {
        warnings
            .iter()
            .for_each(|it| workspace.warn(format!("{}: {it}", workspace.relative(path))));
    }
    leniency::warn(&workspace, workspace.problems(args.problem.as_deref())?);
    let mut changed = 0;
    for Review { path, state, .. } in &cases {
        let (label, detail) = match state {
            OutputState::Missing { .. } => {
                (if args.check { "missing" } else { "created" }, String::new())
            }
            OutputState::Stale { output: None, .. } if !args.check => ("removed", String::new()),
            OutputState::Stale { line, .. } => (
                if args.check { "stale" } else { "updated" },
                line.map(|line| format!(", from line {line}")).unwrap_or_default(),
            ),
            _ => continue,
        };
        changed += 1;
        let label = styled(if args.check { DOUBT } else { GOOD }, format!("{label:7}"));
        say(format!("{label} {}{detail}", workspace.relative(path)));
    }
    let current = count(cases.len() - changed - failures, "output");
    say(match (changed, args.check) {
        (0, _) => format!("{current} up to date"),
        (_, true) => {
            format!("{changed} stale or missing, {current} up to date; run `grader regen`")
        }
        (_, false) => format!("{changed} written, {current} already up to date"),
    });
    Ok(Outcome::of(false, args.check && changed + failures > 0))
}

/// Says how many there were.
fn show_failures(workspace: &Workspace, cases: &[Review<'_>]) -> usize {
    let failures = cases.iter().filter_map(|Review { test, path, state, .. }| match state {
        OutputState::ReferenceFailed(how) => {
            Some(("the reference failed on", path, indent(how, 2)))
        }
        OutputState::Unwritten { printed } => Some((
            "you must write",
            path,
            format!("  The reference prints:\n{}", indent(printed, 4)),
        )),
        OutputState::Disagrees { message, difference } => Some((
            match test.is_sample() {
                true => "the reference disagrees with the sample",
                false => "the reference disagrees with",
            },
            path,
            difference.as_ref().map_or_else(|| wrap(message, 2, 2), difference_text),
        )),
        _ => None,
    });
    failures
        .map(|(what, path, detail)| {
            say(format!("{} {}\n{detail}", styled(BAD, what), workspace.relative(path)))
        })
        .count()
}
