//! `grader gradescope`: building the autograder, and its run on each submission.

use std::path::PathBuf;

use clap::ValueEnum;

use super::Outcome;
use super::check::Checking;
use super::context::{Context, Globals};
use super::output::{note, say, warn};
use super::running::{RunArgs, withheld_or};
use crate::class::Class;
use crate::error::{Error, Fault, Result};
use crate::gradescope::{Autograder, LinuxBinary};
use crate::lang::{ReleaseFlag, profiles};
use crate::model::{Marks, ProblemRecord, Status};
use crate::pack::{Audience, Pack};
use crate::report::gradescope::{Visibility, results};
use crate::report::terminal::wrap;
use crate::runner::Suite;
use crate::store::write_json;
use crate::text::count;

/// Build a Gradescope autograder
///
/// The zip holds one assignment, with its hidden tests and without its solutions.
#[derive(Debug, clap::Args)]
#[command(
    subcommand_negates_reqs = true,
    disable_help_subcommand = true,
    after_help = "\
Examples:
  grader gradescope --output autograder.zip
  grader gradescope --output lab2.zip --assignment lab2 --language java"
)]
pub struct Args {
    /// The zip to write
    #[arg(long, value_name = "FILE", required = true)]
    output: Option<PathBuf>,
    /// The Linux build of grader to put in it [default: this one]
    #[arg(long, value_name = "FILE")]
    binary: Option<PathBuf>,
    /// Install only this language, and any that a checker needs [default: all]
    #[arg(long, value_parser = clap::builder::PossibleValuesParser::new(profiles().map(|it| it.id)))]
    language: Option<String>,
    #[command(flatten)]
    releases: Releases,
    /// When students see the verdicts of hidden tests
    #[arg(long, value_name = "WHEN", default_value = "after-published")]
    hidden_tests: Visibility,
    /// The timeout set on Gradescope; grading stops shortly before it
    #[arg(long, value_name = "MINUTES", default_value_t = 10, value_parser = clap::value_parser!(u64).range(1..=40))]
    timeout: u64,
    #[command(subcommand)]
    inside: Option<Inside>,
}

/// The flags with which languages let a course choose their release.
#[derive(Debug)]
struct Releases(Vec<(&'static str, u32)>);

fn release_flags() -> impl Iterator<Item = &'static ReleaseFlag> {
    profiles().filter_map(|profile| profile.gradescope_release.as_ref())
}

impl clap::Args for Releases {
    fn augment_args(command: clap::Command) -> clap::Command {
        command.args(release_flags().map(|flag| {
            let arg =
                clap::Arg::new(flag.name).long(flag.name).value_name("RELEASE").help(flag.help);
            arg.default_value(flag.default)
                .value_parser(clap::value_parser!(u32).range(flag.oldest..))
        }))
    }

    fn augment_args_for_update(command: clap::Command) -> clap::Command {
        Self::augment_args(command)
    }
}

impl clap::FromArgMatches for Releases {
    fn from_arg_matches(given: &clap::ArgMatches) -> Result<Self, clap::Error> {
        Ok(Self(
            release_flags().filter_map(|it| Some((it.name, *given.get_one(it.name)?))).collect(),
        ))
    }

    fn update_from_arg_matches(&mut self, given: &clap::ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(given).map(|new| *self = new)
    }
}

#[derive(Debug, clap::Subcommand)]
enum Inside {
    /// What run_autograder calls
    #[command(hide = true)]
    Run(RunOne),
}

#[derive(Debug, clap::Args)]
struct RunOne {
    submission: PathBuf,
    #[arg(long)]
    results: PathBuf,
    #[arg(long)]
    hidden_tests: Visibility,
    #[command(flatten)]
    running: RunArgs,
}

pub fn run(args: &Args, globals: &Globals) -> Result<Outcome> {
    let context = Context::load(globals)?;
    match &args.inside {
        Some(Inside::Run(args)) => grade(args, &context),
        None => build(args, &context),
    }
}

fn build(args: &Args, context: &Context) -> Result<Outcome> {
    let output = (args.output.as_ref())
        .filter(|path| path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("zip")))
        .ok_or_else(|| Error::input("--output must name a zip file, such as autograder.zip"))?;
    let assignment = context.assignment();
    let pack = Pack::new(&context.course, std::slice::from_ref(assignment), Audience::Autograder)?;
    let binary = (args.binary.clone().map_or_else(std::env::current_exe, Ok))
        .map_err(|cause| Fault::new(format!("cannot find this binary: {cause}; use --binary")))?;
    let binary = LinuxBinary::read(&binary)?;
    let mut languages: Vec<&str> = profiles().map(|profile| profile.id).collect();
    languages.retain(|id| args.language.as_ref().is_none_or(|only| only == id));
    languages.extend(pack.checkers.values());
    let hidden_tests = args.hidden_tests.to_possible_value().unwrap_or_default();
    let autograder = Autograder {
        course: &pack.files,
        binary: &binary,
        languages: &languages,
        releases: &args.releases.0,
        hidden_tests: hidden_tests.get_name(),
        minutes: args.timeout,
    };
    autograder.write(output)?;
    binary.concern().into_iter().chain(autograder.concerns(assignment)).for_each(warn);
    let points: Marks = assignment.problems.iter().map(|problem| problem.marks.clone()).sum();
    let advice = format!(
        "Wrote {}, with {}. On Gradescope, set the autograder's points to {points} and upload it \
         under Configure Autograder. It holds every expected output: keep it from students.",
        output.display(),
        count(pack.tests, "test")
    );
    say(wrap(&advice, 0, 0));
    Ok(Outcome::Done)
}

/// Writes the results after every problem, so that what is done survives a crash or the timeout.
fn grade(args: &RunOne, context: &Context) -> Result<Outcome> {
    let assignment = context.assignment();
    let checking = Checking::new(context, &args.running, &args.submission, assignment)?;
    checking.engine.sandbox.insist_on_guest();
    let suites = Suite::load_all(&checking.engine, &assignment.problems)?;
    let problems = suites.iter().map(unfinished).collect();
    let mut record = checking.record(&suites, checking.ungraded(problems));
    let save = |record| {
        let class = Class::from_tests(assignment, record);
        write_json(&args.results, &results(&class, args.hidden_tests)).map(|()| class.record)
    };
    for index in 0..suites.len() {
        record = save(record)?;
        let mut done = checking.grade(&suites[index..=index]);
        let student = &mut record.students[0];
        done.notes.retain(|note| !student.notes.contains(note));
        student.notes.extend(done.notes);
        student.problems.splice(index..=index, done.problems);
    }
    let record = save(record)?;
    for problem in record.students[0].problems.iter().filter(|it| it.status.is_withheld()) {
        warn(format!("{}: {}", problem.id, problem.message.as_deref().unwrap_or_default()));
    }
    checking.engine.sandbox.notice().iter().for_each(note);
    Ok(withheld_or(&record.students, Outcome::Done))
}

fn unfinished(suite: &Suite<'_>) -> ProblemRecord {
    ProblemRecord {
        id: suite.problem.id.clone(),
        status: Status::GraderFault,
        message: None,
        suite: suite.digest,
        program: None,
        cases: Vec::new(),
        hunt: None,
    }
}
