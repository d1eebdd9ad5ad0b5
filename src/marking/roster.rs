//! Who is in the course, in which group, and on which row of the gradebook.

use super::markbook::Markbook;
use super::marker::{Marker, undone};
use crate::lms::read_roster;
use crate::prelude::*;
use crate::score::{Match, Roster, match_rows};

pub const NO_ROSTER: &str = "there is no roster yet; give one with `grader marks roster FILE`";

impl Marker<'_> {
    /// Saves the key of a student's row, which is blank if they have none; `None` forgets it.
    pub fn link(&self, id: &StudentId, key: Option<String>) -> Result<()> {
        let saved = self.store.update_student(id, None, |work| {
            undone(key.is_some() || work.gradebook_key.is_some(), "link")?;
            work.gradebook_key = key;
            Ok(())
        });
        saved.map(drop)
    }
}

impl Markbook<'_> {
    /// Takes the class list from `file`, and the choice to give absentees 0, where they are given.
    pub fn set_roster(&self, file: Option<&Path>, zeros: Option<bool>) -> Result<Roster> {
        let students = file.map(|path| self.read_own_roster(path)).transpose()?;
        self.marker.store.update_roster(|roster| {
            roster.zeros = zeros.unwrap_or(roster.zeros);
            if let Some(students) = students {
                roster.students = students;
            }
            if roster.students.is_empty() { Err(Error::input(NO_ROSTER)) } else { Ok(()) }
        })
    }

    pub fn forget_roster(&self) -> Result<()> {
        self.marker
            .store
            .update_roster(|roster| undone(!std::mem::take(roster).students.is_empty(), "roster"))
            .map(drop)
    }

    /// With no `members`, goes back to those that the download or the roster gives.
    pub fn set_members(&self, group: &str, members: &[String]) -> Result<StudentId> {
        let by_id = self.class()?.record.student(&StudentId(group.to_owned()));
        let group = by_id.map_or_else(|| self.submission(group), Ok)?;
        let members: Vec<_> =
            members.iter().map(|key| self.enrolled(key)).collect::<Result<_>>()?;
        self.change(&group.identity.id, |work| {
            undone(!members.is_empty() || !work.members.is_empty(), "list of members")?;
            work.members = members;
            Ok(())
        })
    }

    /// `row` is their key, or `Some(None)` if they have no row; `None` forgets the answer.
    pub fn link(&self, student: &str, row: Option<Option<&str>>) -> Result<StudentId> {
        let key = row.flatten().map(|key| self.enrolled(key)).transpose()?;
        let id = self.find(student)?.id;
        self.marker.link(id, row.map(|_| key.map_or(String::new(), |id| id.0))).map(|()| id.clone())
    }

    fn read_own_roster(&self, path: &Path) -> Result<Vec<Enrolled>> {
        let students = read_roster(path)?;
        let Some(class) = &self.saved else { return Ok(students) };
        let mut people = class.gradebook.people.clone();
        people.retain(|person| person.submission.is_some());
        let has_groups = students.iter().any(|row| row.group.is_some());
        if !has_groups && match_rows(&people, &students).iter().all(|it| *it == Match::NotFound) {
            let cause = "none of its students is in the results; is it this class's list?";
            return Err(Error::in_file(path, cause));
        }
        Ok(students)
    }

    /// The roster's own id for `key`; without a roster there is nothing to check it against.
    fn enrolled(&self, key: &str) -> Result<StudentId> {
        let roster = &self.class()?.manual.roster.students;
        match Enrolled::find(roster, key) {
            Some(row) => Ok(row.id.clone()),
            None if roster.is_empty() && !key.trim().is_empty() => Ok(StudentId(key.to_owned())),
            None => Err(Error::input(format!("no single row of the roster has the id `{key}`"))),
        }
    }
}
