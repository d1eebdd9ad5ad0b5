//! Finds a student by whatever someone typed: an id, a login or a name.

use std::sync::OnceLock;

use super::{Gradebook, Person, StudentMarks, plain_name};
use crate::prelude::*;

/// A submission, one of its people, or someone who handed in nothing.
#[derive(Clone, Copy)]
pub struct FoundStudent<'a> {
    pub id: &'a StudentId,
    pub submission: Option<&'a StudentMarks>,
    /// `None` for a group as a whole.
    pub person: Option<&'a Person>,
}

pub struct Directory<'a> {
    pub gradebook: &'a Gradebook,
    entries: Vec<FoundStudent<'a>>,
    /// Made only when somebody is not named by their id.
    indexes: OnceLock<SpellingIndexes>,
    by_id: HashMap<&'a str, usize>,
}

/// One for each of [`spellings`].
type SpellingIndexes = [HashMap<String, Vec<usize>>; 3];

/// From the strictest to the loosest. Spreadsheets drop the zeros that start an id.
fn spellings(text: &str) -> [String; 3] {
    let key = plain_key(text);
    let unpadded = key.trim_start_matches('0').to_owned();
    [key, unpadded, plain_name(text)]
}

impl<'a> Directory<'a> {
    pub fn new(gradebook: &'a Gradebook) -> Self {
        let people = gradebook.people.iter().map(|person| FoundStudent {
            id: &person.id,
            submission: person.submission.map(|index| &gradebook.students[index]),
            person: Some(person),
        });
        let groups = (gradebook.students.iter())
            .filter(|it| gradebook.people.binary_search_by(|person| person.id.cmp(&it.id)).is_err())
            .map(|group| FoundStudent { id: &group.id, submission: Some(group), person: None });
        let entries: Vec<FoundStudent<'a>> = people.chain(groups).collect();
        let by_id = entries.iter().map(|entry| entry.id.as_str()).zip(0..).collect();
        Self { gradebook, entries, indexes: OnceLock::new(), by_id }
    }

    fn index(&self) -> SpellingIndexes {
        let mut indexes = SpellingIndexes::default();
        for (position, entry) in self.entries.iter().enumerate() {
            let mut add = |level: usize, key: &String| {
                let positions = indexes[level].entry(key.clone()).or_default();
                if !key.is_empty() && positions.last() != Some(&position) {
                    positions.push(position);
                }
            };
            // Our own sheets spell out an id's invisible characters.
            add(0, &plain_key(&visible(&entry.id.0)));
            for key in entry.person.iter().flat_map(|person| &person.keys).chain([&entry.id.0]) {
                let [plain, unpadded, _] = spellings(key);
                add(0, &plain);
                add(1, &unpadded);
            }
            let name = match entry.person {
                Some(person) => person.name.as_ref(),
                None => entry.submission.and_then(|group| group.name.as_ref()),
            };
            let other = entry.person.and_then(|person| person.name_in_download.as_ref());
            name.into_iter().chain(other).for_each(|name| add(2, &plain_name(name)));
        }
        indexes
    }

    pub fn find(&self, given: &str) -> Result<FoundStudent<'a>, String> {
        if let Some(position) = self.by_id.get(given) {
            return Ok(self.entries[*position]);
        }
        let found = (self.indexes.get_or_init(|| self.index()).iter().zip(spellings(given)))
            .find_map(|(index, key)| index.get(&key).filter(|positions| !positions.is_empty()));
        let given = clip(given, 80);
        match found.map(Vec::as_slice) {
            Some([only]) => Ok(self.entries[*only]),
            Some(several) => {
                let ids = several.iter().map(|&it| self.entries[it].id.as_str()).join(" or ");
                Err(format!("`{given}` could be {ids}; give the id"))
            }
            None => {
                let hint = suggestion(&given, self.entries.iter().map(|entry| entry.id.as_str()));
                Err(format!("there is no student `{given}` in the results{hint}"))
            }
        }
    }

    /// A student's own submission, or their group's.
    pub fn submission(&self, given: &str) -> Result<&'a StudentMarks, String> {
        let found = self.find(given)?;
        found.submission.ok_or_else(|| format!("{} handed in nothing", found.id))
    }
}

impl<'a> FoundStudent<'a> {
    /// Those under which decisions about them are kept: their group's, and their own.
    pub fn ids(self) -> impl Iterator<Item = &'a StudentId> {
        self.submission.map(|marks| &marks.id).into_iter().chain([self.id]).dedup()
    }
}
