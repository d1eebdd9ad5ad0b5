//! Who is in the course, and which of them handed in which submission.

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use super::Person;
use crate::prelude::*;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Roster {
    /// The choice to give 0 to those who handed in nothing.
    pub zeros: bool,
    #[serde(rename = "student", skip_serializing_if = "Vec::is_empty")]
    pub students: Vec<Enrolled>,
}

/// Which row is a person's.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Match {
    Row(usize),
    /// Only a person can tell which of these rows it is, if any.
    Unsure(Vec<usize>),
    NotFound,
    /// The instructor has said that they have no row.
    Unlisted,
}

impl Match {
    /// The rows that are, or may be, the person's.
    pub fn rows(&self) -> &[usize] {
        match self {
            Self::Row(row) => std::slice::from_ref(row),
            Self::Unsure(rows) => rows,
            Self::NotFound | Self::Unlisted => &[],
        }
    }
}

/// Finds each person's row: by a remembered key, then by id or login, then by a name that is
/// unique on both sides. No row goes to two people.
pub fn match_rows(people: &[Person], rows: &[Enrolled]) -> Vec<Match> {
    let ids = index(rows, |row| vec![plain_key(row.id.as_str())]);
    let aliases = index(rows, |row| row.aliases.iter().map(|alias| plain_key(alias)).collect());
    let by_key = |key: &str| {
        let key = plain_key(key);
        ids.get(&key).or_else(|| aliases.get(&key)).cloned()
    };
    let mut found: Vec<Vec<usize>> = (people.iter())
        .map(|person| match &person.gradebook_key {
            Some(key) => by_key(key).unwrap_or_default(),
            None => person.keys.iter().find_map(|key| by_key(key)).unwrap_or_default(),
        })
        .collect();

    // Where ids do match, one that is not found is a stranger's, and a name proves nothing.
    let taken: BTreeSet<usize> = found.iter().flatten().copied().collect();
    let ids_match = (people.iter().zip(&found)).any(|(person, rows)| {
        person.submission.is_some() && person.gradebook_key.is_none() && !rows.is_empty()
    });
    let names = index(rows, |row| {
        // Some downloads put the login before the name.
        let spellings =
            row.name.iter().flat_map(|name| [name.clone(), format!("{} {name}", row.id)]);
        spellings.map(|name| plain_name(&name)).collect()
    });
    for (person, rows) in people.iter().zip(&mut found) {
        let by_name = person.private_id || !ids_match;
        if by_name && rows.is_empty() && person.gradebook_key.is_none() {
            let namesakes = person.name.as_ref().and_then(|name| names.get(&plain_name(name)));
            *rows = namesakes.into_iter().flatten().copied().collect();
            rows.retain(|row| !taken.contains(row));
        }
    }

    let mut claims = vec![0; rows.len()];
    found.iter().flatten().for_each(|&row| claims[row] += 1);
    (people.iter().zip(found))
        .map(|(person, rows)| match rows[..] {
            [] if person.gradebook_key.as_deref() == Some("") => Match::Unlisted,
            [] => Match::NotFound,
            [row] if claims[row] == 1 => Match::Row(row),
            _ => Match::Unsure(rows),
        })
        .collect()
}

fn index(rows: &[Enrolled], keys: fn(&Enrolled) -> Vec<String>) -> BTreeMap<String, Vec<usize>> {
    let own = |row| keys(row).into_iter().filter(|key| !key.is_empty()).unique();
    grouped(rows.iter().enumerate().flat_map(|(at, row)| own(row).map(move |key| (key, at))))
}

/// A name without its order, letter case, accents and punctuation, which LMSs do not keep.
pub fn plain_name(name: &str) -> String {
    let is_kept = |c: &char| !is_combining_mark(*c) && !matches!(c, '\'' | '’');
    let letters = name.nfkd().filter(is_kept).collect::<String>().to_lowercase();
    words_of(&letters).sorted().join(" ")
}
