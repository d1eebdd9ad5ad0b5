//! Names the cause of a near miss.
//!
//! A hint is certain only where the evidence proves it: undoing that one thing makes the output
//! pass, or the runtime itself said so. Any other is marked as likely. None blames what the
//! expected output has too. Cost is linear in the output.

mod cut_short;
mod echo;
mod extra;
mod file_name;
mod format;
mod invisible;
mod loose;

use cut_short::EarlyStop;
pub use file_name::misnamed_file;

use crate::judge::compare::{self, Tails};
use crate::lang::{self, FailedRun};
use crate::prelude::*;

/// All that is known about one failed test.
pub struct Evidence<'a> {
    pub verdict: Verdict,
    pub program: &'a Program,
    pub execution: &'a Execution,
    /// What was judged: standard output, or the named file.
    pub output: &'a [u8],
    pub expected: &'a [u8],
    /// What could be echoed in `output`: nothing, unless that is standard output.
    pub input: &'a [u8],
    pub is_echoed: bool,
    /// `None` where a checker judged the output.
    pub comparison: Option<Comparison>,
}

impl<'a> Evidence<'a> {
    /// A checker accepts the expected output at least, so the default comparison stands in for it.
    fn rules(&self) -> Comparison {
        self.comparison.unwrap_or_default()
    }

    /// Nothing before these can be to blame.
    fn tails(&self) -> Tails<'a> {
        Tails::of(self.expected, self.output)
    }

    fn would_pass(&self, output: &[u8]) -> bool {
        compare::matches(self.expected, output, self.rules())
    }
}

pub fn explain(evidence: &Evidence<'_>) -> Vec<Hint> {
    let Evidence { verdict, program, execution, output, .. } = *evidence;
    let (from_output, stopped_early) = match verdict {
        Verdict::Crashed => (None, false),
        // A checker may refuse what the default comparison accepts; then only it knows why.
        Verdict::WrongOutput if evidence.comparison.is_none() && evidence.would_pass(output) => {
            (None, false)
        }
        Verdict::WrongOutput => {
            let stop = EarlyStop::of(evidence);
            (near_miss(evidence).or_else(|| stop.as_ref()?.explain(program)), stop.is_some())
        }
        _ => return Vec::new(),
    };
    let (crashed, stderr) = (verdict == Verdict::Crashed, &execution.stderr);
    let run = FailedRun { program, stderr, crashed, stopped_early };
    lang::with_id(program.language).explain(&run).into_iter().chain(from_output).collect()
}

fn near_miss(evidence: &Evidence<'_>) -> Option<Hint> {
    invisible::explain(evidence).or_else(|| echo::explain(evidence)).or_else(|| {
        match evidence.rules().mode {
            CompareMode::Lines | CompareMode::Exact | CompareMode::Tokens => {
                format::relaxation(evidence).or_else(|| extra::explain(evidence))
            }
            CompareMode::Contains | CompareMode::Numbers | CompareMode::Regex => {
                loose::explain(evidence)
            }
        }
    })
}

/// Lines without their endings or trailing spaces, up to the last that is not blank.
fn lines(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    let text = text.trim_ascii_end();
    let ends = memchr::memchr_iter(b'\n', text).chain((!text.is_empty()).then_some(text.len()));
    let mut start = 0;
    ends.map(move |end| text[std::mem::replace(&mut start, end + 1)..end].trim_ascii_end())
}

#[cfg(test)]
mod tests;
