//! What is left to do, and what a command has just done.

use super::{Effect, MarksCommand};
use crate::cli::output::{list, say, tell};
use crate::marking::Markbook;
use crate::prelude::*;
use crate::report::terminal::wrap;
use crate::score::{Flag, Gradebook};

pub fn show(book: &Markbook<'_>) -> Result<Effect> {
    let gradebook = &book.class()?.gradebook;
    tell_progress(gradebook);
    let unmarked = gradebook.left_to_mark().map(|(part, ids)| {
        format!("{}: {}", part.name, listed(ids.into_iter().map(StudentId::as_str)))
    });
    list("Not yet marked:", unmarked.collect());
    list_flags("Needs a look:", flags(gradebook).collect());
    list_absent(gradebook);
    let strays = gradebook.strays.iter().map(ToString::to_string);
    list("Marks are kept for these, who are not in the results:", strays.collect());
    Ok(Effect::Nothing)
}

/// Whose mark the command moved, and any flag that it raised.
pub fn show_effects(
    command: &MarksCommand,
    now: &Gradebook,
    flags_before: &[Vec<Flag>],
    changes: &[String],
) {
    // An import's changes are the sheet itself.
    if matches!(command, MarksCommand::Import(_)) {
        tell_progress(now);
    } else {
        changes.iter().for_each(|line| say(wrap(line, 0, 4)));
    }
    let pairs = now.students.iter().zip(flags_before);
    let raised = pairs.flat_map(|(now, before)| {
        let new = now.flags.iter().filter(|flag| !before.contains(flag));
        new.map(|flag| (now.id.as_str(), flag))
    });
    list_flags("Needs a look:", raised.collect());
    if matches!(command, MarksCommand::Roster(_)) {
        list_absent(now);
    }
}

/// Students with the same flag share a line.
pub fn list_flags(heading: &str, flags: Vec<(&str, &Flag)>) {
    let grouped = grouped(flags.into_iter().map(|(id, flag)| ((flag.kind, &flag.text), id)));
    let lines = grouped.iter().map(|((_, text), ids)| format!("{}: {text}", listed(ids)));
    list(heading, lines.collect());
}

pub fn list_absent(gradebook: &Gradebook) {
    let absent = gradebook.absent().map(|person| {
        let total = person.total.as_ref().map_or("no mark".to_owned(), ToString::to_string);
        format!("{}: {total}; {}", person.id.with_name(person.name.as_deref()), person.reason)
    });
    list("On the roster, without a submission:", absent.collect());
}

fn tell_progress(gradebook: &Gradebook) {
    let (students, finished) = (&gradebook.students, gradebook.finished());
    tell(format!("Finished: {finished} of {}.", count(students.len(), "submission")));
}

fn flags(gradebook: &Gradebook) -> impl Iterator<Item = (&str, &Flag)> {
    (gradebook.students.iter())
        .flat_map(|student| student.flags.iter().map(|flag| (student.id.as_str(), flag)))
}
