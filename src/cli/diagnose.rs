//! `grader diagnose`.

use std::time::Duration;

use clap::builder::RangedU64ValueParser;
use serde_json::json;

use super::Outcome;
use super::globals::Globals;
use super::output::{self, say};
use super::running::{ProgramArgs, RunArgs};
use crate::diagnose::{Effort, diagnose_submission};
use crate::prelude::*;
use crate::report::findings::{before_deductions, diagnosis_json};
use crate::report::terminal::{BAD, BOLD, DIM, DOUBT, GOOD, indent, styled, wrap};

const SHOWN_LINES: usize = 12;
const SHOWN_WIDTH: usize = 160;

/// Look for one small edit that mends a submission
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Edits are tried on a copy, and no mark changes. One is reported only when the
whole suite shows that it helps.

Examples:
  grader diagnose submissions/48213 --problem p1
  grader diagnose work.zip --problem p1 --json")]
pub struct Args {
    #[command(flatten)]
    program: ProgramArgs,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
    /// How many edits to try at most
    #[arg(long, value_name = "EDITS", default_value_t = Effort::DEFAULT.edits)]
    #[arg(value_parser = RangedU64ValueParser::<usize>::new().range(1..=1_000_000))]
    budget: usize,
    /// Chooses the edits, where there are more than the budget
    #[arg(long, value_name = "N", default_value_t = Effort::DEFAULT.seed)]
    seed: u64,
    /// Try no more edits after this long, whatever is left of the budget
    #[arg(long, value_name = "SECONDS", default_value_t = Effort::DEFAULT.time.as_secs())]
    #[arg(value_parser = clap::value_parser!(u64).range(1..))]
    give_up_after: u64,
    #[command(flatten)]
    running: RunArgs,
}

/// The options of `grade --diagnose`.
#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Diagnosing")]
pub struct ClassArgs {
    /// Also look for one small edit that mends each failing program; no mark changes
    #[arg(long)]
    diagnose: bool,
    /// How many edits to try on each at most
    #[arg(long, value_name = "EDITS", requires = "diagnose", default_value_t = Effort::DEFAULT.edits)]
    #[arg(value_parser = RangedU64ValueParser::<usize>::new().range(1..=1_000_000))]
    diagnose_budget: usize,
    /// Try no more edits on a program after this long
    #[arg(long, value_name = "SECONDS", requires = "diagnose")]
    #[arg(default_value_t = Effort::DEFAULT.time.as_secs())]
    #[arg(value_parser = clap::value_parser!(u64).range(1..))]
    diagnose_for: u64,
}

impl ClassArgs {
    pub fn effort(&self) -> Option<Effort> {
        let (edits, time) = (self.diagnose_budget, Duration::from_secs(self.diagnose_for));
        self.diagnose.then_some(Effort { edits, time, ..Effort::DEFAULT })
    }
}

pub fn run(args: &Args, globals: &Globals) -> Result<Outcome> {
    let workspace = globals.open_outside(&args.program.path)?;
    let time = Duration::from_secs(args.give_up_after);
    let (only, effort) =
        (args.program.problem.as_deref(), Effort { seed: args.seed, edits: args.budget, time });
    let (problem, diagnosis) =
        diagnose_submission(&workspace, &args.program.path, only, effort, args.running.options())?;
    if args.json {
        output::json(&as_json(problem, effort, &diagnosis))?;
    } else {
        say(as_text(problem, &diagnosis));
    }
    Ok(Outcome::Done)
}

fn as_json(problem: &Problem, effort: Effort, diagnosis: &Diagnosis) -> serde_json::Value {
    let mut json = diagnosis_json(diagnosis);
    json["format"] = 1.into();
    json["problem"] = json!(problem.id);
    json["maximum"] = json!(problem.marks.rounded(2));
    json["seed"] = effort.seed.into();
    json["budget"] = effort.edits.into();
    json
}

fn as_text(problem: &Problem, diagnosis: &Diagnosis) -> String {
    let Diagnosis { before, tests, tried, candidates, .. } = diagnosis;
    let (id, of_all) = (&problem.id, count(*tests, "test"));
    if before.passed == *tests {
        return styled(GOOD, format!("{id}: every test passes, so there is nothing to mend."));
    }
    let state = match diagnosis.compiles {
        true => format!("it passes {} of {of_all}", before.passed),
        false => "it does not compile".to_owned(),
    };
    let Some(mend) = &diagnosis.found else {
        let more = match (diagnosis.out_of_time, tried < candidates) {
            (true, _) => " Time ran out; --give-up-after allows more.",
            (_, true) => " A larger --budget tries the rest.",
            _ => "",
        };
        let verdict = styled(DOUBT, format!("{id}: no small edit was found that helps."));
        let edits = count(*candidates, "edit");
        return wrap(
            &format!("{verdict} As it is, {state}. Tried {tried} of {edits}.{more}"),
            0,
            0,
        );
    };
    let (edit, after) = (&mend.edit, &mend.score);
    let place = styled(BOLD, format!("{id}: {}, line {}", visible(&edit.file), edit.line));
    let gain = format!(
        "As it is, {state}, for {} of {} marks. With this edit it passes {} of {tests}, for {}{}.",
        before.marks,
        problem.marks,
        after.passed,
        after.marks,
        before_deductions(problem)
    );
    let parts = [
        wrap(&format!("{place}: {}", edit.kind.in_words()), 0, 2),
        changed(mend),
        wrap(&gain, 0, 0),
    ];
    parts.into_iter().chain((after.passed == *tests).then(|| trust(mend))).join("\n")
}

/// Without the indentation that all its lines share.
fn changed(Mend { edit, .. }: &Mend) -> String {
    let lines = || edit.before.lines().chain(edit.after.lines()).filter(|it| !it.trim().is_empty());
    let margin = lines().map(|it| it.len() - it.trim_start_matches([' ', '\t']).len()).min();
    let side = |(style, sign, text): (_, &str, &String)| {
        let text = text.lines().map(|it| it.get(margin.unwrap_or(0)..).unwrap_or(it)).join("\n");
        let shown = excerpt(text.as_bytes(), SHOWN_LINES, SHOWN_WIDTH);
        shown.lines().map(|line| styled(style, format!("  {sign} {line}"))).collect_vec()
    };
    [(BAD, "-", &edit.before), (GOOD, "+", &edit.after)].into_iter().flat_map(side).join("\n")
}

/// Whether it is a true fix, as far as can be told.
fn trust(mend: &Mend) -> String {
    let Some(hunt) = &mend.hunt else {
        return wrap(&styled(DIM, "There is no generator to try it on other inputs."), 0, 0);
    };
    match &hunt.found {
        None => {
            let inputs = count(hunt.agreed as usize, "generated input");
            wrap(
                &format!("It seems a true fix: it also agrees with the reference on {inputs}."),
                0,
                0,
            )
        }
        Some(found) => {
            let verdict = styled(DOUBT, "It only fits the tests: it still fails on this input.");
            format!(
                "{verdict}\n{}",
                indent(&excerpt(found.input.as_bytes(), SHOWN_LINES, SHOWN_WIDTH), 4)
            )
        }
    }
}
