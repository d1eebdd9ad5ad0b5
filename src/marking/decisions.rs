//! Exceptions for one student: extensions, times, excusals and overrides. Each gives back whose
//! work it changed.

use super::markbook::Markbook;
use super::marker::undone;
use crate::config::parse_time;
use crate::prelude::*;
use crate::score::{Dated, Decision, Override, StudentWork, code_hash, show_time};
use crate::sheet::parse_mark;

pub struct Exception<'a> {
    /// An id, a login or a name.
    pub student: &'a str,
    pub reason: &'a str,
    /// `student` is the id of someone who is not in the results yet.
    pub ahead: bool,
    pub undo: bool,
}

/// The computed number that an override replaces.
#[derive(Clone, Copy)]
pub enum Overridden<'a> {
    Total,
    Penalty,
    Problem(&'a str),
}

impl Markbook<'_> {
    pub fn extend(&self, exception: &Exception<'_>, time: Option<&str>) -> Result<StudentId> {
        let (policy, observer) = (&self.marker.assignment.policy, self.workspace.observer);
        let (id, extension) = (self.subject(exception, true)?, self.dated(exception, time)?);
        if let Some(extended) = extension.as_ref().map(Dated::deadline) {
            let Some(due) = policy.due.or(policy.cut_off) else {
                let cause = "the assignment has no due date to extend; set `due`";
                return Err(Error::in_file(&self.workspace.course.config, cause));
            };
            let (new, old) = (show_time(extended.time, policy), show_time(due.time, policy));
            if extended.end() <= due.end() {
                return Err(Error::input(format!("{new} is no later than the due date, {old}")));
            }
            observer.tell(&format!("Now due {new}, not {old}."));
        }
        self.change(&id, |work| replace(&mut work.extension, extension, "extension"))?;
        if policy.uploads == UploadRule::LatestOnTime {
            observer.tell(
                "Grade again, since another of their uploads may now be the one that counts.",
            );
        }
        Ok(id)
    }

    pub fn set_submitted(
        &self,
        exception: &Exception<'_>,
        time: Option<&str>,
    ) -> Result<StudentId> {
        let (id, time) = (self.subject(exception, true)?, self.dated(exception, time)?);
        let record = self.saved.as_ref().and_then(|class| class.record.student(&id));
        let work = record.map(StudentRecord::handed_in);
        let time = time.map(|time| Dated { work, to_the_second: false, ..time });
        self.change(&id, |work| replace(&mut work.submitted, time, "time of submission"))
    }

    pub fn excuse(&self, exception: &Exception<'_>) -> Result<StudentId> {
        let (reason, by) = (exception.reason.to_owned(), self.marker.name.clone());
        let decision = (!exception.undo).then_some(Decision { reason, by, at: self.marker.now });
        self.change(&self.subject(exception, false)?, |work| {
            replace(&mut work.excused, decision, "excusal")
        })
    }

    /// `given` is the mark and its reason; `None` goes back to the computed mark.
    pub fn set_override(
        &self,
        student: &str,
        what: Overridden<'_>,
        given: Option<(&str, &str)>,
    ) -> Result<StudentId> {
        let class = self.class()?;
        // Only a total can be one member's own, or belong to someone who handed in nothing.
        let (id, problem) = match what {
            Overridden::Total => (self.find(student)?.id, None),
            Overridden::Penalty => (&self.submission(student)?.identity.id, None),
            Overridden::Problem(problem) => (&self.submission(student)?.identity.id, Some(problem)),
        };
        let decide = |(mark, reason): (&str, &str)| -> Result<Override, String> {
            let own = problem.map(|id| class.assignment.problem(id)).transpose()?;
            let maximum = own.map_or(&class.gradebook.maximum, |problem| &problem.marks);
            unless_blank(reason).ok_or("an override needs a --reason")?;
            Ok(Override {
                mark: parse_mark(mark, maximum, false)?,
                reason: reason.to_owned(),
                by: self.marker.name.clone(),
                at: self.marker.now,
                code: class.record.student(id).map(|record| code_hash(record, problem)),
            })
        };
        let decision = given.map(decide).transpose().map_err(Error::Input)?;
        self.change(id, |StudentWork { overrides, .. }| match what {
            Overridden::Total => replace(&mut overrides.total, decision, "such override"),
            Overridden::Penalty => replace(&mut overrides.penalty, decision, "such override"),
            Overridden::Problem(problem) => {
                let old = overrides.problems.remove(problem);
                undone(old.is_some() || decision.is_some(), "such override")?;
                overrides.problems.extend(decision.map(|decision| (problem.to_owned(), decision)));
                Ok(())
            }
        })
    }

    /// A group has one deadline, so `of_submission` leads from a member to the group.
    fn subject(&self, exception: &Exception<'_>, of_submission: bool) -> Result<StudentId> {
        let typed = StudentId(exception.student.to_owned());
        let is_stray = self.saved.as_ref().is_none_or(|it| it.gradebook.strays.contains(&typed));
        match self.find(exception.student) {
            Ok(found) => {
                Ok(found.submission.filter(|_| of_submission).map_or(found.id, |it| &it.id).clone())
            }
            Err(_) if exception.ahead || (exception.undo && is_stray) => Ok(typed),
            Err(cause) => Err(Error::input(format!(
                "{cause} (for someone who has yet to hand in, add --ahead)"
            ))),
        }
    }

    fn dated(&self, exception: &Exception<'_>, time: Option<&str>) -> Result<Option<Dated>> {
        let Some(text) = time else { return Ok(None) };
        let Deadline { time, to_the_second } =
            parse_time(text, &self.marker.assignment.policy.time_zone).map_err(Error::Input)?;
        let (reason, by) = (exception.reason.to_owned(), self.marker.name.clone());
        // Any other second speaks for itself.
        let to_the_second = to_the_second && time.as_second() % 60 == 0;
        Ok(Some(Dated { time, to_the_second, reason, by, at: self.marker.now, work: None }))
    }
}

/// Sets a decision, or takes back one that must exist.
fn replace<T>(slot: &mut Option<T>, new: Option<T>, what: &str) -> Result<()> {
    undone(new.is_some() || slot.is_some(), what)?;
    *slot = new;
    Ok(())
}
