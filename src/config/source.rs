//! The text of a TOML file, for showing a mistake at its line.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::fs;
use std::ops::Range;
use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;
use toml_edit::{Document, Item};

use crate::error::{Error, Result};
use crate::text::{clip, decode, suggestion, unix_newlines};

pub struct Source {
    path: PathBuf,
    document: Document<String>,
}

impl Source {
    /// Reads it however it was saved, and refuses a `format` later than `supported`.
    pub fn read(path: &Path, supported: u32) -> Result<Self> {
        let bytes = fs::read(path)
            .map_err(|cause| Error::in_file(path, format!("cannot read it: {cause}")))?;
        let text = unix_newlines(&decode(&bytes).0).into_owned();
        let document = Document::parse(text.clone()).map_err(|error| {
            let span = error.span().unwrap_or_default();
            let advice = syntax_advice(line_at(&text, span.start).1);
            Error::Input(locate(path, &text, span, format!("{}{advice}", error.message())))
        })?;
        let format = document.get("format").and_then(Item::as_integer);
        let format = format.map_or(1, |format| format.clamp(0, u32::MAX.into()) as u32);
        crate::store::check_format(path, format, supported)?;
        Ok(Self { path: path.to_owned(), document })
    }

    pub fn parse<T: DeserializeOwned>(&self) -> Result<T> {
        let text = self.document.raw();
        toml::from_str(text).map_err(|error| {
            let span = error.span().unwrap_or_default();
            Error::Input(locate(&self.path, text, span, plain_words(error.message())))
        })
    }

    pub fn error(&self, keys: &[&str], message: impl Display) -> Error {
        Error::Input(self.describe(keys, message))
    }

    /// `message`, at the last of `keys` that the file has.
    pub fn describe(&self, keys: &[&str], message: impl Display) -> String {
        locate(&self.path, self.document.raw(), self.span(keys), message)
    }

    /// The entries of the table at `keys`, in the order in which they were written.
    pub fn in_order<'a, T>(
        &self,
        keys: &[&str],
        table: &'a BTreeMap<String, T>,
    ) -> Vec<(&'a str, &'a T)> {
        let mut entries: Vec<(&str, &T)> =
            table.iter().map(|(key, value)| (key.as_str(), value)).collect();
        entries.sort_by_key(|(key, _)| self.span(&[keys, &[key]].concat()).start);
        entries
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
    if line.contains(['“', '”', '‘', '’']) {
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
