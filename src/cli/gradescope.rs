//! `grader gradescope`: building the autograder, and its run on each submission.

use super::Outcome;
use super::globals::Globals;
use super::output::tell;
use super::running::RunArgs;
use crate::deploy::gradescope::{Autograder, run_autograder};
use crate::lang::{ReleaseFlag, profiles};
use crate::paths;
use crate::prelude::*;
use crate::report::gradescope::Visibility;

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
    /// Install only this language, and any that a checker needs [default: all that the problems take]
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
    let workspace =
        if args.inside.is_some() { globals.open()? } else { globals.open_to_change()? };
    if let Some(Inside::Run(RunOne { submission, results, hidden_tests, running })) = &args.inside {
        let record =
            run_autograder(&workspace, running.options(), submission, results, *hidden_tests)?;
        return Ok(Outcome::of(record.has_fault(), false));
    }
    let output = (args.output.as_ref())
        .filter(|path| paths::ending(&path.to_string_lossy()) == "zip")
        .ok_or_else(|| Error::input("--output must name a zip file, such as autograder.zip"))?;
    let autograder = Autograder {
        binary: args.binary.as_deref(),
        only_language: args.language.as_deref(),
        releases: &args.releases.0,
        hidden_tests: args.hidden_tests,
        minutes: args.timeout,
    };
    let tests = count(autograder.write(&workspace, output)?, "test");
    tell(format!(
        "Wrote {}, with {tests}. On Gradescope, set the autograder's points to {} and upload it \
         under Configure Autograder. It holds every expected output: keep it from students.",
        output.display(),
        workspace.assignment().automatic_maximum()
    ));
    Ok(Outcome::Done)
}
