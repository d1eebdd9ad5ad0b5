//! The versions of a student's work that grading has kept, and what markers can read of each.

use super::attachments::AttachmentForm;
use super::results::{ResultsFolder, read_versioned, save_json};
use crate::prelude::*;
use crate::score::{ReadableFile, code_hash};

const FORMAT: u32 = 1;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct WorkVersion {
    /// As [`StudentRecord::digest`].
    pub submission: Digest,
    /// As [`StudentRecord::hand_in`].
    pub hand_in: Digest,
    /// Each problem's [`code_hash`].
    code: BTreeSet<String>,
}

#[derive(Serialize, Deserialize)]
struct VersionsFile {
    format: u32,
    earlier: Vec<WorkVersion>,
}

impl WorkVersion {
    pub fn of(student: &StudentRecord) -> Self {
        let code = student.problems.iter().map(|problem| code_hash(student, Some(&problem.id)));
        Self { submission: student.digest, hand_in: student.hand_in(), code: code.collect() }
    }

    /// Whether this short hash is of it, or of one problem's code in it.
    pub fn has(&self, hash: &str) -> bool {
        self.code.contains(hash) || self.submission.short() == hash || self.hand_in.short() == hash
    }
}

impl ResultsFolder {
    /// The files that take comments, which pages name by position: the sources, then other text.
    pub fn readable(&self, version: &WorkVersion) -> Result<Vec<ReadableFile>, Fault> {
        let mut files = self.sources_of(version.submission)?.into_iter().collect_vec();
        let attachments = self.attachments();
        for attachment in attachments.list(version.hand_in)?.unwrap_or_default() {
            if let AttachmentForm::Text(_) = attachment.form {
                let bytes = attachments.read(&attachment)?.unwrap_or_default();
                files.push((attachment.path, bytes.into()));
            }
        }
        Ok(files)
    }

    /// What regrades have replaced, oldest first.
    pub fn earlier_versions(&self, student: &StudentRecord) -> Result<Vec<WorkVersion>> {
        let file = read_versioned::<VersionsFile>(&self.versions_path(student), FORMAT)?;
        let current = WorkVersion::of(student);
        Ok(file.into_iter().flat_map(|it| it.earlier).filter(|it| *it != current).collect())
    }

    /// Notes each version in `saved` that `new` is about to replace or drop.
    pub fn remember_versions(&self, saved: &RunRecord, new: &RunRecord) -> Result<()> {
        let versions = new.students.iter().map(|it| (&it.identity.id, WorkVersion::of(it)));
        let now: HashMap<_, _> = versions.collect();
        for student in &saved.students {
            let version = WorkVersion::of(student);
            if self.is_replaced(&version, now.get(&student.identity.id))? {
                let earlier = [self.earlier_versions(student)?, vec![version]].concat();
                save_json(&self.versions_path(student), &VersionsFile { format: FORMAT, earlier })?;
            }
        }
        Ok(())
    }

    /// Where only the sources had been kept, documents beside the same code are nothing new.
    fn is_replaced(&self, old: &WorkVersion, new: Option<&WorkVersion>) -> Result<bool, Fault> {
        let same_code = new.filter(|it| it.submission == old.submission && it.code == old.code);
        let Some(new) = same_code else { return Ok(true) };
        Ok(new.hand_in != old.hand_in && self.attachments().list(old.hand_in)?.is_some())
    }

    fn versions_path(&self, student: &StudentRecord) -> PathBuf {
        self.kept().join("versions").join(format!("{}.json", student.identity.id.file_stem()))
    }
}
