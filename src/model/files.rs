//! Files held in memory, under paths that cannot lead out of a folder.

use std::collections::BTreeMap;
use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use serde::{Deserialize, Serialize};

use super::Digest;
use super::digest::DigestBuilder;
use crate::error::Result;

/// A relative path with `/` separators and no empty, `.` or `..` part.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct RelPath(String);

impl RelPath {
    /// Accepts either separator. `None` if the path is empty, absolute or climbs.
    pub fn new(path: &str) -> Option<Self> {
        let parts: Vec<&str> =
            (path.split(['/', '\\'])).filter(|part| !matches!(*part, "" | ".")).collect();
        let escapes = |part: &&str| {
            *part == ".." || part.contains('\0') || (cfg!(windows) && part.contains(':'))
        };
        let refused =
            parts.is_empty() || path.starts_with(['/', '\\']) || parts.iter().any(escapes);
        (!refused).then(|| Self(parts.join("/")))
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    pub fn file_name(&self) -> &str {
        crate::paths::file_name(&self.0)
    }

    /// Where this file goes below `root`.
    pub fn under(&self, root: &Path) -> PathBuf {
        root.join(&self.0)
    }
}

impl fmt::Display for RelPath {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl From<RelPath> for String {
    fn from(path: RelPath) -> Self {
        path.0
    }
}

impl TryFrom<String> for RelPath {
    type Error = String;

    fn try_from(path: String) -> Result<Self, String> {
        Self::new(&path).ok_or_else(|| format!("{path:?} is not a path inside its folder"))
    }
}

pub type FileSet = BTreeMap<RelPath, Arc<[u8]>>;

/// The course's files that a run finds in its working folder.
pub type DataFiles = BTreeMap<RelPath, DataFile>;

/// An empty data file of this name stands for a folder that holds nothing else.
pub const FOLDER_KEEPER: &str = ".keep";

/// For a run that is given none.
pub static NO_DATA: DataFiles = DataFiles::new();

/// Read and hashed once, however many runs use it. Cheap to clone.
#[derive(Debug, Clone)]
pub struct DataFile {
    pub bytes: Arc<[u8]>,
    pub digest: Digest,
}

impl DataFile {
    pub fn new(bytes: Vec<u8>) -> Self {
        Self { digest: Digest::of(&bytes), bytes: bytes.into() }
    }
}

/// Adds every name and every byte, and nothing where there are no files.
pub fn with_data(hash: DigestBuilder, data: &DataFiles) -> DigestBuilder {
    data.iter().fold(hash, |hash, (path, file)| hash.field(&path.0).field(file.digest))
}

/// Files of the course, by their names in a working folder.
pub type DataSources = BTreeMap<RelPath, Arc<DataSource>>;

/// One for each file on disk, however many cases and problems use it.
#[derive(Debug)]
pub struct DataSource {
    /// Without links.
    pub path: PathBuf,
    pub size: u64,
    /// Filled when it is first needed.
    pub contents: OnceLock<Result<DataFile>>,
}

/// Covers every path and every byte.
pub fn digest_files(files: &FileSet) -> Digest {
    let add = |hash: DigestBuilder, (path, bytes): (&RelPath, _)| hash.field(&path.0).field(bytes);
    files.iter().fold(Digest::builder("files"), add).finish()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn paths_that_leave_their_folder_are_refused() {
        for path in ["", ".", "/etc/x", "\\x", "../x", "a/../../x", "a\\..\\x", "a\0"] {
            assert_eq!(RelPath::new(path), None, "{path:?}");
        }
        assert_eq!(RelPath::new("./a\\b//c").unwrap().as_str(), "a/b/c");
    }
}
