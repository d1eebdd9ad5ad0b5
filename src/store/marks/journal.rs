//! Changes several students' files, all or none, even if the process is killed.
//!
//! The new texts are first saved together in one file. Once that exists the change has happened,
//! and whoever comes next finishes copying them into place.

use std::fs;

use crate::config::text_if_present;
use crate::prelude::*;
use crate::store::atomic;

const FORMAT: u32 = 1;

#[derive(Serialize, Deserialize)]
struct Journal {
    format: u32,
    writes: Vec<PendingWrite>,
}

#[derive(Serialize, Deserialize)]
pub struct PendingWrite {
    /// Within the marks folder.
    pub file: RelPath,
    /// The revision that `text` replaces.
    pub replaces: Digest,
    pub text: String,
}

pub fn path(folder: &Path) -> PathBuf {
    folder.join(".pending.json")
}

/// Hold the marks folder's lock.
pub fn commit(folder: &Path, writes: Vec<PendingWrite>) -> Result<()> {
    if writes.len() <= 1 {
        return apply(folder, &writes);
    }
    let journal = serde_json::to_vec(&Journal { format: FORMAT, writes })
        .map_err(cannot("write", &path(folder)))?;
    atomic::write_durably(&path(folder), journal)?;
    finish(folder)
}

/// Completes the change that is under way, if there is one. Hold the marks folder's lock.
pub fn finish(folder: &Path) -> Result<()> {
    let path = path(folder);
    if !path.exists() {
        return Ok(());
    }
    let refuse = |cause: String| {
        let fix = "delete this file, then repeat the command that was cut short";
        Error::in_file(&path, format!("it holds an unfinished change, but {cause}; {fix}"))
    };
    let bytes = fs::read(&path).map_err(cannot("read", &path))?;
    let Journal { format, writes } =
        serde_json::from_slice(&bytes).map_err(|cause| refuse(format!("is damaged ({cause})")))?;
    check_format(&path, format, FORMAT)?;

    let mut remaining = Vec::new();
    for write in writes {
        let found = Digest::of(text_if_present(&write.file.under(folder))?.unwrap_or_default());
        if found == write.replaces {
            remaining.push(write);
        } else if found != Digest::of(&write.text) {
            return Err(refuse(format!("{} has been edited since", write.file)));
        }
    }
    apply(folder, &remaining)?;
    Ok(fs::remove_file(&path).map_err(cannot("remove", &path))?)
}

fn apply(folder: &Path, writes: &[PendingWrite]) -> Result<()> {
    let write =
        |write: &PendingWrite| atomic::write_durably(&write.file.under(folder), &write.text);
    Ok(writes.iter().try_for_each(write)?)
}
