//! Where each person's feedback is kept.

use std::ffi::OsString;
use std::fs;

use crate::paths;
use crate::prelude::*;
use crate::report::pages::document::SIGNATURE;
use crate::score::Gradebook;
use crate::store::{ResultsFolder, atomic};

pub struct FeedbackFiles {
    folder: PathBuf,
    ignores_case: bool,
    /// In lower case, the names that the file system would give to several people.
    shared: HashSet<String>,
}

impl FeedbackFiles {
    pub fn new(gradebook: &Gradebook, results: &ResultsFolder) -> Self {
        let ignores_case = results.ignores_case();
        let people = gradebook.people.iter().map(|person| &person.id);
        let ids = people.chain(gradebook.students.iter().map(|marks| &marks.id));
        let names = ids.filter(|_| ignores_case).unique().map(|id| id.file_stem().to_lowercase());
        let shared = names.duplicates().collect();
        Self { folder: results.root().join("feedback"), ignores_case, shared }
    }

    /// The name of both files, without their endings.
    pub fn stem(&self, id: &StudentId) -> String {
        let stem = id.file_stem();
        match self.shared.contains(&stem.to_lowercase()) {
            true => format!("{stem}~{}", Digest::of(id.as_str()).short()),
            false => stem,
        }
    }

    /// `feedback/ID.html` and `feedback/ID.txt`.
    pub fn paths(&self, id: &StudentId) -> [PathBuf; 2] {
        let stem = self.stem(id);
        ["html", "txt"].map(|ending| self.folder.join(format!("{stem}.{ending}")))
    }

    /// Removes the feedback of those who have left the class, and no file that is not ours.
    pub fn keep_only<'a>(&self, ids: impl Iterator<Item = &'a StudentId>) -> Result<(), Fault> {
        let as_compared = |name: &str| match self.ignores_case {
            true => name.to_lowercase(),
            false => name.to_owned(),
        };
        let current: HashSet<String> = ids.map(|id| as_compared(&self.stem(id))).collect();
        let is_stale = |name: &OsString| {
            let name = as_compared(&name.to_string_lossy());
            name.strip_suffix(".html").is_some_and(|stem| !current.contains(stem))
        };
        let names = paths::entries(&self.folder).map(|file| file.file_name());
        for page in names.filter(is_stale).map(|name| self.folder.join(name)) {
            if fs::read_to_string(&page).is_ok_and(|html| html.contains(SIGNATURE)) {
                atomic::remove(&page.with_extension("txt")).and_then(|_| atomic::remove(&page))?;
            }
        }
        Ok(())
    }
}
