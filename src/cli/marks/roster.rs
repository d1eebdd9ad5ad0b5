//! Who is in the course, in which group, and on which row of the gradebook.

use super::Effect;
use super::status::list_absent;
use crate::cli::Outcome;
use crate::cli::output::{say, tell};
use crate::marking::{Markbook, NO_ROSTER, set_course_roster};
use crate::prelude::*;
use crate::workspace::Workspace;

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
    /// Use it for every assignment that has no roster of its own, later ones too
    #[arg(long, conflicts_with_all = ["zeros", "no_zeros"])]
    course: bool,
    /// Forget the class list
    #[arg(long, conflicts_with_all = ["file", "zeros", "no_zeros"])]
    undo: bool,
}

impl RosterArgs {
    pub fn only_shows(&self) -> bool {
        self.file.is_none() && !(self.zeros || self.no_zeros || self.undo)
    }

    pub fn is_for_the_course(&self) -> bool {
        self.course && !self.only_shows()
    }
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

pub fn roster(args: &RosterArgs, book: &Markbook<'_>) -> Result<Effect> {
    let zeros = (args.zeros || args.no_zeros).then_some(args.zeros);
    if args.undo {
        book.forget_roster()?;
        tell(match book.marker.store.course_roster()?.is_empty() {
            true => "The roster is forgotten.",
            false => "The assignment's own roster is forgotten, so it uses the course's.",
        });
    } else if !args.only_shows() {
        let before = book.marker.store.roster()?.students;
        let roster = book.set_roster(args.file.as_deref(), zeros)?;
        let gets = if roster.zeros { "0" } else { "no mark, unless you add --zeros" };
        let size = count(roster.students.len(), "student");
        tell(format!("The roster has {size}. Whoever handed in nothing gets {gets}."));
        tell_replaced(&before, &roster.students);
        if args.file.is_some() && before.is_empty() && book.workspace.course.assignments.len() > 1 {
            tell("With --course, one roster serves every assignment.");
        }
    } else {
        let class = book.class()?;
        match class.manual.roster.students.len() {
            0 => return Err(Error::input(NO_ROSTER)),
            size => tell(format!("The roster has {}.", count(size, "student"))),
        }
        list_absent(&class.gradebook);
        return Ok(Effect::Nothing);
    }
    Ok(Effect::Changed)
}

pub fn of_course(args: &RosterArgs, workspace: &Workspace) -> Result<Outcome> {
    let all = workspace.each_assignment().collect_vec();
    let books: Vec<_> = all.iter().map(|each| Markbook::open(each, None)).try_collect()?;
    let [before, now] = set_course_roster(&books, args.file.as_deref())?;
    if args.undo {
        tell("The course's roster is forgotten.");
    } else {
        tell(format!("The course's roster has {}.", count(now.len(), "student")));
        tell_replaced(&before, &now);
    }
    for book in books {
        let (workspace, name) = (book.workspace, &book.workspace.assignment().name);
        if !book.marker.store.own_roster()?.students.is_empty() {
            tell(format!("{name} keeps a roster of its own; to forget that, run"));
            say(format!("  {}", workspace.command("marks roster --undo")));
            continue;
        }
        book.publish(|gradebook, _, _| {
            let absent = count(gradebook.absent().count(), "student");
            tell(format!("{name}: {absent} on the roster handed in nothing."));
        })?;
    }
    Ok(Outcome::Done)
}

fn tell_replaced(before: &[Enrolled], now: &[Enrolled]) {
    if before.is_empty() || before == now {
        return;
    }
    tell(format!("It replaces one of {}.", count(before.len(), "student")));
    for (what, rows, others) in [("New", now, before), ("No longer on it", before, now)] {
        let others: HashSet<_> = others.iter().map(|row| &row.id).collect();
        let ids = rows.iter().map(|row| &row.id).filter(|id| !others.contains(id));
        let ids = ids.map(StudentId::as_str).collect_vec();
        if !ids.is_empty() {
            tell(format!("{what}: {}.", listed(ids)));
        }
    }
}

pub fn members(args: &MembersArgs, book: &Markbook<'_>) -> Result<StudentId> {
    book.set_members(&args.group, &args.members)
}

pub fn link(args: &LinkArgs, book: &Markbook<'_>) -> Result<StudentId> {
    book.link(&args.student, (!args.undo).then_some(args.key.as_deref()))
}
