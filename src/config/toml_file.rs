//! A TOML file that people edit: mistakes are shown at their line, and comments are kept.

use std::fmt::Display;
use std::fs;
use std::ops::Range;

use serde::de::DeserializeOwned;
use toml_edit::{Decor, Document, DocumentMut, Item, Table};

use crate::prelude::*;

pub struct TomlFile {
    pub path: PathBuf,
    pub exists: bool,
    document: Document<String>,
}

impl TomlFile {
    /// Reads it however it was saved, and refuses a `format` later than `supported`.
    pub fn read(path: &Path, supported: u32) -> Result<Self> {
        Self::of(path, Some(decode_lines(&read_file(path)?)), supported)
    }

    /// As [`TomlFile::read`], but a file that is not there is empty.
    pub fn read_or_empty(path: &Path, supported: u32) -> Result<Self> {
        Self::of(path, text_if_present(path)?, supported)
    }

    /// From what [`text_if_present`] gave.
    pub fn of(path: &Path, text: Option<String>, supported: u32) -> Result<Self> {
        let (exists, text) = (text.is_some(), text.unwrap_or_default());
        let document = Document::parse(text.clone()).map_err(|error| {
            let span = error.span().unwrap_or_default();
            let advice = syntax_advice(line_at(&text, span.start).1);
            Error::Input(locate(path, &text, span, format!("{}{advice}", error.message())))
        })?;
        let file = Self { path: path.to_owned(), exists, document };
        match file.get("format").map(|format| format.as_integer()?.try_into().ok()) {
            Some(Some(format)) => check_format(path, format, supported).map(|()| file),
            Some(None) => {
                Err(file.error(&["format"], "`format` must be a whole number, such as 1"))
            }
            None => Ok(file),
        }
    }

    pub fn get(&self, key: &str) -> Option<&Item> {
        self.document.get(key)
    }

    /// Tells whether anyone has changed the file since.
    pub fn revision(&self) -> Digest {
        Digest::of(self.document.raw())
    }

    pub fn parse<T: DeserializeOwned>(&self) -> Result<T> {
        self.parse_without(&[])
    }

    /// Leaves out `format`, which has been checked, and the keys that the caller has dealt with.
    pub fn parse_without<T: DeserializeOwned>(&self, keys: &[&str]) -> Result<T> {
        let text = self.document.raw();
        let parsed = toml::de::DeTable::parse(text).and_then(|mut table| {
            keys.iter().chain(&["format"]).for_each(|key| drop(table.get_mut().remove(*key)));
            T::deserialize(toml::de::Deserializer::from(table))
        });
        parsed.map_err(|error| {
            let span = error.span().unwrap_or_default();
            Error::Input(locate(&self.path, text, span, plain_words(error.message())))
        })
    }

    /// The text that should replace the file's. `#` comments stay with what they were written by.
    pub fn rewritten(&self, format: u32, value: &impl Serialize) -> String {
        let text = toml::to_string(value).expect("what we store is plain data");
        let gap = if text.starts_with('[') { "\n" } else { "" };
        let mut new: DocumentMut =
            format!("format = {format}\n{gap}{text}").parse().expect("we wrote it");
        let old = self.document.clone().into_mut();
        keep_comments(old.as_table(), new.as_table_mut());
        if old.trailing().as_str().is_some_and(|text| text.contains('#')) {
            new.set_trailing(old.trailing().clone());
        }
        new.to_string()
    }

    pub fn error(&self, keys: &[&str], message: impl Display) -> Error {
        Error::Input(self.describe(keys, message))
    }

    /// `message`, at the last of `keys` that the file has.
    pub fn describe(&self, keys: &[&str], message: impl Display) -> String {
        locate(&self.path, self.document.raw(), self.span(keys), message)
    }

    /// For a message that comes later, at the last of `keys` that the file has.
    pub fn place(&self, keys: &[&str]) -> SettingPlace {
        // No path can hold it.
        let described = self.describe(keys, '\0');
        let (before, after) = described.split_once('\0').unwrap_or_default();
        SettingPlace { before: before.to_owned(), after: after.to_owned() }
    }

    /// The entries of the table at `keys`, in the order in which they were written.
    pub fn in_order<'a, T>(
        &self,
        keys: &[&str],
        table: &'a BTreeMap<String, T>,
    ) -> Vec<(&'a str, &'a T)> {
        let entries = table.iter().map(|(key, value)| (key.as_str(), value));
        entries.sorted_by_key(|(key, _)| self.span(&[keys, &[key]].concat()).start).collect()
    }

    fn span(&self, keys: &[&str]) -> Range<usize> {
        let mut span = 0..0;
        let mut item = self.document.as_item();
        for key in keys {
            let Some((key, value)) =
                item.as_table_like().and_then(|table| table.get_key_value(key))
            else {
                break;
            };
            span = key.span().unwrap_or(span);
            item = value;
        }
        span
    }
}

/// Where the line that holds `offset` starts, and its text.
fn line_at(text: &str, offset: usize) -> (usize, &str) {
    let start = text[..text.floor_char_boundary(offset)].rfind('\n').map_or(0, |at| at + 1);
    (start, text[start..].lines().next().unwrap_or(""))
}

fn locate(path: &Path, text: &str, span: Range<usize>, message: impl Display) -> String {
    let (start, line) = line_at(text, span.start);
    let number = text[..start].matches('\n').count() + 1;
    let chars_before = |offset: usize| {
        line[..line.floor_char_boundary(offset.saturating_sub(start))].chars().count()
    };
    let column = chars_before(span.start);
    let carets = "^".repeat(chars_before(span.end).saturating_sub(column).clamp(1, 70));
    let gutter = " ".repeat(number.to_string().len());
    format!(
        "{}:{number}:{}: {message}\n  {number} | {}\n  {gutter} | {}{carets}",
        path.display(),
        column + 1,
        clip(&line.replace('\t', " "), 200),
        " ".repeat(column.min(200)),
    )
}

fn syntax_advice(line: &str) -> &'static str {
    if line.starts_with("<<<<<<<") {
        "; a git merge is unfinished, so keep the lines that you want, and delete those that start \
         with <<<<<<<, ======= and >>>>>>>"
    } else if line.contains(['“', '”', '‘', '’']) {
        "; use straight quotes (\") in place of curly ones"
    } else if line.contains('\\') {
        "; write paths with / in place of \\"
    } else if line.contains('\u{A0}') {
        "; the line has a no-break space, so retype its spaces"
    } else {
        ""
    }
}

/// Rewords serde's message for someone who has never heard of it.
fn plain_words(message: &str) -> String {
    let mut quoted = message.split('`').skip(1).step_by(2);
    for (serde_says, kind) in [("unknown field", "key"), ("unknown variant", "value")] {
        if message.starts_with(serde_says) {
            let given = quoted.next().unwrap_or_default();
            let known: Vec<&str> = quoted.collect();
            let mut advice = suggestion(given, known.iter().copied());
            if advice.is_empty() {
                advice = format!("; the {kind}s here are {}", known.join(", "));
            }
            return format!("unknown {kind} `{given}`{advice}");
        }
    }
    let message = message
        .replace("missing field", "missing key")
        .replace("invalid type:", "wrong type: found");
    let Some((found, wanted)) = message.rsplit_once(", expected ") else {
        return message;
    };
    let wanted = match wanted {
        "f64" => "a number without quotes, such as 2 or 2.5",
        "i64" | "u32" => "a whole number without quotes, such as 10",
        "a string" => "text in double quotes",
        "a boolean" => "true or false, without quotes",
        "a sequence" => "a list, such as [\"a\", \"b\"]",
        table if table == "a map" || table.starts_with("struct ") => {
            "a table, such as { name = value }"
        }
        other => other,
    };
    format!("{found}, expected {wanted}")
}

/// `None` if there is no such file.
pub fn text_if_present(path: &Path) -> Result<Option<String>> {
    match fs::read(path) {
        Ok(bytes) => Ok(Some(decode_lines(&bytes))),
        Err(cause) if is_absent(&cause) => Ok(None),
        Err(cause) => Err(Error::in_file(path, cause)),
    }
}

fn keep_comments(old: &Table, new: &mut Table) {
    keep_decor(old.decor(), new.decor_mut());
    for (mut key, item) in new.iter_mut() {
        let Some((old_key, old_item)) = old.get_key_value(key.get()) else { continue };
        match (old_item, item) {
            (Item::Value(old), Item::Value(new)) => {
                keep_decor(old_key.leaf_decor(), key.leaf_decor_mut());
                keep_decor(old.decor(), new.decor_mut());
            }
            (Item::Table(old), Item::Table(new)) => keep_comments(old, new),
            (Item::ArrayOfTables(old), Item::ArrayOfTables(new)) => {
                // By the first name that both have, since an entry may gain an id.
                let is_same = |old: &Table, new: &Table| {
                    let names = |key| old.get(key)?.as_str().zip(new.get(key)?.as_str());
                    ["id", "text"].into_iter().find_map(names).is_none_or(|(old, new)| old == new)
                };
                for new in new.iter_mut() {
                    if let Some(old) = old.iter().find(|old| is_same(old, new)) {
                        keep_comments(old, new);
                    }
                }
            }
            _ => {}
        }
    }
}

fn keep_decor(old: &Decor, new: &mut Decor) {
    let mut around = [old.prefix(), old.suffix()].into_iter().flatten();
    if around.any(|text| text.as_str().is_some_and(|text| text.contains('#'))) {
        new.clone_from(old);
    }
}
