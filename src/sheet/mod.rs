//! Tables as spreadsheets and LMSs save them.
//!
//! Each cell remembers where it lies in the text, which the `csv` crate cannot tell, so that one
//! cell can be replaced with every other byte left as it was.

mod cells;

use std::fmt::Display;
use std::ops::Range;

pub use cells::{as_text, decimal_separator, parse_lms_number, parse_mark, unwrapped};
use encoding_rs::{Encoding, UTF_16BE, UTF_16LE};

use crate::prelude::*;

pub struct Sheet {
    path: PathBuf,
    text: String,
    encoding: &'static Encoding,
    byte_order_mark: bool,
    pub separator: u8,
    pub rows: Vec<Row>,
    /// The header's place in `rows`.
    pub header: usize,
}

pub struct Row {
    /// From 1, as a spreadsheet shows it.
    pub number: usize,
    pub cells: Vec<Cell>,
    /// With its line ending.
    span: Range<usize>,
}

pub struct Cell {
    value: String,
    /// With its quotes.
    span: Range<usize>,
    quoted: bool,
}

impl Row {
    /// Trimmed; empty beyond the row's end.
    pub fn get(&self, column: usize) -> &str {
        let is_padding = |c: char| c == ' ' || is_invisible(c);
        self.cells.get(column).map_or("", |cell| cell.value.trim_matches(is_padding))
    }

    pub fn values(&self) -> impl Iterator<Item = &str> {
        (0..self.cells.len()).map(|column| self.get(column))
    }

    pub fn has(&self, titles: &[&str]) -> bool {
        self.find(titles).is_some()
    }

    pub fn is_blank(&self) -> bool {
        self.values().all(str::is_empty)
    }

    /// The column of the first of `titles` that the row has, whatever its case and spacing.
    pub fn find(&self, titles: &[&str]) -> Option<usize> {
        let own: Vec<String> = self.values().map(plain_title).collect();
        titles.iter().find_map(|title| own.iter().position(|each| *each == plain_title(title)))
    }
}

/// A column's title without its letter case, spacing and punctuation.
pub fn plain_title(title: &str) -> String {
    title.to_lowercase().chars().filter(|c| c.is_alphanumeric()).collect()
}

/// A change to a sheet's text.
pub struct SheetEdit(Range<usize>, String);

impl Sheet {
    /// Tries each separator, and keeps the one with which `find_header` finds the widest header.
    /// `None` if it finds none.
    pub fn parse(
        path: &Path,
        bytes: &[u8],
        find_header: impl Fn(&[Row]) -> Option<usize>,
    ) -> Result<Option<Self>> {
        if bytes.starts_with(b"PK\x03\x04") || bytes.starts_with(b"\xD0\xCF\x11\xE0") {
            return Err(Error::in_file(path, "it is a workbook or an archive; save it as CSV"));
        }
        let (text, encoding) = decode(bytes);
        let (mut best, mut unclosed) = (None::<(u8, Vec<Row>, usize, Option<usize>)>, None);
        for separator in *b",;\t|" {
            let (rows, open_quote) = split(&text, separator);
            unclosed = unclosed.or(open_quote);
            let Some(header) = find_header(&rows) else { continue };
            let width = rows[header].cells.len();
            if best.as_ref().is_none_or(|(_, rows, header, _)| width > rows[*header].cells.len()) {
                best = Some((separator, rows, header, open_quote));
            }
        }
        if let Some(row) = best.as_ref().map_or(unclosed, |best| best.3) {
            let cause = format!("row {row}: a quotation mark is never closed");
            return Err(Error::in_file(path, cause));
        }
        Ok(best.map(|(separator, rows, header, _)| Self {
            path: path.to_owned(),
            text: text.into_owned(),
            encoding,
            byte_order_mark: Encoding::for_bom(bytes).is_some(),
            separator,
            rows,
            header,
        }))
    }

    pub fn titles(&self) -> &Row {
        &self.rows[self.header]
    }

    /// The rows below the header that hold anything but the header again, with their places.
    pub fn body(&self) -> impl Iterator<Item = (usize, &Row)> {
        let rows = self.rows.iter().enumerate().skip(self.header + 1);
        rows.filter(|(_, row)| !row.is_blank() && !row.values().eq(self.titles().values()))
    }

    pub fn error(&self, cause: impl Display) -> Error {
        Error::in_file(&self.path, cause)
    }

    /// Puts `value` in a cell, quoted if the cell was, and lengthening a short row.
    pub fn set(&self, row: usize, column: usize, value: &str) -> SheetEdit {
        let cells = &self.rows[row].cells;
        let quoted = cells.get(column).map_or(cells[0].quoted, |cell| cell.quoted);
        let text = self.quote(value, quoted);
        match cells.get(column) {
            Some(cell) => SheetEdit(cell.span.clone(), text),
            None => {
                let end = cells[cells.len() - 1].span.end;
                let gap = char::from(self.separator).to_string().repeat(column + 1 - cells.len());
                SheetEdit(end..end, gap + &text)
            }
        }
    }

    pub fn remove(&self, row: usize) -> SheetEdit {
        SheetEdit(self.rows[row].span.clone(), String::new())
    }

    /// Replaces all of a row's cells.
    pub fn rewrite(&self, row: usize, values: &[&str]) -> SheetEdit {
        let cells = &self.rows[row].cells;
        let values: Vec<String> = values.iter().map(|it| self.quote(it, cells[0].quoted)).collect();
        let span = cells[0].span.start..cells[cells.len() - 1].span.end;
        SheetEdit(span, values.join(&char::from(self.separator).to_string()))
    }

    fn quote(&self, value: &str, always: bool) -> String {
        if always || value.contains([char::from(self.separator), '"', '\n', '\r']) {
            format!("\"{}\"", value.replace('"', "\"\""))
        } else {
            value.to_owned()
        }
    }

    /// The file with `edits`, which must not overlap, in the encoding that it came in.
    pub fn edited(&self, mut edits: Vec<SheetEdit>) -> Vec<u8> {
        edits.sort_by_key(|edit| edit.0.start);
        let mut text = String::from(if self.byte_order_mark { "\u{FEFF}" } else { "" });
        let mut copied = 0;
        for SheetEdit(span, replacement) in edits {
            text.extend([&self.text[copied..span.start], &replacement]);
            copied = span.end;
        }
        text += &self.text[copied..];
        // The library reads UTF-16, but does not write it.
        match self.encoding {
            little if little == UTF_16LE => {
                text.encode_utf16().flat_map(u16::to_le_bytes).collect()
            }
            big if big == UTF_16BE => text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
            other => other.encode(&text).0.into_owned(),
        }
    }
}

/// The rows, each of at least one cell, and the number of the row whose quote never closes.
fn split(text: &str, separator: u8) -> (Vec<Row>, Option<usize>) {
    let bytes = text.as_bytes();
    let (mut rows, mut at) = (Vec::new(), 0);
    while at < bytes.len() {
        let (start, number, mut cells) = (at, rows.len() + 1, Vec::new());
        loop {
            let Some(cell) = cell_at(text, at, separator) else { return (rows, Some(number)) };
            at = cell.span.end;
            cells.push(cell);
            if bytes.get(at) != Some(&separator) {
                break;
            }
            at += 1;
        }
        at = bytes.len().min(at + if bytes[at..].starts_with(b"\r\n") { 2 } else { 1 });
        rows.push(Row { number, cells, span: start..at });
    }
    (rows, None)
}

/// `None` if its quote never closes.
fn cell_at(text: &str, start: usize, separator: u8) -> Option<Cell> {
    let opened = text[start..].trim_start_matches(' ').strip_prefix('"');
    let mut value = String::new();
    let mut rest = opened.unwrap_or(&text[start..]);
    if opened.is_some() {
        loop {
            let (inside, after) = rest.split_once('"')?;
            value += inside;
            rest = after;
            let Some(more) = after.strip_prefix('"') else { break };
            value.push('"');
            rest = more;
        }
    }
    let length = memchr::memchr3(separator, b'\n', b'\r', rest.as_bytes()).unwrap_or(rest.len());
    value += &rest[..length];
    Some(Cell { value, span: start..text.len() - rest.len() + length, quoted: opened.is_some() })
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::prelude::*;

    use super::*;

    fn parse(bytes: &[u8]) -> Option<Sheet> {
        let header = |rows: &[Row]| rows.iter().position(|row| row.find(&["key"]).is_some());
        Sheet::parse(Path::new("sheet.csv"), bytes, header).ok()?
    }

    fn values(sheet: &Sheet) -> Vec<Vec<String>> {
        let of_row = |row: &Row| row.cells.iter().map(|cell| cell.value.clone()).collect();
        sheet.rows[1..].iter().map(of_row).collect()
    }

    proptest! {
        #![proptest_config(crate::seeded(200))]

        #[test]
        fn reads_what_the_csv_crate_writes_and_changes_one_cell(
            mut table in vec(vec("[aé ,;\t\"\r\n]{0,5}", 3), 1..5),
            separator in prop::sample::select(b",;\t".to_vec()),
            utf16: bool,
            value in "[1,;\"]{0,3}",
        ) {
            let mut writer = csv::WriterBuilder::new().delimiter(separator).from_writer(Vec::new());
            writer.write_record(["key", "b", "c"]).unwrap();
            table.iter().for_each(|row| writer.write_record(row).unwrap());
            let mut bytes = writer.into_inner().unwrap();
            if utf16 {
                let text = format!("\u{FEFF}{}", String::from_utf8(bytes).unwrap());
                bytes = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
            }
            let sheet = parse(&bytes).unwrap();
            prop_assert_eq!(&values(&sheet), &table);
            prop_assert_eq!(sheet.edited(Vec::new()), bytes);

            let edited = sheet.edited(vec![sheet.set(1, 1, &value)]);
            table[0][1] = value;
            prop_assert_eq!(values(&parse(&edited).unwrap()), table);
        }

        #[test]
        fn whatever_is_read_is_written_back_unchanged(tail in vec(any::<u8>(), 0..40)) {
            let bytes = [b"key,b\n", &tail[..]].concat();
            if let Some(sheet) = parse(&bytes) {
                prop_assert_eq!(sheet.edited(Vec::new()), bytes);
            }
        }
    }
}
