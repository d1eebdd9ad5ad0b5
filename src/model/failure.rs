//! Why one case failed. It is part of the record, whose rules for text hold here too.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::{Marks, OutsideCause};

/// A whole class's are held at once, so what never grows is boxed, which is smaller.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Failure {
    /// One sentence on what went wrong. It may quote the output or the checker.
    pub message: String,
    pub difference: Option<Difference>,
    /// An excerpt of standard error; often a stack trace.
    pub stderr: Box<str>,
    pub hints: Vec<Hint>,
    /// What the checker wrote for staff alone.
    pub staff_message: Option<Box<str>>,
    /// What might explain it, other than the student's code.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub outside: Vec<OutsideCause>,
    /// What the case earns all the same, where the problem gives partial credit.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub credit: Option<Credit>,
    /// Which outputs were wrong, where a case has others than the usual one. `difference` is in
    /// the first.
    #[serde(default, skip_serializing_if = "<[_]>::is_empty")]
    pub outputs: Box<[String]>,
    /// An excerpt of the console log, where the input was echoed.
    #[serde(default, skip_serializing_if = "str::is_empty")]
    pub dialogue: Box<str>,
    /// For a unit test. `difference` is then between an assertion's values, and `stderr` is a trace.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub unit: Option<Box<UnitFailure>>,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct UnitFailure {
    #[serde(default)]
    pub cause: UnitCause,
    /// Where the test was when it failed.
    pub assertion: Option<Quote>,
    /// The innermost line of the student's that was running.
    pub own_line: Option<Quote>,
    /// An excerpt of what the test and the student's code printed, on either stream.
    pub printed: String,
}

#[derive(
    Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
#[serde(rename_all = "kebab-case")]
pub enum UnitCause {
    #[default]
    Assertion,
    /// One that the test did not expect.
    Error,
    /// The test could not be compiled with the student's code.
    MissingCode,
    Skipped,
    /// The framework would not run it.
    Refused,
    /// Its process ended, or was stopped.
    Unfinished,
}

/// One statement of a source.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Quote {
    pub file: String,
    pub line: usize,
    pub text: String,
}

/// A share of one case's weight, as an exact fraction below 1.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Credit {
    pub earned: u64,
    pub out_of: u64,
}

impl Credit {
    /// Nothing, if a damaged record holds a fraction that is not below 1.
    pub fn share(self) -> Marks {
        match self.earned < self.out_of {
            true => Marks::from(self.earned) / Marks::from(self.out_of),
            false => Marks::zero(),
        }
    }
}

/// A percentage, which never rounds up to 100%.
impl fmt::Display for Credit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let percent = self.share() * Marks::from(100_u32);
        write!(f, "{}%", percent.min(Marks::from(9999_u32) / Marks::from(100_u32)))
    }
}

/// Where an output first departs from the expected one.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Difference {
    /// In the program's output, from 1.
    pub line: usize,
    pub column: usize,
    /// The two lines around that column; `None` where there is no such line.
    pub expected: Option<Box<str>>,
    pub actual: Option<Box<str>>,
    /// How many characters of `actual` come before the difference.
    #[serde(default)]
    pub caret: usize,
    /// A few lines of diff. Each starts with `-` (expected), `+` (printed), a space (both)
    /// or `…` (more was left out).
    pub diff: Box<str>,
}

/// The cause of a near miss.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Hint {
    /// A stable kebab-case name for grouping, such as `punctuation`.
    pub kind: String,
    pub text: String,
    /// Otherwise it is shown as likely.
    pub certain: bool,
    /// The `grader.toml` line that would forgive it.
    pub forgiven_by: Option<String>,
    /// The runtime's error, without this run's values and place. Students are grouped by it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
}

impl Hint {
    pub fn new(kind: &str, certain: bool, text: impl Into<String>) -> Self {
        Self { kind: kind.to_owned(), text: text.into(), certain, forgiven_by: None, error: None }
    }

    pub fn about(self, error: String) -> Self {
        Self { error: Some(error), ..self }
    }

    pub fn label(&self) -> &'static str {
        if self.certain { "Cause:" } else { "Likely cause:" }
    }
}
