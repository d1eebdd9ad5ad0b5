//! Deadlines and what missing them costs.

use jiff::{Span, Timestamp};

use super::{Dated, Flag, FlagKind, Lateness, StudentWork, Timing};
use crate::prelude::*;

const HOUR_IN_NANOSECONDS: u128 = 3_600_000_000_000;

/// The last moment that is on time, with any extension and the grace period.
pub fn deadline(policy: &Policy, extension: Option<Deadline>) -> Option<Timestamp> {
    Some(extension.or(policy.due)?.end_after(policy.grace))
}

/// A time as people in the course's zone would read it.
pub fn show_time(time: Timestamp, policy: &Policy) -> String {
    let local = time.to_zoned_datetime(policy.time_zone.clone());
    let format = if local.second() == 0 { "%Y-%m-%d %H:%M %Z" } else { "%Y-%m-%d %H:%M:%S %Z" };
    local.strftime(format).to_string()
}

/// What lateness costs, before the raw mark is known.
pub(super) enum Cost {
    Nothing,
    Percent(Marks, PenaltyBase),
    Everything,
    Unknown,
}

impl Cost {
    /// Never more than the raw mark.
    pub(super) fn of(&self, raw: Option<&Marks>, maximum: &Marks) -> Option<Marks> {
        match self {
            Self::Nothing => Some(Marks::zero()),
            Self::Percent(percent, base) => {
                let raw = raw?;
                let base = if *base == PenaltyBase::Earned { raw } else { maximum };
                Some((base * percent / Marks::from(100_u32)).min(raw.clone()))
            }
            Self::Everything => raw.cloned(),
            Self::Unknown => None,
        }
    }
}

pub(super) fn judge(
    policy: &Policy,
    student: &StudentRecord,
    work: &StudentWork,
    untimed: Untimed,
    flags: &mut Vec<Flag>,
) -> (Lateness, Cost) {
    let identity = &student.identity;
    let extension = work.extension.as_ref().map(Dated::deadline);
    let is_for_other_work = |given: &&Dated| given.work.iter().any(|it| !student.is_work(it));
    let outdated = work.submitted.as_ref().filter(is_for_other_work);
    let given = work.submitted.as_ref().filter(|_| outdated.is_none());
    let submitted = given.map(|given| given.time).or(identity.submitted);
    let due = extension.or(policy.due);
    let deadline = deadline(policy, extension);
    // An extension beyond the cut-off takes the cut-off with it.
    let cut_off = policy.cut_off.map(|cut_off| match extension {
        Some(Deadline { time, to_the_second }) if deadline > Some(cut_off.end()) => {
            Deadline { time: time.checked_add(policy.grace).unwrap_or(time), to_the_second }
        }
        _ => cut_off,
    });
    let show = |time| show_time(time, policy);
    let against = match (extension, due) {
        (Some(extension), _) => format!("; due {} by extension", show(extension.time)),
        (None, Some(due)) => format!("; due {}", show(due.time)),
        (None, None) => String::new(),
    };
    let mut doubt = |text: &str, (fix, commands): (String, Vec<StaffCommand>)| {
        if work.overrides.penalty.is_none() && work.overrides.total.is_none() {
            flags.push(Flag::new(FlagKind::Lateness, format!("{text}; {fix}")).advising(commands));
        }
    };

    let give_the_time = |more: &str| {
        let command = StaffCommand::about("marks submitted", &identity.id).argument("TIME");
        (format!("give the time with `grader marks submitted`{more}"), vec![command])
    };

    let matters = policy.late_penalty.is_some() || cut_off.is_some();
    let unknown_cost = if matters { Cost::Unknown } else { Cost::Nothing };
    let untold = format!("the time of submission is not known{against}");
    let (timing, cost, reason) = match submitted {
        _ if let Some(given) = outdated.filter(|_| due.or(cut_off).is_some()) => {
            let text = format!("the time {} was given for work that has changed", show(given.time));
            doubt(&text, give_the_time(" again, or take it back with --undo"));
            (Timing::Unknown, unknown_cost, untold)
        }
        None if identity.flagged_late => {
            doubt("the LMS says that it is late, but not by how much", give_the_time(""));
            (Timing::Late, unknown_cost, format!("late, at a time that is not known{against}"))
        }
        _ if due.or(cut_off).is_none() => (Timing::NoDeadline, Cost::Nothing, String::new()),
        None if untimed == Untimed::OnTimeUnlessFlagged => {
            (Timing::OnTime, Cost::Nothing, "on time, according to the LMS".to_owned())
        }
        None if matters && untimed == Untimed::Unreadable => {
            doubt("the time in the upload's name cannot be read", give_the_time(""));
            (Timing::Unknown, Cost::Unknown, untold)
        }
        None => {
            doubt("no time of submission, so no late penalty was applied", give_the_time(""));
            (Timing::Unknown, Cost::Nothing, untold)
        }
        Some(time) => {
            let handed_in = format!("handed in {}{against}", show(time));
            let is_missed = |deadline: &Deadline| time > deadline.end();
            match (cut_off.filter(is_missed), due.filter(is_missed)) {
                (Some(cut_off), _) => {
                    let reason = format!("{handed_in}; after the cut-off, {}", show(cut_off.time));
                    let in_time = (student.displaced.iter())
                        .rfind(|upload| upload.submitted.is_none_or(|time| time <= cut_off.end()));
                    match in_time {
                        None => (Timing::AfterCutOff, Cost::Everything, reason),
                        Some(upload) => {
                            let text = "an upload after the cut-off displaced one that was in time";
                            doubt(text, how_to_choose(student, upload));
                            let reason = format!("{reason}; an earlier upload was in time");
                            (Timing::AfterCutOff, Cost::Unknown, reason)
                        }
                    }
                }
                (None, Some(due)) if Some(time) > deadline => {
                    let (cost, why) = price(policy, due, time);
                    // The policy's price would be a second account of the penalty.
                    let why = if work.overrides.penalty.is_some() { "late" } else { &why };
                    (Timing::Late, cost, format!("{handed_in}; {why}"))
                }
                (None, Some(_)) => {
                    (Timing::OnTime, Cost::Nothing, format!("{handed_in}; within the grace period"))
                }
                (None, None) => (Timing::OnTime, Cost::Nothing, format!("on time: {handed_in}")),
            }
        }
    };
    (Lateness { timing, submitted, due: due.map(|due| due.time), reason }, cost)
}

fn how_to_choose(
    student: &StudentRecord,
    in_time: &DisplacedUpload,
) -> (String, Vec<StaffCommand>) {
    let choose = |number| StaffCommand::settle(&student.identity.id, &format!("--upload {number}"));
    let earlier = in_time.number.map(choose);
    let first = match &earlier {
        Some(command) => format!("run {}", command.mention()),
        None => "grade a folder that holds both downloads, which will say how".to_owned(),
    };
    let later = choose(student.displaced.last().and_then(|it| it.number).unwrap_or(0) + 1);
    let second = later.mention();
    let words =
        format!("to count the earlier one, {first}; to give 0, run {second}; then grade again");
    (words, earlier.into_iter().chain([later]).collect())
}

fn price(policy: &Policy, due: Deadline, time: Timestamp) -> (Cost, String) {
    let Some(penalty) = &policy.late_penalty else {
        return (Cost::Nothing, "late, with no penalty".to_owned());
    };
    let started = |periods: usize, name: &str| {
        (periods, format!("{} late at {}% each", count(periods, name), penalty.percent))
    };
    let (periods, how_late) = match penalty.per {
        LatePeriod::Day => started(days_late(policy, due, time), "day"),
        LatePeriod::Hour => {
            let late_by = time.duration_since(due.end()).as_nanos().unsigned_abs();
            started(late_by.div_ceil(HOUR_IN_NANOSECONDS).try_into().unwrap_or(usize::MAX), "hour")
        }
        LatePeriod::Once => (1, "late".to_owned()),
    };
    let percent = (&penalty.percent * &Marks::from(periods)).min(penalty.max_percent.clone());
    let base = match penalty.of {
        PenaltyBase::Earned => "the mark earned",
        PenaltyBase::Maximum => "the maximum",
    };
    let reason = format!("{how_late}: {percent}% of {base}");
    (Cost::Percent(percent, penalty.of), reason)
}

/// A day ends when the zone's clocks next show the deadline's time, so it may have 23 or 25
/// hours. Where a change of clocks gives that time two meanings, the student gets the later.
fn days_late(policy: &Policy, due: Deadline, time: Timestamp) -> usize {
    let zone = &policy.time_zone;
    let end = zone.to_datetime(due.end());
    let has_ended = |days: &i64| {
        let local = Span::new().try_days(*days).and_then(|days| end.checked_add(days));
        local.and_then(|it| zone.to_ambiguous_timestamp(it).later()).is_ok_and(|end| end < time)
    };
    // Clocks never move by as much as two days, so this many have certainly ended.
    let past = (time.duration_since(due.end()).as_hours() / 24 - 2).max(0);
    usize::try_from(past).unwrap_or(usize::MAX) + (past + 1..).take_while(has_ended).count() + 1
}

#[cfg(test)]
mod tests {
    use jiff::SignedDuration;
    use jiff::tz::TimeZone;
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::seeded(512))]

        #[test]
        fn a_late_day_ends_when_the_clocks_next_show_the_deadline(
            zone in prop::sample::select(&["America/Toronto", "Australia/Lord_Howe", "UTC"][..]),
            day in 0..365_i64, hour in 4..24_i8, minute in 0..60_i8, days in 1..400_usize,
        ) {
            let time_zone = TimeZone::get(zone).unwrap();
            let at = |day: i64, second| {
                let date = jiff::civil::date(2027, 1, 1).checked_add(Span::new().days(day));
                let local = date.unwrap().at(hour, minute, second, 0);
                time_zone.to_ambiguous_timestamp(local).unambiguous().unwrap()
            };
            let (due, last) = (at(day, 0), at(day + days as i64, 59));
            let due = Deadline { time: due, to_the_second: false };
            let policy = Policy {
                time_zone: time_zone.clone(),
                due: Some(due),
                grace: SignedDuration::ZERO,
                cut_off: None,
                late_penalty: None,
                compile_failure: CompileFailure::Problem,
                uploads: UploadRule::Latest,
            };
            prop_assert_eq!(days_late(&policy, due, last), days);
            let next = last + SignedDuration::from_secs(1);
            prop_assert_eq!(days_late(&policy, due, next), days + 1);
        }
    }
}
