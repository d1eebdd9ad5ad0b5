//! The rubric's items. A change to one reaches every student who has it.

use super::{Effect, not_blank};
use crate::cli::output::{list, note, tell};
use crate::marking::{Markbook, RubricEdit};
use crate::prelude::*;
use crate::score::{ManualMarks, Rubric};

/// List, add, edit and remove rubric items
#[derive(Debug, clap::Args)]
pub struct Args {
    #[command(subcommand)]
    command: Option<RubricCommand>,
}

impl Args {
    pub fn only_lists(&self) -> bool {
        matches!(self.command, None | Some(RubricCommand::List))
    }
}

#[derive(Debug, Clone, clap::Subcommand)]
enum RubricCommand {
    /// Show the items and how often each is used (the default)
    List,
    /// Add an item
    Add {
        /// Such as p1.quality, or quality for that part of every problem
        part: String,
        /// What the student will read
        text: String,
        /// The marks that it takes off
        #[arg(long, value_name = "N", value_parser = not_blank)]
        deduct: String,
        /// A short name for it [default: its first words]
        #[arg(long)]
        id: Option<String>,
    },
    /// Change an item, for everyone who has it
    #[command(group = clap::ArgGroup::new("change").required(true).multiple(true))]
    Edit {
        /// From `grader marks rubric`
        id: String,
        /// What the student will read
        #[arg(long, group = "change")]
        text: Option<String>,
        /// The marks that it takes off
        #[arg(long, group = "change", value_name = "N", value_parser = not_blank)]
        deduct: Option<String>,
    },
    /// Remove an item that nobody has
    Remove {
        /// From `grader marks rubric`
        id: String,
    },
}

pub fn run(args: &Args, book: &Markbook<'_>) -> Result<Effect> {
    let manual = book.marker.store.load()?;
    let users = |id: &String| manual.users(id).map(StudentId::as_str).collect::<Vec<_>>();
    let (edit, done) = match args.command.clone().unwrap_or(RubricCommand::List) {
        RubricCommand::List => return Ok(show(&manual)),
        RubricCommand::Add { part, text, deduct, id } => {
            (RubricEdit::Add { part, text, deduct, id }, "Added")
        }
        RubricCommand::Edit { id, text, deduct } => {
            (RubricEdit::Edit { id, text, deduct }, "Changed")
        }
        RubricCommand::Remove { id } => {
            if !users(&id).is_empty() {
                note(format!("`{id}` applies to {}", users(&id).join(", ")));
            }
            (RubricEdit::Delete { id }, "Removed")
        }
    };
    let (_, id) = book.marker.edit_rubric(edit, None)?;
    tell(match users(&id).len() {
        0 => format!("{done} `{id}`."),
        users => format!("{done} `{id}`, for {}.", count(users, "student")),
    });
    if let Some(old) = manual.rubric.items.iter().find(|item| item.id == id) {
        tell(format!("It was (-{}): {}", old.deduct, old.text));
    }
    Ok(Effect::Changed)
}

fn show(manual: &ManualMarks) -> Effect {
    let Rubric { label, items } = &manual.rubric;
    if items.is_empty() {
        tell("The rubric is empty; add to it with `grader marks rubric add`.");
    } else if !label.is_empty() {
        tell(label);
    }
    for part in items.iter().map(|item| &item.part).unique() {
        let lines = items.iter().filter(|item| item.part == *part).map(|item| {
            let used = count(manual.users(&item.id).count(), "student");
            format!("{} (-{}, {used}): {}", item.id, item.deduct, item.text)
        });
        list(part, lines.collect());
    }
    Effect::Nothing
}
