//! A class's submissions, as they come from an LMS or lie in a folder.

use std::path::{Path, PathBuf};

use jiff::Timestamp;

use crate::error::{Error, Fault, Result};
use crate::model::{Identity, Layout, Origin, Policy, StudentId, Submission};

pub struct DownloadOptions<'a> {
    /// Overrides recognition by shape.
    pub layout: Option<Layout>,
    pub policy: &'a Policy,
    /// Holds each student's overrides file; it need not exist.
    pub overrides: &'a Path,
    /// A student's own deadline, extension and grace included.
    pub deadline: &'a (dyn Fn(&StudentId) -> Option<Timestamp> + Sync),
    /// Folders that are ours rather than a student's, should they lie inside the download.
    pub ignore: &'a [&'a Path],
}

/// A class's submissions. Opening lists them; each is read only when asked for. `Sync`.
pub struct Download {
    root: PathBuf,
    origin: Origin,
    students: Vec<Identity>,
}

impl Download {
    pub fn open(path: &Path, options: &DownloadOptions<'_>) -> Result<Self> {
        let (root, ignore) = (super::existing(path)?, super::canonical(options.ignore));
        let (mut students, mut unmatched) = (Vec::new(), Vec::new());
        for entry in root.read_dir().map_err(|cause| Error::in_file(path, cause))?.flatten() {
            let name = entry.file_name().to_string_lossy().into_owned();
            match super::names::without_archive_ending(&name) {
                _ if name.starts_with('.') || ignore.contains(&entry.path()) => {}
                _ if entry.path().is_dir() => students.push(super::identity(&name, &name)),
                Some(id) => students.push(super::identity(id, &name)),
                None => unmatched.push(format!("{name}: not a folder or an archive")),
            }
        }
        students.sort_by(|a, b| a.id.cmp(&b.id));
        let path = path.display().to_string();
        let origin = Origin { path, layout: Layout::Folders, lms_assignment: None, unmatched };
        Ok(Self { root, origin, students })
    }

    pub fn origin(&self) -> &Origin {
        &self.origin
    }

    /// Everybody who handed something in, sorted by id.
    pub fn students(&self) -> &[Identity] {
        &self.students
    }

    /// The submission of `students()[index]`. Anything unreadable shows in its `attention`.
    pub fn load(&self, index: usize) -> Result<Submission, Fault> {
        let identity = self.students[index].clone();
        let loaded = super::load_one(&self.root.join(&identity.entry), &[]);
        Ok(Submission { identity, ..loaded.map_err(|cause| Fault::new(cause.to_string()))? })
    }
}
