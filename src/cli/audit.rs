//! `grader audit`.

use serde_json::json;

use super::Outcome;
use super::globals::Globals;
use super::hunt::BudgetArgs;
use super::output::{self, say};
use super::running::RunArgs;
use crate::author::audit;
use crate::author::audit::{Audit, CaseResult, Role, Severity, Trial};
use crate::exec::interrupt;
use crate::prelude::*;
use crate::report::terminal::{BAD, BOLD, DIM, DOUBT, GOOD, styled, wrap};

/// Names this wide and a column for each letter fill 80 columns.
const NAME_WIDTH: usize = 34;
const LETTERS: &str = "ABCDEFGHIJKLMNOPQRSTUV";

/// Check the suites against known right and wrong solutions
#[derive(Debug, clap::Args)]
#[command(after_help = "\
The reference and each solution in right/ must pass every test, each in wrong/
must lose marks, inputs must be valid, and no two cases may be the same. Those
two folders are under the problem's `solutions`, which may also be a Kattis
package's submissions/. Any failure exits with 1.")]
pub struct Args {
    /// Only this problem
    #[arg(long, value_name = "ID")]
    problem: Option<String>,
    /// Print the results as JSON
    #[arg(long)]
    json: bool,
    /// Also check that a hunt exposes every wrong solution and no right one
    #[arg(long, help_heading = "Hunting")]
    hunt: bool,
    #[command(flatten)]
    budget: BudgetArgs,
    #[command(flatten)]
    running: RunArgs,
}

pub fn run(args: &Args, globals: &Globals) -> Result<Outcome> {
    let workspace = globals.open()?;
    let engine = workspace.engine_for_own_code(args.running.options());
    let mut audits = Vec::new();
    for problem in workspace.problems(args.problem.as_deref())? {
        let spinner = workspace.observer.progress(format!("auditing {}", problem.id), None);
        let audit = audit::audit(&engine, problem, args.hunt.then(|| args.budget.into()))?;
        drop(spinner);
        interrupt::checkpoint();
        if !args.json {
            say(describe(&audit) + "\n");
        }
        audits.push(audit);
    }
    workspace.finish(engine);

    let [failures, warnings] = [Severity::Failure, Severity::Warning]
        .map(|severity| audits.iter().map(|audit| audit.count(severity)).sum::<usize>());
    if args.json {
        output::json(
            &json!({ "format": 1, "failures": failures, "warnings": warnings, "problems": audits }),
        )?;
    } else {
        let verdict = match failures {
            0 => styled(GOOD, "The audit is clean"),
            _ => styled(BAD, format!("The audit found {}", count(failures, "failure"))),
        };
        let (problems, warnings) = (count(audits.len(), "problem"), count(warnings, "warning"));
        say(format!("{verdict}: {problems}, {warnings}"));
    }
    Ok(Outcome::of(false, failures > 0))
}

fn describe(audit: &Audit) -> String {
    let title =
        format!("{}: {}, {} marks", audit.id, count(audit.cases.len(), "case"), audit.marks);
    let facts =
        facts(audit).into_iter().map(|(label, text)| wrap(&format!("{label:11}{text}"), 2, 13));
    let mut blocks = vec![std::iter::once(styled(BOLD, title)).chain(facts).collect::<Vec<_>>()];
    let wrong: Vec<&Trial> = audit.trials(Role::Wrong).collect();
    for bugs in wrong.chunks(LETTERS.len()) {
        blocks.extend([legend(audit, bugs), matrix(audit, bugs)]);
    }
    let findings = audit.findings.iter().map(|finding| {
        let label = match finding.severity {
            Severity::Failure => styled(BAD.bold(), "failure:"),
            Severity::Warning => styled(DOUBT.bold(), "warning:"),
        };
        wrap(&format!("{label} {}", finding.text), 2, 4)
    });
    blocks.push(findings.collect());
    blocks.retain(|block| !block.is_empty());
    blocks.iter().map(|block| block.join("\n")).join("\n\n")
}

fn facts(audit: &Audit) -> Vec<(&'static str, String)> {
    let cases = audit.cases.len();
    let passes = |trial: &Trial| format!("passes {} of {cases}", cases - trial.failed().count());
    let reference = audit.trials(Role::Reference).next();
    let inputs = cases - audit.unit_tests;
    let valid = audit.valid_inputs.map(|valid| format!("{valid} of {inputs} are valid"));
    let mut facts = vec![("Reference", reference.map_or("none was run".to_owned(), passes))];
    if inputs > 0 || audit.unit_tests == 0 {
        facts.push(("Inputs", valid.unwrap_or("no validator was run".to_owned())));
    }
    facts.extend(audit.trials(Role::Right).map(|trial| {
        let hunted =
            trial.hunt.as_ref().map(|hunt| format!("; agrees on {} in the hunt", hunt.agreed));
        ("Right", format!("{} {}{}", trial.name, passes(trial), hunted.unwrap_or_default()))
    }));
    facts.extend(audit.slowest.as_ref().map(|run| {
        let [took, limit] = [run.cpu_ms, run.limit_ms].map(|ms| ms as f64 / 1000.0);
        let case = visible(&run.case);
        let (solution, margin) = (&run.solution, &run.margin);
        let text = format!("{solution} on {case}: {took:.2} s of {limit} s, a margin of {margin}x");
        ("Slowest", text)
    }));
    facts.extend(audit.commonest_output.as_ref().map(|guess| {
        let score = format!("passes {} and scores {}", guess.passed, guess.marks);
        ("Guessing", format!("always printing the commonest output, \"{}\", {score}", guess.output))
    }));
    facts
}

fn legend(audit: &Audit, bugs: &[&Trial]) -> Vec<String> {
    let width = NAME_WIDTH;
    let hunted = if bugs.iter().any(|bug| bug.hunt.is_some()) { "  Hunt's input" } else { "" };
    let header = styled(BOLD, format!("    {:width$} Marks Caught by{hunted}", "Wrong solution"));
    let rows = LETTERS.chars().zip(bugs).map(|(letter, bug)| {
        let find = bug.hunt.as_ref().map(|hunt| match &hunt.found {
            Some(Counterexample { input, .. }) => {
                format!(
                    "  {}, {}",
                    count(input.lines().count(), "line"),
                    count(input.len() + 1, "byte")
                )
            }
            None => styled(BAD, "  none"),
        });
        let caught = format!("{} of {}", bug.failed().count(), audit.cases.len());
        let (name, find) = (clip(&bug.name, width), find.unwrap_or_default());
        format!("  {letter} {name:width$} {:>5} {caught:>9}{find}", bug.marks)
    });
    std::iter::once(header).chain(rows).collect()
}

/// A row for each case, and a column for each bug.
fn matrix(audit: &Audit, bugs: &[&Trial]) -> Vec<String> {
    // Unit tests' names are long, and differ at their ends.
    let longest = audit.cases.iter().map(|name| name.chars().count()).max().unwrap_or(0);
    let room = if audit.unit_tests > 0 { 2 * (LETTERS.len() - bugs.len()) } else { 0 };
    let width = longest.clamp(NAME_WIDTH, NAME_WIDTH + room);
    let letters: String =
        LETTERS.chars().take(bugs.len()).flat_map(|letter| [' ', letter]).collect();
    let mut rows = vec![styled(BOLD, format!("  {:width$}{letters}", "Case"))];
    for (index, name) in audit.cases.iter().enumerate() {
        let cells: String =
            bugs.iter().map(|bug| format!(" {}", cell(&bug.cases[index]))).collect();
        rows.push(format!("  {:width$}{cells}", clip(&visible(name), width)));
    }
    let wrong = if audit.unit_tests > 0 { "failed" } else { "wrong output" };
    let text = format!("  x {wrong}, c crash, t time limit, l another limit, . not caught");
    rows.push(styled(DIM, text));
    rows
}

fn cell(case: &CaseResult) -> String {
    match case.verdict {
        Verdict::Passed => styled(DIM, "."),
        Verdict::WrongOutput => "x".to_owned(),
        Verdict::Crashed => "c".to_owned(),
        Verdict::TimeLimit => "t".to_owned(),
        _ => "l".to_owned(),
    }
}
