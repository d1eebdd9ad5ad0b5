//! Students, as downloads and rosters know them.

use std::collections::BTreeSet;
use std::fmt;

use itertools::Itertools;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use unicode_normalization::UnicodeNormalization;

use super::Digest;
use crate::text::unless_blank;

/// Untrusted text. Use [`StudentId::file_stem`] in paths.
#[derive(Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct StudentId(pub String);

impl StudentId {
    /// "jsmith (Jo Smith)", or the id alone.
    pub fn with_name(&self, name: Option<&str>) -> String {
        name.map_or_else(|| self.to_string(), |name| format!("{self} ({name})"))
    }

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

/// Who handed a submission in, and when. All of it is untrusted text.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Identity {
    pub id: StudentId,
    pub name: Option<String>,
    /// The login, where the download gives one beside the id.
    pub username: Option<String>,
    /// Other ids that the download gives, such as an email address.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub aliases: Vec<String>,
    /// Who else it could be, where the entry's name can be read in several ways.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub other_readings: Vec<Member>,
    /// The time of the upload that counts.
    pub submitted: Option<Timestamp>,
    /// The LMS says that the work is late, perhaps without giving a time.
    pub flagged_late: bool,
    /// The download says that it is a group's, whether or not it lists the members.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_group: bool,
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
    /// Somebody of whom only an id is known.
    pub fn new(id: &str, entry: &str) -> Self {
        Self { id: StudentId(id.to_owned()), entry: entry.to_owned(), ..Self::default() }
    }

    /// The name of the upload that counts.
    pub fn upload(&self) -> &str {
        self.entry.rsplit('/').next().unwrap_or(&self.entry)
    }
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Member {
    pub id: StudentId,
    pub name: Option<String>,
    /// As [`Identity::aliases`].
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub aliases: Vec<String>,
    /// The download gives only their name, so the id is of our making.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub private_id: bool,
}

impl Member {
    pub fn new(id: &str, name: Option<String>) -> Self {
        Self { id: StudentId(id.to_owned()), name, ..Self::default() }
    }

    /// Somebody of whom only a name is known.
    pub fn named(name: &str) -> Self {
        Self { private_id: true, ..Self::new(name, unless_blank(name)) }
    }
}

/// One row of a roster or of an LMS's gradebook.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Enrolled {
    pub id: StudentId,
    pub name: Option<String>,
    /// Other ids of theirs: a login, a student number, an email address.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub aliases: Vec<String>,
    /// The name of their group.
    pub group: Option<String>,
}

impl Enrolled {
    pub fn keys(&self) -> impl Iterator<Item = &String> {
        [&self.id.0].into_iter().chain(&self.aliases)
    }

    pub fn has_key(&self, key: &str) -> bool {
        let key = plain_key(key);
        self.keys().any(|each| plain_key(each) == key)
    }

    /// The row with this id or, failing that, the only one with this alias.
    pub fn find<'a>(rows: &'a [Self], key: &str) -> Option<&'a Self> {
        let plain = plain_key(key);
        let by_alias = || rows.iter().filter(|row| row.has_key(key)).exactly_one().ok();
        rows.iter().find(|row| plain_key(&row.id.0) == plain).or_else(by_alias)
    }
}

/// An id without what spreadsheets and LMSs add to it or change in it.
pub fn plain_key(key: &str) -> String {
    key.trim().trim_start_matches('#').nfc().collect::<String>().to_lowercase()
}
