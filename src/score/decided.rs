//! Any one decision about a student, so that all kinds are shown, kept and restored alike.

use jiff::Timestamp;

use super::{Dated, Decision, Override, StudentWork, show_time};
use crate::intake::Settlement;
use crate::prelude::*;

/// This is also its layout in the history files.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Decided {
    /// A part's mark, given directly.
    Mark {
        part: String,
        mark: Marks,
        by: Option<String>,
        at: Option<Timestamp>,
        code: Option<String>,
    },
    Extension(Dated),
    Submitted(Dated),
    Excused(Decision),
    ProblemOverride {
        problem: String,
        to: Override,
    },
    PenaltyOverride(Override),
    TotalOverride(Override),
    Members(Vec<StudentId>),
    GradebookKey(String),
    /// It has a file of its own, and is no part of [`StudentWork`].
    Settled {
        settlement: Settlement,
        /// Where its patched copy is kept as it was, from the folder of that file.
        kept: Option<String>,
    },
}

/// A decision that gave way to another, or was taken back.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct FormerDecision {
    pub was: Decided,
    pub replaced_by: String,
    pub replaced_at: Timestamp,
}

impl StudentWork {
    pub fn decisions(&self) -> Vec<Decided> {
        let Self {
            gradebook_key, members, extension, submitted, excused, overrides, parts, ..
        } = self.clone();
        let marks = parts.into_iter().filter_map(|(part, it)| {
            Some(Decided::Mark { part, mark: it.mark?, by: it.by, at: it.at, code: it.code })
        });
        let of_problems = overrides.problems.into_iter();
        (marks.chain(extension.map(Decided::Extension)))
            .chain(submitted.map(Decided::Submitted))
            .chain(excused.map(Decided::Excused))
            .chain(of_problems.map(|(problem, to)| Decided::ProblemOverride { problem, to }))
            .chain(overrides.penalty.map(Decided::PenaltyOverride))
            .chain(overrides.total.map(Decided::TotalOverride))
            .chain((!members.is_empty()).then_some(Decided::Members(members)))
            .chain(gradebook_key.map(Decided::GradebookKey))
            .collect()
    }

    /// Its decisions that `later` lacks. One that was only signed anew is still there.
    pub fn decisions_lost_in(&self, later: &Self) -> Vec<Decided> {
        let kept = later.decisions().into_iter().map(Decided::unsigned).collect_vec();
        self.decisions().into_iter().filter(|it| !kept.contains(&it.clone().unsigned())).collect()
    }

    /// With its own signature, in place of any other of its kind.
    pub fn restore(&mut self, decision: Decided) {
        match decision {
            Decided::Mark { part, mark, by, at, code } => {
                let marking = self.marking(&part);
                (marking.mark, marking.by, marking.at, marking.code) = (Some(mark), by, at, code);
            }
            Decided::Extension(it) => self.extension = Some(it),
            Decided::Submitted(it) => self.submitted = Some(it),
            Decided::Excused(it) => self.excused = Some(it),
            Decided::ProblemOverride { problem, to } => {
                self.overrides.problems.insert(problem, to);
            }
            Decided::PenaltyOverride(it) => self.overrides.penalty = Some(it),
            Decided::TotalOverride(it) => self.overrides.total = Some(it),
            Decided::Members(members) => self.members = members,
            Decided::GradebookKey(key) => self.gradebook_key = Some(key),
            Decided::Settled { .. } => {}
        }
    }
}

impl Decided {
    /// Such as "extended to 2027-02-01 16:00 EST, by sam on 2027-01-28 09:02 EST: illness".
    pub fn describe(&self, policy: &Policy) -> String {
        let dated = |what: &str, it: &Dated| {
            signed(
                &format!("{what} {}", show_time(it.time, policy)),
                &it.by,
                it.at,
                &it.reason,
                policy,
            )
        };
        let set = |what: &str, it: &Override| {
            signed(&format!("{what} set to {}", it.mark), &it.by, it.at, &it.reason, policy)
        };
        match self {
            Self::Mark { part, mark, by: Some(by), at: Some(at), .. } => {
                signed(&format!("{part} given {mark}"), by, *at, "", policy)
            }
            Self::Mark { part, mark, .. } => format!("{part} given {mark}"),
            Self::Extension(it) => dated("extended to", it),
            Self::Submitted(it) => dated("handed in at", it),
            Self::Excused(it) => signed("excused", &it.by, it.at, &it.reason, policy),
            Self::ProblemOverride { problem, to } => set(problem, to),
            Self::PenaltyOverride(it) => set("late penalty", it),
            Self::TotalOverride(it) => set("total", it),
            Self::Members(ids) => format!("the members are {}", ids.iter().join(", ")),
            Self::GradebookKey(key) if key.is_empty() => "has no row in the gradebook".to_owned(),
            Self::GradebookKey(key) => format!("has the row of {key} in the gradebook"),
            Self::Settled { settlement, .. } => {
                format!("settled that {}", settlement.summary_for_staff().unwrap_or_default())
            }
        }
    }

    /// What was decided and why, without who, when, or for which code.
    fn unsigned(mut self) -> Self {
        let nobody = (String::new(), Timestamp::UNIX_EPOCH);
        match &mut self {
            Self::Mark { by, at, code, .. } => (*by, *at, *code) = (None, None, None),
            Self::Extension(it) | Self::Submitted(it) => ((it.by, it.at), it.work) = (nobody, None),
            Self::Excused(it) => (it.by, it.at) = nobody,
            Self::ProblemOverride { to: it, .. }
            | Self::PenaltyOverride(it)
            | Self::TotalOverride(it) => ((it.by, it.at), it.code) = (nobody, None),
            Self::Members(_) | Self::GradebookKey(_) | Self::Settled { .. } => {}
        }
        self
    }
}

impl FormerDecision {
    pub fn describe(&self, policy: &Policy) -> String {
        let replaced = signed("replaced", &self.replaced_by, self.replaced_at, "", policy);
        format!("{} ({replaced})", self.was.describe(policy))
    }
}

pub fn signed(what: &str, by: &str, at: Timestamp, reason: &str, policy: &Policy) -> String {
    let colon = if reason.is_empty() { "" } else { ": " };
    format!("{what}, by {by} on {}{colon}{reason}", show_time(at, policy))
}
