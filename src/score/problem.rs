//! The mark that one problem's tests give.

use std::collections::HashMap;

use super::{Flag, FlagKind, ProblemMarks};
use crate::model::{Digest, Marks, Problem, ProblemRecord, RunRecord, Status, Verdict};
use crate::text::count;

/// A problem's settings, prepared once for a whole class.
pub(super) struct Scheme<'a> {
    pub problem: &'a Problem,
    latest_suite: Option<Digest>,
    /// Only the weights that are not 1.
    weights: HashMap<&'a str, &'a Marks>,
}

impl<'a> Scheme<'a> {
    pub fn new(problem: &'a Problem, record: &RunRecord) -> Self {
        let one = Marks::from(1_u32);
        let weighted = problem.cases.iter().filter(|case| case.weight != one);
        Self {
            problem,
            latest_suite: record.suites.get(&problem.id).map(|suite| suite.digest),
            weights: weighted.map(|case| (case.name.as_str(), &case.weight)).collect(),
        }
    }

    pub fn mark(&self, record: Option<&ProblemRecord>, flags: &mut Vec<Flag>) -> ProblemMarks {
        let id = &self.problem.id;
        let (marks, reason) = match record {
            Some(record) => self.judge(record, flags),
            None => {
                let text = format!("{id} has not been graded; run `grader grade` again");
                flags.push(Flag::new(FlagKind::Outdated, text));
                (None, "not graded yet".to_owned())
            }
        };
        ProblemMarks {
            id: id.clone(),
            status: record.map_or(Status::NeedsAttention, |record| record.status),
            passed: record.map_or(0, ProblemRecord::passed),
            tests: match record {
                Some(record) if !record.cases.is_empty() => record.cases.len(),
                _ => self.problem.cases.len(),
            },
            marks,
            maximum: self.problem.marks.clone(),
            reason,
        }
    }

    fn judge(&self, record: &ProblemRecord, flags: &mut Vec<Flag>) -> (Option<Marks>, String) {
        let id = &self.problem.id;
        let mut withhold = |reason: &str| {
            let detail = record.message.as_deref().and_then(|message| message.lines().next());
            flags
                .push(Flag::new(FlagKind::Withheld, format!("{id}: {}", detail.unwrap_or(reason))));
            (None, format!("withheld: {reason}"))
        };
        let faulted = record.cases.iter().any(|case| case.verdict == Verdict::GraderFault);
        match record.status {
            Status::Missing => return (Some(Marks::zero()), "not handed in".to_owned()),
            Status::CompileError => return (Some(Marks::zero()), "does not compile".to_owned()),
            Status::NeedsAttention => return withhold("a person must look at it"),
            Status::Graded if !faulted => {}
            Status::Graded | Status::GraderFault => return withhold("the grader failed"),
        }
        let (earned, possible) = (self.weigh(record, true), self.weigh(record, false));
        if possible.is_zero() {
            return withhold("no test has any weight");
        }
        let mut reason =
            format!("passed {} of {}", record.passed(), count(record.cases.len(), "test"));
        if !self.weights.is_empty() {
            reason += &format!(", weighing {earned} of {possible}");
        }
        if self.latest_suite.is_some_and(|latest| latest != record.suite) {
            reason += ", in an earlier version of the suite";
            let text = format!("{id} was graded against an older suite; grade it again");
            flags.push(Flag::new(FlagKind::Outdated, text));
        }
        (Some(&self.problem.marks * &earned / possible), reason)
    }

    /// Cases of weight 1 are counted rather than added, since exact sums are slow.
    fn weigh(&self, record: &ProblemRecord, only_passed: bool) -> Marks {
        let (mut plain, mut weighted) = (0_usize, Marks::zero());
        for case in &record.cases {
            if !only_passed || case.verdict == Verdict::Passed {
                match self.weights.get(case.name.as_str()) {
                    Some(weight) => weighted = &weighted + weight,
                    None => plain += 1,
                }
            }
        }
        weighted + Marks::from(plain)
    }
}
