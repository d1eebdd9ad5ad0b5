//! One student's comments, by their ids.

use super::{Effect, not_blank, tell_saved};
use crate::cli::output::{list, tell};
use crate::marking::{CommentChoice, CommentEdit, Markbook, WorkEdit};
use crate::prelude::*;
use crate::score::{Comment, StudentWork};
use crate::store::Placer;

/// List a student's comments, or edit or delete one
#[derive(Debug, clap::Args)]
#[command(group = clap::ArgGroup::new("change").multiple(true).requires("id"))]
pub struct Args {
    /// An id, a login or a name
    student: String,
    /// The comment to change, from the list
    #[arg(requires = "change")]
    id: Option<String>,
    /// What the student will read
    #[arg(long, group = "change")]
    text: Option<String>,
    /// The marks that it takes off
    #[arg(long, group = "change", value_name = "N", value_parser = not_blank)]
    deduct: Option<String>,
    /// Delete it
    #[arg(long, group = "change", conflicts_with_all = ["text", "deduct"])]
    delete: bool,
    /// Its part, or `overall`, if two parts have that id
    #[arg(long, requires = "id")]
    part: Option<String>,
    /// Change it for all who have it [default, for a group's comment]
    #[arg(long, requires = "id")]
    everyone: bool,
    /// Change a group's comment for this student alone
    #[arg(long, requires = "id", conflicts_with = "everyone")]
    alone: bool,
}

impl Args {
    pub fn only_lists(&self) -> bool {
        self.id.is_none()
    }
}

const OVERALL: &str = "overall";

pub fn run(args: &Args, book: &Markbook<'_>) -> Result<Effect> {
    let (student, marker) = (book.submission(&args.student)?, &book.marker);
    let mut work = marker.store.student(&student.identity.id)?.value;
    Placer::new(marker.folder, student).place(&mut work)?;
    let Some(id) = &args.id else { return Ok(show(&work)) };
    let (part, old) = find(&work, id, args.part.as_deref())?;
    let which = CommentChoice::Id(id.clone());
    let edit = match args.delete {
        true => CommentEdit::DeleteComment { which },
        false => CommentEdit::EditComment {
            which,
            text: args.text.clone().unwrap_or_else(|| old.text.clone()),
            deduct: args.deduct.clone().unwrap_or_else(|| old.deduct.to_f64().to_string()),
        },
    };
    if args.everyone || (old.group && !args.alone) {
        marker.edit_for_everyone(&student.identity.id, part, edit, None)?;
        tell(format!("Saved for {}.", count(marker.store.take_changes().len(), "student")));
    } else {
        marker.edit(student, vec![(part, WorkEdit::Comment(edit))], None)?;
        tell_saved(book, &student.identity.id);
    }
    tell(format!("It was {}", describe(old)));
    Ok(Effect::Changed)
}

/// Each with its part.
fn all(work: &StudentWork) -> impl Iterator<Item = (Option<&str>, &Comment)> {
    let parts = work.parts.keys().map(|name| Some(&**name)).chain([None]);
    parts.flat_map(|part| work.comments_on(part).iter().map(move |comment| (part, comment)))
}

fn find<'a>(
    work: &'a StudentWork,
    id: &str,
    part: Option<&str>,
) -> Result<(Option<&'a str>, &'a Comment)> {
    let candidates =
        || all(work).filter(|(its, _)| part.is_none_or(|it| it == its.unwrap_or(OVERALL)));
    match candidates().filter(|(_, comment)| comment.id == id).at_most_one() {
        Ok(Some(found)) => Ok(found),
        Ok(None) => Err(Error::input(no_such("comment", id, candidates().map(|(_, it)| &*it.id)))),
        Err(found) => {
            let parts = found.map(|(part, _)| part.unwrap_or(OVERALL)).join(" and ");
            Err(Error::input(format!("{parts} each have that comment; choose one with --part")))
        }
    }
}

fn show(work: &StudentWork) -> Effect {
    let parts = grouped(all(work).map(|(part, it)| (part.unwrap_or(OVERALL), describe(it))));
    if parts.is_empty() {
        tell("They have no comments; add one with `grader marks comment`.");
    }
    parts.into_iter().for_each(|(part, lines)| list(part, lines));
    Effect::Nothing
}

fn describe(comment: &Comment) -> String {
    let Comment { id, group, text, deduct, by, .. } = comment;
    let facts = [
        Some(format!("-{deduct}")),
        comment.place().in_words(", line "),
        group.then(|| "to a group".to_owned()),
        by.as_ref().map(|by| format!("by {by}")),
    ];
    format!("{id} ({}): {text}", facts.into_iter().flatten().join(", "))
}
