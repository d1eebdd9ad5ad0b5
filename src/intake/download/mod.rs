//! A class's submissions, as they come from an LMS or lie in a folder.

mod shape;
mod uploads;

use jiff::Timestamp;
pub use uploads::Uploads;

use super::settlement::Settlement;
use crate::lms::{Lms, Upload};
use crate::prelude::*;

pub struct DownloadOptions<'a> {
    /// In place of recognition by shape.
    pub layout: Option<&'static Lms>,
    /// What the results call the download.
    pub origin: &'a Path,
    pub policy: &'a Policy,
    /// Holds each student's settlement file; it need not exist.
    pub settlements: &'a Path,
    /// A student's own deadline, extension and grace included.
    pub deadline: &'a (dyn Fn(&StudentId) -> Option<Timestamp> + Sync),
    /// Folders that are ours rather than a student's, should they lie inside the download.
    pub ignore: &'a [PathBuf],
}

/// A class's submissions. Opening lists them; each is read only when asked for. `Sync`.
pub struct Download {
    origin: Origin,
    students: Vec<Identity>,
    /// In the order of `students`.
    work: Vec<(Uploads, Settlement)>,
    /// Why the files under a student's name may not be theirs.
    doubts: BTreeMap<StudentId, Explanation>,
}

impl Download {
    pub fn open(path: &Path, options: &DownloadOptions<'_>) -> Result<Self> {
        let (layout, listings) = shape::list(path, options)?;
        if let Some(why) = listings.iter().find_map(|part| part.unreadable.as_ref()) {
            return Err(Error::in_file(path, format!("{why}; download it again")));
        }
        let titles: BTreeSet<&String> =
            listings.iter().filter_map(|part| part.assignment.as_ref()).collect();
        if titles.len() > 1 {
            let cause = format!(
                "it holds downloads of different assignments ({}); grade one at a time",
                listed(titles)
            );
            return Err(Error::in_file(path, cause));
        }
        let path = options.origin.display().to_string();
        let facts = listings.iter().find_map(|part| part.facts).or(Some(layout.facts));
        let layout = layout.id.to_owned();
        let mut origin =
            Origin { path, layout, facts, lms_assignment: None, unmatched: Vec::new() };
        let mut by_id: BTreeMap<StudentId, Vec<Upload>> = BTreeMap::new();
        let mut doubts = BTreeMap::new();
        for listing in listings {
            origin.lms_assignment = origin.lms_assignment.or(listing.assignment);
            let strays = listing.unmatched.iter();
            origin.unmatched.extend(strays.map(|(node, why)| format!("{}: {why}", node.entry)));
            for upload in listing.uploads.into_values() {
                doubts.extend(upload.doubt.clone().map(|why| (upload.identity.id.clone(), why)));
                by_id.entry(upload.identity.id.clone()).or_default().push(upload);
            }
        }
        let (mut students, mut work) = (Vec::new(), Vec::new());
        for (id, uploads) in by_id {
            let uploads = Uploads::new(uploads, options.policy.uploads, (options.deadline)(&id));
            let settlement = Settlement::read(options.settlements, &id)?;
            students.push(uploads.identity(&settlement).clone());
            work.push((uploads, settlement));
        }
        Ok(Self { origin, students, work, doubts })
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
        let (uploads, settlement) = &self.work[index];
        let mut submission = uploads.load(settlement)?;
        if settlement.patched.is_none() && settlement.main.is_empty() {
            let doubt = self.doubts.get(&submission.identity.id).cloned();
            submission.attention = doubt.or(submission.attention);
        }
        let id = submission.identity.id.as_str();
        let ids = self.students.iter().map(|student| student.id.as_str());
        let alike: Vec<&str> =
            ids.filter(|each| *each != id && each.eq_ignore_ascii_case(id)).collect();
        if !alike.is_empty() {
            let (start, alike) = (StudentRecord::NOTE_ON_OTHERS, listed(alike));
            submission.notes.push(format!("{start} {alike}, which differs only in case"));
        }
        Ok(submission)
    }

    pub fn position(&self, student: &StudentId) -> Option<usize> {
        self.students.iter().position(|each| each.id == *student)
    }

    pub fn uploads(&self, index: usize) -> &Uploads {
        &self.work[index].0
    }

    /// All that one student handed in, if anything.
    pub fn into_uploads(mut self, student: &StudentId) -> Option<Uploads> {
        let index = self.position(student)?;
        Some(self.work.swap_remove(index).0)
    }
}
