//! Where each LMS keeps students and marks in its gradebook file.

use std::fmt;
use std::path::Path;

use clap::ValueEnum;

use super::number::{parse_lms_number, unwrapped};
use super::{Row, Sheet, plain_title};
use crate::error::{Error, Result, read_file};
use crate::model::{Marks, StudentId};
use crate::score::Enrolled;

#[derive(Debug, Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Lms {
    #[value(alias = "d2l")]
    Brightspace,
    Sakai,
    Canvas,
    Moodle,
    Blackboard,
}

impl fmt::Display for Lms {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(self, f)
    }
}

/// Titles of the columns that identify a student, the most useful first.
const KEYS: &[&str] = &[
    "username",
    "user name",
    "login",
    "login id",
    "orgdefinedid",
    "student id",
    "id",
    "user id",
    "display id",
    "sis user id",
    "sis login id",
    "id number",
    "student number",
    "sid",
    "github username",
    "identifier",
    "email",
    "email address",
];
const BRIGHTSPACE_MARK: &str = " points grade";

impl Lms {
    fn is_header(self, row: &Row) -> bool {
        let has = |titles: &[&str]| row.find(titles).is_some();
        let any_title = |test: fn(&str) -> bool| row.values().any(test);
        match self {
            Self::Brightspace => {
                has(&["orgdefinedid", "username"])
                    && (has(&["end-of-line indicator", "orgdefinedid"])
                        || any_title(|title| title.to_lowercase().contains(BRIGHTSPACE_MARK)))
            }
            Self::Sakai => {
                row.find(&["id"]) == Some(1)
                    && has(&["display id", "users"])
                    && matches!(row.find(&["grade"]), Some(3 | 4))
            }
            Self::Canvas => has(&["student", "lastname"]) && has(&["id"]) && has(&["section"]),
            Self::Moodle => has(&["identifier"]) && has(&["grade"]),
            Self::Blackboard => has(&["username"]) && any_title(|it| blackboard_item(it).is_some()),
        }
    }

    /// Sakai and Moodle translate their titles, so their headers are also known by their place.
    fn find_header(self, rows: &[Row]) -> Option<usize> {
        rows.iter().position(|row| self.is_header(row)).or_else(|| match (self, rows) {
            (Self::Sakai, [title, gap, header, ..]) => {
                (!title.get(1).is_empty() && gap.is_blank() && header.cells.len() >= 4).then_some(2)
            }
            (Self::Moodle, [header, first, ..]) => {
                (header.cells.len() >= 3 && participant(first.get(0)).is_some()).then_some(0)
            }
            _ => None,
        })
    }

    fn where_to_get_it(self) -> &'static str {
        match self {
            Self::Brightspace => {
                "export Grades with Username or OrgDefinedId, names and Points grade"
            }
            Self::Sakai => "use grades.csv from the assignment's Download All, or that zip itself",
            Self::Canvas => "use Export in the Gradebook",
            Self::Moodle => "use the assignment's Download grading worksheet",
            Self::Blackboard => "download the Grade Center with the assignment's column",
        }
    }
}

/// A gradebook file, understood.
pub struct LmsSheet {
    pub lms: Lms,
    pub sheet: Sheet,
    pub students: Vec<Enrolled>,
    /// Each student's place in the sheet's rows.
    pub rows: Vec<usize>,
}

/// A column that could take the marks.
pub struct MarkColumn {
    pub index: usize,
    /// Its title without what the LMS appends.
    pub item: String,
    pub maximum: Option<Marks>,
}

impl LmsSheet {
    pub fn read(lms: Lms, path: &Path) -> Result<Self> {
        let bytes = gradebook_bytes(path)?;
        if let Some(found) = Self::parse(lms, path, &bytes)? {
            return Ok(found);
        }
        let fix = match Self::recognise(path, &bytes)? {
            Some(other) => format!("it looks like {}'s, so check --to", other.lms),
            None => lms.where_to_get_it().to_owned(),
        };
        Err(Error::in_file(path, format!("it is not a {lms} gradebook; {fix}")))
    }

    fn recognise(path: &Path, bytes: &[u8]) -> Result<Option<Self>> {
        for &lms in Lms::value_variants() {
            let by_title = |rows: &[Row]| rows.iter().position(|row| lms.is_header(row));
            if Sheet::parse(path, bytes, by_title)?.is_some() {
                return Self::parse(lms, path, bytes);
            }
        }
        Ok(None)
    }

    fn parse(lms: Lms, path: &Path, bytes: &[u8]) -> Result<Option<Self>> {
        let Some(sheet) = Sheet::parse(path, bytes, |rows| lms.find_header(rows))? else {
            return Ok(None);
        };
        if sheet.edited(Vec::new()) != bytes {
            return Err(sheet.error("its text is damaged; export it again"));
        }
        let titles = sheet.titles();
        let mut columns = Columns::of(titles);
        match lms {
            Lms::Sakai if is_sakai_groups(titles) => columns = Columns::by_place(1, vec![0]),
            Lms::Sakai => {
                columns = Columns { keys: vec![1, 0], ..Columns::by_place(1, vec![3, 2]) }
            }
            Lms::Moodle if titles.find(&["identifier"]).is_none() => {
                columns = Columns::by_place(0, vec![1]);
            }
            Lms::Canvas => columns.put_first(titles.find(&["id"])),
            Lms::Moodle => columns.put_first(titles.find(&["identifier"])),
            Lms::Brightspace | Lms::Blackboard => {}
        }
        let enrolled = |row: &Row| {
            // Canvas's rows of maximums and of posting policies have no id.
            let is_student = lms != Lms::Canvas || !row.get(columns.keys[0]).is_empty();
            let mut student = columns.student(row).filter(|_| is_student)?;
            if let Some(number) = participant(&student.id.0).filter(|_| lms == Lms::Moodle) {
                student.id = StudentId(number.to_owned());
            }
            Some(student)
        };
        let (rows, students) =
            sheet.body().filter_map(|(index, row)| Some((index, enrolled(row)?))).unzip();
        Ok(Some(Self { lms, sheet, students, rows }))
    }

    /// Sakai gives a group one row; the others give a row to each member.
    pub fn lists_groups(&self) -> bool {
        self.lms == Lms::Sakai && is_sakai_groups(self.sheet.titles())
    }

    pub fn mark_columns(&self) -> Vec<MarkColumn> {
        let titles = self.sheet.titles();
        let column = |index, item: &str, maximum| {
            Some(MarkColumn { index, item: item.trim().to_owned(), maximum })
        };
        let candidate = |(index, title): (usize, &str)| match self.lms {
            Lms::Brightspace => {
                let end = title.to_ascii_lowercase().rfind(BRIGHTSPACE_MARK)?;
                column(index, &title[..end], number_after(&title[end..], "maxpoints:"))
            }
            Lms::Sakai if index == if self.lists_groups() { 3 } else { 4 } => {
                column(index, title, None)
            }
            Lms::Canvas => {
                let (item, id) = title.strip_suffix(')')?.rsplit_once('(')?;
                let rows = self.sheet.body().map(|(_, row)| row);
                let maximums = rows.take(3).find(|row| row.find(&["points possible"]).is_some());
                let maximum = maximums.and_then(|row| parse_lms_number(row.get(index)));
                column(index, item, maximum).filter(|_| is_digits(id))
            }
            Lms::Moodle if titles.find(&["grade"]).is_none_or(|grade| grade == index) => {
                let maximum = titles.find(&["maximum grade"]).unwrap_or(index + 1);
                let first = self.rows.first().map(|&row| self.sheet.rows[row].get(maximum));
                column(index, title, first.and_then(parse_lms_number))
            }
            Lms::Blackboard => {
                column(index, blackboard_item(title)?, number_after(title, "[total pts:"))
            }
            Lms::Sakai | Lms::Moodle => None,
        };
        titles.values().enumerate().filter_map(candidate).collect()
    }

    /// Whether the file's own numbers have decimal commas or, failing any, its separator says so.
    pub fn has_decimal_commas(&self) -> bool {
        let maximum = self.sheet.titles().find(&["maximum grade"]);
        let columns: Vec<usize> =
            self.mark_columns().iter().map(|column| column.index).chain(maximum).collect();
        let mut cells = (self.sheet.body())
            .flat_map(|(_, row)| columns.iter().map(|&column| row.get(column)))
            .filter(|cell| parse_lms_number(cell).is_some());
        let point = cells.find_map(|cell| cell.chars().rfind(|c| matches!(c, '.' | ',')));
        point.map_or(self.sheet.separator == b';', |point| point == ',')
    }

    /// The number that a student's cell holds.
    pub fn mark_in(&self, row: usize, column: usize) -> Option<Marks> {
        parse_lms_number(self.sheet.rows[row].get(column))
    }
}

/// Everyone in an LMS's gradebook, or in any table with a column of ids.
pub fn read_roster(path: &Path) -> Result<Vec<Enrolled>> {
    let bytes = gradebook_bytes(path)?;
    let mut students = match LmsSheet::recognise(path, &bytes)? {
        Some(gradebook) => gradebook.students,
        None => {
            let has_ids = |row: &Row| !Columns::of(row).keys.is_empty();
            let sheet = Sheet::parse(path, &bytes, |rows| rows.iter().position(has_ids))?;
            let missing = "it has no column headed `student`, `id`, `username` or `email`";
            let sheet = sheet.ok_or_else(|| Error::in_file(path, missing))?;
            let columns = Columns::of(sheet.titles());
            sheet.body().filter_map(|(_, row)| columns.student(row)).collect()
        }
    };
    students.sort_by(|a, b| a.id.cmp(&b.id));
    students.dedup();
    match students.windows(2).find(|pair| pair[0].id == pair[1].id) {
        Some(pair) => Err(Error::in_file(path, format!("two rows have the id `{}`", pair[0].id))),
        None if students.is_empty() => Err(Error::in_file(path, "it lists no students")),
        None => Ok(students),
    }
}

/// The columns that say who a row is about.
struct Columns {
    keys: Vec<usize>,
    /// To be joined in this order.
    name: Vec<usize>,
    group: Option<usize>,
}

impl Columns {
    fn of(titles: &Row) -> Self {
        let mut keys: Vec<usize> = KEYS.iter().filter_map(|key| titles.find(&[key])).collect();
        keys.dedup();
        let first = titles.find(&["first name", "given name"]);
        let last = titles.find(&["last name", "surname", "family name"]);
        let whole = titles.find(&["full name", "name", "student name"]);
        let student = titles.find(&["student"]);
        let mut name: Vec<usize> = first.into_iter().chain(last).collect();
        if name.is_empty() {
            name.extend(whole.or(student.filter(|_| !keys.is_empty())));
        }
        let mut columns = Self { keys, name, group: titles.find(&["group", "group name", "team"]) };
        columns.put_first(student.filter(|student| !columns.name.contains(student)));
        columns
    }

    fn by_place(key: usize, name: Vec<usize>) -> Self {
        Self { keys: vec![key], name, group: None }
    }

    fn put_first(&mut self, key: Option<usize>) {
        self.keys.retain(|&each| Some(each) != key);
        self.keys.splice(0..0, key);
    }

    fn student(&self, row: &Row) -> Option<Enrolled> {
        let text = |column: &usize| Some(row.get(*column)).filter(|text| !text.is_empty());
        let keys =
            self.keys.iter().filter_map(text).map(|key| unwrapped(key).trim_start_matches('#'));
        let mut keys: Vec<String> =
            keys.filter(|key| key.contains(char::is_alphanumeric)).map(str::to_owned).collect();
        keys.dedup();
        let id = StudentId((!keys.is_empty()).then(|| keys.remove(0))?);
        let name = self.name.iter().filter_map(text).collect::<Vec<_>>().join(" ");
        Some(Enrolled {
            id,
            name: Some(name).filter(|name| !name.is_empty()),
            aliases: keys,
            group: self.group.as_ref().and_then(text).map(str::to_owned),
        })
    }
}

/// The file itself, or the `grades.csv` near the top of a download.
fn gradebook_bytes(path: &Path) -> Result<Vec<u8>> {
    let is_grades = |name: &str| name.rsplit(['/', '\\']).next() == Some("grades.csv");
    if path.is_dir() {
        let files = walkdir::WalkDir::new(path).max_depth(2).sort_by_file_name().into_iter();
        let found = files.flatten().filter(|entry| entry.file_name() == "grades.csv");
        let missing = || Error::in_file(path, "it is a folder; name the gradebook file");
        return read_file(found.min_by_key(walkdir::DirEntry::depth).ok_or_else(missing)?.path());
    }
    let from_zip = || {
        let mut archive = zip::ZipArchive::new(std::fs::File::open(path).ok()?).ok()?;
        let names = archive.file_names().flatten().map(|name| name.into_owned());
        // A student's own file of that name lies deeper.
        let name = names.filter(|name| name.matches('/').count() <= 1).find(|it| is_grades(it))?;
        let mut bytes = Vec::new();
        let mut bounded = std::io::Read::take(archive.by_name(&name).ok()?, 64 << 20);
        std::io::copy(&mut bounded, &mut bytes).ok().map(|_| bytes)
    };
    from_zip().map_or_else(|| read_file(path), Ok)
}

/// The groups' sheet lacks one of the two name columns.
fn is_sakai_groups(titles: &Row) -> bool {
    let width = titles.values().filter(|title| !title.is_empty()).count();
    titles.find(&["grade"]).map_or(matches!(width, 4 | 6), |column| column == 3)
}

/// The number in Moodle's `Participant 730114`, in any language.
fn participant(cell: &str) -> Option<&str> {
    let word = cell.trim_end_matches(|c: char| c.is_ascii_digit());
    Some(&cell[word.len()..]).filter(|number| !number.is_empty() && !plain_title(word).is_empty())
}

/// The item's name in `Lab 1 [Total Pts: 100 Score] |664201`.
fn blackboard_item(title: &str) -> Option<&str> {
    let (item, _) = title.rsplit_once('|').filter(|(_, id)| is_digits(id.trim()))?;
    Some(item.rsplit_once('[').map_or(item, |(name, _)| name))
}

fn number_after(title: &str, label: &str) -> Option<Marks> {
    let start = title.to_ascii_lowercase().find(label)? + label.len();
    let mut words = title[start..].split([' ', ']', '>']);
    words.find(|word| word.starts_with(|c: char| c.is_ascii_digit())).and_then(parse_lms_number)
}

fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}
