//! The command line: one file for each command, and the exit codes.

mod audit;
mod check;
mod choosing;
mod diagnose;
mod doctor;
mod explain;
mod export;
mod generate;
mod globals;
mod grade;
mod gradescope;
mod hunt;
mod init;

mod mark;
mod marks;
mod merge;
mod output;
mod pack;
mod regen;
mod report;
mod running;
mod saving;
mod settle;
mod similarity;
mod status;

use std::process::ExitCode;

use clap::Parser;

use crate::exec::{self, interrupt};
use crate::prelude::*;

const EXAMPLES: &str = "\
Examples:
  grader init                      make a course of the tests in this folder
  grader init --example course     write an example course to try
  grader grade download.zip        grade a class as it came from the LMS
  grader status                    see where every assignment stands
  grader check                     see why the work in this folder fails a test
  grader help grade                the options of one command

Exit status: 0 done; 1 a check found a failure; 2 bad usage, settings or input;
3 the grader failed and marks are withheld; 130 interrupted.";

/// Marks programming assignments, from the LMS download to the gradebook
#[derive(Debug, Parser)]
#[command(name = "grader", version, after_help = EXAMPLES, max_term_width = 100)]
struct Cli {
    #[command(subcommand)]
    command: GraderCommand,
    #[command(flatten)]
    globals: globals::Globals,
}

#[derive(Debug, clap::Subcommand)]
enum GraderCommand {
    Grade(grade::Args),
    Check(check::Args),
    Status(status::Args),
    Report(report::Args),
    Settle(settle::Args),
    Mark(mark::Args),
    Marks(marks::Args),
    Explain(explain::Args),
    Export(export::Args),
    Similarity(similarity::Args),
    Init(init::Args),
    Regen(regen::Args),
    Audit(audit::Args),
    Hunt(hunt::Args),
    Diagnose(diagnose::Args),
    Pack(pack::Args),
    Gradescope(gradescope::Args),
    Merge(merge::Args),
    Doctor(doctor::Args),
    Generate(generate::Args),
}

/// How a command that ran to its end turned out.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Outcome {
    Done,
    /// A check of some kind found what it looks for.
    FoundFailure,
    /// The grader failed in part, and some marks are withheld.
    Withheld,
}

impl Outcome {
    /// A fault anywhere is the run's own outcome, whatever the students scored.
    fn of(has_fault: bool, found_failure: bool) -> Self {
        match (has_fault, found_failure) {
            (true, _) => Self::Withheld,
            (_, true) => Self::FoundFailure,
            _ => Self::Done,
        }
    }
}

/// Runs the `grader` command line with this process's arguments.
pub fn run() -> ExitCode {
    if let Some(code) = exec::supervise_if_asked() {
        return code;
    }
    let cli = Cli::parse();
    exec::lift_soft_limits();
    interrupt::install(|| {
        output::note("interrupted; run the same command again to resume");
        std::process::exit(130)
    });
    let result = dispatch(&cli);
    interrupt::checkpoint();
    if let Err(error) = &result {
        output::error(error);
    }
    ExitCode::from(match result {
        Ok(Outcome::Done) => 0,
        Ok(Outcome::FoundFailure) => 1,
        Err(Error::Input(_)) => 2,
        Ok(Outcome::Withheld) | Err(Error::Fault(_)) => 3,
    })
}

fn dispatch(Cli { command, globals }: &Cli) -> Result<Outcome> {
    use GraderCommand::*;
    match command {
        Grade(args) => grade::run(args, globals),
        Check(args) => check::run(args, globals),
        Status(args) => status::run(args, globals),
        Report(args) => report::run(args, globals),
        Settle(args) => settle::run(args, globals),
        Mark(args) => mark::run(args, globals),
        Marks(args) => marks::run(args, globals),
        Explain(args) => explain::run(args, globals),
        Export(args) => export::run(args, globals),
        Similarity(args) => similarity::run(args, globals),
        Init(args) => init::run(args, globals),
        Regen(args) => regen::run(args, globals),
        Audit(args) => audit::run(args, globals),
        Hunt(args) => hunt::run(args, globals),
        Diagnose(args) => diagnose::run(args, globals),
        Pack(args) => pack::run(args, globals),
        Gradescope(args) => gradescope::run(args, globals),
        Merge(args) => merge::run(args, globals),
        Doctor(args) => doctor::run(args, globals),
        Generate(args) => generate::run(args, globals),
    }
}
