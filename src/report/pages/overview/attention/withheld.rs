//! Marks that wait for a person: those that are withheld, and what the gradebook flags.

use super::Urgency;
use super::concern::{Affected, Concern};
use super::prose::without_particulars;
use crate::prelude::*;
use crate::report::pages::overview::roll::{Party, Roll};
use crate::report::pages::wording::status_words;
use crate::score::{Class, FlagKind, OpenResult};

/// Students are withheld for one reason when the same is to be done about them, though each
/// one's message names their own files. Where a message has no advice, it is itself the reason.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Withholding<'a> {
    status: Status,
    is_about_setup: bool,
    advice: String,
    whole_message: Option<&'a str>,
}

pub fn marks(class: &Class<'_>, roll: &Roll<'_>) -> Vec<Concern> {
    let withheld = class.open_results().filter_map(|result| {
        let (status, message) = result.withheld()?;
        let is_about_setup = result.record.before_doubt.is_some();
        let for_all = result.record.student_message.as_deref().filter(|_| !is_about_setup);
        let parts = for_all.and_then(|what| Some((what, message.strip_prefix(what)?.trim_start())));
        let (what, advice) = parts.unwrap_or((message, ""));
        let advice = without_particulars(advice, &settlings(&result));
        let whole_message = advice.is_empty().then_some(message);
        Some((Withholding { status, is_about_setup, advice, whole_message }, (what, result)))
    });
    let concern = |(why, results): (Withholding<'_>, Vec<(&str, OpenResult<'_>)>)| {
        let is_theirs = why.status == Status::NeedsAttention && !why.is_about_setup;
        let problems = results.iter().map(|(_, it)| it.record.id.clone()).unique().collect();
        let records = results.iter().map(|(_, it)| &class.record.students[it.submission]);
        let downloads = records.map(|student| &student.origin).unique();
        let regrades = downloads.map(|path| StaffCommand::new("grade").argument(path));
        let check = (why.status == Status::GraderFault).then(|| StaffCommand::new("doctor"));
        let commands = (check.map(|it| ("Check this machine", it)).into_iter())
            .chain(regrades.map(|it| ("Then grade again", it)))
            .collect();
        let by_student = grouped(results.iter().map(|(what, it)| ((it.submission, *what), it)));
        let affected = by_student.into_iter().map(|((submission, what), results)| Affected {
            party: roll.waiting_on(submission),
            reason: what.to_owned(),
            commands: results
                .into_iter()
                .filter(|_| is_theirs)
                .flat_map(ways_out)
                .unique()
                .collect(),
        });
        let tag = if why.is_about_setup { "set-up in doubt" } else { status_words(why.status) };
        let concern = Concern::new(Urgency::Withheld, tag, "mark withheld.", affected.collect());
        Concern { problems, advice: why.advice, commands, ..concern }
    };
    grouped(withheld).into_iter().map(concern).collect()
}

fn settlings(result: &OpenResult<'_>) -> Vec<StaffCommand> {
    result.record.settle_options.iter().map(|it| StaffCommand::settle(result.id, it)).collect()
}

/// Where the record advises none: `settle` lists the choices, and a person can always give the mark.
fn ways_out(result: &OpenResult<'_>) -> Vec<StaffCommand> {
    if !result.record.settle_options.is_empty() {
        return settlings(result);
    }
    let choices = result.record.program.is_none().then(|| StaffCommand::settle(result.id, ""));
    let options = format!("--problem {} --reason REASON", quoted(&result.record.id));
    let by_hand = StaffCommand::about("marks override", result.id).argument("MARK");
    choices.into_iter().chain([by_hand.options(&options)]).collect()
}

/// Apart from withheld marks, which come with their whole reasons.
pub fn flags(class: &Class<'_>, roll: &Roll<'_>) -> Vec<Concern> {
    let flagged = class.gradebook.students.iter().enumerate().flat_map(|(index, student)| {
        student.flags.iter().map(move |flag| (flag.kind, (index, flag)))
    });
    let concerns = grouped(flagged).into_iter().filter_map(|(kind, flags)| {
        let (tag, heading) = match kind {
            FlagKind::Withheld => return None,
            FlagKind::Outdated => {
                ("out of date", "The tests or settings have changed since grading.")
            }
            FlagKind::CodeChanged => ("code changed", "The code changed after it was marked."),
            FlagKind::MarksFile => ("manual marks", "A marker's work does not fit."),
            FlagKind::Lateness => ("lateness", "The late penalty is in doubt."),
            FlagKind::Rule => ("broken rule", "The code breaks one of the course's rules."),
            FlagKind::Roster => ("roster", "It is not certain whose work this is."),
        };
        let affected = flags.into_iter().map(|(index, flag)| Affected {
            party: roll.waiting_on(index),
            reason: printable(without_particulars(&flag.text, &flag.commands)),
            commands: flag.commands.clone(),
        });
        Some(Concern::new(Urgency::Flagged, tag, heading, affected.collect()))
    });
    concerns.chain(absent(class, roll)).chain(strays(class)).collect()
}

fn absent(class: &Class<'_>, roll: &Roll<'_>) -> Option<Concern> {
    let book = &class.gradebook;
    let affected = book.absent_and_undecided().filter_map(|person| {
        let place = book.people.binary_search_by(|it| it.id.cmp(&person.id)).ok()?;
        let reason = if person.is_held_back { printable(&person.reason) } else { String::new() };
        Some(Affected { reason, ..Affected::new(roll.person(place)) })
    });
    let heading = "On the roster, with nothing handed in.";
    let concern = Concern::new(Urgency::Flagged, "no submission", heading, affected.collect());
    let zeros = StaffCommand::new("marks roster").options("--zeros");
    let excuse = StaffCommand::new("marks excuse").argument("ID").options("--reason REASON");
    let zeros = (!class.manual.roster.zeros).then_some(("Give them all 0", zeros));
    let commands = zeros.into_iter().chain([("Excuse one", excuse)]).collect();
    (!concern.affected.is_empty()).then_some(Concern { commands, ..concern })
}

fn strays(class: &Class<'_>) -> Option<Concern> {
    let stray = |id: &StudentId| Affected::new(Party { name: visible(&id.0), people: Vec::new() });
    let affected = class.gradebook.strays.iter().map(stray).collect_vec();
    let heading = "Manual marks are kept, but there are no results.";
    (!affected.is_empty()).then(|| Concern::new(Urgency::Notable, "no results", heading, affected))
}
