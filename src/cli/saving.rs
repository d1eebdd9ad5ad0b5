//! The end of a run: joining it with the saved results, writing the reports and showing the class.

use super::context::Context;
use super::output::{self, note, say};
use crate::class::{self, Class};
use crate::error::{Error, Result};
use crate::model::{Identity, Origin, RunRecord};
use crate::report::terminal::{BOLD, class_report, styled, wrap};
use crate::report::{self, gradebook};
use crate::runner::{merge, why_unrelated};
use crate::text::printable;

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
pub fn refuse_mixing(
    context: &Context,
    args: &SaveArgs,
    origin: &Origin,
    students: &[Identity],
) -> Result<()> {
    (context.folder.saved_record()?)
        .map_or(Ok(()), |saved| check_related(context, args, &saved, origin, students))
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

pub fn save_and_show(
    context: &Context,
    args: &SaveArgs,
    run: RunRecord,
    stats: Option<serde_json::Value>,
) -> Result<()> {
    let (assignment, folder) = (context.assignment(), &context.folder);
    // Read under the lock, since another run may have saved while this one was grading.
    let lock = context.lock()?;
    let saved = folder.saved_record()?.filter(|_| !args.afresh);
    let record = match &saved {
        None => run,
        Some(saved) => {
            let students: Vec<Identity> =
                run.students.iter().map(|student| student.identity.clone()).collect();
            run.origins
                .iter()
                .try_for_each(|origin| check_related(context, args, saved, origin, &students))?;
            let (record, notes) =
                merge(saved, run, assignment.policy.uploads, class::deadlines(assignment, folder)?);
            notes.iter().for_each(note);
            record
        }
    };
    let mut class = Class::new(assignment, record, folder)?;
    class.stats = stats;
    let changes = saved.map(|saved| gradebook::changes(&class, &saved, folder));
    folder.save_record(&class.record)?;
    report::publish(&class, folder)?;
    drop(lock);
    show(context, &class, changes.as_deref(), args.json)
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
