//! The whole class at once: the blank sheet, importing it, and files to share.

use super::Effect;
use crate::cli::output;
use crate::cli::output::{list, tell};
use crate::marking::{ImportSummary, Markbook};
use crate::prelude::*;
use crate::report::gradebook::marking_sheet;
use crate::store::atomic;

/// Write a blank sheet to fill in and import
#[derive(Debug, clap::Args)]
pub struct SheetArgs {
    /// A new file [default: standard output]
    #[arg(long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Include the marks given so far
    #[arg(long)]
    filled: bool,
}

/// Read manual marks from CSV, all of them or none
#[derive(Debug, clap::Args)]
pub struct ImportArgs {
    /// A `student` column, then a column for each part; a blank cell changes nothing
    file: PathBuf,
    /// Check the file, and save nothing
    #[arg(long)]
    pub dry_run: bool,
}

pub fn blank(args: &SheetArgs, book: &Markbook<'_>) -> Result<Effect> {
    let class = book.class_marked_by_hand()?;
    let sheet = marking_sheet(class, args.filled);
    match &args.output {
        None => output::document(|stdout| stdout.write_all(&sheet))?,
        Some(path) if path.exists() => {
            return Err(Error::in_file(path, "it exists and may hold marks; name a new file"));
        }
        Some(path) => {
            atomic::write_named(path, sheet)?;
            let parts = class.gradebook.parts.iter();
            let parts = parts.map(|it| format!("{} out of {}", it.name, it.maximum)).join(", ");
            tell(format!("Wrote {}: {}.", path.display(), parts));
        }
    }
    Ok(Effect::Nothing)
}

pub fn import(args: &ImportArgs, book: &Markbook<'_>) -> Result<Effect> {
    let ImportSummary { marks, students, same, replaced, stale } =
        book.import(&args.file, args.dry_run)?;
    let done = if args.dry_run { "Would import" } else { "Imported" };
    let (marks, students) = (count(marks, "mark"), count(students, "student"));
    tell(format!("{done} {marks} for {students}; {same} unchanged."));
    list("In place of earlier marks:", replaced);
    if !stale.is_empty() {
        list("Not imported, since the sheet is older than these marks:", stale);
        tell("If one of them is meant, give it with `grader marks set`.");
    }
    Ok(if args.dry_run { Effect::Nothing } else { Effect::Changed })
}
