//! Who marks whom. The split is a plain file in the marks folder, so that it travels with them.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::io::ErrorKind;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::desk::{Results, key};
use super::edit::Outcome;
use crate::error::{Error, Result};
use crate::model::{Digest, StudentId};
use crate::store::marks::Stored;
use crate::store::{ResultsFolder, atomic, check_format};
use crate::text::{decode, unix_newlines};

const FORMAT: u32 = 1;

#[derive(Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Split {
    format: u32,
    /// Each student's marker.
    pub students: BTreeMap<StudentId, String>,
}

impl Split {
    pub fn markers(&self) -> Vec<String> {
        self.students.values().cloned().collect::<BTreeSet<_>>().into_iter().collect()
    }
}

#[derive(Deserialize)]
pub struct Deal {
    revision: Digest,
    /// Nobody, to undo the split.
    markers: Vec<String>,
}

fn path(folder: &ResultsFolder) -> PathBuf {
    folder.marks().join("split.toml")
}

pub fn read(folder: &ResultsFolder) -> Result<Stored<Split>> {
    #[derive(Deserialize)]
    struct Header {
        format: u32,
    }
    let path = path(folder);
    let bytes = match fs::read(&path) {
        Err(cause) if cause.kind() == ErrorKind::NotFound => Vec::new(),
        read => read.map_err(|cause| Error::in_file(&path, cause))?,
    };
    let text = unix_newlines(&decode(&bytes).0).into_owned();
    if let Ok(Header { format }) = toml::from_str(&text) {
        check_format(&path, format, FORMAT)?;
    }
    let value = toml::from_str(&text).map_err(|cause| {
        Error::in_file(&path, format!("{cause}mend it, or delete it and split the class again"))
    })?;
    Ok(Stored { value, revision: Digest::of(bytes) })
}

/// Shares the class out evenly, moving as few students as it can from the markers they have.
pub fn deal(results: &Results, deal: Deal) -> Result<Outcome> {
    let Stored { value: old, revision } = read(&results.folder)?;
    if revision != deal.revision {
        return Ok(Outcome::Stale);
    }
    let names = deal.markers.iter().map(|name| name.trim()).filter(|name| !name.is_empty());
    let mut shares: BTreeMap<&str, Vec<&StudentId>> =
        names.map(|name| (name, Vec::new())).collect();
    let mut ids: Vec<&StudentId> =
        results.record.students.iter().map(|student| &student.identity.id).collect();
    // Not in alphabetical order, which would give away hidden names.
    ids.sort_by_cached_key(|id| key(id));
    let fair = ids.len() / shares.len().max(1);
    let mut loose = Vec::new();
    for id in ids {
        match old.students.get(id).and_then(|marker| shares.get_mut(marker.as_str())) {
            Some(share) if share.len() < fair => share.push(id),
            _ => loose.push(id),
        }
    }
    for id in loose {
        let had = old.students.get(id).map(String::as_str);
        let lightest =
            shares.iter_mut().min_by_key(|(name, share)| (share.len(), Some(**name) != had));
        if let Some((_, share)) = lightest {
            share.push(id);
        }
    }
    let students = (shares.into_iter())
        .flat_map(|(marker, share)| share.into_iter().map(|id| (id.clone(), marker.to_owned())))
        .collect();
    let text = toml::to_string(&Split { format: FORMAT, students }).expect("a split is plain data");
    atomic::write_durably(&path(&results.folder), text)?;
    Ok(Outcome::Saved)
}
