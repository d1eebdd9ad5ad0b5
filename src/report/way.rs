//! The way in which a test failed, by which failures are grouped.

use crate::prelude::*;

/// What must match, beside the verdict, for one comment to fit two failures.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub enum Way<'a> {
    /// Two prompts are the same mistake, whatever they say.
    Causes(Vec<&'a str>),
    Printed {
        line: usize,
        actual: Option<&'a str>,
    },
    Threw(&'a str),
    /// Where a unit test stopped, and the value that it got or else what it said.
    Unit(UnitCause, Option<usize>, &'a str),
    Unknown,
}

impl<'a> Way<'a> {
    pub fn of(case: &'a CaseRecord) -> Self {
        let Some(failure) = &case.failure else { return Self::Unknown };
        let is_thrown = |word: &&str| {
            ["Exception", "Error"].iter().any(|end| word.ends_with(end) && word != end)
        };
        let thrown = words_of(&failure.stderr).find(is_thrown);
        if let Some(unit) = &failure.unit {
            let telling = match unit.cause {
                UnitCause::Error => thrown,
                _ => failure.difference.as_ref().and_then(|it| it.actual.as_deref()),
            };
            // A loop is stopped wherever it happens to be.
            let at = unit.assertion.as_ref().filter(|_| unit.cause != UnitCause::Unfinished);
            return Self::Unit(
                unit.cause,
                at.map(|it| it.line),
                telling.unwrap_or(&failure.message),
            );
        }
        if case.verdict == Verdict::Crashed {
            return thrown.map_or(Self::Unknown, Self::Threw);
        }
        let certain = failure.hints.iter().filter(|hint| hint.certain);
        let causes: Vec<&str> = certain.map(|hint| hint.kind.as_str()).collect();
        match &failure.difference {
            _ if !causes.is_empty() => Self::Causes(causes),
            Some(at) if case.verdict == Verdict::WrongOutput => {
                Self::Printed { line: at.line, actual: at.actual.as_deref() }
            }
            _ => Self::Unknown,
        }
    }
}
