//! The rubric's items. A change to one reaches every student who has it.

use super::{Effect, Staff, amount, list, tell, unknown};
use crate::error::{Error, Result};
use crate::model::Marks;
use crate::score::{Component, ManualMarks, Rubric, RubricItem};
use crate::text::count;

/// List, add, edit and remove rubric items
#[derive(Debug, clap::Args)]
pub struct Args {
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Debug, clap::Subcommand)]
enum Command {
    /// Show the items and how often each is used (the default)
    List,
    /// Add an item
    Add {
        /// Such as p1.quality, or quality for that part of every problem
        part: String,
        /// What the student will read
        text: String,
        /// The marks that it takes off
        #[arg(long, value_name = "N", value_parser = amount)]
        deduct: Marks,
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
        #[arg(long, group = "change", value_name = "N", value_parser = amount)]
        deduct: Option<Marks>,
    },
    /// Remove an item that nobody has
    Remove {
        /// From `grader marks rubric`
        id: String,
    },
}

pub fn run(args: &Args, session: &Staff<'_>) -> Result<Effect> {
    let manual = session.store.load()?;
    let mut summary = String::new();
    let mut update = |change: &dyn Fn(&mut Rubric) -> Result<String>| {
        session.store.update_rubric(None, |rubric| change(rubric).map(|done| summary = done))
    };
    match args.command.as_ref().unwrap_or(&Command::List) {
        Command::List => return Ok(show(&manual)),
        Command::Add { part, text, deduct, id } => update(&|rubric| {
            let id = id.clone().unwrap_or_else(|| rubric.fresh_id(text));
            let (component, text, deduct) = (part.clone(), text.clone(), deduct.clone());
            let item = RubricItem { id: id.clone(), component, text, deduct };
            let parts = Component::all(session.context.assignment());
            if !parts.iter().any(|part| item.applies_to(&part.name)) {
                let names: Vec<&str> = parts.iter().map(|part| part.name.as_str()).collect();
                return Err(unknown("part marked by hand", part, &names));
            }
            rubric.items.push(item);
            Ok(format!("Added `{id}`."))
        }),
        Command::Edit { id, text, deduct } => update(&|rubric| {
            let place = place(rubric, id)?;
            let item = &mut rubric.items[place];
            text.iter().for_each(|text| item.text.clone_from(text));
            deduct.iter().for_each(|deduct| item.deduct.clone_from(deduct));
            Ok(format!("Changed `{id}`, for {}.", count(users(&manual, id).len(), "student")))
        }),
        Command::Remove { id } => update(&|rubric| match &users(&manual, id)[..] {
            [] => {
                rubric.items.remove(place(rubric, id)?);
                Ok(format!("Removed `{id}`."))
            }
            users => Err(Error::input(format!(
                "`{id}` applies to {}; take it off with `grader marks deduct --undo`, or make it deduct 0",
                users.join(", ")
            ))),
        }),
    }?;
    tell(summary);
    Ok(Effect::Changed)
}

fn place(rubric: &Rubric, id: &str) -> Result<usize> {
    let ids: Vec<&str> = rubric.items.iter().map(|item| item.id.as_str()).collect();
    ids.iter().position(|each| *each == id).ok_or_else(|| unknown("rubric item", id, &ids))
}

fn users<'a>(manual: &'a ManualMarks, item: &String) -> Vec<&'a str> {
    (manual.students.iter())
        .filter(|(_, work)| work.components.values().any(|marking| marking.items.contains(item)))
        .map(|(id, _)| id.as_str())
        .collect()
}

fn show(manual: &ManualMarks) -> Effect {
    let Rubric { label, items } = &manual.rubric;
    if items.is_empty() {
        tell("The rubric is empty; add to it with `grader marks rubric add`.");
    } else if !label.is_empty() {
        tell(label);
    }
    let mut parts: Vec<&String> = Vec::new();
    for item in items {
        if !parts.contains(&&item.component) {
            parts.push(&item.component);
        }
    }
    for part in parts {
        let lines = items.iter().filter(|item| item.component == *part).map(|item| {
            let used = count(users(manual, &item.id).len(), "student");
            format!("{} (-{}, {used}): {}", item.id, item.deduct, item.text)
        });
        list(part, lines.collect());
    }
    Effect::Nothing
}
