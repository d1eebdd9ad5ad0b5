//! `grader marks`.

mod comments;
mod decisions;
mod marking;
mod roster;
mod rubric;
mod sheets;
mod status;

pub(super) use status::list_flags;

use super::Outcome;
use super::globals::Globals;
use super::output::{say, tell};
use crate::marking::Markbook;
use crate::prelude::*;
use crate::report::terminal::wrap;

const EXAMPLES: &str = "\
Examples:
  grader marks                              what is left to mark
  grader marks sheet --output sheet.csv     a blank sheet to fill in
  grader marks import sheet.csv
  grader marks set 48213 clarity 17.5
  grader marks extend 48213 \"2027-02-01 16:00\" --reason illness
  grader marks extend 48213 --undo
  grader marks restore 48213                what was replaced or undone last";

/// Enter manual marks, extensions, excusals and overrides
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(subcommand)]
    command: Option<MarksCommand>,
    /// Who is deciding [default: GRADER_MARKER, or your login]
    #[arg(long, global = true, value_name = "NAME")]
    by: Option<String>,
}

#[derive(Debug, clap::Subcommand)]
enum MarksCommand {
    /// Show what is left to mark and what needs a look (the default)
    Status,
    Sheet(sheets::SheetArgs),
    Import(sheets::ImportArgs),
    Set(marking::SetArgs),
    Deduct(marking::DeductArgs),
    Comment(marking::CommentArgs),
    Comments(comments::Args),
    Confirm(marking::ConfirmArgs),
    Rubric(rubric::Args),
    /// Give a student a later due date
    Extend(decisions::TimeArgs),
    /// Say when work came in, where the download does not
    Submitted(decisions::TimeArgs),
    Excuse(decisions::ExcuseArgs),
    Override(decisions::OverrideArgs),
    Restore(decisions::RestoreArgs),
    Roster(roster::RosterArgs),
    Members(roster::MembersArgs),
    Link(roster::LinkArgs),
    /// Give every student a marks file, to commit before markers split up in git
    Share,
}

impl MarksCommand {
    fn only_reads(&self) -> bool {
        match self {
            Self::Status | Self::Sheet(_) => true,
            Self::Import(args) => args.dry_run,
            Self::Comments(args) => args.only_lists(),
            Self::Rubric(args) => args.only_lists(),
            Self::Roster(args) => args.only_shows(),
            _ => false,
        }
    }
}

/// Whether a command changed anything that the reports are made from.
#[derive(PartialEq)]
enum Effect {
    Changed,
    Nothing,
}

pub fn run(args: &Args, globals: &Globals) -> Result<Outcome> {
    use MarksCommand::*;
    let command = args.command.as_ref().unwrap_or(&Status);
    let workspace = match command {
        Roster(args) if args.is_for_the_course() => {
            return roster::of_course(args, &globals.open()?);
        }
        _ if command.only_reads() => globals.open_results()?,
        _ => globals.open_to_change()?,
    };
    let open = if command.only_reads() { Markbook::open_to_read } else { Markbook::open };
    let book = open(&workspace, args.by.as_deref())?;
    let saved = |id: StudentId| {
        tell_saved(&book, &id);
        Effect::Changed
    };
    let effect = match command {
        Status => status::show(&book)?,
        Sheet(args) => sheets::blank(args, &book)?,
        Import(args) => sheets::import(args, &book)?,
        Set(args) => saved(marking::set(args, &book)?),
        Deduct(args) => saved(marking::deduct(args, &book)?),
        Comment(args) => saved(marking::comment(args, &book)?),
        Comments(args) => comments::run(args, &book)?,
        Confirm(args) => saved(marking::confirm(args, &book)?),
        Rubric(args) => rubric::run(args, &book)?,
        Extend(args) => saved(book.extend(&args.common.exception(), args.time.as_deref())?),
        Submitted(args) => {
            saved(book.set_submitted(&args.common.exception(), args.time.as_deref())?)
        }
        Excuse(args) => saved(book.excuse(&args.exception())?),
        Override(args) => saved(decisions::set_override(args, &book)?),
        Restore(args) => saved(decisions::restore(args, &book)?),
        Roster(args) => roster::roster(args, &book)?,
        Members(args) => saved(roster::members(args, &book)?),
        Link(args) => saved(roster::link(args, &book)?),
        Share => {
            book.share()?;
            let folder = workspace.folder.marks().display();
            tell(format!("{folder} has the rubric and a file for every student; commit it."));
            Effect::Nothing
        }
    };
    if effect == Effect::Changed {
        book.publish(|now, before, changes| status::show_effects(command, now, before, changes))?;
    }
    Ok(Outcome::Done)
}

/// Names the assignment, and the decisions that gave way.
pub(super) fn tell_saved(book: &Markbook<'_>, id: &StudentId) {
    let (workspace, replaced) = (book.workspace, book.marker.store.replaced());
    let named = workspace.name_to_show().map(|name| format!(", in {name}")).unwrap_or_default();
    tell(format!("Saved for {id}{named}."));
    for decision in &replaced {
        let text = format!("Replaced: {}", decision.describe(&workspace.assignment().policy));
        say(wrap(&visible(text), 0, 2));
    }
    if !replaced.is_empty() {
        let restore = workspace.command(&format!("marks restore {}", quoted(id.as_str())));
        say(format!("To bring it back: {}", visible(restore)));
    }
}

/// An unset shell variable must not pass for a number.
fn not_blank(text: &str) -> Result<String, &'static str> {
    unless_blank(text).ok_or("give a number, such as 7.5")
}
