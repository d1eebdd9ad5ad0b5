//! What a student handed in, and the program found in it for one problem.

use std::collections::BTreeSet;
use std::fmt;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::{ChosenMains, Digest, FileSet, RelPath};

/// Untrusted text. Use [`StudentId::file_stem`] in paths.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct StudentId(pub String);

impl StudentId {
    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// A name that is safe as a file or in a URL. Plain ids stand as they are; others are
    /// reduced to plain characters and gain a hash, so that no two ids share a name.
    pub fn file_stem(&self) -> String {
        let is_plain = |c: char| c.is_ascii_alphanumeric() || matches!(c, '-' | '_' | '.' | '@');
        let id = &self.0;
        let starts_well = id.starts_with(|c: char| c.is_ascii_alphanumeric());
        if starts_well && id.len() <= 100 && id.chars().all(is_plain) && !id.ends_with('.') {
            return id.clone();
        }
        let plain = |c: char| if c.is_ascii_alphanumeric() { c } else { '_' };
        let readable: String = id.chars().take(60).map(plain).collect();
        format!("{readable}~{}", Digest::of(id).short())
    }
}

impl fmt::Display for StudentId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.0)
    }
}

/// The shape of a class's download.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub enum Layout {
    Brightspace,
    Sakai,
    Canvas,
    Moodle,
    Blackboard,
    Gradescope,
    /// A folder of git clones
    Git,
    /// A sub-folder or archive for each student
    Folders,
}

/// Who handed a submission in, and when. All of it is untrusted text.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Identity {
    pub id: StudentId,
    pub name: Option<String>,
    /// The login, where the download gives one beside the id.
    pub username: Option<String>,
    /// The time of the upload that counts.
    pub submitted: Option<Timestamp>,
    /// The LMS says that the work is late, perhaps without giving a time.
    pub flagged_late: bool,
    /// For a group, its members.
    pub members: Vec<Member>,
    /// The upload's folder or file in the download, exactly as named there, from the download's
    /// top. A feedback archive must use the same names.
    pub entry: String,
    /// The name of each of the student's uploads that has been seen, counted or not.
    #[serde(default)]
    pub uploads: BTreeSet<String>,
}

impl Identity {
    /// The name of the upload that counts.
    pub fn upload(&self) -> &str {
        self.entry.rsplit('/').next().unwrap_or(&self.entry)
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Member {
    pub id: StudentId,
    pub name: Option<String>,
}

/// One student's files, unpacked, without clutter, and with sources in UTF-8.
#[derive(Debug, Clone)]
pub struct Submission {
    pub identity: Identity,
    pub files: FileSet,
    /// Repairs and other things worth knowing, in sentences for the student.
    pub notes: Vec<String>,
    /// Why a person must look before any problem can be graded.
    pub attention: Option<String>,
    pub chosen_mains: ChosenMains,
    /// Files handed in but not kept, such as documents and compiled classes.
    pub left_out: Vec<RelPath>,
    /// Sources that are only in uploads that do not count.
    pub superseded: FileSet,
    /// Problems that the instructor has confirmed were not handed in.
    pub confirmed_missing: BTreeSet<String>,
}

impl Submission {
    pub fn empty(identity: Identity) -> Self {
        Self {
            identity,
            files: FileSet::new(),
            notes: Vec::new(),
            attention: None,
            chosen_mains: ChosenMains::new(),
            left_out: Vec::new(),
            superseded: FileSet::new(),
            confirmed_missing: BTreeSet::new(),
        }
    }
}
