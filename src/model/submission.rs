//! What a student handed in.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::people::Identity;
use super::{ChosenMains, Digest, Documents, FileSet, RelPath, Remedy};

/// The notes about what tools left beside the work, each with the names that it covers.
pub type ClutterNotes = BTreeMap<String, Vec<String>>;

/// One student's files, unpacked, without clutter, and with sources in UTF-8.
#[derive(Debug, Clone, Default)]
pub struct Submission {
    pub identity: Identity,
    pub files: FileSet,
    /// For markers alone.
    pub documents: Documents,
    /// The folders around all of `files`, which their paths leave out.
    pub wrapper: String,
    /// Repairs and other things worth knowing, in sentences for the student.
    pub notes: Vec<String>,
    /// Some of `notes`.
    pub clutter: ClutterNotes,
    /// Why a person must look before any problem can be graded.
    pub attention: Option<Explanation>,
    pub chosen_mains: ChosenMains,
    /// Files handed in but not among `files`, such as documents and compiled classes.
    pub left_out: Vec<RelPath>,
    /// Sources that are only in uploads that do not count.
    pub superseded: FileSet,
    /// Problems that the instructor has confirmed were not handed in.
    pub confirmed_missing: BTreeSet<String>,
    /// As [`super::StudentRecord::unpatched`].
    pub unpatched: Option<Digest>,
    /// As [`super::StudentRecord::displaced`].
    pub displaced: Vec<DisplacedUpload>,
}

/// An upload that gave way to a later one.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct DisplacedUpload {
    pub name: String,
    pub submitted: Option<Timestamp>,
    /// From the oldest, as `settle` takes it; `None` if it is only in an earlier download.
    pub number: Option<usize>,
}

impl Submission {
    pub fn empty(identity: Identity) -> Self {
        Self { identity, ..Self::default() }
    }
}

/// Why a problem has no tests run.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Explanation {
    pub for_all: String,
    /// How an instructor can settle it, which a student is not told.
    pub for_staff: String,
    /// As [`Remedy::settle_options`].
    pub settle_options: Vec<String>,
}

impl Explanation {
    pub fn new(for_all: String, instructor_can: impl Into<Remedy>) -> Self {
        let Remedy { words, settle_options } = instructor_can.into();
        Self { for_all, for_staff: format!("An instructor can {words}."), settle_options }
    }
}

impl From<String> for Explanation {
    fn from(for_all: String) -> Self {
        Self { for_all, for_staff: String::new(), settle_options: Vec::new() }
    }
}

impl fmt::Display for Explanation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let gap = if self.for_staff.is_empty() || self.for_all.ends_with('\n') { "" } else { " " };
        write!(f, "{}{gap}{}", self.for_all, self.for_staff)
    }
}
