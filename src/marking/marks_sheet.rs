//! Reads a sheet of manual marks: a `student` column, and a column for each part.

use crate::prelude::*;
use crate::score::{Directory, Part, STAMP_TITLE, Stamp};
use crate::sheet::{
    Row, Sheet, decimal_separator, parse_lms_number, parse_mark, plain_title, unwrapped,
};

const STUDENT: &[&str] = &["student", "student id", "id", "username"];
/// Columns that hold numbers but no manual marks, as in our own `marks.csv`.
const IGNORED: &str = "student studentid id username name email section group automatic raw \
                       penalty total level remarks comment comments note notes";
const MOST_MISTAKES_SHOWN: usize = 20;

#[derive(Default)]
pub struct MarksSheet {
    /// By submission.
    pub rows: BTreeMap<StudentId, SheetRow>,
    pub warnings: Vec<String>,
}

#[derive(Default)]
pub struct SheetRow {
    /// By part. A blank cell gives nothing.
    pub marks: BTreeMap<String, Marks>,
    pub stamp: Option<Stamp>,
    /// By problem, if the sheet is one of our own `marks.csv`.
    pub from_tests: BTreeMap<String, Marks>,
}

/// Reads every mark, or names every mistake.
pub fn read_marks(path: &Path, directory: &Directory<'_>) -> Result<MarksSheet> {
    let parts = &directory.gradebook.parts;
    let has_student = |row: &Row| row.find(STUDENT).is_some();
    let has_part = |row: &Row| row.values().any(|title| part_titled(parts, title).is_some());
    let header = |rows: &[Row]| {
        (rows.iter().position(|row| has_student(row) && has_part(row)))
            .or_else(|| rows.iter().position(has_student))
    };
    let sheet = Sheet::parse(path, &read_file(path)?, header)?.ok_or_else(|| {
        let cause = "it has no `student` column; `grader marks sheet` writes a blank sheet";
        Error::in_file(path, cause)
    })?;

    let mut reader =
        ImportReader { sheet: &sheet, directory, read: Default::default(), mistakes: vec![] };
    let columns = reader.columns();
    sheet.body().for_each(|(_, row)| reader.row(row, &columns));
    let ImportReader { read, mut mistakes, .. } = reader;
    if mistakes.is_empty() {
        return Ok(read);
    }
    let found = count(mistakes.len(), "mistake");
    mistakes.truncate(MOST_MISTAKES_SHOWN);
    Err(sheet.error(format!("{found}, so nothing was imported\n  {}", mistakes.join("\n  "))))
}

/// The part that a title names, perhaps with a maximum after it as in `clarity (20)`.
fn part_titled<'a>(parts: &'a [Part], title: &str) -> Option<&'a Part> {
    let bare = plain_title(title.split(['(', '[', '/']).next().unwrap_or(title));
    (parts.iter().find(|part| part.name == title))
        .or_else(|| parts.iter().find(|part| plain_title(&part.name) == bare))
}

struct ImportReader<'a> {
    sheet: &'a Sheet,
    directory: &'a Directory<'a>,
    read: MarksSheet,
    mistakes: Vec<String>,
}

impl<'a> ImportReader<'a> {
    fn columns(&mut self) -> Vec<(usize, &'a Part)> {
        let (titles, gradebook) = (self.sheet.titles(), self.directory.gradebook);
        let names = || gradebook.parts.iter().map(|part| part.name.as_str());
        let expected = names().join(", ");
        let problems = gradebook.students.first().map_or(&[][..], |student| &student.problems);
        let mut columns: Vec<(usize, &Part)> = Vec::new();
        let mut mistakes = Vec::new();
        for (index, title) in titles.values().enumerate() {
            let holds =
                |test: fn(&str) -> bool| self.sheet.body().any(|(_, row)| test(row.get(index)));
            let is_ignored = title.starts_with('#')
                || (title.is_empty() && Some(index) < titles.find(STUDENT))
                || IGNORED.split(' ').contains(&plain_title(title).as_str())
                || problems.iter().any(|problem| problem.id.eq_ignore_ascii_case(title));
            match part_titled(&gradebook.parts, title).filter(|_| !title.starts_with('#')) {
                Some(part) if columns.iter().any(|(_, seen)| seen.name == part.name) => {
                    mistakes.push(format!("two columns are `{}`", part.name));
                }
                Some(part) => columns.push((index, part)),
                None if is_ignored => {}
                None if holds(|cell| cell.replace(',', ".").parse::<Marks>().is_ok()) => {
                    mistakes.push(format!(
                        "column {}, `{title}`, is none of {expected} (start its title with # to skip it){}",
                        index + 1,
                        suggestion(title, names())
                    ));
                }
                None if title.is_empty() => {}
                None => self.read.warnings.push(format!("column `{title}` was not imported")),
            }
        }
        if columns.is_empty() && mistakes.is_empty() {
            mistakes.push(format!("no column is one of {expected}"));
        }
        self.mistakes.extend(mistakes.iter().map(|text| format!("row {}: {text}", titles.number)));
        columns
    }

    fn row(&mut self, row: &Row, columns: &[(usize, &Part)]) {
        let titles = self.sheet.titles();
        let mut mistake = |text: String| self.mistakes.push(format!("row {}: {text}", row.number));
        let given = row.get(titles.find(STUDENT).unwrap_or_default());
        let marked: Vec<_> =
            columns.iter().filter(|(index, _)| !row.get(*index).is_empty()).collect();

        // An unquoted decimal comma pushes the later marks one column along.
        let spills = row.values().skip(titles.cells.len()).any(|cell| !cell.is_empty());
        let is_longer_than_others = row.cells.len() > titles.cells.len()
            && self.sheet.separator == b','
            && self.sheet.body().any(|(_, other)| other.cells.len() == titles.cells.len());
        if spills || is_longer_than_others {
            let fix = "put a mark such as \"7,5\" in quotes";
            return mistake(format!("it has more cells than the header; {fix}"));
        }
        let found = (self.directory.submission(given))
            .or_else(|_| self.directory.submission(unwrapped(given)));
        let student = match found {
            Ok(student) => student,
            Err(_) if given.is_empty() && marked.is_empty() => return,
            Err(_) if given.is_empty() => return mistake("it has marks but no student".to_owned()),
            Err(cause) if marked.is_empty() => {
                let number = &row.number;
                return self.read.warnings.push(format!("row {number} has no marks: {cause}"));
            }
            Err(cause) => return mistake(cause),
        };
        let read = self.read.rows.entry(student.id.clone()).or_default();
        let cell = |title: &str| titles.values().position(|it| it == title).map(|at| row.get(at));
        if let Some(stamp) = cell(STAMP_TITLE).filter(|cell| !cell.is_empty()) {
            read.stamp = Stamp::parse(stamp);
            if read.stamp.is_none() {
                let (stamp, fix) = (shown(stamp), "if the marks are in their columns, empty it");
                return mistake(format!(
                    "`{STAMP_TITLE}` holds {stamp}, which we did not write; {fix}"
                ));
            }
        }
        for id in student.problems.iter().map(|it| &it.id).filter(|_| cell("automatic").is_some()) {
            let number =
                |text| parse_lms_number(text, decimal_separator(text, false).unwrap_or('.'));
            read.from_tests.extend(cell(id).and_then(number).map(|it| (id.clone(), it)));
        }
        for (index, Part { name, maximum, .. }) in marked {
            match parse_mark(&clip(row.get(*index), 60), maximum, self.sheet.separator == b';') {
                Err(cause) => mistake(format!("{given}, {name}: {cause}")),
                Ok(mark) => {
                    if let Some(earlier) = read.marks.insert(name.clone(), mark.clone())
                        && earlier != mark
                    {
                        let id = &student.id;
                        mistake(format!(
                            "{name} is {mark}, but an earlier row gives {id} {earlier}"
                        ));
                    }
                }
            }
        }
    }
}
