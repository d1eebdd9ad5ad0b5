//! `grader check`.

use std::io::{IsTerminal, stdout};

use super::Outcome;
use super::globals::Globals;
use super::output::{self, Terminal};
use super::running::RunArgs;
use crate::author::leniency;
use crate::deploy::pack::is_pack;
use crate::exec::interrupt;
use crate::grading::{CheckScope, CheckedWork, Watch, check_submission, check_work};
use crate::prelude::*;
use crate::report::gradebook::write_json;
use crate::report::terminal::check_report;
use crate::report::{Reader, junit};
use crate::score::Class;
use crate::store::atomic;
use crate::workspace::Workspace;

const CLEAR_SCREEN: &str = "\x1b[2J\x1b[H";

/// Check one submission and show why tests fail
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  grader check                          the work in this folder
  grader check work.zip                 the file that you will hand in
  grader check --watch                  again whenever you save
  grader check --problem p1 --case 'sample*'")]
pub struct Args {
    /// A folder, an archive or one source file
    #[arg(default_value = ".")]
    path: PathBuf,
    /// Check only this problem
    #[arg(long, value_name = "ID")]
    problem: Option<String>,
    /// Run only the tests with this name; * and ? match anything
    #[arg(long, value_name = "NAME")]
    case: Option<String>,
    /// Run every test, however many run out of time; --json and --junit always do
    #[arg(long)]
    keep_going: bool,
    /// For staff: ignore what `grader settle` has decided about this student
    #[arg(long)]
    as_handed_in: bool,
    /// Print the results as JSON
    #[arg(long)]
    json: bool,
    /// Also write the results as JUnit XML, for a CI service
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    /// Check again whenever the work, a test or the settings are saved
    #[arg(long, conflicts_with = "json")]
    watch: bool,
    #[command(flatten)]
    running: RunArgs,
}

pub fn run(args: &Args, globals: &Globals) -> Result<Outcome> {
    if !args.watch {
        return run_once(args, &globals.open()?);
    }
    loop {
        if stdout().is_terminal() {
            output::say(CLEAR_SCREEN);
        }
        let (workspace, watch) = Watch::open(globals.selection(), &Terminal, &args.path);
        let outcome = workspace.and_then(|workspace| run_once(args, &workspace));
        interrupt::checkpoint();
        if let Err(error) = outcome {
            output::error(error);
        }
        output::note("\nWatching for changes; Ctrl-C stops.");
        watch.wait_for_save();
    }
}

fn run_once(args: &Args, workspace: &Workspace) -> Result<Outcome> {
    let (problem, case) = (args.problem.as_deref(), args.case.as_deref());
    // A settled entry of an archive is no path, and any other mistake is reported below.
    if problem.is_none() && args.path.exists() {
        check_work(workspace, &args.path)?;
    }
    // Its reader is staff, and a pack's is a student.
    let is_staff = !is_pack(&workspace.course.root);
    let follows = is_staff && !args.as_handed_in;
    let stops_early = !(args.keep_going || args.json || args.junit.is_some());
    let scope = CheckScope { problem, case, stops_early };
    let CheckedWork { assignment, record, clutter, stats } =
        check_submission(workspace, &args.path, follows, scope, args.running.options())?;
    if is_staff {
        leniency::warn(workspace, &assignment.problems);
    }
    let class = Class::from_tests(&assignment, record);
    if args.json {
        output::document(|stdout| write_json(&class, Reader::SelfCheck, Some(&stats), stdout))?;
    } else {
        output::say(check_report(&class, &clutter));
    }
    if let Some(path) = &args.junit {
        atomic::write(path, junit::document(&class)?)?;
    }
    let mut problems = class.gradebook.students.iter().flat_map(|student| &student.problems);
    let has_failed = !class.record.results().all(ProblemRecord::is_solved)
        || problems.any(|problem| !problem.deducted.is_zero());
    Ok(Outcome::of(class.record.has_fault(), has_failed))
}
