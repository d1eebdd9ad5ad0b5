//! Says which assignment a command is about to change, and asks where that is in doubt.

use super::output::{ask, can_ask, note};
use crate::prelude::*;
use crate::workspace::{ASSIGNMENT_VARIABLE, ChosenBy, Workspace};

/// Scripts are never asked, and get the first assignment.
pub fn would_ask(workspace: &Workspace) -> bool {
    workspace.chosen_by == ChosenBy::Default
        && workspace.course.assignments.len() > 1
        && !workspace.has_named_folder()
        && can_ask()
}

pub fn ask_which(workspace: &Workspace) -> Result<Workspace> {
    let mut all = workspace.each_assignment().collect_vec();
    note("Which assignment is this for?");
    for (each, number) in all.iter().zip(1..) {
        let Assignment { name, title, .. } = each.assignment();
        let title = if title == name { String::new() } else { format!(": {title}") };
        let state = if each.folder.record_path().exists() { "graded" } else { "not graded yet" };
        note(format!("  {number}  {name}{title} ({state})"));
    }
    note(format!("To be asked no more, add --assignment or set {ASSIGNMENT_VARIABLE}."));
    while let Some(answer) = ask("Type its number or name, or press Enter to stop:") {
        let by_name = all.iter().position(|each| each.assignment().name == answer);
        let by_number =
            || answer.parse::<usize>().ok()?.checked_sub(1).filter(|it| *it < all.len());
        if let Some(place) = by_name.or_else(by_number) {
            return Ok(all.swap_remove(place));
        }
    }
    Err(Error::input("no assignment was chosen, so nothing was changed"))
}

/// On standard error, since scripts read what commands print.
pub fn announce(workspace: &Workspace) {
    let how = match workspace.chosen_by {
        ChosenBy::Default if workspace.course.assignments.len() > 1 => {
            " (the first; --assignment chooses another)".to_owned()
        }
        ChosenBy::Shell => format!(" (from {ASSIGNMENT_VARIABLE})"),
        _ => String::new(),
    };
    workspace.name_to_show().into_iter().for_each(|name| note(format!("Assignment: {name}{how}")));
    warn_of_loose_ends(workspace);
}

pub fn warn_of_loose_ends(workspace: &Workspace) {
    workspace.warn_of_new_problems();
    workspace.warn_of_stranded_marks();
}
