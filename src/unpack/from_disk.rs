//! Gathering the files and folders of an upload that lie on disk.

use std::fs::{self, File};

use walkdir::WalkDir;

use super::entry::Refusal;
use super::gather::{Gathered, Omission};
use crate::paths::join;
use crate::prelude::*;

impl Gathered {
    /// Adds a folder's contents, or a file under its own name. Both arguments are canonical.
    pub fn add_named(&mut self, place: &Path, ignore: &[PathBuf]) -> Result<(), Refusal> {
        let name = place.file_name().filter(|_| !place.is_dir()).unwrap_or_default();
        self.add_from_disk(place, &name.to_string_lossy(), ignore)
    }

    /// Adds the contents of a folder below `under`, or a file as `under`. `ignore` is canonical.
    pub fn add_from_disk(
        &mut self,
        root: &Path,
        under: &str,
        ignore: &[PathBuf],
    ) -> Result<(), Refusal> {
        let mut walk = WalkDir::new(root).follow_root_links(false).sort_by_file_name().into_iter();
        while let Some(entry) = walk.next() {
            let path_of = |place: &Path| {
                let inside = place.strip_prefix(root).unwrap_or(place).as_os_str();
                join(under, &decode(inside.as_encoded_bytes()).0.replace('\\', "/"))
            };
            let entry = entry.map_err(|cause| {
                let place = cause.path().map(path_of).filter(|path| !path.is_empty());
                let cause = cause.io_error().map(ToString::to_string).unwrap_or_default();
                unreadable(cause).of(place.as_deref().unwrap_or("The folder"))
            })?;
            let path = path_of(entry.path());
            let is_folder = entry.file_type().is_dir();
            let is_ours = entry.depth() > 0 && ignore.iter().any(|ours| ours == entry.path());
            if is_ours || (!path.is_empty() && !self.admit(&path, is_folder)?) {
                if is_folder {
                    walk.skip_current_dir();
                }
            } else if !is_folder {
                self.add_disk_file(root, entry.path(), &path).map_err(|why| why.of(&path))?;
            }
        }
        Ok(())
    }

    fn add_disk_file(&mut self, root: &Path, place: &Path, path: &str) -> Result<(), Refusal> {
        let is_link = place.is_symlink();
        let stays_inside = !is_link || place.canonicalize().is_ok_and(|to| to.starts_with(root));
        match stays_inside.then(|| fs::metadata(place)).transpose().map_err(unreadable)? {
            Some(file) if file.is_file() => {
                self.add_file(path, file.len(), &mut File::open(place).map_err(unreadable)?)
            }
            _ => {
                self.omit(Omission::Special, path);
                Ok(())
            }
        }
    }
}

fn unreadable(cause: impl std::fmt::Display) -> Refusal {
    Refusal::File(format!("cannot be read ({cause})"))
}
