//! The whole class at once: the blank sheet, importing it, and files to share.

use std::path::PathBuf;

use super::{Effect, Staff, list, tell};
use crate::class::Class;
use crate::cli::output;
use crate::cli::output::warn;
use crate::error::{Error, Result};
use crate::model::{Marks, StudentId};
use crate::report::gradebook::marking_sheet;
use crate::score::{ComponentMarks, Directory};
use crate::store::atomic;
use crate::store::marks::sheet::read_marks;
use crate::text::count;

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
    dry_run: bool,
}

fn class_marked_by_hand<'a>(session: &'a Staff<'_>) -> Result<&'a Class<'a>> {
    let class = session.class()?;
    if class.gradebook.components.is_empty() {
        let cause = "nothing is marked by hand; add a line such as `manual = { quality = 10 }`";
        return Err(Error::in_file(&session.context.course.config, cause));
    }
    Ok(class)
}

pub fn blank(args: &SheetArgs, session: &Staff<'_>) -> Result<Effect> {
    let class = class_marked_by_hand(session)?;
    let sheet = marking_sheet(class, args.filled);
    match &args.output {
        None => output::document(|stdout| stdout.write_all(&sheet))?,
        Some(path) if path.exists() => {
            return Err(Error::in_file(path, "it exists and may hold marks; name a new file"));
        }
        Some(path) => {
            atomic::write(path, sheet).map_err(|fault| Error::input(fault.to_string()))?;
            let parts = class.gradebook.components.iter();
            let parts: Vec<_> =
                parts.map(|it| format!("{} out of {}", it.name, it.maximum)).collect();
            tell(format!("Wrote {}: {}.", path.display(), parts.join(", ")));
        }
    }
    Ok(Effect::Nothing)
}

pub fn import(args: &ImportArgs, session: &Staff<'_>) -> Result<Effect> {
    let class = class_marked_by_hand(session)?;
    let gradebook = &class.gradebook;
    let mut sheet = read_marks(&args.file, &Directory::new(gradebook))?;
    sheet.warnings.iter().for_each(warn);

    // A mark that is already so keeps its rubric items, its marker and any flag.
    let (mut same, mut replaced) = (0, Vec::new());
    for student in &gradebook.students {
        let Some(marks) = sheet.marks.get_mut(&student.id) else { continue };
        for ComponentMarks { name, marks: old, .. } in &student.manual {
            let Some((old, new)) = old.as_ref().zip(marks.get(name)) else { continue };
            if old == new || old.rounded(2) == *new {
                marks.remove(name);
                same += 1;
            } else if is_marked(class, &student.id, name) {
                replaced.push(format!("{}, {name}: {old} → {new}", student.id));
            }
        }
    }
    sheet.marks.retain(|_, marks| !marks.is_empty());
    if !args.dry_run {
        session.store.update_students(sheet.marks.keys(), |id, work| {
            let record =
                class.record.student(id).expect("the sheet was checked against the record");
            for part in &gradebook.components {
                let Some(mark): Option<&Marks> = sheet.marks[id].get(&part.name) else { continue };
                let marking = work.marking(&part.name);
                marking.mark = Some(mark.clone());
                marking.sign(&session.by, session.now, part.code(record));
            }
            Ok(())
        })?;
    }
    tell(format!(
        "{} {} for {}; {same} already so.",
        if args.dry_run { "Would import" } else { "Imported" },
        count(sheet.marks.values().map(|marks| marks.len()).sum(), "mark"),
        count(sheet.marks.len(), "student"),
    ));
    list("In place of earlier marks:", replaced);
    Ok(if args.dry_run { Effect::Nothing } else { Effect::Changed })
}

fn is_marked(class: &Class<'_>, id: &StudentId, part: &str) -> bool {
    let marking = class.manual.students.get(id).and_then(|work| work.components.get(part));
    marking.is_some_and(|marking| marking.is_marked())
}

pub fn share(session: &Staff<'_>) -> Result<Effect> {
    let students = &session.class()?.gradebook.students;
    session.store.update_students(students.iter().map(|student| &student.id), |_, _| Ok(()))?;
    session.store.update_rubric(None, |_| Ok(()))?;
    let folder = session.context.folder.marks().display();
    tell(format!("{folder} has the rubric and a file for every student; commit it."));
    Ok(Effect::Nothing)
}
