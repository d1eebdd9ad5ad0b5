//! Finds a small input on which a program disagrees with the reference.
//!
//! Every stage asks one question: which is the first of these inputs that fails? The answer does
//! not depend on how many threads look for it, so a seed and a budget settle the whole hunt.

mod adopt;
mod class;

mod oracle;
mod plan;
mod shrink;
mod submission;
mod target;
mod trial;

use std::time::{Duration, Instant};

pub use adopt::{add_find, check_case_name};
pub use class::{ClassHunt, after_grading};
use oracle::Recipe;
pub use oracle::{Oracle, Validator, digest_of_words};
pub use submission::hunt_submission;
pub use target::{only_program, program_for};
use trial::Trials;

use crate::prelude::*;
use crate::runner::Runnable;

/// How many changes to a find are put to the validator.
const MOST_CHANGES: usize = 2000;
/// What is kept of each text for the feedback.
const KEPT_LINES: usize = 80;
const KEPT_WIDTH: usize = 240;

#[derive(Debug, Clone, Copy)]
pub struct Budget {
    pub seed: u64,
    /// How many inputs are generated in looking for a failure.
    pub inputs: usize,
    /// The largest size that the generator is asked for.
    pub max_size: u32,
    /// The backstop, and the only part that depends on the machine.
    pub time: Duration,
}

impl Budget {
    pub const DEFAULT: Self =
        Self { seed: 1, inputs: 1000, max_size: 30, time: Duration::from_secs(120) };
}

/// What one hunt came to. The counts are of the search, up to the first failure.
#[derive(Debug, Clone, Default)]
pub struct Report {
    /// Different inputs on which the program agreed with the reference.
    pub agreed: u64,
    /// Inputs that the generator had already given.
    pub repeated: u64,
    /// Generated inputs that the validator refused, and the first one's reason.
    pub refused: u64,
    pub refusal: Option<String>,
    /// Failures that did not happen again in a fresh process.
    pub unconfirmed: u64,
    /// How the validator or the reference failed on an input passed over in shrinking the find.
    pub mishap: Option<String>,
    /// The time backstop ended it.
    pub out_of_time: bool,
    pub found: Option<Find>,
}

/// A valid input on which the program failed in a fresh process.
#[derive(Debug, Clone)]
pub struct Find {
    pub input: Arc<[u8]>,
    pub expected: Arc<[u8]>,
    pub actual: Vec<u8>,
    pub verdict: Verdict,
    pub failure: Failure,
}

impl Report {
    /// For the saved results, bounded and printable.
    pub fn record(&self) -> Hunt {
        let found = self.found.as_ref().map(Find::counterexample);
        Hunt { agreed: self.agreed, found, basis: None, is_secret: false }
    }

    /// What the instructor should know about how far it can be trusted.
    pub fn doubts(&self) -> Vec<String> {
        let refused = self.refusal.as_ref().map(|first| {
            let inputs = count(self.refused as usize, "generated input");
            format!("the validator refused {inputs}, the first with {first}")
        });
        let unconfirmed = (self.unconfirmed > 0).then(|| {
            let failures = count(self.unconfirmed as usize, "failure");
            format!("{failures} did not happen again; the program may not run alike every time")
        });
        let mishap = self.mishap.as_ref().map(|how| format!("while shrinking the input, {how}"));
        let late = "time ran out before the budget did, so another run may get further";
        let late = self.out_of_time.then(|| late.to_owned());
        [refused, unconfirmed, mishap, late].into_iter().flatten().collect()
    }
}

impl Find {
    fn counterexample(&self) -> Counterexample {
        let [input, expected, actual] = [&*self.input, &self.expected, &self.actual]
            .map(|text| excerpt(text, KEPT_LINES, KEPT_WIDTH));
        let causes =
            self.failure.hints.iter().map(|hint| format!(" {} {}", hint.label(), hint.text));
        let message = self.failure.message.clone() + &causes.collect::<String>();
        Counterexample { input, expected, actual, verdict: self.verdict, message }
    }

    fn reached_a_limit(&self) -> bool {
        !matches!(self.verdict, Verdict::WrongOutput | Verdict::Crashed)
    }
}

/// Hunts on `threads` threads. A failure of one of the instructor's programs is an error.
pub fn hunt(
    oracle: &Oracle<'_>,
    target: &Runnable<'_>,
    budget: Budget,
    threads: usize,
) -> Result<Report> {
    let mut trials = Trials::new(oracle, target, threads, Instant::now().checked_add(budget.time));
    let recipes = plan::search(budget);
    let mut report = Report::default();
    if let Some((index, find)) = trials.search(&recipes, &mut report)? {
        let more = plan::second_look(budget, recipes[index].size);
        let find = smallest(oracle, &mut trials, find, &more)?;
        oracle.confirm(trials.instructor(), &find)?;
        report.found = Some(find);
    } else if let Some(refusal) = report.refusal.as_ref().filter(|_| report.agreed == 0) {
        return Err(oracle.refuses_everything(refusal));
    }
    report.out_of_time = trials.out_of_time;
    report.mishap = trials.mishap.map(|error| error.to_string());
    Ok(report)
}

/// Tries shorter inputs from the generator, and then cuts the best of them down.
fn smallest(
    oracle: &Oracle<'_>,
    trials: &mut Trials<'_, '_>,
    mut best: Find,
    more: &[Recipe],
) -> Result<Find> {
    let mut shorter = trials.generate(more)?;
    shorter.retain(|input| input.len() < best.input.len());
    shorter.sort_by_key(|input| input.len());
    if let Some((_, find)) = trials.first_failure(&shorter)? {
        best = find;
    }
    // Only a validator can tell that a changed input is still a fair one.
    let mut changes = if oracle.can_vouch() { MOST_CHANGES } else { 0 };
    while changes > 0 {
        let candidates = shrink::candidates(&best.input, changes);
        let Some((index, find)) = trials.first_failure(&candidates)? else { break };
        // A run that reaches a limit takes seconds, so one such step is enough.
        changes = if find.reached_a_limit() { 0 } else { changes - index - 1 };
        best = find;
    }
    Ok(best)
}
