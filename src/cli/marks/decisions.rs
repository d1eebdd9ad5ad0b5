//! Exceptions for one student: extensions, times, excusals and overrides.

use crate::marking::{Exception, Markbook, Overridden};
use crate::prelude::*;

#[derive(Debug, clap::Args)]
pub struct TimeArgs {
    #[command(flatten)]
    pub common: ExcuseArgs,
    /// Such as "2027-02-01 16:00", in the course's time zone; a date alone means its end
    #[arg(required_unless_present = "undo", conflicts_with = "undo")]
    pub time: Option<String>,
}

/// Excuse a student, who then gets no mark rather than 0
#[derive(Debug, clap::Args)]
pub struct ExcuseArgs {
    /// An id, a login or a name
    student: String,
    /// Why; it is kept out of the feedback
    #[arg(long, default_value = "", hide_default_value = true)]
    reason: String,
    /// STUDENT is the id of someone who is not in the results yet
    #[arg(long)]
    ahead: bool,
    /// Take the decision back
    #[arg(long)]
    undo: bool,
}

/// Replace a total, a late penalty or the mark from a problem's tests
#[derive(Debug, clap::Args)]
pub struct OverrideArgs {
    /// An id, a login or a name
    student: String,
    /// From 0 to the maximum
    #[arg(required_unless_present = "undo", allow_negative_numbers = true)]
    mark: Option<String>,
    /// Why; the student sees it
    #[arg(long, required_unless_present = "undo")]
    reason: Option<String>,
    /// Replace the mark from this problem's tests, not the total
    #[arg(long, value_name = "ID")]
    problem: Option<String>,
    /// Replace the late penalty, not the total; 0 waives it
    #[arg(long, conflicts_with = "problem")]
    penalty: bool,
    /// Go back to the computed mark
    #[arg(long, conflicts_with = "mark")]
    undo: bool,
}

/// Bring back a decision that was replaced or undone
#[derive(Debug, clap::Args)]
pub struct RestoreArgs {
    /// An id, a login or a name
    student: String,
    /// Its number in `grader explain` [default: the one replaced last]
    number: Option<usize>,
}

pub fn restore(args: &RestoreArgs, book: &Markbook<'_>) -> Result<StudentId> {
    book.restore(&args.student, args.number)
}

impl ExcuseArgs {
    pub fn exception(&self) -> Exception<'_> {
        let Self { student, reason, ahead, undo } = self;
        Exception { student, reason, ahead: *ahead, undo: *undo }
    }
}

pub fn set_override(args: &OverrideArgs, book: &Markbook<'_>) -> Result<StudentId> {
    let usual = if args.penalty { Overridden::Penalty } else { Overridden::Total };
    let what = args.problem.as_deref().map_or(usual, Overridden::Problem);
    book.set_override(&args.student, what, args.mark.as_deref().zip(args.reason.as_deref()))
}
