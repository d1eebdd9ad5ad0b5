//! Who is in the course, and which of them handed in which submission.

use super::Person;
use super::names::{could_be, plain_name};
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
    /// This row has their number, but not their name to show that it is theirs.
    SameNumber(usize),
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
            Self::SameNumber(_) | Self::NotFound | Self::Unlisted => &[],
        }
    }
}

/// Finds each person's row: by a remembered key, then by id or login, then by a name that is
/// unique on both sides. No row goes to two people.
pub fn match_rows(people: &[Person], rows: &[Enrolled]) -> Vec<Match> {
    let index = RowIndex::new(rows);
    let mut found: Vec<Vec<usize>> = people.iter().map(|person| index.by_ids(person)).collect();

    // Where ids do match, one that is not found is a stranger's, and a name proves nothing.
    let taken: BTreeSet<usize> = found.iter().flatten().copied().collect();
    let ids_match = (people.iter().zip(&found)).any(|(person, rows)| {
        person.submission.is_some() && person.gradebook_key.is_none() && !rows.is_empty()
    });
    for (person, found) in people.iter().zip(&mut found) {
        let name = person.name.as_deref().filter(|_| person.gradebook_key.is_none());
        let namesakes = name.map_or(&[][..], |name| index.by_name(name));
        let namesakes = namesakes.iter().copied().filter(|row| !taken.contains(row));
        // Such as a login on another site, which is somebody else's here.
        let is_contradicted = matches!(found[..], [row] if name.zip(rows[row].name.as_deref())
            .is_some_and(|(name, theirs)| !could_be(name, theirs)));
        if is_contradicted || (found.is_empty() && (person.private_id || !ids_match)) {
            found.extend(namesakes);
        }
    }

    let mut claims = vec![0; rows.len()];
    found.iter().flatten().for_each(|&row| claims[row] += 1);
    let same_number = |person: &Person| {
        let doubted = (person.private_id || person.needs_name) && person.gradebook_key.is_none();
        index.ids.get(&plain_key(person.id.as_str()))?.first().copied().filter(|_| doubted)
    };
    (people.iter().zip(found))
        .map(|(person, rows)| match rows[..] {
            [] if person.gradebook_key.as_deref() == Some("") => Match::Unlisted,
            [] => same_number(person).map_or(Match::NotFound, Match::SameNumber),
            [row] if claims[row] == 1 => Match::Row(row),
            _ => Match::Unsure(rows),
        })
        .collect()
}

type Places = BTreeMap<String, Vec<usize>>;

struct RowIndex<'a> {
    rows: &'a [Enrolled],
    ids: Places,
    aliases: Places,
    names: Places,
}

impl<'a> RowIndex<'a> {
    fn new(rows: &'a [Enrolled]) -> Self {
        let places = |keys: fn(&Enrolled) -> Vec<String>| {
            let own = |row| keys(row).into_iter().filter(|key| !key.is_empty()).unique();
            grouped(rows.iter().enumerate().flat_map(|(at, row)| own(row).map(move |it| (it, at))))
        };
        Self {
            rows,
            ids: places(|row| vec![plain_key(row.id.as_str())]),
            aliases: places(|row| row.aliases.iter().map(|alias| plain_key(alias)).collect()),
            // Some downloads put the login before the name.
            names: places(|row| {
                let both = |name| [plain_name(name), plain_name(&format!("{} {name}", row.id))];
                row.name.as_deref().into_iter().flat_map(both).collect()
            }),
        }
    }

    fn by_key(&self, key: &str) -> &[usize] {
        let key = plain_key(key);
        self.ids.get(&key).or_else(|| self.aliases.get(&key)).map_or(&[], Vec::as_slice)
    }

    fn by_name(&self, name: &str) -> &[usize] {
        self.names.get(&plain_name(name)).map_or(&[], Vec::as_slice)
    }

    fn by_ids(&self, person: &Person) -> Vec<usize> {
        if let Some(key) = &person.gradebook_key {
            return self.by_key(key).to_vec();
        }
        let (mut fitting, mut others) = (Vec::new(), Vec::new());
        for (place, reading) in person.readings.iter().enumerate() {
            for &row in self.by_key(reading.id.as_str()) {
                let fits = match (&reading.name, &self.rows[row]) {
                    (Some(name), Enrolled { name: Some(theirs), .. }) => could_be(name, theirs),
                    // A list of teams that hides the students' names.
                    (Some(_), Enrolled { group: Some(_), .. }) => false,
                    _ => person.needs_name && place == 0,
                };
                (if fits { &mut fitting } else { &mut others }).push(row);
            }
        }
        let of_keys = person.keys.iter().map(|key| self.by_key(key)).find(|it| !it.is_empty());
        let of_keys = of_keys.unwrap_or_default().iter().copied();
        match (fitting.is_empty(), person.needs_name || others.is_empty()) {
            (false, _) => fitting.into_iter().unique().collect(),
            (true, true) => of_keys.filter(|row| !others.contains(row)).collect(),
            (true, false) => others.into_iter().unique().collect(),
        }
    }
}
