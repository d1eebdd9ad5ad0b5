//! Reads a gradebook file, or a roster.

use super::columns::IdColumns;
use super::listing::{OWN_FILE, over_limit, up_to_limit};
use super::registry::gradebooks;
use super::system::{GradeItem, GradebookFormat};
use crate::prelude::*;
use crate::sheet::{Row, Sheet, decimal_separator, parse_lms_number};

/// A gradebook file, understood.
pub struct LmsSheet {
    /// The id of its LMS.
    pub lms: &'static str,
    pub format: &'static GradebookFormat,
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
    /// The decimal separator that the LMS expects in it.
    pub decimal: char,
}

impl LmsSheet {
    /// `system` is an LMS's id or alias.
    pub fn read(system: &str, path: &Path) -> Result<Self> {
        let system = &*system.to_lowercase();
        let (lms, format) = gradebooks()
            .find(|(id, it)| *id == system || it.aliases.contains(&system))
            .ok_or_else(|| Error::input(no_such("LMS", system, gradebooks().map(|(id, _)| id))))?;
        let bytes = gradebook_bytes(path)?;
        if let Some(found) = Self::parse(lms, format, path, &bytes)? {
            return Ok(found);
        }
        let fix = match Self::recognise(path, &bytes)? {
            Some(other) => format!("it looks like {}'s, so check --to", other.format.name),
            None => format.where_to_get_it.to_owned(),
        };
        Err(Error::in_file(path, format!("it is not a {} gradebook; {fix}", format.name)))
    }

    fn recognise(path: &Path, bytes: &[u8]) -> Result<Option<Self>> {
        for (lms, format) in gradebooks() {
            let by_title = |rows: &[Row]| rows.iter().position(format.is_header);
            if Sheet::parse(path, bytes, by_title)?.is_some() {
                return Self::parse(lms, format, path, bytes);
            }
        }
        Ok(None)
    }

    fn parse(
        lms: &'static str,
        format: &'static GradebookFormat,
        path: &Path,
        bytes: &[u8],
    ) -> Result<Option<Self>> {
        let header = |rows: &[Row]| {
            rows.iter().position(format.is_header).or_else(|| (format.header_by_place)(rows))
        };
        let Some(sheet) = Sheet::parse(path, bytes, header)? else {
            return Ok(None);
        };
        if sheet.edited(Vec::new()) != bytes {
            return Err(sheet.error("its text is damaged; export it again"));
        }
        let columns = (format.id_columns)(sheet.titles());
        let enrolled = |row| (format.student)(&columns, row);
        let (rows, students) =
            sheet.body().filter_map(|(index, row)| Some((index, enrolled(row)?))).unzip();
        Ok(Some(Self { lms, format, sheet, students, rows }))
    }

    pub fn lists_groups(&self) -> bool {
        (self.format.lists_groups)(&self.sheet)
    }

    pub fn mark_columns(&self) -> Vec<MarkColumn> {
        let item = |index| Some((index, (self.format.item)(&self.sheet, index)?));
        let items: Vec<_> = (0..self.sheet.titles().cells.len()).filter_map(item).collect();
        let shown_by = |&(index, (_, maximum)): &(usize, GradeItem<'_>)| {
            let cells = self.sheet.body().map(|(_, row)| row.get(index));
            maximum.into_iter().chain(cells).find_map(|cell| self.decimal_in(cell))
        };
        let by_separator = if self.sheet.separator == b';' { ',' } else { '.' };
        let usual = items.iter().find_map(shown_by).unwrap_or(by_separator);
        let column = |own @ &(index, (item, maximum)): &(usize, GradeItem<'_>)| {
            let decimal = shown_by(own).unwrap_or(usual);
            let maximum = maximum.and_then(|text| self.number(text, decimal));
            MarkColumn { index, item: item.trim().to_owned(), maximum, decimal }
        };
        items.iter().map(column).collect()
    }

    fn decimal_in(&self, number: &str) -> Option<char> {
        decimal_separator(number, self.format.groups_thousands)
    }

    /// `usual` is the decimal separator to assume, if the text does not show its own.
    pub fn number(&self, text: &str, usual: char) -> Option<Marks> {
        parse_lms_number(text, self.decimal_in(text).unwrap_or(usual))
    }
}

/// Everyone in an LMS's gradebook, or in any table with a column of ids.
pub fn read_roster(path: &Path) -> Result<Vec<Enrolled>> {
    let bytes = gradebook_bytes(path)?;
    let mut students = match LmsSheet::recognise(path, &bytes)? {
        Some(gradebook) => gradebook.students,
        None => {
            let has_ids = |row: &Row| !IdColumns::of(row).keys.is_empty();
            let sheet = Sheet::parse(path, &bytes, |rows| rows.iter().position(has_ids))?;
            let missing = "it has no column headed `student`, `id`, `username` or `email`";
            let sheet = sheet.ok_or_else(|| Error::in_file(path, missing))?;
            let columns = IdColumns::of(sheet.titles());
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
        Some(up_to_limit(&mut archive.by_name(&name).ok()?))
    };
    let why = match from_zip() {
        None => return read_file(path),
        Some(Ok(bytes)) if bytes.len() as u64 <= OWN_FILE => return Ok(bytes),
        Some(Ok(_)) => over_limit(),
        Some(Err(cause)) => format!("is damaged ({cause})"),
    };
    Err(Error::in_file(path, format!("its grades.csv {why}; download it again")))
}
