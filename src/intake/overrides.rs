//! What an instructor has decided about one student's submission.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use toml_edit::{Array, DocumentMut, Item, table, value};

use super::names::{listed, shown};
use crate::config::Source;
use crate::error::{Error, Result};
use crate::model::{ChosenMains, StudentId};
use crate::text::{decode, unix_newlines};

const FORMAT: u32 = 1;

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Overrides {
    /// Checked when the file is read.
    #[serde(rename = "format")]
    _format: u32,
    /// The name or number of the upload that counts.
    pub upload: Option<String>,
    /// A mended copy, relative to the overrides folder.
    pub patched: Option<String>,
    /// Problems that were not handed in, whatever looks like them.
    pub missing: BTreeSet<String>,
    /// The fingerprint of the uploads that the decision was about.
    pub seen: Option<String>,
    pub main: ChosenMains,
    #[serde(skip)]
    pub file: PathBuf,
}

impl Overrides {
    pub fn file_of(folder: &Path, student: &StudentId) -> PathBuf {
        folder.join(format!("{}.toml", student.file_stem()))
    }

    /// A student without a file has none.
    pub fn read(folder: &Path, student: &StudentId) -> Result<Self> {
        let file = Self::file_of(folder, student);
        let saved = match file.try_exists().map_err(|cause| Error::in_file(&file, cause))? {
            true => Source::read(&file, FORMAT)?.parse()?,
            false => Self::default(),
        };
        Ok(Self { file, ..saved })
    }

    pub fn patched_path(&self) -> Option<PathBuf> {
        let patched = self.patched.as_ref()?.replace('\\', "/");
        Some(self.file.parent()?.join(patched))
    }

    /// The file's new text, with any comments that a person added.
    pub fn to_toml(&self) -> String {
        let saved = std::fs::read(&self.file).unwrap_or_default();
        let mut document: DocumentMut =
            unix_newlines(&decode(&saved).0).parse().unwrap_or_default();
        let missing = (!self.missing.is_empty()).then(|| value(Array::from_iter(&self.missing)));
        let text = |text: &Option<String>| text.as_ref().map(value);
        for (key, item) in [
            ("format", Some(value(i64::from(FORMAT)))),
            ("upload", text(&self.upload)),
            ("patched", text(&self.patched)),
            ("missing", missing),
            ("seen", text(&self.seen)),
        ] {
            set(&mut document[key], item.unwrap_or_default());
        }
        let mains = document["main"].or_insert(table());
        for (problem, main) in &self.main {
            set(&mut mains[problem], value(main));
        }
        if let Some(mains) = mains.as_table_like_mut() {
            let gone =
                mains.iter_mut().filter(|(problem, _)| !self.main.contains_key(problem.get()));
            gone.for_each(|(_, item)| *item = Item::None);
        }
        if self.main.is_empty() {
            document.remove("main");
        }
        document.to_string()
    }

    /// What has been decided, if anything.
    pub fn summary(&self) -> Option<String> {
        let upload = self.upload.iter().map(|name| format!("the upload {} counts", shown(name)));
        let patched = self.patched.iter().map(|_| "a patched copy is graded".to_owned());
        let mains = (self.main.iter())
            .map(|(problem, main)| format!("{} starts in {}", shown(problem), shown(main)));
        let missing = (!self.missing.is_empty())
            .then(|| format!("nothing was handed in for {}", listed(&self.missing)));
        let all: Vec<String> = upload.chain(patched).chain(mains).chain(missing).collect();
        (!all.is_empty()).then(|| all.join("; "))
    }

    pub fn note(&self) -> Option<String> {
        self.summary().map(|summary| format!("The instructor's overrides apply: {summary}"))
    }
}

/// Keeps the comment after the old value.
fn set(old: &mut Item, mut new: Item) {
    if let Some((old, new)) = old.as_value().zip(new.as_value_mut()) {
        *new.decor_mut() = old.decor().clone();
    }
    *old = new;
}
