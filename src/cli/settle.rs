//! `grader settle`.

use super::Outcome;
use super::globals::Globals;
use super::marks::tell_saved;
use super::output::{say, tell};
use crate::grading::{Alternatives, Choices, alternatives, amended_settlement};
use crate::intake::Settlement;
use crate::marking::Markbook;
use crate::prelude::*;
use crate::report::terminal::{BOLD, styled, wrap};
use crate::workspace::Workspace;

/// Decide which upload, main or patched copy counts for a student
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Decisions are kept in a small file for each student, which later runs remember.
With no option, shows what has been decided and what there is to choose from.

Examples:
  grader settle 'Ann Lee'
  grader settle 48213 --main p1=final/Sum.java
  grader settle 48213 --upload 2
  grader settle 48213 --patched fixed/48213")]
pub struct Args {
    /// An id, a login or a name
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
    /// Take back every decision about this student; `marks restore` brings them back
    #[arg(long, conflicts_with_all = ["upload", "mains", "missing", "patched"])]
    clear: bool,
    /// Who is deciding [default: GRADER_MARKER, or your login]
    #[arg(long, value_name = "NAME")]
    by: Option<String>,
}

fn problem_and_file(text: &str) -> Result<(String, String), &'static str> {
    let parts =
        text.split_once('=').filter(|(problem, file)| !problem.is_empty() && !file.is_empty());
    let (problem, file) =
        parts.ok_or("write the problem's id, `=` and the file, as in p1=Sum.java")?;
    Ok((problem.to_owned(), file.replace('\\', "/")))
}

pub fn run(args: &Args, globals: &Globals) -> Result<Outcome> {
    let (upload, patched) = (args.upload.as_deref(), args.patched.as_deref());
    let choices = Choices { upload, patched, mains: &args.mains, missing: &args.missing };
    let only_shows = choices.is_empty() && !args.clear;
    let workspace = if only_shows { globals.open_results() } else { globals.open_to_change() }?;
    let open = if only_shows { Markbook::open_to_read } else { Markbook::open };
    let book = open(&workspace, args.by.as_deref())?;
    let id = book.settled_as(&args.student)?;
    if only_shows {
        return show(&book, &id);
    }
    if !args.clear {
        let settlement = amended_settlement(&workspace, &book.class()?.record, &id, &choices)?;
        book.settle(&id, &settlement)?;
        tell_decision(&id, &settlement);
    } else if book.clear_settlement(&id)? {
        tell(format!("Cleared the decisions about {id}."));
    } else {
        tell_decision(&id, &Settlement::default());
        return Ok(Outcome::Done);
    }
    tell_saved(&book, &id);
    tell(format!("Run `{}` again to apply it.", workspace.command("grade")));
    Ok(Outcome::Done)
}

fn tell_decision(id: &StudentId, settlement: &Settlement) {
    tell(match settlement.summary_for_staff() {
        Some(summary) => format!("For {id}, {summary}. It is in {}.", settlement.file.display()),
        None => format!("Nothing has been decided about {id}."),
    });
}

fn show(book: &Markbook<'_>, id: &StudentId) -> Result<Outcome> {
    let (workspace, settlement) = (book.workspace, book.settlement(id)?);
    tell_decision(id, &settlement);
    let Some(all) = alternatives(workspace, &book.class()?.record, id, &settlement)? else {
        workspace.warn("the download cannot be opened from here, so its choices are not listed");
        return Ok(Outcome::Done);
    };
    for Alternatives { heading, each } in all {
        say(format!("\n{}", styled(BOLD, visible(heading + ":"))));
        for alternative in each {
            let counts = if alternative.counts { " (counts now)" } else { "" };
            say(wrap(&format!("{}{counts}", alternative.what), 2, 6));
            // Never folded, so that it can be copied.
            say(match &alternative.options {
                Some(options) => format!("    {}", command(workspace, id, options)),
                None => "    It cannot be graded as it is; mend a copy for --patched.".to_owned(),
            });
        }
    }
    Ok(Outcome::Done)
}

fn command(workspace: &Workspace, id: &StudentId, options: &str) -> String {
    StaffCommand::settle(id, options).line(&workspace.options_for(&workspace.assignment().name))
}
