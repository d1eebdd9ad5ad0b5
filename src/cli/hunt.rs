//! `grader hunt`, and the hunt of `grader grade --hunt`.

use std::borrow::Cow;
use std::time::Duration;

use clap::builder::RangedU64ValueParser;
use serde_json::json;

use super::Outcome;
use super::globals::Globals;
use super::output::{self, say, warn};
use super::running::{ProgramArgs, RunArgs};
use crate::author::hunt::{
    Budget, ClassHunt, Find, Report, add_find, check_case_name, hunt_submission,
};
use crate::prelude::*;
use crate::report::given::ShownGiven;
use crate::report::terminal::{BAD, BOLD, DIM, GOOD, failure_text, indent, styled, wrap};

const SHOWN_LINES: usize = 60;
const SHOWN_WIDTH: usize = 200;
/// How much of a flood of output goes into the JSON.
const MOST_OUTPUT_BYTES: usize = 1 << 20;

/// Find the smallest input that a submission gets wrong
#[derive(Debug, clap::Args)]
#[command(after_help = "\
The problem needs a `reference` and a `generator`. With a `validator`, a find is
also cut down. The same seed and budget give the same find on every run.

Examples:
  grader hunt submissions/48213 --problem p1
  grader hunt work.zip --problem p1 --add off-by-one    and make it a test")]
pub struct Args {
    #[command(flatten)]
    program: ProgramArgs,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
    /// Add the input to the suite as NAME.in, with its output
    #[arg(long, value_name = "NAME", value_parser = check_case_name)]
    add: Option<String>,
    #[command(flatten)]
    budget: BudgetArgs,
    #[command(flatten)]
    running: RunArgs,
}

/// The options of `grade --hunt`.
#[derive(Debug, clap::Args)]
#[group(id = "hunting")]
#[command(next_help_heading = "Hunting")]
pub struct GradeArgs {
    /// Also look for a small input that each student gets wrong; no mark changes
    #[arg(long)]
    hunt: bool,
    /// Add to the suite, as NAME.in, the inputs that catch students who pass every test
    #[arg(long, value_name = "NAME", requires = "hunt", value_parser = check_case_name)]
    add: Option<String>,
    #[command(flatten)]
    budget: BudgetArgs,
}

#[derive(Debug, Clone, Copy, clap::Args)]
#[command(next_help_heading = "Hunting")]
pub struct BudgetArgs {
    /// Chooses the inputs
    #[arg(long, value_name = "N", default_value_t = Budget::DEFAULT.seed)]
    seed: u64,
    /// How many inputs to generate in looking for a failure
    #[arg(long, value_name = "INPUTS", default_value_t = Budget::DEFAULT.inputs)]
    #[arg(value_parser = RangedU64ValueParser::<usize>::new().range(1..=1_000_000))]
    budget: usize,
    /// The largest size to ask the generator for
    #[arg(long, value_name = "SIZE", default_value_t = Budget::DEFAULT.max_size)]
    #[arg(value_parser = clap::value_parser!(u32).range(1..))]
    max_size: u32,
    /// End each hunt after this long, whatever is left of the budget
    #[arg(long, value_name = "SECONDS", default_value_t = Budget::DEFAULT.time.as_secs())]
    #[arg(value_parser = clap::value_parser!(u64).range(1..))]
    give_up_after: u64,
}

impl GradeArgs {
    pub fn hunting(&self) -> Option<ClassHunt> {
        self.hunt.then(|| ClassHunt { budget: self.budget.into(), add: self.add.clone() })
    }
}

impl From<BudgetArgs> for Budget {
    fn from(args: BudgetArgs) -> Self {
        let time = Duration::from_secs(args.give_up_after);
        Self { seed: args.seed, inputs: args.budget, max_size: args.max_size, time }
    }
}

pub fn run(args: &Args, globals: &Globals) -> Result<Outcome> {
    let workspace = globals.open_outside(&args.program.path)?;
    let (only, budget) = (args.program.problem.as_deref(), Budget::from(args.budget));
    let (problem, report) =
        hunt_submission(&workspace, &args.program.path, only, budget, args.running.options())?;
    report.doubts().iter().for_each(warn);
    if args.json {
        output::json(&as_json(problem, budget, &report))?;
    } else {
        say(as_text(problem, budget, &report));
    }
    let Some(find) = &report.found else { return Ok(Outcome::Done) };
    if let Some(name) = &args.add {
        add_find(&workspace, problem, name, find)?;
    }
    Ok(Outcome::FoundFailure)
}

fn as_json(problem: &Problem, budget: Budget, report: &Report) -> serde_json::Value {
    let found = report.found.as_ref();
    let text = |part: fn(&Find) -> &[u8]| -> Option<Cow<'_, str>> {
        found.map(|find| String::from_utf8_lossy(part(find)))
    };
    json!({
        "format": 1,
        "problem": problem.id,
        "input": text(|find| &find.input),
        "expected": text(|find| &find.expected),
        "actual": text(|find| &find.actual[..find.actual.len().min(MOST_OUTPUT_BYTES)]),
        "verdict": found.map(|find| find.verdict),
        "message": found.map(|find| &find.failure.message),
        "hints": found.map_or(&[][..], |find| &find.failure.hints),
        "agreed": report.agreed,
        "repeated": report.repeated,
        "refused": report.refused,
        "unconfirmed": report.unconfirmed,
        "seed": budget.seed,
        "budget": budget.inputs,
        "out_of_time": report.out_of_time,
    })
}

fn as_text(problem: &Problem, budget: Budget, report: &Report) -> String {
    let agreed = count(report.agreed as usize, "input");
    let Budget { seed, inputs, max_size, .. } = budget;
    let Some(find) = &report.found else {
        let how = format!(
            "Seed {seed}, a budget of {inputs} with sizes up to {max_size}; {} were repeats.",
            report.repeated
        );
        let verdict = styled(GOOD, format!("{}: no failing input found.", problem.id));
        let text = format!(
            "{verdict} The program agreed with the reference on {agreed}.\n{}",
            styled(DIM, how)
        );
        return wrap(&text, 0, 0);
    };
    let mut failure = find.failure.clone();
    // Both outputs are shown whole, so only a long one needs its first difference too.
    let is_long = |text: &[u8]| memchr::memchr_iter(b'\n', text).count() > SHOWN_LINES / 4;
    failure.difference = failure.difference.filter(|_| is_long(&find.expected));

    let verdict = styled(BAD, format!("{}: {}", problem.id, find.verdict));
    let how = styled(DIM, format!("(seed {seed}, after agreeing on {agreed})"));
    let mut parts =
        vec![format!("{verdict} {how}"), failure_text(&failure, &ShownGiven::default())];
    for (title, text) in
        [("Input:", &*find.input), ("Expected:", &find.expected), ("Printed:", &find.actual)]
    {
        let body = (!text.is_empty()).then(|| excerpt(text, SHOWN_LINES, SHOWN_WIDTH));
        let body = body.unwrap_or_else(|| styled(DIM, "(nothing)"));
        parts.push(format!("  {}\n{}", styled(BOLD, title), indent(&body, 4)));
    }
    parts.join("\n")
}
