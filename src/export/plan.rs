//! Fills one column of an LMS's own gradebook file.

use super::column;
use crate::lms::{BareEdits, LmsSheet, MarkColumn};
use crate::prelude::*;
use crate::score::{Class, Gradebook, ManualMarks, Match, Person, match_rows};

pub struct Filling<'a> {
    pub column: Option<&'a str>,
    /// The marks are scaled to this maximum.
    pub out_of: Option<&'a Marks>,
    pub decimals: u32,
    /// Those in the file who handed in nothing get 0.
    pub zeros: bool,
}

/// What will be written for whom.
pub struct ExportPlan<'a> {
    pub sheet: &'a LmsSheet,
    pub column: MarkColumn,
    pub entries: Vec<PlannedMark>,
    /// Places in the sheet's students that belong to nobody we know.
    pub other_rows: Vec<usize>,
}

pub struct PlannedMark {
    pub person: Person,
    /// Their place in the sheet's students.
    pub found: Match,
    pub outcome: MarkChange,
}

pub enum MarkChange {
    Changed { from: String, to: String },
    Unchanged,
    LeftOut(String),
}

impl<'a> ExportPlan<'a> {
    pub fn new(class: &Class<'_>, sheet: &'a LmsSheet, options: &Filling<'_>) -> Result<Self> {
        column::check_layout(sheet)?;
        let column = column::choose(class, sheet, options.column)?;
        let scale = column::scale(class, sheet, &column, options.out_of)?;
        let filler = Filler {
            sheet,
            column: column.index,
            scale,
            decimals: options.decimals,
            decimal: column.decimal,
            maximum: options.out_of.cloned().or(column.maximum.clone()),
        };
        let people = people(class, sheet, options.zeros);
        let mut matches = match_rows(&people, &sheet.students);
        for (person, found) in people.iter().zip(&mut matches) {
            let numbers = || person.readings.iter().map(|it| &it.id).chain([&person.id]);
            let is_own = |&row: &usize| numbers().contains(&sheet.students[row].id);
            let is_strangers = !found.rows().is_empty() && !found.rows().iter().any(is_own);
            if is_strangers && needs_own_number(class, sheet, person) {
                *found = Match::NotFound;
            }
        }
        let mut is_other = vec![true; sheet.students.len()];
        matches.iter().flat_map(Match::rows).for_each(|&row| is_other[row] = false);
        let plan = |(person, found)| PlannedMark {
            outcome: filler.outcome(&person, &found),
            person,
            found,
        };
        let entries = people.into_iter().zip(matches).map(plan).collect();
        let other_rows = (0..is_other.len()).filter(|&row| is_other[row]).collect();
        Ok(Self { sheet, column, entries, other_rows })
    }

    /// Those whose marks are in the file, each with their total before any scaling.
    pub fn totals(&self) -> impl Iterator<Item = (&StudentId, &Marks)> {
        let written =
            self.entries.iter().filter(|it| !matches!(it.outcome, MarkChange::LeftOut(_)));
        written.filter_map(|it| Some((&it.person.id, it.person.total.as_ref()?)))
    }

    /// Refuses a gradebook that is evidently another class's.
    pub fn check_overlap(&self) -> Result<()> {
        let has_a_row = |entry: &PlannedMark| {
            entry.person.submission.is_some() && !entry.found.rows().is_empty()
        };
        let cause = "none of its students is in the results; check that it is this assignment's, \
                     and export it with names as well as ids. If the work is by groups, list \
                     their members with `grader marks members`";
        if self.entries.iter().any(has_a_row) { Ok(()) } else { Err(self.sheet.sheet.error(cause)) }
    }

    /// Refuses a column that nobody chose, and that is named after another of the course's assignments.
    pub fn check_column(&self, own: &Assignment, all: &[Assignment]) -> Result<()> {
        let item = &self.column.item;
        let is_for = |it: &Assignment| {
            [&it.name, &it.title].iter().any(|name| name_parts(name) == name_parts(item))
        };
        let Some(other) = all.iter().find(|it| is_for(it)).filter(|_| !is_for(own)) else {
            return Ok(());
        };
        Err(self.sheet.sheet.error(format!(
            "its column `{item}` looks like that of `{}`, not `{}`; add --assignment {}, or \
             --column {} if it is meant",
            other.name,
            own.name,
            quoted(&other.name),
            quoted(item)
        )))
    }

    /// The gradebook file with the marks in it.
    pub fn file(&self) -> Vec<u8> {
        let LmsSheet { sheet, format, .. } = self.sheet;
        let edit = |(row, value): (usize, Option<&str>)| match value {
            Some(value) => Some(sheet.set(row, self.column.index, value)),
            // The LMS may hold a mark that the file lacks.
            None if format.blank_erases && sheet.rows[row].get(self.column.index).is_empty() => {
                Some(sheet.remove(row))
            }
            None => None,
        };
        sheet.edited(self.new_values().into_iter().filter_map(edit).collect())
    }

    pub fn bare_file(&self, bare: BareEdits) -> Vec<u8> {
        let sheet = &self.sheet.sheet;
        sheet.edited(bare(sheet, &self.column.item, &self.new_values()))
    }

    /// With each student's row.
    fn new_values(&self) -> Vec<(usize, Option<&str>)> {
        let mut values: Vec<_> = self.sheet.rows.iter().map(|&row| (row, None)).collect();
        for entry in &self.entries {
            if let (Match::Row(row), MarkChange::Changed { to, .. }) =
                (&entry.found, &entry.outcome)
            {
                values[*row].1 = Some(to.as_str());
            }
        }
        values
    }
}

/// A row that fits in some other way is a stranger's, or from another assignment's worksheet.
fn needs_own_number(class: &Class<'_>, sheet: &LmsSheet, person: &Person) -> bool {
    sheet.format.shares_ids
        && came_from(class, sheet, person)
        && person.group.is_none()
        && person.gradebook_key.is_none()
}

/// Whether their work was downloaded from the LMS whose gradebook this is.
pub fn came_from(class: &Class<'_>, sheet: &LmsSheet, person: &Person) -> bool {
    let student = person.submission.map(|index| &class.record.students[index]);
    student.and_then(|it| class.record.origin_of(it)).is_some_and(|it| it.layout == sheet.lms)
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
    // A bare list of ids must not hide what the gradebook shows about groups.
    let by_key: BTreeMap<String, &Enrolled> = (sheet.students.iter())
        .flat_map(|row| row.aliases.iter().map(move |key| (key, row)))
        .chain(sheet.students.iter().map(|row| (&row.id.0, row)))
        .map(|(key, row)| (plain_key(key), row))
        .collect();
    for student in &mut manual.roster.students {
        let Some(row) = student.keys().find_map(|key| by_key.get(&plain_key(key))) else {
            continue;
        };
        student.name = student.name.take().or(row.name.clone());
        student.group = student.group.take().or(row.group.clone());
    }
    manual.roster.zeros |= zeros;
    Gradebook::new(class.assignment, &class.record, &manual).people
}

struct Filler<'a> {
    sheet: &'a LmsSheet,
    column: usize,
    scale: Marks,
    decimals: u32,
    decimal: char,
    maximum: Option<Marks>,
}

impl Filler<'_> {
    fn outcome(&self, person: &Person, found: &Match) -> MarkChange {
        let LmsSheet { format, sheet, students, rows, .. } = self.sheet;
        let lms = format.name;
        let left_out = |reason: &str| MarkChange::LeftOut(reason.to_owned());
        let row = match found {
            Match::Row(student) => rows[*student],
            Match::NotFound | Match::Unlisted => return left_out("not in this gradebook"),
            Match::SameNumber(place) => {
                let row = students[*place].id.with_name(students[*place].name.as_deref());
                return MarkChange::LeftOut(format!("only its number matches {row}"));
            }
            Match::Unsure(places) => {
                let ids = places.iter().map(|&it| students[it].id.as_str()).join(" or ");
                let why = if person.readings.len() > 1 { "it" } else { "a namesake, who" };
                return MarkChange::LeftOut(format!("{why} may be {ids}"));
            }
        };
        let held = sheet.rows[row].get(self.column);
        let change = |to: String| MarkChange::Changed { from: held.to_owned(), to };
        let is_excused_there = ["ex", "exempt"].contains(&held.to_lowercase().as_str());
        let is_locked = (format.changeable_column.and_then(|title| sheet.titles().find(&[title])))
            .is_some_and(|column| sheet.rows[row].get(column).eq_ignore_ascii_case("no"));
        let total = match &person.total {
            _ if person.excused && is_excused_there => return MarkChange::Unchanged,
            _ if person.excused
                && let Some(mark) = format.excused_mark =>
            {
                return change(mark.into());
            }
            _ if person.excused => {
                return MarkChange::LeftOut(format!("excused; say so in {lms} too"));
            }
            _ if is_excused_there => return MarkChange::LeftOut(format!("excused in {lms}")),
            _ if is_locked => return MarkChange::LeftOut(format!("locked in {lms}")),
            None => return left_out(&person.reason),
            Some(total) => total,
        };
        let mut mark = (total * &self.scale).rounded(self.decimals);
        // Rounding must not carry a full mark over a maximum such as 7.5.
        if let Some(maximum) = &self.maximum {
            mark = mark.min(maximum.clone());
        }
        if self.sheet.number(held, self.decimal).as_ref() == Some(&mark) {
            MarkChange::Unchanged
        } else if person.is_zero_for_absence() && !matches!(held, "" | "-") {
            // It may be a note that work is waiting to be graded.
            let held = shown(held);
            MarkChange::LeftOut(format!("handed in nothing, but {lms} already holds {held}"))
        } else {
            change(mark.to_string().replace('.', &self.decimal.to_string()))
        }
    }
}
