//! Exceptions for one student: extensions, times, excusals and overrides.

use super::{Effect, Staff, tell, undone, unknown};
use crate::config::parse_time;
use crate::error::{Error, Result};
use crate::model::{StudentId, UploadRule};
use crate::score::{Dated, Decision, Override, code_hash, show_time};
use crate::store::marks::sheet::parse_mark;

#[derive(Debug, clap::Args)]
pub struct TimeArgs {
    #[command(flatten)]
    common: ExcuseArgs,
    /// Such as "2027-02-01 16:00", in the course's time zone; a date alone means its end
    #[arg(required_unless_present = "undo", conflicts_with = "undo")]
    time: Option<String>,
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

impl ExcuseArgs {
    /// A group has one deadline, so `of_submission` leads from a member to the group.
    fn id(&self, session: &Staff<'_>, of_submission: bool) -> Result<StudentId> {
        let typed = StudentId(self.student.clone());
        let is_stray = session.class.as_ref().is_none_or(|it| it.gradebook.strays.contains(&typed));
        match session.find(&self.student) {
            Ok(found) => {
                Ok(found.submission.filter(|_| of_submission).map_or(found.id, |it| &it.id).clone())
            }
            Err(_) if self.ahead || (self.undo && is_stray) => Ok(typed),
            Err(cause) => Err(Error::input(format!("{cause} (--ahead takes a new id as it is)"))),
        }
    }
}

impl TimeArgs {
    fn dated(&self, session: &Staff<'_>) -> Result<Option<Dated>> {
        let Some(text) = &self.time else { return Ok(None) };
        let time = parse_time(text, &session.context.assignment().policy.time_zone);
        let (reason, by) = (self.common.reason.clone(), session.by.clone());
        Ok(Some(Dated { time: time.map_err(Error::input)?, reason, by, at: session.now }))
    }
}

/// Sets a decision, or takes back one that must exist.
fn replace<T>(slot: &mut Option<T>, new: Option<T>, what: &str) -> Result<()> {
    undone(new.is_some() || slot.is_some(), what)?;
    *slot = new;
    Ok(())
}

pub fn extend(args: &TimeArgs, session: &Staff<'_>) -> Result<Effect> {
    let policy = &session.context.assignment().policy;
    let (id, extension) = (args.common.id(session, true)?, args.dated(session)?);
    if let Some(Dated { time, .. }) = extension {
        let Some(due) = policy.due.or(policy.cut_off) else {
            let cause = "the assignment has no due date to extend; set `due`";
            return Err(Error::in_file(&session.context.course.config, cause));
        };
        let (new, old) = (show_time(time, policy), show_time(due, policy));
        if time <= due {
            return Err(Error::input(format!("{new} is no later than the due date, {old}")));
        }
        tell(format!("Now due {new}, not {old}."));
    }
    let effect = session.edit(&id, |work| replace(&mut work.extension, extension, "extension"))?;
    if policy.uploads == UploadRule::LatestOnTime {
        tell("Grade again, since another of their uploads may now be the one that counts.");
    }
    Ok(effect)
}

pub fn submitted(args: &TimeArgs, session: &Staff<'_>) -> Result<Effect> {
    let (id, time) = (args.common.id(session, true)?, args.dated(session)?);
    session.edit(&id, |work| replace(&mut work.submitted, time, "time of submission"))
}

pub fn excuse(args: &ExcuseArgs, session: &Staff<'_>) -> Result<Effect> {
    let decision =
        Decision { reason: args.reason.clone(), by: session.by.clone(), at: session.now };
    let decision = Some(decision).filter(|_| !args.undo);
    session.edit(&args.id(session, false)?, |work| replace(&mut work.excused, decision, "excusal"))
}

pub fn set_override(args: &OverrideArgs, session: &Staff<'_>) -> Result<Effect> {
    let class = session.class()?;
    let problems = &class.assignment.problems;
    let maximum = match args.problem.as_ref().filter(|_| !args.undo) {
        None => &class.gradebook.maximum,
        Some(id) => {
            let ids: Vec<&str> = problems.iter().map(|problem| problem.id.as_str()).collect();
            let problem = problems.iter().find(|problem| problem.id == *id);
            &problem.ok_or_else(|| unknown("problem", id, &ids))?.marks
        }
    };
    // Only a total can be one member's own, or belong to someone who handed in nothing.
    let id = if args.problem.is_some() || args.penalty {
        &session.submission(&args.student)?.identity.id
    } else {
        session.find(&args.student)?.id
    };
    let decision = match (&args.mark, &args.reason) {
        (Some(_), Some(reason)) if reason.trim().is_empty() => {
            return Err(Error::input("an override needs a --reason"));
        }
        (Some(mark), Some(reason)) => Some(Override {
            mark: parse_mark(mark, maximum, false).map_err(Error::input)?,
            reason: reason.clone(),
            by: session.by.clone(),
            at: session.now,
            code: class.record.student(id).map(|record| code_hash(record, args.problem.as_deref())),
        }),
        _ => None,
    };
    session.edit(id, |work| match &args.problem {
        Some(problem) => {
            let mut slot = work.overrides.problems.remove(problem);
            replace(&mut slot, decision, "such override")?;
            work.overrides.problems.extend(slot.map(|decision| (problem.clone(), decision)));
            Ok(())
        }
        None if args.penalty => replace(&mut work.overrides.penalty, decision, "such override"),
        None => replace(&mut work.overrides.total, decision, "such override"),
    })
}
