//! The copy of a submission's source files that markers read.

use super::atomic;
use crate::lang::{self, DiskRules};
use crate::prelude::*;

/// Holds the text of each file whose own path some disk would refuse.
const OTHER_NAMES: &str = "other-names.json";

pub fn save(folder: &Path, files: &FileSet) -> Result<(), Fault> {
    let mut sources = files.clone();
    sources.retain(|path, _| lang::is_source(path.as_str()));
    let refused = DiskRules::ANY_MACHINE.refused(&sources);
    let mut others = BTreeMap::new();
    for (path, bytes) in &sources {
        if refused.contains_key(path) || path.as_str().to_lowercase().starts_with(OTHER_NAMES) {
            others.insert(path, String::from_utf8_lossy(bytes));
        } else {
            atomic::write(&path.under(folder), bytes)?;
        }
    }
    if others.is_empty() {
        return Ok(());
    }
    atomic::replace(&folder.join(OTHER_NAMES), |file| Ok(serde_json::to_writer(file, &others)?))
}

pub fn read(folder: &Path) -> Result<FileSet, Fault> {
    let mut files = if folder.is_dir() { lang::read_all(folder)? } else { FileSet::new() };
    if let Some(json) = RelPath::new(OTHER_NAMES).and_then(|name| files.remove(&name)) {
        let others: BTreeMap<RelPath, String> =
            serde_json::from_slice(&json).map_err(cannot("read", folder.join(OTHER_NAMES)))?;
        files.extend(others.into_iter().map(|(path, text)| (path, text.as_bytes().into())));
    }
    files.retain(|path, _| lang::is_source(path.as_str()));
    Ok(files)
}
