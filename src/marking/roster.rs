//! Who is in the course, in which group, and on which row of the gradebook.

use super::markbook::Markbook;
use super::marker::{Marker, undone};
use crate::lms::read_roster;
use crate::prelude::*;
use crate::score::{Match, Roster, match_rows};

pub const NO_ROSTER: &str = "there is no roster yet; give one with `grader marks roster FILE`";

/// Makes `file` the class list of every one of `books` that has none of its own; `None` forgets it.
/// Gives the earlier list and the new one.
pub fn set_course_roster(
    books: &[Markbook<'_>],
    file: Option<&Path>,
) -> Result<[Vec<Enrolled>; 2]> {
    let store = &books[0].marker.store;
    let (before, students) =
        (store.course_roster()?, file.map(read_roster).transpose()?.unwrap_or_default());
    undone(file.is_some() || !before.is_empty(), "roster of the course")?;
    // It is enough that it fits one, since another may be by groups or another section's.
    let graded = books.iter().filter(|book| book.saved.is_some());
    let checks = graded.filter_map(|book| Some(book.check_roster(file?, &students)));
    checks.reduce(Result::or).transpose()?;
    store.set_course_roster(students.clone())?;
    Ok([before, students])
}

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
        let store = &self.marker.store;
        store.update_roster(|roster| {
            roster.zeros = zeros.unwrap_or(roster.zeros);
            if let Some(students) = students {
                roster.students = students;
            }
            let is_empty = roster.students.is_empty() && store.course_roster()?.is_empty();
            if is_empty { Err(Error::input(NO_ROSTER)) } else { Ok(()) }
        })?;
        store.roster()
    }

    pub fn forget_roster(&self) -> Result<()> {
        let store = &self.marker.store;
        store.update_roster(|roster| {
            undone(
                !std::mem::take(&mut roster.students).is_empty(),
                "roster of this assignment's own",
            )?;
            roster.zeros &= !store.course_roster()?.is_empty();
            Ok(())
        })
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
        self.check_roster(path, &students).map(|()| students)
    }

    fn check_roster(&self, path: &Path, students: &[Enrolled]) -> Result<()> {
        let Some(class) = &self.saved else { return Ok(()) };
        let mut people = class.gradebook.people.clone();
        people.retain(|person| person.submission.is_some());
        let has_groups = students.iter().any(|row| row.group.is_some());
        if !has_groups && match_rows(&people, students).iter().all(|it| *it == Match::NotFound) {
            let cause = "none of its students is in the results; is it this class's list?";
            return Err(Error::in_file(path, cause));
        }
        Ok(())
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
