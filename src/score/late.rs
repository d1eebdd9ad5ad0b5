//! Deadlines and what missing them costs.

use jiff::{SignedDuration, Timestamp};

use super::{Flag, FlagKind, Lateness, StudentWork, Timing};
use crate::prelude::*;

const HOUR: u64 = 3600;
const DAY: u64 = 24 * HOUR;

/// The last moment that is on time, with any extension and the grace period.
pub fn deadline(policy: &Policy, extension: Option<Timestamp>) -> Option<Timestamp> {
    let due = extension.or(policy.due)?;
    Some(due.checked_add(policy.grace).unwrap_or(Timestamp::MAX))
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
    identity: &Identity,
    work: &StudentWork,
    untimed: Untimed,
    flags: &mut Vec<Flag>,
) -> (Lateness, Cost) {
    let extension = work.extension.as_ref().map(|extension| extension.time);
    let submitted = work.submitted.as_ref().map(|given| given.time).or(identity.submitted);
    let due = extension.or(policy.due);
    let deadline = deadline(policy, extension);
    // An extension beyond the cut-off takes the cut-off with it.
    let cut_off = (policy.cut_off)
        .map(|cut_off| cut_off.max(extension.and(deadline).unwrap_or(Timestamp::MIN)));
    let show = |time| show_time(time, policy);
    let against = match (extension, due) {
        (Some(time), _) => format!("; due {} by extension", show(time)),
        (None, Some(time)) => format!("; due {}", show(time)),
        (None, None) => String::new(),
    };
    let mut doubt = |text: &str| {
        if work.overrides.penalty.is_none() && work.overrides.total.is_none() {
            let fix = "give the time with `grader marks submitted`";
            flags.push(Flag::new(FlagKind::Lateness, format!("{text}; {fix}")));
        }
    };

    let matters = policy.late_penalty.is_some() || cut_off.is_some();
    let untold = format!("the time of submission is not known{against}");
    let (timing, cost, reason) = match submitted {
        None if identity.flagged_late => {
            doubt("the LMS says that it is late, but not by how much");
            let cost = if matters { Cost::Unknown } else { Cost::Nothing };
            (Timing::Late, cost, format!("late, at a time that is not known{against}"))
        }
        _ if due.is_none() && cut_off.is_none() => {
            (Timing::NoDeadline, Cost::Nothing, String::new())
        }

        None if untimed == Untimed::OnTimeUnlessFlagged => {
            (Timing::OnTime, Cost::Nothing, "on time, according to the LMS".to_owned())
        }
        None if matters && untimed == Untimed::Unreadable => {
            doubt("the time in the upload's name cannot be read");
            (Timing::Unknown, Cost::Unknown, untold)
        }
        None => {
            doubt("no time of submission, so no late penalty was applied");
            (Timing::Unknown, Cost::Nothing, untold)
        }
        Some(time) => {
            let handed_in = format!("handed in {}{against}", show(time));
            match (cut_off.filter(|&cut_off| time > cut_off), due.filter(|&due| time > due)) {
                (Some(cut_off), _) => {
                    let reason = format!("{handed_in}; after the cut-off, {}", show(cut_off));
                    (Timing::AfterCutOff, Cost::Everything, reason)
                }
                (None, Some(due)) if Some(time) > deadline => {
                    let (cost, why) = price(policy, time.duration_since(due));
                    (Timing::Late, cost, format!("{handed_in}; {why}"))
                }
                (None, Some(_)) => {
                    (Timing::OnTime, Cost::Nothing, format!("{handed_in}; within the grace period"))
                }
                (None, None) => (Timing::OnTime, Cost::Nothing, format!("on time: {handed_in}")),
            }
        }
    };
    (Lateness { timing, submitted, due, reason }, cost)
}

fn price(policy: &Policy, late_by: SignedDuration) -> (Cost, String) {
    let seconds = late_by.as_secs().unsigned_abs() + u64::from(late_by.subsec_nanos() > 0);
    let Some(penalty) = &policy.late_penalty else {
        return (Cost::Nothing, "late, with no penalty".to_owned());
    };
    let started = |period: u64, name: &str| {
        let periods = usize::try_from(seconds.div_ceil(period)).unwrap_or(usize::MAX);
        (periods, format!("{} late at {}% each", count(periods, name), penalty.percent))
    };
    let (periods, how_late) = match penalty.per {
        LatePeriod::Day => started(DAY, "day"),
        LatePeriod::Hour => started(HOUR, "hour"),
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
