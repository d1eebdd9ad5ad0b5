//! `grader settle`.

use super::Outcome;
use super::globals::Globals;
use super::output::say;
use crate::grading::{Choices, clear_settlement, settle_student};
use crate::prelude::*;

/// Decide which upload, main or patched copy counts for a student
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Decisions are kept in a small file for each student, which later runs remember.
With no option, shows what has been decided.

Examples:
  grader settle 48213 --main p1=final/Sum.java
  grader settle 48213 --upload 2
  grader settle 48213 --patched fixed/48213")]
pub struct Args {
    /// The student's id, as the results show it
    student: String,
    /// The upload that counts: its name, a part of that, or its number from the oldest
    #[arg(long, value_name = "UPLOAD")]
    upload: Option<String>,
    /// Where a problem's program starts; may be repeated
    #[arg(long = "main", value_name = "PROBLEM=FILE", value_parser = problem_and_file)]
    mains: Vec<(String, String)>,
    /// Confirm that a problem was not handed in; may be repeated
    #[arg(long, value_name = "PROBLEM")]
    missing: Vec<String>,
    /// Grade this folder or archive instead, or this source file in place of its namesake
    #[arg(long, value_name = "PATH")]
    patched: Option<PathBuf>,
    /// Forget every decision about this student
    #[arg(long, conflicts_with_all = ["upload", "mains", "missing", "patched"])]
    clear: bool,
}

fn problem_and_file(text: &str) -> Result<(String, String), &'static str> {
    let parts =
        text.split_once('=').filter(|(problem, file)| !problem.is_empty() && !file.is_empty());
    let (problem, file) =
        parts.ok_or("write the problem's id, `=` and the file, as in p1=Sum.java")?;
    Ok((problem.to_owned(), file.replace('\\', "/")))
}

pub fn run(args: &Args, globals: &Globals) -> Result<Outcome> {
    let workspace = globals.open()?;
    let (student, who) = (StudentId(args.student.clone()), shown(&args.student));
    if args.clear && clear_settlement(&workspace, &student)? {
        say(format!("Cleared the decisions about {who}. Run `grader grade` again."));
        return Ok(Outcome::Done);
    }
    let (upload, patched) = (args.upload.as_deref(), args.patched.as_deref());
    let choices = Choices { upload, patched, mains: &args.mains, missing: &args.missing };
    let settlement = settle_student(&workspace, &student, &choices)?;
    let file = settlement.file.display();
    say(match settlement.summary() {
        None => format!("Nothing has been decided about {who}."),
        Some(summary) if choices.is_empty() => format!("For {who}, {summary} ({file})."),
        Some(summary) => {
            format!("For {who}, {summary}.\nSaved in {file}. Run `grader grade` again to apply it.")
        }
    });
    Ok(Outcome::Done)
}
