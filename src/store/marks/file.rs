//! One TOML file of people's work: reading it however it was saved, and writing it back.

use std::fs;
use std::io::ErrorKind;
use std::path::Path;

use serde::Serialize;
use serde::de::DeserializeOwned;
use toml_edit::{Decor, DocumentMut, Item, Table};

use crate::error::{Error, Fault, Result};
use crate::model::{Digest, StudentId};
use crate::store::check_format;
use crate::text::{decode, unix_newlines};

const FORMAT: u32 = 1;

/// A file's text as it was found; `None` if there is no such file.
pub struct Source(Option<String>);

impl Source {
    pub fn read(path: &Path) -> Result<Self> {
        match fs::read(path) {
            Ok(bytes) => Ok(Self(Some(unix_newlines(&decode(&bytes).0).into_owned()))),
            Err(cause)
                if matches!(cause.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) =>
            {
                Ok(Self(None))
            }
            Err(cause) => Err(Error::in_file(path, cause)),
        }
    }

    pub fn exists(&self) -> bool {
        self.0.is_some()
    }

    pub fn revision(&self) -> Digest {
        Digest::of(self.0.as_deref().unwrap_or_default())
    }

    /// The contents, and the student whom the file names if it is a student's.
    pub fn parse<T: DeserializeOwned + Default>(
        &self,
        path: &Path,
    ) -> Result<(Option<StudentId>, T)> {
        let Some(text) = &self.0 else { return Ok((None, T::default())) };
        let refuse = |cause: String| Error::in_file(path, cause);
        let located = |span: Option<std::ops::Range<usize>>, message: &str| {
            let before = &text.as_bytes()[..span.map_or(0, |span| span.start).min(text.len())];
            let line = memchr::memchr_iter(b'\n', before).count() + 1;
            refuse(format!("line {line}: {}; mend the file in a text editor", message.trim_end()))
        };
        let mut document = toml::de::DeTable::parse(text).map_err(|cause| {
            match text.lines().position(|line| line.starts_with("<<<<<<<")) {
                Some(index) => refuse(format!(
                    "line {}: a git merge is unfinished; keep the lines that you want, and delete \
                     those that start with <<<<<<<, ======= and >>>>>>>",
                    index + 1
                )),
                None => located(cause.span(), cause.message()),
            }
        })?;
        let table = document.get_mut();
        let format = (table.remove("format"))
            .and_then(|value| value.get_ref().as_integer()?.as_str().parse().ok())
            .ok_or_else(|| refuse(format!("it must start with the line `format = {FORMAT}`")))?;
        check_format(path, format, FORMAT)?;
        // A roster's `student` is a list, and stays.
        let student = table.get("student").and_then(|value| value.get_ref().as_str());
        let student = student.map(|id| StudentId(id.to_owned()));
        if student.is_some() {
            table.remove("student");
        }
        let value = T::deserialize(toml::de::Deserializer::from(document))
            .map_err(|cause| located(cause.span(), cause.message()))?;
        Ok((student, value))
    }

    /// The text that should replace this one. `#` comments stay with what they were written by.
    pub fn rewritten(&self, student: Option<&StudentId>, value: &impl Serialize) -> Result<String> {
        #[derive(Serialize)]
        struct Versioned<'a, T> {
            format: u32,
            #[serde(skip_serializing_if = "Option::is_none")]
            student: Option<&'a StudentId>,
            #[serde(flatten)]
            value: &'a T,
        }
        let text = toml::to_string(&Versioned { format: FORMAT, student, value })
            .map_err(|cause| Fault::new(format!("cannot write marks as TOML: {cause}")))?;
        let old = self.0.as_deref().filter(|old| old.contains('#'));
        let documents = old.and_then(|old| Some((old.parse().ok()?, text.parse().ok()?)));
        let Some((old, mut new)): Option<(DocumentMut, DocumentMut)> = documents else {
            return Ok(text);
        };
        keep_comments(old.as_table(), new.as_table_mut());
        new.set_trailing(old.trailing().clone());
        Ok(new.to_string())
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
                let name = |table: &Table| {
                    ["id", "text"].iter().find_map(|key| Some(table.get(key)?.as_str()?.to_owned()))
                };
                for new in new.iter_mut() {
                    if let Some(old) = old.iter().find(|old| name(old) == name(new)) {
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
