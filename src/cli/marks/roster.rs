//! Who is in the course, in which group, and on which row of the gradebook.

use super::Effect;
use super::status::list_absent;
use crate::cli::output::tell;
use crate::marking::{Markbook, NO_ROSTER};
use crate::prelude::*;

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

impl RosterArgs {
    pub fn only_shows(&self) -> bool {
        self.file.is_none() && !(self.zeros || self.no_zeros || self.undo)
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
        tell("The roster is forgotten.");
    } else if !args.only_shows() {
        let roster = book.set_roster(args.file.as_deref(), zeros)?;
        let gets = if roster.zeros { "0" } else { "no mark, unless you add --zeros" };
        let size = count(roster.students.len(), "student");
        tell(format!("The roster has {size}. Whoever handed in nothing gets {gets}."));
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

pub fn members(args: &MembersArgs, book: &Markbook<'_>) -> Result<StudentId> {
    book.set_members(&args.group, &args.members)
}

pub fn link(args: &LinkArgs, book: &Markbook<'_>) -> Result<StudentId> {
    book.link(&args.student, (!args.undo).then_some(args.key.as_deref()))
}
