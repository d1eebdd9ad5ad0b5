//! From submissions to the people who are owed a mark: members of groups, and absentees.

use super::absent::{self, ABSENT};
use super::groups::{Groups, listing_members};
use super::submission::decided;
use super::{Flag, FlagKind, ManualMarks, Person, StudentMarks};
use crate::prelude::*;

/// Sorted by id. Flags the submissions that cannot be tied to the roster.
pub(super) fn list(
    record: &RunRecord,
    students: &mut [StudentMarks],
    manual: &ManualMarks,
) -> Vec<Person> {
    let groups = Groups::new(manual);
    // Ids that may equal a student's on the roster, and yet be somebody else's.
    let lookalikes: BTreeSet<&StudentId> = (record.students.iter())
        .map(|student| (&student.identity.id, record.facts_for(student)))
        .filter(|(_, facts)| facts.private_ids || facts.id_of == IdOf::StudentOrOther)
        .map(|(id, _)| id)
        .collect();

    let mut people = Vec::new();
    for (index, (student, marks)) in record.students.iter().zip(&mut *students).enumerate() {
        let (identity, facts) = (&student.identity, record.facts_for(student));
        let owner = Person::of_submission(index, marks, manual);
        let members = groups.members(identity, facts);
        people.extend(members.iter().map(|member| {
            let id = own_id(&member.id, |id| lookalikes.contains(id));
            let own = Person::new(&id, member.name.clone(), manual).sharing(index, marks);
            let public_id = Some(member.id.0.clone()).filter(|_| !member.private_id);
            let keys = member.aliases.iter().cloned().chain(public_id).collect();
            let (group, private_id) = (Some(owner.id.clone()), member.private_id);
            Person { keys, group, private_id, ..own }.with_own_decisions(manual)
        }));
        if members.is_empty() {
            let person = as_downloaded(owner, identity, facts);
            let is_unsettled = manual.roster.students.is_empty() && person.gradebook_key.is_none();
            if is_unsettled && !person.needs_name && person.readings.len() > 1 {
                let ids = person.readings.iter().map(|reading| &reading.id).join(" or ");
                let text = format!(
                    "the name of its file reads as student {ids}; check which with \
                     `grader marks roster`"
                );
                let check = StaffCommand::new("marks roster").argument("FILE");
                marks.flags.push(Flag::new(FlagKind::Roster, text).advising([check]));
            }
            people.push(person);
        }
    }
    withhold_doubles(&mut people, students, manual);
    if !manual.roster.students.is_empty() {
        let absent = absent::find(record, &mut people, students, manual);
        let taken: BTreeSet<StudentId> = (people.iter().map(|person| person.id.clone()))
            .chain(lookalikes.into_iter().cloned())
            .collect();
        people.extend(absent.into_iter().map(|absentee| {
            let id = own_id(&absentee.id, |id| taken.contains(id));
            let gradebook_key = Person::new(&id, None, manual).gradebook_key;
            Person { id, gradebook_key, ..absentee }.with_own_decisions(manual)
        }));
    }
    people.sort_by(|a, b| a.id.cmp(&b.id));
    people
}

/// Marks and decisions are kept by id, so no two people may share one.
fn own_id(id: &StudentId, is_taken: impl Fn(&StudentId) -> bool) -> StudentId {
    if is_taken(id) { StudentId(format!("{id} (roster)")) } else { id.clone() }
}

/// With the ids that their download gives, each trusted as far as it can be.
fn as_downloaded(owner: Person, identity: &Identity, facts: DownloadFacts) -> Person {
    let needs_name = facts.id_of == IdOf::StudentOrOther;
    let is_in_doubt = needs_name || !identity.other_readings.is_empty();
    let own = Member::new(identity.id.as_str(), identity.name.clone());
    let readings = [own].into_iter().chain(identity.other_readings.iter().cloned());
    let public_id = Some(owner.id.0.clone()).filter(|_| !facts.private_ids && !is_in_doubt);
    let others = identity.aliases.iter().chain(&identity.username).cloned();
    Person {
        keys: public_id.into_iter().chain(others).collect(),
        readings: readings.filter(|_| is_in_doubt).collect(),
        private_id: facts.private_ids,
        needs_name,
        ..owner
    }
}

impl Person {
    /// The student, or the group as a whole, whose marks these are.
    pub fn of_submission(index: usize, marks: &StudentMarks, manual: &ManualMarks) -> Self {
        Self::new(&marks.id, marks.name.clone(), manual).sharing(index, marks)
    }

    fn sharing(self, index: usize, marks: &StudentMarks) -> Self {
        let (total, reason) = (marks.total.clone(), marks.reason.clone());
        Self { submission: Some(index), total, excused: marks.excused, reason, ..self }
    }

    pub fn is_zero_for_absence(&self) -> bool {
        self.total.is_some() && self.reason == ABSENT
    }

    fn new(id: &StudentId, name: Option<String>, manual: &ManualMarks) -> Self {
        let gradebook_key = manual.students.get(id).and_then(|work| work.gradebook_key.clone());
        Self { id: id.clone(), name, keys: vec![id.0.clone()], gradebook_key, ..Self::default() }
    }

    fn with_own_decisions(self, manual: &ManualMarks) -> Self {
        let Some(work) = manual.students.get(&self.id) else { return self };
        let Some((total, reason)) = decided(work) else { return self };
        Self {
            total,
            reason,
            excused: work.excused.is_some(),
            is_held_back: false,
            has_own_decision: true,
            ..self
        }
    }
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
                    let list = listing_members(&students[index].id);
                    students[index].flags.push(Flag::new(FlagKind::Roster, &text).advising([list]));
                }
                first.total = None;
                first.reason = "part of two submissions".to_owned();
            }
        }
        is_double
    });
}
