//! Whom feedback is for, and where they stand.

use crate::prelude::*;
use crate::score::{Gradebook, Person, StudentMarks};

/// One person, or a group as a whole.
#[derive(Hash)]
pub struct Addressee<'a> {
    pub id: &'a StudentId,
    pub name: Option<&'a str>,
    /// As [`Person::submission`].
    pub submission: Option<usize>,
    pub(super) role: Recipient,
    pub(super) standing: Standing<'a>,
}

#[derive(Clone, Copy, PartialEq, Hash)]
pub(super) enum Recipient {
    Alone,
    Member,
    Group,
}

#[derive(Clone, Copy, PartialEq, Hash)]
pub(super) enum Standing<'a> {
    /// With its reason.
    Final(&'a Marks, &'a str),
    Excused,
    /// Some of the work has no mark yet.
    Unfinished,
    /// The work's mark may not be theirs, for this reason.
    InDoubt(&'a str),
    /// They handed in nothing, and nobody has decided what that earns.
    Absent,
    /// No one total is true of every member.
    EachTheirOwn,
}

impl<'a> Addressee<'a> {
    /// Every person, and every group that does not go by the id of one.
    pub fn all(gradebook: &'a Gradebook) -> Vec<Self> {
        let mut all = gradebook.people.iter().map(|it| Self::person(gradebook, it)).collect_vec();
        let taken: HashSet<&StudentId> = all.iter().map(|it| it.id).collect();
        let members = gradebook.members();
        for (index, marks) in gradebook.students.iter().enumerate() {
            if !taken.contains(&marks.id) {
                let members = members.get(&marks.id).into_iter().flatten().copied();
                all.push(Self::group(gradebook, index, members));
            }
        }
        all
    }

    pub fn person(gradebook: &'a Gradebook, person: &'a Person) -> Self {
        Self {
            id: &person.id,
            name: person.name.as_deref(),
            submission: person.submission,
            role: if person.group.is_some() { Recipient::Member } else { Recipient::Alone },
            standing: Standing::of_person(gradebook, person),
        }
    }

    /// It is told only what holds for all of its `members`.
    pub fn group(
        gradebook: &'a Gradebook,
        submission: usize,
        members: impl IntoIterator<Item = &'a Person>,
    ) -> Self {
        let marks = &gradebook.students[submission];
        let each = members.into_iter().map(|person| Standing::of_person(gradebook, person));
        Self {
            id: &marks.id,
            name: marks.name.as_deref(),
            submission: Some(submission),
            role: Recipient::Group,
            standing: each.reduce(Standing::shared_with).unwrap_or(Standing::of_work(marks)),
        }
    }
}

impl<'a> Standing<'a> {
    fn of_person(gradebook: &'a Gradebook, person: &'a Person) -> Self {
        match (&person.total, person.submission.map(|index| &gradebook.students[index])) {
            _ if person.excused => Self::Excused,
            (Some(total), _) => Self::Final(total, &person.reason),
            (None, None) => Self::Absent,
            (None, Some(marks)) if marks.reason == person.reason => Self::Unfinished,
            (None, Some(_)) => Self::InDoubt(&person.reason),
        }
    }

    fn of_work(marks: &'a StudentMarks) -> Self {
        match &marks.total {
            _ if marks.excused => Self::Excused,
            Some(total) => Self::Final(total, &marks.reason),
            None => Self::Unfinished,
        }
    }

    fn shared_with(self, other: Self) -> Self {
        match (self, other) {
            _ if self == other => self,
            (Self::Final(one, _), Self::Final(other, _)) if one == other => Self::Final(one, ""),
            _ => Self::EachTheirOwn,
        }
    }

    /// A part that has no mark will never need one.
    pub fn is_settled(self) -> bool {
        matches!(self, Self::Final(..) | Self::Excused)
    }
}
