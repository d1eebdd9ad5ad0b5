//! `grader hunt`, and the hunt of `grader grade --hunt`.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::builder::RangedU64ValueParser;
use indicatif::{ProgressBar, ProgressFinish};
use serde_json::json;

use super::context::{Context, Globals};
use super::output::{note, say, warn};
use super::running::RunArgs;
use super::{Outcome, output, running};
use crate::error::{Error, Result};
use crate::exec::interrupt;
use crate::hunt::{Adoption, Budget, Find, Oracle, Report, check_case_name};
use crate::model::{CaseRecord, Problem, Status, StudentRecord};
use crate::report::terminal::{BAD, BOLD, DIM, GOOD, failure_text, indent, styled, wrap};
use crate::runner::{Batch, Engine, Suite};
use crate::text::{count, excerpt};
use crate::{hunt, intake};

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
    /// A folder, an archive or one source file
    path: PathBuf,
    /// The problem [default: the assignment's only one]
    #[arg(long, value_name = "ID")]
    problem: Option<String>,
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

impl From<BudgetArgs> for Budget {
    fn from(args: BudgetArgs) -> Self {
        let time = Duration::from_secs(args.give_up_after);
        Self { seed: args.seed, inputs: args.budget, max_size: args.max_size, time }
    }
}

pub fn run(args: &Args, globals: &Globals) -> Result<Outcome> {
    let context = Context::load_outside(globals, Some(&args.path))?;
    let (assignment, problem) = match (&args.problem, &context.assignment().problems[..]) {
        (Some(id), _) => context.problem(id)?,
        (None, [only]) => (context.assignment(), only),
        (None, several) => {
            let ids: Vec<&str> = several.iter().map(|problem| problem.id.as_str()).collect();
            return Err(Error::input(format!("choose one of {} with --problem", ids.join(", "))));
        }
    };
    if let Some(why) = Oracle::lack(problem) {
        return Err(Error::in_file(&context.course.config, why));
    }
    let ours = context.course_paths_within(&args.path);
    let submission =
        intake::load_one(&args.path, &ours.iter().map(PathBuf::as_path).collect::<Vec<&Path>>())?;
    let libraries = intake::load_libraries(&problem.libraries)?;
    let unusable = |why| {
        Error::in_file(&args.path, format!("there is no program for {} to hunt; {why}", problem.id))
    };
    // One file, named on the command line, is the program whatever it is called.
    let program = match args.path.is_file() && submission.files.len() == 1 {
        true => hunt::only_program(&submission, problem, &libraries),
        false => hunt::program_for(&submission, problem, &assignment.mains(), &libraries),
    };
    let program = program.map_err(unusable)?;

    let engine = args.running.engine_for_class(&context, &args.path, running::own_cache(&context));
    let budget = Budget::from(args.budget);
    let report = {
        let oracle = Oracle::new(&engine, problem, &libraries)?;
        let target = hunt::compile(&engine, program, &libraries)?.map_err(unusable)?;
        let _spinner = progress(format!("hunting {}", problem.id), None);
        hunt::hunt(&oracle, &target, budget, engine.jobs)?
    };
    running::finish(engine);

    report.doubts().iter().for_each(warn);
    if args.json {
        output::json(&as_json(problem, budget, &report))?;
    } else {
        say(as_text(problem, budget, &report));
    }
    let Some(find) = &report.found else { return Ok(Outcome::Done) };
    if let Some(name) = &args.add {
        add(problem, name, find)?;
    }
    Ok(Outcome::FoundFailure)
}

/// Drawn on a terminal only, and cleared when dropped.
pub fn progress(doing: String, steps: Option<usize>) -> ProgressBar {
    let template = if steps.is_some() {
        "{spinner} {msg}, {pos}/{len}, {elapsed}"
    } else {
        "{spinner} {msg}, {elapsed}"
    };
    let style = indicatif::ProgressStyle::with_template(template).expect("the template is fixed");
    let bar = ProgressBar::new(steps.unwrap_or(0) as u64).with_style(style).with_message(doing);
    if !bar.is_hidden() {
        bar.enable_steady_tick(Duration::from_millis(250));
    }
    bar.with_finish(ProgressFinish::AndClear)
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
        return wrap(
            &format!(
                "{verdict} The program agreed with the reference on {agreed}.\n{}",
                styled(DIM, how)
            ),
            0,
            0,
        );
    };
    let mut failure = find.failure.clone();
    // Both outputs are shown whole, so only a long one needs its first difference too.
    let is_long = |text: &[u8]| memchr::memchr_iter(b'\n', text).count() > SHOWN_LINES / 4;
    failure.difference = failure.difference.filter(|_| is_long(&find.expected));
    let case = CaseRecord {
        name: String::new(),
        verdict: find.verdict,
        cpu_ms: 0,
        peak_memory_kib: 0,
        near_limit: false,
        failure: Some(Box::new(failure)),
    };
    let mut parts = vec![
        format!(
            "{} {}",
            styled(BAD, format!("{}: {}", problem.id, find.verdict)),
            styled(DIM, format!("(seed {seed}, after agreeing on {agreed})"))
        ),
        failure_text(&case, None),
    ];
    for (title, text) in
        [("Input:", &*find.input), ("Expected:", &find.expected), ("Printed:", &find.actual)]
    {
        let body = if text.is_empty() {
            styled(DIM, "(nothing)")
        } else {
            excerpt(text, SHOWN_LINES, SHOWN_WIDTH)
        };
        parts.push(format!("  {}\n{}", styled(BOLD, title), indent(&body, 4)));
    }
    parts.join("\n")
}

fn add(problem: &Problem, name: &str, find: &Find) -> Result<()> {
    interrupt::checkpoint();
    note(match hunt::adopt(problem, name, find)? {
        Adoption::Added(input) => {
            format!("added {}; it counts from the next `grader grade`", input.display())
        }
        Adoption::AlreadyThere(input) => {
            format!("the suite already has this input, as {}", input.display())
        }
    });
    Ok(())
}

/// Fills in `ProblemRecord::hunt` if asked to. `students` are in the batch's order. Whatever goes
/// wrong is only a warning, since the grading is done and must be saved.
pub fn after_grading(
    args: &GradeArgs,
    engine: &Engine,
    batch: &Batch<'_, '_>,
    students: &mut [StudentRecord],
) {
    for suite in batch.suites.iter().filter(|_| args.hunt) {
        let id = &suite.problem.id;
        if let Some(why) = Oracle::lack(suite.problem) {
            note(format!("not hunted: {why}"));
        } else if let Err(error) = hunt_problem(args, engine, batch, suite, students) {
            interrupt::checkpoint();
            warn(format!("the hunt of {id} failed, which changes no mark: {error}"));
        }
    }
}

fn hunt_problem(
    args: &GradeArgs,
    engine: &Engine,
    batch: &Batch<'_, '_>,
    suite: &Suite<'_>,
    students: &mut [StudentRecord],
) -> Result<()> {
    let id = &suite.problem.id;
    let is_graded = |index: &usize| {
        students[*index].problem(id).is_some_and(|record| record.status == Status::Graded)
    };
    let graded: Vec<usize> = (0..students.len()).filter(is_graded).collect();
    let bar = progress(format!("hunting {id}"), Some(graded.len()));
    let reports =
        hunt::hunt_class(engine, batch, suite, &graded, args.budget.into(), &|| bar.inc(1))?;
    drop(bar);
    interrupt::checkpoint();

    let mut doubts: BTreeMap<String, Vec<String>> = BTreeMap::new();
    let (mut found, mut missed_by_suite) = (0, Vec::new());
    for (index, report) in graded.iter().zip(&reports) {
        let StudentRecord { identity, problems, .. } = &mut students[*index];
        let own = report.as_ref().map_or_else(
            |error| vec![format!("it failed, which changes no mark: {error}")],
            Report::doubts,
        );
        own.into_iter()
            .for_each(|doubt| doubts.entry(doubt).or_default().push(identity.id.to_string()));
        let record = problems.iter_mut().find(|record| record.id == *id);
        let Some((record, report)) = record.zip(report.as_ref().ok()) else { continue };
        record.hunt = Some(report.record());
        found += usize::from(report.found.is_some());
        missed_by_suite.extend(report.found.as_ref().filter(|_| record.is_solved()));
    }
    for (doubt, who) in doubts {
        let others = if who.len() > 1 {
            format!(" and {}", count(who.len() - 1, "other"))
        } else {
            String::new()
        };
        warn(format!("in the hunt of {id} for {}{others}, {doubt}", who[0]));
    }
    note(format!(
        "hunted {id}: a failing input for {found} of {}, {} of whom passed every test",
        count(graded.len(), "student"),
        missed_by_suite.len()
    ));
    missed_by_suite.sort_by_key(|find| (find.input.len(), &find.input));
    missed_by_suite.dedup_by_key(|find| &find.input);
    let Some(name) = &args.add else { return Ok(()) };
    missed_by_suite.into_iter().try_for_each(|find| add(suite.problem, name, find))
}
