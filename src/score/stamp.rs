//! What a row of one of our own sheets said when we wrote it, so that an old sheet can be told
//! from a marker's changes to it.

use std::fmt;

use super::Part;
use crate::prelude::*;

/// A title that starts with `#` is skipped by every release's import.
pub const STAMP_TITLE: &str = "#stamp";
/// It keeps a spreadsheet from reading the cell as a number.
const PREFIX: &str = "v";
const HASH_LENGTH: usize = 8;

/// A hash of the code that each part judged, and of each mark that the row showed. They have no
/// order, so a stamp outlives a change to the assignment's parts.
pub struct Stamp(BTreeSet<String>);

impl Stamp {
    /// `shown` is what the row holds for each of `parts`.
    pub fn new(student: &StudentRecord, parts: &[Part], shown: &[Option<Marks>]) -> Self {
        let code = parts.iter().map(|part| code_hash(student, part));
        let marks =
            parts.iter().zip(shown).filter_map(|(part, it)| Some(mark_hash(part, it.as_ref()?)));
        Self(code.chain(marks).collect())
    }

    pub fn parse(cell: &str) -> Option<Self> {
        let hashes = cell.strip_prefix(PREFIX)?.split('-');
        let is_hash =
            |it: &str| it.len() == HASH_LENGTH && it.chars().all(|c| c.is_ascii_hexdigit());
        hashes.map(|it| is_hash(it).then(|| it.to_owned())).collect::<Option<_>>().map(Self)
    }

    /// Whether we wrote this mark there, rather than a marker.
    pub fn showed(&self, part: &Part, mark: &Marks) -> bool {
        self.0.contains(&mark_hash(part, mark))
    }

    /// Tells one typed cell of this row from all others.
    pub fn of_cell(&self, student: &StudentId, part: &Part, mark: &Marks) -> String {
        let hash = Digest::builder("cell").field(self.to_string()).field(student.as_str());
        hash.field(mark_hash(part, mark)).finish().short()
    }

    /// Whether the code that `part` judges is as it was.
    pub fn is_of_code(&self, student: &StudentRecord, part: &Part) -> bool {
        self.0.contains(&code_hash(student, part))
    }
}

impl fmt::Display for Stamp {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{PREFIX}{}", self.0.iter().join("-"))
    }
}

fn code_hash(student: &StudentRecord, part: &Part) -> String {
    part.code(student)[..HASH_LENGTH].to_owned()
}

fn mark_hash(part: &Part, mark: &Marks) -> String {
    let hash = Digest::builder("shown").field(&part.name).field(mark.to_string()).finish();
    hash.short()[..HASH_LENGTH].to_owned()
}
