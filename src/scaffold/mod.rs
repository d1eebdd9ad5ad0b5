//! Starts a course. It only ever adds files: none of the user's is changed, moved or removed.

mod draft;
mod inputs;

use std::io::Read;
use std::path::Path;
use std::{fs, io};

pub use draft::{Draft, PROBLEM};

use crate::error::{Error, Fault, Result};
use crate::model::{FileSet, RelPath};
use crate::store::atomic;

pub const CONFIG: &str = "grader.toml";

/// Made by the build script.
const EXAMPLE: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/example.tar.gz"));

/// The shipped course.
pub fn example() -> Result<FileSet, Fault> {
    let read = || -> io::Result<FileSet> {
        let mut files = FileSet::new();
        for entry in tar::Archive::new(flate2::read::GzDecoder::new(EXAMPLE)).entries()? {
            let (mut entry, mut bytes) = (entry?, Vec::new());
            entry.read_to_end(&mut bytes)?;
            let path = RelPath::new(&String::from_utf8_lossy(&entry.path_bytes()));
            files.extend(path.map(|path| (path, bytes.into())));
        }
        Ok(files)
    };
    read().map_err(|cause| Fault::new(format!("the example in this binary is damaged: {cause}")))
}

/// Writes nothing if any of `files` is there already with other contents.
pub fn write_new(folder: &Path, files: &FileSet) -> Result<()> {
    let is_in_the_way = |path: &Path, bytes: &[u8]| {
        path.symlink_metadata().is_ok() && !fs::read(path).is_ok_and(|old| old == bytes)
    };
    for (path, bytes) in files {
        let path = path.under(folder);
        let file_for_folder = path.ancestors().skip(1).find(|parent| parent.is_file());
        if let Some(clash) = file_for_folder.or(is_in_the_way(&path, bytes).then_some(&path)) {
            let cause =
                "it is in the way, so nothing was written; move it, or choose another folder";
            return Err(Error::in_file(clash, cause));
        }
    }
    // The settings go last, so that a folder that has them is complete.
    let (config, rest): (Vec<_>, Vec<_>) =
        files.iter().partition(|(path, _)| path.as_str() == CONFIG);
    for (path, bytes) in rest.into_iter().chain(config) {
        atomic::write(&path.under(folder), bytes).map_err(|Fault(why)| Error::Input(why))?;
    }
    Ok(())
}
