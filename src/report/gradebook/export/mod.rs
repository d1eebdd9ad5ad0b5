//! Fills one column of an LMS's own gradebook file.

mod column;
mod feedback;

pub use feedback::{Feedback, archive};

use crate::class::Class;
use crate::error::Result;
use crate::model::{Layout, Marks};
use crate::score;
use crate::score::{Gradebook, ManualMarks, Match, Person, match_rows};
use crate::store::marks::sheet::{Edit, Lms, LmsSheet, MarkColumn};

pub struct Options<'a> {
    pub column: Option<&'a str>,
    /// The marks are scaled to this maximum.
    pub out_of: Option<&'a Marks>,
    pub decimals: u32,
    /// Those in the file who handed in nothing get 0.
    pub zeros: bool,
}

/// What will be written for whom.
pub struct Plan<'a> {
    pub sheet: &'a LmsSheet,
    pub column: MarkColumn,
    pub entries: Vec<Entry>,
    /// Places in the sheet's students that belong to nobody we know.
    pub other_rows: Vec<usize>,
}

pub struct Entry {
    pub person: Person,
    /// Their place in the sheet's students.
    pub found: Match,
    pub outcome: Outcome,
}

pub enum Outcome {
    Changed { from: String, to: String },
    Unchanged,
    LeftOut(String),
}

impl<'a> Plan<'a> {
    pub fn new(class: &Class<'_>, sheet: &'a LmsSheet, options: &Options<'_>) -> Result<Self> {
        column::check_layout(sheet)?;
        let column = column::choose(class, sheet, options.column)?;
        let scale = column::scale(class, sheet, &column, options.out_of)?;
        let filler = Filler {
            sheet,
            column: column.index,
            scale,
            decimals: options.decimals,
            decimal_commas: sheet.has_decimal_commas(),
            maximum: options.out_of.cloned().or(column.maximum.clone()),
        };
        let people = people(class, sheet, options.zeros);
        let mut matches = match_rows(&people, &sheet.students);
        for (person, found) in people.iter().zip(&mut matches) {
            let is_own = |&row: &usize| sheet.students[row].id == person.id;
            if needs_own_number(class, sheet.lms, person) && !found.rows().iter().any(is_own) {
                *found = Match::NotFound;
            }
        }
        let mut is_other = vec![true; sheet.students.len()];
        matches.iter().flat_map(Match::rows).for_each(|&row| is_other[row] = false);
        let entries = (people.into_iter().zip(matches))
            .map(|(person, found)| Entry {
                outcome: filler.outcome(&person, &found),
                person,
                found,
            })
            .collect();
        let other_rows = (0..is_other.len()).filter(|&row| is_other[row]).collect();
        Ok(Self { sheet, column, entries, other_rows })
    }

    /// The gradebook file with the marks in it.
    pub fn file(&self) -> Vec<u8> {
        let LmsSheet { sheet, rows, lms, .. } = self.sheet;
        let edit = |(&row, value): (&usize, Option<&str>)| match value {
            Some(value) => Some(sheet.set(row, self.column.index, value)),
            // Sakai takes a blank as an order to erase, and may hold a mark that the file lacks.
            None if *lms == Lms::Sakai && sheet.rows[row].get(self.column.index).is_empty() => {
                Some(sheet.remove(row))
            }
            None => None,
        };
        sheet.edited(rows.iter().zip(self.new_values()).filter_map(edit).collect())
    }

    /// Only what Brightspace asks for: the keys, the marks that change and the end of the line.
    pub fn bare_file(&self) -> Vec<u8> {
        let LmsSheet { sheet, rows, .. } = self.sheet;
        let keys: Vec<usize> = ["orgdefinedid", "username"]
            .iter()
            .filter_map(|key| sheet.titles().find(&[key]))
            .collect();
        let line = |row: usize, rest: [&str; 2]| {
            let keys = keys.iter().map(|&key| sheet.rows[row].get(key));
            sheet.rewrite(row, &keys.chain(rest).collect::<Vec<_>>())
        };
        let title = format!("{} Points Grade", self.column.item);
        let mut edits: Vec<Edit> = vec![line(sheet.header, [&title, "End-of-Line Indicator"])];
        edits.extend(rows.iter().zip(self.new_values()).map(|(&row, value)| match value {
            Some(value) => line(row, [value, "#"]),
            None => sheet.remove(row),
        }));
        sheet.edited(edits)
    }

    /// For each of the sheet's students.
    fn new_values(&self) -> Vec<Option<&str>> {
        let mut values = vec![None; self.sheet.rows.len()];
        for entry in &self.entries {
            if let (Match::Row(row), Outcome::Changed { to, .. }) = (&entry.found, &entry.outcome) {
                values[*row] = Some(to.as_str());
            }
        }
        values
    }
}

/// Canvas and Moodle number a student alike in the download and the gradebook. A row that fits
/// in some other way is a stranger's, or from another assignment's worksheet.
fn needs_own_number(class: &Class<'_>, lms: Lms, person: &Person) -> bool {
    let student = person.submission.map(|index| &class.record.students[index]);
    let layout = student.and_then(|student| score::layout(&class.record, student));
    matches!(
        (lms, layout),
        (Lms::Canvas, Some(Layout::Canvas)) | (Lms::Moodle, Some(Layout::Moodle))
    ) && person.group.is_none()
        && person.gradebook_key.is_none()
}

/// Without a roster the gradebook serves as one, to show absentees and the members of groups.
fn people(class: &Class<'_>, sheet: &LmsSheet, zeros: bool) -> Vec<Person> {
    let mut manual: ManualMarks = class.manual.clone();
    if sheet.lists_groups() {
        let groups = class.gradebook.students.iter().enumerate();
        return groups.map(|(index, marks)| Person::of_submission(index, marks, &manual)).collect();
    }
    if manual.roster.students.is_empty() {
        manual.roster.students.clone_from(&sheet.students);
    }
    manual.roster.zeros |= zeros;
    Gradebook::new(class.assignment, &class.record, &manual).people
}

struct Filler<'a> {
    sheet: &'a LmsSheet,
    column: usize,
    scale: Marks,
    decimals: u32,
    decimal_commas: bool,
    maximum: Option<Marks>,
}

impl Filler<'_> {
    fn outcome(&self, person: &Person, found: &Match) -> Outcome {
        let LmsSheet { lms, sheet, students, rows } = self.sheet;
        let left_out = |reason: &str| Outcome::LeftOut(reason.to_owned());
        let row = match found {
            Match::Row(student) => rows[*student],
            Match::NotFound | Match::Unlisted => return left_out("not in this gradebook"),
            Match::Unsure(places) => {
                let ids: Vec<&str> = places.iter().map(|&it| students[it].id.as_str()).collect();
                return Outcome::LeftOut(format!("a namesake, who may be {}", ids.join(" or ")));
            }
        };
        let held = sheet.rows[row].get(self.column);
        let change = |to: String| Outcome::Changed { from: held.to_owned(), to };
        let is_excused_there = ["ex", "exempt"].contains(&held.to_lowercase().as_str());
        let is_locked = (sheet.titles().find(&["grade can be changed"]))
            .is_some_and(|column| sheet.rows[row].get(column).eq_ignore_ascii_case("no"));
        let total = match &person.total {
            _ if person.excused && is_excused_there => return Outcome::Unchanged,
            _ if person.excused && *lms == Lms::Canvas => return change("EX".to_owned()),
            _ if person.excused => {
                return Outcome::LeftOut(format!("excused; say so in {lms} too"));
            }
            _ if is_excused_there => return Outcome::LeftOut(format!("excused in {lms}")),
            _ if is_locked => return Outcome::LeftOut(format!("locked in {lms}")),
            None => return left_out(&person.reason),
            Some(total) => total,
        };
        let mut mark = (total * &self.scale).rounded(self.decimals);
        // Rounding must not carry a full mark over a maximum such as 7.5.
        if let Some(maximum) = &self.maximum {
            mark = mark.min(maximum.clone());
        }
        let number = self.sheet.mark_in(row, self.column);
        if number.as_ref() == Some(&mark) {
            Outcome::Unchanged
        } else if person.is_zero_for_absence() && number.is_some() {
            Outcome::LeftOut(format!("handed in nothing, but {lms} already holds a mark"))
        } else if self.decimal_commas {
            change(mark.to_string().replace('.', ","))
        } else {
            change(mark.to_string())
        }
    }
}
