//! The options for saving a run, and showing what was saved.

use super::Outcome;
use super::output::{self, note, say};
use crate::grading::{Joining, Saved};
use crate::prelude::*;
use crate::report::Reader;
use crate::report::gradebook::write_json;
use crate::report::terminal::{BOLD, class_report, styled, wrap};
use crate::workspace::{ChosenBy, Workspace};

#[derive(Debug, Clone, clap::Args)]
pub struct SaveArgs {
    /// Add these students to the saved results, though they look like another class
    #[arg(long, conflicts_with = "afresh")]
    pub merge: bool,
    /// Replace the saved results; manual marks are kept
    #[arg(long)]
    pub afresh: bool,
    /// Print the results as JSON
    #[arg(long)]
    pub json: bool,
}

impl SaveArgs {
    pub fn joining(&self) -> Joining {
        match (self.afresh, self.merge) {
            (true, _) => Joining::Replace,
            (_, true) => Joining::Always,
            _ => Joining::IfRelated,
        }
    }
}

pub fn show(
    workspace: &Workspace,
    saved: &Saved<'_>,
    stats: Option<&serde_json::Value>,
    json: bool,
) -> Result<Outcome> {
    let (class, changes, outcome) =
        (&saved.class, saved.changes.as_deref(), Outcome::of(saved.has_fault, false));
    if json {
        changes.into_iter().flatten().for_each(note);
        return output::document(|out| write_json(class, Reader::Staff, stats, out))
            .map(|()| outcome);
    }
    say(class_report(class));
    let root = workspace.folder.root().display();
    say(format!("\nIn {root}: marks.csv, results.json, report.html and feedback/"));
    if workspace.chosen_by == ChosenBy::User && workspace.course.assignments.len() > 1 {
        let name = quoted(&workspace.assignment().name);
        say(format!("Commands about these results need --assignment {name}."));
    }
    match changes {
        None => {}
        Some([]) => say("No mark moved."),
        Some(changes) => {
            say(format!("\n{}", styled(BOLD, "Marks that moved")));
            changes.iter().for_each(|change| say(wrap(&printable(change), 2, 6)));
        }
    }
    Ok(outcome)
}
