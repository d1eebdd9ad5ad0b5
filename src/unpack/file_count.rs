//! Counting a submission's files and bytes, alike whether they are in an archive or on disk.

use super::entry::Refusal;
use super::limits::{self, MIB};
use crate::paths;
use crate::prelude::*;

#[derive(Default)]
pub struct FileCount {
    /// Every entry that was met, which for clutter is more in an archive than on disk.
    pub met: usize,
    files: usize,
    /// An archive need not list its folders, and cannot skip clutter whole, so these go by name.
    places: HashSet<String>,
    /// Of `files` and `places`.
    archives: usize,
    bytes: u64,
}

impl FileCount {
    pub fn meet(&mut self) -> Result<(), Refusal> {
        self.met += 1;
        let most = limits::ENTRIES_WITH_CLUTTER;
        at_most(self.met, most, || format!("{most} files with clutter"))
    }

    pub fn add_file(&mut self, path: &str) -> Result<(), Refusal> {
        self.files += 1;
        self.add_place(paths::folder(path))
    }

    /// A folder or a piece of clutter, and the folders above it.
    pub fn add_place(&mut self, mut path: &str) -> Result<(), Refusal> {
        while !path.is_empty() && self.places.insert(path.to_owned()) {
            path = paths::folder(path);
        }
        let count = (self.files + self.places.len()).saturating_sub(self.archives);
        at_most(count, limits::ENTRIES, || format!("{} files", limits::ENTRIES))
    }

    /// A file that was counted stands for a folder's contents, and so counts as neither.
    pub fn open_archive(&mut self, path: &str) {
        self.archives += 1 + usize::from(self.places.insert(path.to_owned()));
    }

    pub fn add_bytes(&mut self, bytes: u64) -> Result<(), Refusal> {
        self.bytes = self.bytes.saturating_add(bytes);
        at_most(self.bytes, limits::UNPACKED, || format!("{} MiB unpacked", limits::UNPACKED / MIB))
    }
}

/// `limit` is as in "6 archives".
pub fn at_most<N: Ord>(found: N, most: N, limit: impl FnOnce() -> String) -> Result<(), Refusal> {
    match found <= most {
        true => Ok(()),
        false => Err(Refusal::Said(format!("The submission is over the limit of {}", limit()))),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn folders_count_listed_or_not_and_an_archive_does_not() {
        let fits = |top: &str, lists_folders: bool, count: usize| {
            let mut file_count = FileCount::default();
            if !top.is_empty() {
                file_count.add_file(top).unwrap();
                file_count.open_archive(top);
            }
            (0..count).all(|number| {
                let folder = paths::join(top, &number.to_string());
                (!lists_folders || file_count.add_place(&folder).is_ok())
                    && file_count.add_file(&paths::join(&folder, "file")).is_ok()
            })
        };
        for (top, lists_folders) in [("", true), ("a.zip", true), ("a.zip", false)] {
            assert!(fits(top, lists_folders, 10_000) && !fits(top, lists_folders, 10_001));
        }
    }
}
