//! Who is in the course, in which group, and on which row of the gradebook.

use std::path::PathBuf;

use super::status::list_absent;
use super::{Effect, Staff, tell, undone};
use crate::error::{Error, Result};
use crate::model::StudentId;
use crate::score::{Match, Roster, match_rows};
use crate::store::marks::sheet::read_roster;
use crate::text::count;

/// Remember the class list, to see who handed in nothing
#[derive(Debug, clap::Args)]
pub struct RosterArgs {
    /// A gradebook export, or CSV with `student` and perhaps `name` and `group` columns
    file: Option<PathBuf>,
    /// Give 0 to those who handed in nothing
    #[arg(long)]
    zeros: bool,
    /// Leave them without a mark again
    #[arg(long, conflicts_with = "zeros")]
    no_zeros: bool,
    /// Forget the class list
    #[arg(long, conflicts_with_all = ["file", "zeros", "no_zeros"])]
    undo: bool,
}

/// Name a group's members, each of whom gets its mark
#[derive(Debug, clap::Args)]
pub struct MembersArgs {
    /// The submission's id or name
    group: String,
    /// Every member's id or login, as in the gradebook
    #[arg(required_unless_present = "undo", value_name = "MEMBER")]
    members: Vec<String>,
    /// Go back to the members that the download or the roster gives
    #[arg(long, conflicts_with = "members")]
    undo: bool,
}

/// Say which row of the roster and gradebook is a student's
#[derive(Debug, clap::Args)]
pub struct LinkArgs {
    /// An id, a login or a name
    student: String,
    /// The row's username or id
    #[arg(required_unless_present_any = ["none", "undo"])]
    key: Option<String>,
    /// They have no row, having left the course for instance
    #[arg(long, conflicts_with = "key")]
    none: bool,
    /// Forget the answer
    #[arg(long, conflicts_with_all = ["key", "none"])]
    undo: bool,
}

pub fn roster(args: &RosterArgs, session: &Staff<'_>) -> Result<Effect> {
    let students = args.file.as_deref().map(read_roster).transpose()?;
    if let (Some((path, students)), Some(class)) =
        (args.file.as_ref().zip(students.as_ref()), &session.class)
    {
        let mut people = class.gradebook.people.clone();
        people.retain(|person| person.submission.is_some());
        let has_groups = students.iter().any(|row| row.group.is_some());
        if !has_groups && match_rows(&people, students).iter().all(|it| *it == Match::NotFound) {
            let cause = "none of its students is in the results; is it this class's list?";
            return Err(Error::in_file(path, cause));
        }
    }
    let missing =
        || Error::input("there is no roster yet; give one with `grader marks roster FILE`");
    if students.is_none() && !(args.zeros || args.no_zeros || args.undo) {
        let class = session.class()?;
        if class.manual.roster.students.is_empty() {
            return Err(missing());
        }
        tell(format!("The roster has {}.", count(class.manual.roster.students.len(), "student")));
        list_absent(&class.gradebook);
        return Ok(Effect::Nothing);
    }
    let mut summary = "The roster is forgotten.".to_owned();
    session.store.update_roster(|roster| {
        if let Some(students) = students {
            roster.students = students;
        }
        if roster.students.is_empty() {
            return Err(missing());
        }
        roster.zeros = (roster.zeros || args.zeros) && !args.no_zeros;
        if args.undo {
            *roster = Roster::default();
        } else {
            let gets = if roster.zeros { "0" } else { "no mark, unless you add --zeros" };
            let size = count(roster.students.len(), "student");
            summary = format!("The roster has {size}. Whoever handed in nothing gets {gets}.");
        }
        Ok(())
    })?;
    tell(summary);
    Ok(Effect::Changed)
}

impl Staff<'_> {
    /// The roster's own id for `key`; without a roster there is nothing to check it against.
    fn enrolled(&self, key: &str) -> Result<StudentId> {
        let roster = &self.class()?.manual.roster.students;
        match roster.iter().find(|row| row.has_key(key)) {
            Some(row) => Ok(row.id.clone()),
            None if roster.is_empty() && !key.trim().is_empty() => Ok(StudentId(key.to_owned())),
            None => Err(Error::input(format!("nobody on the roster has the id `{key}`"))),
        }
    }
}

pub fn members(args: &MembersArgs, session: &Staff<'_>) -> Result<Effect> {
    let class = session.class()?;
    let group = match class.record.student(&StudentId(args.group.clone())) {
        Some(group) => group,
        None => session.submission(&args.group)?,
    };
    let members = args.members.iter().map(|key| session.enrolled(key)).collect::<Result<_>>()?;
    session.edit(&group.identity.id, |work| {
        undone(!args.undo || !work.members.is_empty(), "list of members")?;
        work.members = members;
        Ok(())
    })
}

pub fn link(args: &LinkArgs, session: &Staff<'_>) -> Result<Effect> {
    let key = args.key.as_ref().map(|key| session.enrolled(key)).transpose()?;
    session.edit(session.find(&args.student)?.id, |work| {
        undone(!args.undo || work.gradebook_key.is_some(), "link")?;
        work.gradebook_key = key.map(|id| id.0).or(args.none.then(String::new));
        Ok(())
    })
}
