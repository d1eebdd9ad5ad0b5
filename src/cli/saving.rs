//! The end of a run: joining it with the saved results, writing the reports and showing the class.

use std::collections::BTreeSet;

use super::context::Context;
use super::output;
use super::output::{note, say, warn};
use crate::class::Class;
use crate::error::{Error, Result};
use crate::intake::Settlement;
use crate::model::{Identity, Origin, RunRecord, StudentId};
use crate::report::gradebook;
use crate::report::terminal::{BOLD, class_report, styled, wrap};
use crate::runner::{MergeRules, merge, why_unrelated};
use crate::text::printable;
use crate::{class, report};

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

/// Stops a run that would mix two classes, or two assignments, in one results folder.
/// Gives the saved results that the run will join.
pub fn refuse_mixing(
    context: &Context,
    args: &SaveArgs,
    origin: &Origin,
    students: &[Identity],
) -> Result<Option<RunRecord>> {
    let saved = context.folder.saved_record()?;
    saved.iter().try_for_each(|saved| check_related(context, args, saved, origin, students))?;
    Ok(saved.filter(|_| !args.afresh))
}

/// A renamed folder would otherwise leave one student with two marks, unnoticed.
pub fn warn_of_departed(saved: &RunRecord, origin: &Origin, everyone: &[Identity]) {
    let present: BTreeSet<&StudentId> = everyone.iter().map(|student| &student.id).collect();
    let from_there = saved.students.iter().filter(|student| student.origin == origin.path);
    for id in from_there.map(|student| &student.identity.id).filter(|id| !present.contains(id)) {
        warn(format!(
            "{id} is no longer in {}, and keeps the saved results; --afresh drops them",
            origin.path
        ));
    }
}

fn check_related(
    context: &Context,
    args: &SaveArgs,
    saved: &RunRecord,
    origin: &Origin,
    students: &[Identity],
) -> Result<()> {
    match why_unrelated(saved, origin, students).filter(|_| !args.merge && !args.afresh) {
        None => Ok(()),
        Some(why) => Err(Error::input(format!(
            "{} looks like another class than the one in {}: {why}. Choose one of\n  \
             --merge     keep both\n  \
             --afresh    replace the saved results; manual marks are kept\n  \
             --out DIR   put these results somewhere else",
            origin.path,
            context.folder.root().display(),
        ))),
    }
}

/// `everyone` is the whole download, of which `run` may hold only a few.
pub fn save_and_show(
    context: &Context,
    args: &SaveArgs,
    run: RunRecord,
    everyone: &[Identity],
    stats: Option<serde_json::Value>,
) -> Result<()> {
    let (assignment, folder) = (context.assignment(), &context.folder);
    // Read under the lock, since another run may have saved while this one was grading.
    let lock = context.lock()?;
    let saved = folder.saved_record()?.filter(|_| !args.afresh);
    let record = match &saved {
        None => run,
        Some(saved) => join(context, args, saved, run, everyone)?,
    };
    let mut class = Class::new(assignment, record, folder)?;
    class.stats = stats;
    let changes = saved.map(|saved| gradebook::changes(&class, &saved, folder));
    folder.save_record(&class.record)?;
    report::publish(&class, folder)?;
    drop(lock);
    show(context, &class, changes.as_deref(), args.json)
}

fn join(
    context: &Context,
    args: &SaveArgs,
    saved: &RunRecord,
    run: RunRecord,
    everyone: &[Identity],
) -> Result<RunRecord> {
    run.origins
        .iter()
        .try_for_each(|origin| check_related(context, args, saved, origin, everyone))?;
    let overrides = context.folder.settlements();
    let rules = MergeRules {
        uploads: context.assignment().policy.uploads,
        deadline: &class::deadlines(context.assignment(), &context.folder)?,
        confirmed_missing: &|id, problem| {
            Settlement::read(&overrides, id).is_ok_and(|decided| decided.missing.contains(problem))
        },
    };
    let (record, notes) = merge(saved, run, &rules);
    notes.iter().for_each(note);
    Ok(record)
}

/// `changes` is `None` where there is nothing to compare with.
pub fn show(
    context: &Context,
    class: &Class<'_>,
    changes: Option<&[String]>,
    json: bool,
) -> Result<()> {
    if json {
        changes.into_iter().flatten().for_each(note);
        return output::document(|stdout| gradebook::write_json(class, stdout));
    }
    say(class_report(class));
    say(format!(
        "\nIn {}: marks.csv, results.json, report.html and feedback/",
        context.folder.root().display()
    ));
    match changes {
        None => {}
        Some([]) => say("No mark moved."),
        Some(changes) => {
            say(format!("\n{}", styled(BOLD, "Marks that moved")));
            changes.iter().for_each(|change| say(wrap(&printable(change.as_bytes()), 2, 6)));
        }
    }
    Ok(())
}
