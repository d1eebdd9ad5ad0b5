//! Reads a gradebook file, or a roster.

use super::columns::IdColumns;
use super::registry::gradebooks;
use super::system::GradebookFormat;
use crate::prelude::*;
use crate::sheet::{Row, Sheet, parse_lms_number};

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
        let column = |index| {
            let (item, maximum) = (self.format.item)(&self.sheet, index)?;
            Some(MarkColumn { index, item: item.trim().to_owned(), maximum })
        };
        (0..self.sheet.titles().cells.len()).filter_map(column).collect()
    }

    /// Whether the file's own numbers have decimal commas or, failing any, its separator says so.
    pub fn has_decimal_commas(&self) -> bool {
        let maximum =
            self.format.maximum_column.and_then(|title| self.sheet.titles().find(&[title]));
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
        let mut bytes = Vec::new();
        let mut bounded = std::io::Read::take(archive.by_name(&name).ok()?, 64 << 20);
        std::io::copy(&mut bounded, &mut bytes).ok().map(|_| bytes)
    };
    from_zip().map_or_else(|| read_file(path), Ok)
}
