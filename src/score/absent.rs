//! Who on the roster handed in nothing, and whether that is certain enough for a 0.

use super::groups::{listing_members, spellings};
use super::names::{is_spelling_of, plain_words};
use super::{Flag, FlagKind, ManualMarks, Match, Person, StudentMarks, match_rows};
use crate::prelude::*;

pub(super) const ABSENT: &str = "handed in nothing";

/// Also gives `people` their rows' keys and names, and flags those who have no certain row.
pub(super) fn find(
    record: &RunRecord,
    people: &mut [Person],
    students: &mut [StudentMarks],
    manual: &ManualMarks,
) -> Vec<Person> {
    let roster = &manual.roster.students;
    let matches = match_rows(people, roster);
    let mut present = vec![false; roster.len()];
    for (person, found) in people.iter().zip(&matches) {
        found.rows().iter().for_each(|&row| present[row] = true);
        if let &Match::SameNumber(row) = found {
            present[row] |= !are_unrelated(person.name.as_deref(), roster[row].name.as_deref());
        }
    }
    let absent = roster.iter().zip(present).filter(|(_, present)| !present).map(|(row, _)| row);
    let absent = absent.collect_vec();
    let short_teams = teams_with_absentees(people, &matches, roster, &absent);

    // One that fits no row, or may be a group's, may be the work of someone who seems absent.
    let mut unless = None;
    for (person, found) in people.iter_mut().zip(&matches) {
        let Some(index) = person.submission else { continue };
        let (id, student) = (&person.id, &record.students[index]);
        let to_link = |doubt: String| {
            let text = format!("{doubt}; say who it is with `grader marks link`");
            Some((text, StaffCommand::about("marks link", id).argument("KEY")))
        };
        let in_short_team =
            |&row: &usize| team(&roster[row]).is_some_and(|team| short_teams.contains(&team));
        let may_be_group = person.group.is_none()
            && *found != Match::Unlisted
            && (student.identity.is_group
                || found.rows().iter().any(in_short_team)
                || (record.facts_for(student).id_of == IdOf::StudentOrMember
                    && is_not_their_name(person, found, roster)));
        let flag = match found {
            Match::Unsure(rows) => {
                let ids = rows.iter().map(|&row| roster[row].id.as_str()).join(" or ");
                to_link(format!("{id} may be {ids} on the roster"))
            }
            _ if may_be_group && !absent.is_empty() => {
                let fix = "list everyone it is from with `grader marks members`";
                Some((
                    format!("{id} may be a group's work; {fix}"),
                    listing_members(&student.identity.id),
                ))
            }
            Match::Row(_) | Match::Unlisted => None,
            Match::NotFound => to_link(format!("{id} is not on the roster")),
            Match::SameNumber(_) => {
                to_link(format!("{id} is on the roster, but not under this name"))
            }
        };
        let flag = flag.map(|(text, fix)| Flag::new(FlagKind::Roster, text).advising([fix]));
        students[index].flags.extend(flag);
        if may_be_group || matches!(found, Match::NotFound | Match::SameNumber(_)) {
            unless.get_or_insert(format!("{ABSENT}, unless submission {id} is theirs"));
        }
        if let &Match::Row(row) = found {
            person.keys.extend(roster[row].keys().cloned());
            if let Some(name) = &roster[row].name {
                person.name_in_download = person.name.replace(name.clone());
            }
            if person.group.is_none() {
                students[index].name.clone_from(&person.name);
            }
        }
    }

    let unless = unless.filter(|_| manual.roster.zeros);
    let absentee = |row: &Enrolled| Person {
        id: row.id.clone(),
        name: row.name.clone(),
        keys: row.keys().cloned().collect(),
        total: (manual.roster.zeros && unless.is_none()).then(Marks::zero),
        is_held_back: unless.is_some(),
        reason: unless.clone().unwrap_or(ABSENT.to_owned()),
        ..Person::default()
    };
    absent.into_iter().map(absentee).collect()
}

/// Both are known, and they share no word.
fn are_unrelated(one: Option<&str>, other: Option<&str>) -> bool {
    let words = one.map(plain_words).zip(other.map(plain_words));
    words.is_some_and(|(one, other)| !one.iter().any(|word| other.contains(word)))
}

/// Whether their submission goes by a name that is not the one on their row.
fn is_not_their_name(person: &Person, found: &Match, roster: &[Enrolled]) -> bool {
    found.rows().iter().map(|&row| &roster[row]).any(|row| {
        let reading = person.readings.iter().find(|reading| row.has_key(&reading.id.0));
        match (reading.map_or(&person.name, |reading| &reading.name), &row.name) {
            (Some(name), Some(theirs)) => !is_spelling_of(name, theirs),
            (Some(name), None) => name.contains(|c: char| c.is_ascii_digit()),
            (None, _) => person.gradebook_key.is_none(),
        }
    })
}

fn team(row: &Enrolled) -> Option<String> {
    let [strictest, ..] = spellings(row.group.as_ref()?);
    Some(strictest)
}

/// None if some group has several submissions: the groups are then sections, not teams.
fn teams_with_absentees(
    people: &[Person],
    matches: &[Match],
    roster: &[Enrolled],
    absent: &[&Enrolled],
) -> BTreeSet<String> {
    let handed_in = people.iter().zip(matches).filter_map(|(person, found)| match found {
        Match::Row(row) => Some((team(&roster[*row])?, person.submission)),
        _ => None,
    });
    let are_teams = grouped(handed_in).values().all(|all| all.iter().all_equal());
    absent.iter().filter(|_| are_teams).filter_map(|row| team(row)).collect()
}
