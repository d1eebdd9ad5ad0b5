//! `grader marks`.

mod decisions;
mod marking;
mod roster;
mod rubric;
mod sheets;
mod status;

use jiff::Timestamp;
pub(super) use status::list_flags;

use super::Outcome;
use super::context::{Context, Globals};
use super::output::say;
use crate::class::Class;
use crate::error::{Error, Result};
use crate::model::{Marks, StudentId, StudentRecord};
use crate::report;
use crate::report::gradebook;
use crate::report::terminal::wrap;
use crate::score::{Component, Directory, Found, StudentWork};
use crate::store::marks::{MarksStore, default_marker};
use crate::text::{suggestion, visible};

const EXAMPLES: &str = "\
Examples:
  grader marks                              what is left to mark
  grader marks sheet --output sheet.csv     a blank sheet to fill in
  grader marks import sheet.csv
  grader marks set 48213 clarity 17.5
  grader marks extend 48213 \"2027-02-01 16:00\" --reason illness
  grader marks extend 48213 --undo";

/// Enter manual marks, extensions, excusals and overrides
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(subcommand)]
    command: Option<Command>,
    /// Who is deciding [default: GRADER_MARKER, or your login]
    #[arg(long, global = true, value_name = "NAME")]
    by: Option<String>,
}

#[derive(Debug, clap::Subcommand)]
enum Command {
    /// Show what is left to mark and what needs a look (the default)
    Status,
    Sheet(sheets::SheetArgs),
    Import(sheets::ImportArgs),
    Set(marking::SetArgs),
    Deduct(marking::DeductArgs),
    Comment(marking::CommentArgs),
    Confirm(marking::ConfirmArgs),
    Rubric(rubric::Args),
    /// Give a student a later due date
    Extend(decisions::TimeArgs),
    /// Say when work came in, where the download does not
    Submitted(decisions::TimeArgs),
    Excuse(decisions::ExcuseArgs),
    Override(decisions::OverrideArgs),
    Roster(roster::RosterArgs),
    Members(roster::MembersArgs),
    Link(roster::LinkArgs),
    /// Give every student a marks file, to commit before markers split up in git
    Share,
}

/// Whether a command changed anything that the reports are made from.
#[derive(PartialEq)]
enum Effect {
    Changed,
    Nothing,
}

pub fn run(args: &Args, globals: &Globals) -> Result<Outcome> {
    let context = Context::load(globals)?;
    let (assignment, folder) = (context.assignment(), &context.folder);
    // Before the first run there is nothing to publish, but a rubric or an extension can be set.
    let _lock = folder.record_path().exists().then(|| context.lock()).transpose()?;
    let record = folder.saved_record()?;
    let now = Timestamp::now();
    let session = Staff {
        class: record.map(|record| Class::new(assignment, record, folder)).transpose()?,
        store: MarksStore::new(assignment, folder),
        context: &context,
        by: args.by.clone().unwrap_or_else(default_marker),
        now: Timestamp::from_second(now.as_second()).unwrap_or(now),
    };
    let effect = match args.command.as_ref().unwrap_or(&Command::Status) {
        Command::Status => status::show(&session),
        Command::Sheet(args) => sheets::blank(args, &session),
        Command::Import(args) => sheets::import(args, &session),
        Command::Set(args) => marking::set(args, &session),
        Command::Deduct(args) => marking::deduct(args, &session),
        Command::Comment(args) => marking::comment(args, &session),
        Command::Confirm(args) => marking::confirm(args, &session),
        Command::Rubric(args) => rubric::run(args, &session),
        Command::Extend(args) => decisions::extend(args, &session),
        Command::Submitted(args) => decisions::submitted(args, &session),
        Command::Excuse(args) => decisions::excuse(args, &session),
        Command::Override(args) => decisions::set_override(args, &session),
        Command::Roster(args) => roster::roster(args, &session),
        Command::Members(args) => roster::members(args, &session),
        Command::Link(args) => roster::link(args, &session),
        Command::Share => sheets::share(&session),
    }?;
    if let (Effect::Changed, Some(before)) = (effect, session.class) {
        let class = Class::new(assignment, before.record, folder)?;
        let changes = gradebook::changes(&class, &class.record, folder);
        report::publish(&class, folder)?;
        status::show_effects(args.command.as_ref(), &before.gradebook, &class, &changes);
    }
    Ok(Outcome::Done)
}

/// What every subcommand works with.
struct Staff<'a> {
    context: &'a Context,
    /// `None` before the first run.
    class: Option<Class<'a>>,
    store: MarksStore,
    by: String,
    now: Timestamp,
}

impl<'a> Staff<'a> {
    fn class(&self) -> Result<&Class<'a>> {
        self.class.as_ref().ok_or_else(|| {
            let cause =
                "no results here yet; run `grader grade` first, or name their folder with --out";
            Error::in_file(self.context.folder.root(), cause)
        })
    }

    fn find(&self, student: &str) -> Result<Found<'_>> {
        Directory::new(&self.class()?.gradebook).find(student).map_err(Error::input)
    }

    /// A student's own submission, or their group's.
    fn submission(&self, student: &str) -> Result<&StudentRecord> {
        let class = self.class()?;
        let marks = Directory::new(&class.gradebook).submission(student).map_err(Error::input)?;
        Ok(class.record.student(&marks.id).expect("the gradebook is made from the record"))
    }

    fn component(&self, name: &str) -> Result<Component> {
        let parts = Component::all(self.context.assignment());
        let names: Vec<&str> = parts.iter().map(|part| part.name.as_str()).collect();
        let exact = parts.iter().find(|part| part.name == name);
        let found =
            exact.or_else(|| parts.iter().find(|part| part.name.eq_ignore_ascii_case(name)));
        found.cloned().ok_or_else(|| unknown("part marked by hand", name, &names))
    }

    fn edit(
        &self,
        id: &StudentId,
        change: impl FnOnce(&mut StudentWork) -> Result<()>,
    ) -> Result<Effect> {
        self.store.update_student(id, None, change)?;
        tell(format!("Saved for {id}."));
        Ok(Effect::Changed)
    }
}

fn unknown(kind: &str, given: &str, names: &[&str]) -> Error {
    let known = match names {
        [] => "there is none".to_owned(),
        _ => format!("there is only {}", names.join(", ")),
    };
    Error::input(format!(
        "`{given}` is no {kind}: {known}{}",
        suggestion(given, names.iter().copied())
    ))
}

/// The error for `--undo` of what was never done.
fn undone(was_there: bool, what: &str) -> Result<()> {
    if was_there { Ok(()) } else { Err(Error::input(format!("there is no {what} to undo"))) }
}

/// A number of marks on the command line.
pub(super) fn amount(text: &str) -> Result<Marks, String> {
    crate::store::marks::sheet::parse_mark(text, &Marks::from(1_000_000_u32), false)
}

pub(super) fn who(id: &StudentId, name: &Option<String>) -> String {
    name.as_ref().map_or_else(|| id.to_string(), |name| format!("{id} ({name})"))
}

/// Prints a sentence that may hold untrusted text.
pub(super) fn tell(text: impl AsRef<str>) {
    say(wrap(&visible(text.as_ref().as_bytes()), 0, 0));
}

/// Prints untrusted items, if there are any, under a heading, if there is one.
pub(super) fn list(heading: &str, items: Vec<String>) {
    if !items.is_empty() && !heading.is_empty() {
        say(format!("\n{heading}"));
    }
    items.iter().for_each(|item| say(wrap(&visible(item.as_bytes()), 2, 4)));
}
