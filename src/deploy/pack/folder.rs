//! Writes a pack to a folder. A list of its files lets the next pack replace those and no others.

use std::fs;
use std::io::ErrorKind;

use crate::prelude::*;
use crate::store::{atomic, save_json};

const LIST_NAME: &str = ".grader-pack.json";
const FORMAT: u32 = 1;

#[derive(Serialize, Deserialize)]
struct FileList {
    format: u32,
    #[serde(default)]
    files: BTreeSet<RelPath>,
}

pub fn is_pack(folder: &Path) -> bool {
    folder.join(LIST_NAME).exists()
}

pub fn write_folder(folder: &Path, files: &FileSet) -> Result<()> {
    atomic::remove_abandoned(folder);
    let old = packed_before(folder)?;
    atomic::remove_abandoned_below(folder);
    let new: BTreeSet<RelPath> = files.keys().cloned().collect();
    if let Some(path) = new.difference(&old).find(|path| path.under(folder).exists()) {
        let cause =
            "it is not from an earlier pack, and this pack has a file of that name; move it away";
        return Err(Error::in_file(&path.under(folder), cause));
    }
    old.union(&new).try_for_each(|path| refuse_links(folder, path))?;

    let list = |files| save_json(&folder.join(LIST_NAME), &FileList { format: FORMAT, files });
    // Both are listed until the work is done, so that the next pack can finish an interrupted one.
    list(&old | &new)?;
    old.difference(&new).try_for_each(|path| remove(folder, path))?;
    files.iter().try_for_each(|(path, bytes)| atomic::write(&path.under(folder), bytes))?;
    Ok(list(new)?)
}

/// Nothing for a new or empty folder; an error for one that is somebody else's.
fn packed_before(folder: &Path) -> Result<BTreeSet<RelPath>> {
    let mut entries = match fs::read_dir(folder) {
        Err(cause) if cause.kind() == ErrorKind::NotFound => return Ok(BTreeSet::new()),
        entries => entries
            .map_err(|cause| Error::in_file(folder, format!("{cause}; name a new folder")))?,
    };
    let path = folder.join(LIST_NAME);
    let Ok(json) = fs::read(&path) else {
        // A fresh clone, or a folder that Finder has shown, is still empty.
        let is_harmless =
            |entry: fs::DirEntry| matches!(entry.file_name().to_str(), Some(".git" | ".DS_Store"));
        if entries.all(|entry| entry.is_ok_and(is_harmless)) {
            return Ok(BTreeSet::new());
        }
        return Err(Error::in_file(folder, "it is not empty and is not a pack; name a new folder"));
    };
    let list: FileList = serde_json::from_slice(&json).map_err(|cause| {
        Error::in_file(&path, format!("it is damaged ({cause}); pack into a new folder"))
    })?;
    check_format(&path, list.format, FORMAT)?;
    Ok(list.files)
}

/// A linked folder could lead to the course's own tests, which we would then change or delete.
fn refuse_links(folder: &Path, path: &RelPath) -> Result<()> {
    let link = folders_above(path).map(|inner| folder.join(inner)).find(|it| it.is_symlink());
    let cause = "it is a link, which a pack never writes through; remove it";
    link.map_or(Ok(()), |link| Err(Error::in_file(&link, cause)))
}

/// Folders left empty go too, since the name of one can describe a hidden test.
fn remove(folder: &Path, path: &RelPath) -> Result<(), Fault> {
    let file = path.under(folder);
    atomic::remove(&file)?;
    let _ = folders_above(path).try_for_each(|inner| fs::remove_dir(folder.join(inner)));
    Ok(())
}

/// From the innermost outwards.
fn folders_above(path: &RelPath) -> impl Iterator<Item = &Path> {
    Path::new(path.as_str()).ancestors().skip(1).filter(|inner| !inner.as_os_str().is_empty())
}
