//! Moves files between memory and scratch folders.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, Write};

use walkdir::WalkDir;

use crate::prelude::*;

pub fn make_folder(folder: &Path) -> Result<(), Fault> {
    fs::create_dir_all(folder).map_err(cannot("create", folder))
}

pub fn write_file(path: &Path, bytes: &[u8]) -> Result<(), Fault> {
    fs::write(path, bytes).map_err(cannot("write", path))
}

/// Makes `root`, even for no files.
pub fn write_all(root: &Path, files: &FileSet) -> Result<(), Fault> {
    make_folder(root)?;
    for (path, bytes) in files {
        let path = path.under(root);
        make_folder(path.parent().unwrap_or(root))?;
        write_file(&path, bytes)?;
    }
    Ok(())
}

pub fn write_program(path: &Path, bytes: &[u8]) -> Result<(), Fault> {
    let attempt = || -> io::Result<()> {
        let mut file = File::create(path)?;
        file.write_all(bytes)?;
        #[cfg(unix)]
        file.set_permissions(std::os::unix::fs::PermissionsExt::from_mode(0o755))?;
        // A child that another thread is starting may hold a copy of this descriptor, and a
        // file open for writing cannot be run. The lock lasts until every copy is closed.
        if file.lock().is_ok() {
            drop(file);
            File::open(path)?.lock_shared()?;
        }
        Ok(())
    };
    attempt().map_err(cannot("write", path))
}

/// The regular files beneath `root`. Follows no link.
pub fn read_all(root: &Path) -> Result<FileSet, Fault> {
    let mut files = FileSet::new();
    for entry in WalkDir::new(root).follow_root_links(false) {
        let entry = entry.map_err(cannot("read", root))?;
        let below = entry.path().strip_prefix(root).ok().and_then(Path::to_str);
        if let Some(path) = below.and_then(RelPath::new).filter(|_| entry.file_type().is_file()) {
            let bytes = fs::read(entry.path()).map_err(cannot("read", entry.path()))?;
            files.insert(path, bytes.into());
        }
    }
    Ok(files)
}

/// A file that a build left, unless it is missing or a link leads to it.
pub fn read_product(root: &Path, path: &RelPath) -> Result<Option<Arc<[u8]>>, Fault> {
    let mut place = root.to_owned();
    for part in path.as_str().split('/') {
        place.push(part);
        if !place.symlink_metadata().is_ok_and(|found| found.is_dir() || found.is_file()) {
            return Ok(None);
        }
    }
    let bytes = fs::read(&place).map_err(cannot("read", &place))?;
    Ok(Some(bytes.into()))
}

/// A file's name as a word of a command. Tools read `-NAME` as an option, and `@NAME` as a file of
/// options, even after `--`.
pub fn as_argument(path: &RelPath) -> OsString {
    let lead = if path.as_str().starts_with(['@', '-', '+']) { "./" } else { "" };
    format!("{lead}{path}").into()
}

/// Those of `files` whose names end in `extension`.
pub fn with_extension(files: &FileSet, extension: &str) -> FileSet {
    let has_it = |path: &RelPath| {
        path.as_str().rsplit_once('.').is_some_and(|(_, end)| end.eq_ignore_ascii_case(extension))
    };
    (files.iter().filter(|(path, _)| has_it(path)))
        .map(|(path, bytes)| (path.clone(), bytes.clone()))
        .collect()
}
