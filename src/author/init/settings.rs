//! The text of `grader.toml`: new tables, and the few changes to those that are there.

use encoding_rs::{UTF_16BE, UTF_16LE};
use toml_edit::{Array, DocumentMut, Item, Table, value};

use crate::prelude::*;

const HEADING: &str = "\
# Paths are relative to this file. Unless it sets `marks` or `time_limit`, a
# problem is worth 100 marks and gives each test 2 CPU seconds.
";

pub struct SettingsText {
    /// As it was saved; empty for a new course.
    saved: Vec<u8>,
    document: DocumentMut,
    /// They go at the very end, so that every comment stays with the table above it.
    new_tables: String,
}

impl SettingsText {
    pub fn new() -> Self {
        Self { saved: Vec::new(), document: DocumentMut::new(), new_tables: HEADING.to_owned() }
    }

    pub fn read(path: &Path) -> Result<Self> {
        let saved = read_file(path)?;
        let document = decode_lines(&saved).parse().map_err(in_file(path))?;
        Ok(Self { saved, document, new_tables: String::new() })
    }

    pub fn get(&self, key: &str) -> Option<&Item> {
        self.document.get(key)
    }

    pub fn has(&self, section: &str, name: &str) -> bool {
        self.get(section).is_some_and(|tables| tables.get(name).is_some())
    }

    pub fn add_table(&mut self, section: &str, name: &str, table: Table) {
        // An inline table cannot be added to from outside.
        if let Some(inline) = self.document.get_mut(section).and_then(Item::as_inline_table_mut) {
            inline.insert(name, table.into_inline_table().into());
            return;
        }
        let (mut alone, mut tables) = (DocumentMut::new(), Table::new());
        tables.set_implicit(true);
        tables.insert(name, table.into());
        alone.insert(section, tables.into());
        self.new_tables += &format!("\n{}", alone.to_string().trim_start());
    }

    /// Makes the assignment `name` list its `own` problems, if it has no list yet, and then `added`.
    pub fn list_problems(&mut self, name: &str, own: &[String], added: &[String]) {
        let table = self
            .document
            .get_mut("assignments")
            .and_then(|it| it.as_table_like_mut()?.get_mut(name));
        let Some(table) = table.and_then(Item::as_table_like_mut) else {
            let list = Array::from_iter(own.iter().chain(added));
            return self.add_table("assignments", name, Table::from_iter([("problems", list)]));
        };
        let list = table.entry("problems").or_insert(value(Array::from_iter(own)));
        let Some(list) = list.as_array_mut() else { return };
        for id in added {
            // In a list with a line for each, so has the new one. A comment after the last stays there.
            let before =
                list.iter().last().and_then(|it| it.decor().prefix()?.as_str()).unwrap_or_default();
            let Some((_, indent)) = before.rsplit_once('\n') else {
                list.push(id);
                continue;
            };
            let indent = indent.to_owned();
            let mut after = list.trailing().as_str().unwrap_or_default().to_owned();
            if let Some(last) = list.iter_mut().last() {
                after.insert_str(
                    0,
                    last.decor().suffix().and_then(|it| it.as_str()).unwrap_or_default(),
                );
                last.decor_mut().set_suffix("");
            }
            let (comment, end) = after.split_at(after.rfind('\n').unwrap_or(0));
            list.push_formatted(
                toml_edit::Value::from(id).decorated(format!("{comment}\n{indent}"), ""),
            );
            list.set_trailing(end);
        }
    }

    /// In the encoding, and with the line endings, that it was saved with.
    pub fn bytes(&self) -> Vec<u8> {
        let mut text = self.document.to_string();
        if !text.is_empty() && !text.ends_with('\n') {
            text.push('\n');
        }
        text += &self.new_tables;
        let (old, encoding) = decode(&self.saved);
        if old.contains("\r\n") {
            text = text.replace('\n', "\r\n");
        }
        if encoding_rs::Encoding::for_bom(&self.saved).is_some() {
            text.insert(0, '\u{FEFF}');
        }
        let units = text.encode_utf16();
        match encoding.encode(&text) {
            _ if encoding == UTF_16LE => units.flat_map(u16::to_le_bytes).collect(),
            _ if encoding == UTF_16BE => units.flat_map(u16::to_be_bytes).collect(),
            // An old encoding cannot hold every name.
            (_, _, true) => text.as_bytes().to_vec(),
            (bytes, ..) => bytes.into_owned(),
        }
    }
}

/// `[outer.name]`, made if it is not there.
pub fn subtable<'t>(settings: &'t mut Table, outer: &str, name: &str) -> &'t mut Table {
    [outer, name].into_iter().fold(settings, |table, key| {
        let mut new = Table::new();
        new.set_implicit(true);
        table.entry(key).or_insert(Item::Table(new)).as_table_mut().expect("it was made a table")
    })
}
