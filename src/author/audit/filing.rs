//! What the name of its folder says of a solution in a Kattis package.

use crate::prelude::*;

pub struct Filing {
    pub folder: &'static str,
    /// Some test must end in one of these ways, if there are any.
    required: &'static [Verdict],
    /// No test may end so.
    forbidden: Option<Verdict>,
}

use Verdict::{Crashed, MemoryLimit, OutputLimit, ResourceLimit, TimeLimit, WrongOutput};

pub static ACCEPTED: Filing = Filing::new("accepted", &[]);

/// Kattis counts most limits as run-time errors.
pub static WRONG: [Filing; 6] = [
    Filing::new("wrong_answer", &[WrongOutput, OutputLimit]),
    Filing::new("time_limit_exceeded", &[TimeLimit]),
    Filing::new("run_time_error", &[Crashed, MemoryLimit, OutputLimit, ResourceLimit]),
    Filing::new("partially_accepted", &[]),
    Filing::new("rejected", &[]),
    Filing { forbidden: Some(WrongOutput), ..Filing::new("brute_force", &[]) },
];

impl Filing {
    const fn new(folder: &'static str, required: &'static [Verdict]) -> Self {
        Self { folder, required, forbidden: None }
    }

    /// The end of a sentence about a solution that fails, but not as its folder says.
    pub fn misfit(&self, failures: &[Verdict]) -> Option<String> {
        let lacks =
            !self.required.is_empty() && !failures.iter().any(|it| self.required.contains(it));
        let odd = failures.iter().find(|it| lacks || Some(**it) == self.forbidden)?;
        Some(format!("is in {}/, but its verdict is {odd}", self.folder))
    }
}
