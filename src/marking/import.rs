//! Saves the marks that a marker typed into a sheet, and no others.

use super::markbook::Markbook;
use super::marks_sheet::{SheetRow, read_marks};
use crate::prelude::*;
use crate::score::{Class, Directory, Part, StudentMarks};
use crate::store::Placer;

/// In place of the hash of code that has since been replaced, so that the mark is flagged.
const EARLIER_CODE: &str = "earlier";

#[derive(Default)]
pub struct ImportSummary {
    pub marks: usize,
    pub students: usize,
    /// Marks that the sheet does not change.
    pub same: usize,
    /// A line for each earlier mark that gave way.
    pub replaced: Vec<String>,
    /// A line for each cell that is older than the results, and was left out.
    pub stale: Vec<String>,
}

struct NewMark<'a> {
    part: &'a Part,
    mark: &'a Marks,
    student: &'a StudentRecord,
    is_of_earlier_code: bool,
}

impl Markbook<'_> {
    /// Saves every mark in the sheet, or none.
    pub fn import(&self, file: &Path, dry_run: bool) -> Result<ImportSummary> {
        let class = self.class_marked_by_hand()?;
        let sheet = read_marks(file, &Directory::new(&class.gradebook))?;
        sheet.warnings.iter().for_each(|text| self.workspace.warn(text));

        let (mut summary, mut new) = (ImportSummary::default(), Vec::new());
        let mut imported = self.workspace.folder.imported_cells()?;
        for (student, marks) in class.students() {
            let Some(row) = sheet.rows.get(&marks.id) else { continue };
            for (part, now) in class.gradebook.parts.iter().zip(&marks.manual) {
                let Some(mark) = row.marks.get(&part.name) else { continue };
                let cell = format!("{}, {}", marks.id, part.name);
                let hash = row.stamp.as_ref().map(|stamp| stamp.of_cell(&marks.id, part, mark));
                // A sheet is often imported again for a few more rows, after other marks have moved.
                let is_repeated = hash.is_some_and(|hash| !imported.insert(hash));
                // An unchanged mark keeps its rubric items, its marker and any flag.
                if now.marks.as_ref().is_some_and(|old| old == mark || old.rounded(2) == *mark) {
                    summary.same += 1;
                } else if (is_repeated && is_marked(class, &marks.id, part))
                    || may_be_ours(row, class.assignment, part, mark)
                {
                    let now = now.marks.as_ref().map_or(now.reason.clone(), Marks::to_string);
                    summary.stale.push(format!("{cell}: {mark} in the sheet, now {now}"));
                } else {
                    let old = now.marks.as_ref().filter(|_| is_marked(class, &marks.id, part));
                    summary.replaced.extend(old.map(|old| format!("{cell}: {old} → {mark}")));
                    let is_of_earlier_code = is_of_earlier_code(row, student, marks, part);
                    new.push((&marks.id, NewMark { part, mark, student, is_of_earlier_code }));
                }
            }
        }
        summary.marks = new.len();
        let new = grouped(new);
        if !dry_run {
            self.marker.store.update_students(new.keys().copied(), |id, work| {
                for &NewMark { part, mark, student, is_of_earlier_code } in &new[id] {
                    Placer::new(self.marker.folder, student).anchor_older(work)?;
                    let marking = work.marking(&part.name);
                    marking.mark = Some(mark.clone());
                    self.marker.sign(marking, part, student);
                    if is_of_earlier_code {
                        marking.code = Some(EARLIER_CODE.to_owned());
                    }
                }
                Ok(())
            })?;
            if !imported.is_empty() {
                self.workspace.folder.save_imported_cells(imported)?;
            }
        }
        Ok(ImportSummary { students: new.len(), ..summary })
    }
}

fn is_marked(class: &Class<'_>, id: &StudentId, part: &Part) -> bool {
    let marking = class.manual.students.get(id).and_then(|work| work.parts.get(&part.name));
    marking.is_some_and(|marking| marking.is_marked())
}

/// Whether the grader, rather than a marker, may have written `mark` in the sheet. Without a stamp,
/// that is a 0 beside tests that gave 0, which is how a forfeit looks.
fn may_be_ours(row: &SheetRow, assignment: &Assignment, part: &Part, mark: &Marks) -> bool {
    if let Some(stamp) = &row.stamp {
        return stamp.showed(part, mark);
    }
    let costs_everything = assignment.policy.compile_failure == CompileFailure::Assignment;
    let is_beside_zero = match &part.problem {
        Some(problem) => row.from_tests.get(problem).is_some_and(Marks::is_zero),
        None => costs_everything && row.from_tests.values().any(Marks::is_zero),
    };
    mark.is_zero() && is_beside_zero
}

/// Without a stamp, only a change in the marks from tests suggests it.
fn is_of_earlier_code(
    row: &SheetRow,
    student: &StudentRecord,
    marks: &StudentMarks,
    part: &Part,
) -> bool {
    if let Some(stamp) = &row.stamp {
        return !stamp.is_of_code(student, part);
    }
    let mut judged = marks.problems.iter().filter(|it| part.problem.iter().all(|id| *id == it.id));
    judged.any(|now| {
        row.from_tests.get(&now.id).is_some_and(|it| Some(it) != rounded(&now.marks).as_ref())
    })
}
