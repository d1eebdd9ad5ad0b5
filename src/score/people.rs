//! From submissions to the people who are owed a mark: members of groups, and absentees.

use super::roster::plain_name;
use super::submission::decided;
use super::{Flag, FlagKind, ManualMarks, Match, Person, StudentMarks, match_rows};
use crate::prelude::*;

/// Sorted by id. Flags the submissions that cannot be tied to the roster.
pub(super) fn list(
    record: &RunRecord,
    students: &mut [StudentMarks],
    manual: &ManualMarks,
) -> Vec<Person> {
    let roster = &manual.roster.students;
    let member = |row: &Enrolled| Member { id: row.id.clone(), name: row.name.clone() };
    let groups = grouped(
        roster.iter().filter_map(|row| Some((group_key(row.group.as_ref()?), member(row)))),
    );

    let mut people = Vec::new();
    for (index, (student, marks)) in record.students.iter().zip(&*students).enumerate() {
        let identity = &student.identity;
        let owner = Person::of_submission(index, marks, manual);
        let members = members(identity, manual, roster, &groups);
        people.extend(members.iter().map(|member| {
            let own = person(&member.id, member.name.clone(), manual);
            let of_group = Person { group: Some(owner.id.clone()), ..own.sharing(index, marks) };
            with_own_decisions(of_group, manual)
        }));
        if members.is_empty() {
            let private_id = record.facts_for(student).private_ids;
            let public_id = Some(owner.id.0.clone()).filter(|_| !private_id);
            let keys = public_id.into_iter().chain(identity.username.clone()).collect();
            people.push(Person { keys, private_id, ..owner });
        }
    }
    withhold_doubles(&mut people, students, manual);
    if !roster.is_empty() {
        add_absentees(&mut people, students, manual);
    }
    people.sort_by(|a, b| a.id.cmp(&b.id));
    people
}

const ABSENT: &str = "handed in nothing";

impl Person {
    /// The student, or the group as a whole, whose marks these are.
    pub fn of_submission(index: usize, marks: &StudentMarks, manual: &ManualMarks) -> Self {
        person(&marks.id, marks.name.clone(), manual).sharing(index, marks)
    }

    fn sharing(self, index: usize, marks: &StudentMarks) -> Self {
        let (total, reason) = (marks.total.clone(), marks.reason.clone());
        Self { submission: Some(index), total, excused: marks.excused, reason, ..self }
    }

    pub fn is_zero_for_absence(&self) -> bool {
        self.total.is_some() && self.reason == ABSENT
    }
}

fn person(id: &StudentId, name: Option<String>, manual: &ManualMarks) -> Person {
    let gradebook_key = manual.students.get(id).and_then(|work| work.gradebook_key.clone());
    Person { id: id.clone(), name, keys: vec![id.0.clone()], gradebook_key, ..Person::default() }
}

fn with_own_decisions(person: Person, manual: &ManualMarks) -> Person {
    let Some(work) = manual.students.get(&person.id) else { return person };
    match decided(work) {
        Some((total, reason)) => {
            Person { total, reason, excused: work.excused.is_some(), ..person }
        }
        None => person,
    }
}

/// LMSs rewrite the punctuation of a group's name, but the order of its words matters.
fn group_key(name: &str) -> String {
    words_of(name).map(plain_name).join(" ")
}

/// As the instructor listed them, as the download does, or as the roster's groups have it.
fn members(
    identity: &Identity,
    manual: &ManualMarks,
    roster: &[Enrolled],
    groups: &BTreeMap<String, Vec<Member>>,
) -> Vec<Member> {
    let listed = manual.students.get(&identity.id).map_or(&[][..], |work| &work.members);
    if !listed.is_empty() {
        let name = |id: &StudentId| roster.iter().find(|row| row.has_key(&id.0))?.name.clone();
        return listed.iter().map(|id| Member { id: id.clone(), name: name(id) }).collect();
    }
    if !identity.members.is_empty() || groups.is_empty() {
        return identity.members.clone();
    }
    // Some LMSs run the words of a group's name together.
    let squeezed = |key: &str| key.replace(' ', "");
    let id = Some(&identity.id.0).filter(|id| !roster.iter().any(|row| row.id.0 == **id));
    let names: Vec<String> = identity.name.iter().chain(id).map(|name| group_key(name)).collect();
    let exact = names.iter().find_map(|name| groups.get(name));
    let loose = || {
        let alike = groups.iter().filter(|(key, _)| names.contains(&squeezed(key)));
        alike.exactly_one().ok().map(|(_, members)| members)
    };
    exact.or_else(loose).cloned().unwrap_or_default()
}

/// Someone who is part of two submissions gets neither mark until a person chooses.
fn withhold_doubles(people: &mut Vec<Person>, students: &mut [StudentMarks], manual: &ManualMarks) {
    people.sort_by(|a, b| a.id.cmp(&b.id));
    people.dedup_by(|again, first| {
        let is_double = again.id == first.id;
        if is_double && again.submission != first.submission {
            let fix = "settle it with `grader marks members` or an override";
            let text = format!("{} is part of two submissions; {fix}", first.id);
            if manual.students.get(&first.id).and_then(decided).is_none() {
                for index in [first.submission, again.submission].into_iter().flatten() {
                    students[index].flags.push(Flag::new(FlagKind::Roster, &text));
                }
                first.total = None;
                first.reason = "part of two submissions".to_owned();
            }
        }
        is_double
    });
}

fn add_absentees(people: &mut Vec<Person>, students: &mut [StudentMarks], manual: &ManualMarks) {
    let roster = &manual.roster.students;
    let mut present = vec![false; roster.len()];
    let mut strangers = Vec::new();
    let matches = match_rows(people, roster);
    for (person, found) in people.iter_mut().zip(matches) {
        let doubt = match found {
            Match::Row(row) => {
                present[row] = true;
                person.keys.extend(roster[row].keys().cloned());
                person.name = person.name.take().or_else(|| roster[row].name.clone());
                continue;
            }
            Match::Unlisted => continue,
            Match::Unsure(rows) => {
                rows.iter().for_each(|&row| present[row] = true);
                let ids = rows.iter().map(|&row| roster[row].id.as_str()).join(" or ");
                format!("may be {ids} on the roster")
            }
            Match::NotFound => {
                strangers.push(person.id.clone());
                "is not on the roster".to_owned()
            }
        };
        if let Some(index) = person.submission {
            let text = format!("{} {doubt}; say who it is with `grader marks link`", person.id);
            students[index].flags.push(Flag::new(FlagKind::Roster, text));
        }
    }

    // A submission that fits no row may be the work of someone who seems absent.
    let (total, reason) = match (manual.roster.zeros, strangers.first()) {
        (false, _) => (None, ABSENT.to_owned()),
        (true, None) => (Some(Marks::zero()), ABSENT.to_owned()),
        (true, Some(id)) => (None, format!("{ABSENT}, unless submission {id} is theirs")),
    };
    let absent = roster.iter().zip(present).filter(|(_, present)| !present);
    people.extend(absent.map(|(row, _)| {
        let absentee = Person {
            total: total.clone(),
            reason: reason.clone(),
            keys: row.keys().cloned().collect(),
            ..person(&row.id, row.name.clone(), manual)
        };
        with_own_decisions(absentee, manual)
    }));
}
