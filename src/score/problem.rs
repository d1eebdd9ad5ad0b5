//! The mark that one problem's tests give.

use super::case_groups::group_losses;
use super::code_costs::code_costs;
use super::formula::{Formula, has_weights, weigh};
use super::{Flag, FlagKind, ProblemMarks};
use crate::prelude::*;

/// A problem's settings, prepared once for a whole class.
pub(super) struct ProblemScorer<'a> {
    pub problem: &'a Problem,
    latest_suite: Option<&'a SuiteRecord>,
    has_weights: bool,
}

impl<'a> ProblemScorer<'a> {
    pub fn new(problem: &'a Problem, record: &'a RunRecord) -> Self {
        let has_weights = has_weights(problem);
        Self { problem, latest_suite: record.suites.get(&problem.id), has_weights }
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
        let mut of_tests = ProblemMarks {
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
            deducted: Marks::zero(),
            awaits_regrade: false,
            is_overridden: false,
        };
        // Exact sums are slow, and most problems have nothing to deduct for.
        let reads_code = !self.problem.rules.list.is_empty() || !self.problem.style.is_empty();
        if let Some(record) = record.filter(|it| reads_code && it.status == Status::Graded) {
            self.deduct(record, &mut of_tests, flags);
        }
        of_tests
    }

    fn deduct(&self, record: &ProblemRecord, from: &mut ProblemMarks, flags: &mut Vec<Flag>) {
        let Some(earned) = from.marks.take() else { return };
        let Some(costs) = code_costs(self.problem, record, flags) else {
            from.reason = "withheld: it must be graded again".to_owned();
            from.awaits_regrade = true;
            return;
        };
        from.reason.extend(costs.iter().map(|(cost, why)| format!("; less {cost} for {why}")));
        from.deducted = costs.into_iter().map(|it| it.0).sum::<Marks>().min(earned.clone());
        from.marks = Some(&earned - &from.deducted);
    }

    fn judge(&self, record: &ProblemRecord, flags: &mut Vec<Flag>) -> (Option<Marks>, String) {
        let id = &self.problem.id;
        let mut withhold = |reason: &str| {
            flags.push(Flag::withheld(id, record.message.as_deref().or(Some(reason))));
            (None, format!("withheld: {reason}"))
        };
        let own_suite = self.latest_suite.filter(|latest| latest.digest == record.suite);
        let faulted = record.cases.iter().any(|case| case.verdict == Verdict::GraderFault)
            || own_suite.is_some_and(|suite| record.cases.len() < suite.inputs.len());
        match record.status {
            Status::Missing => return (Some(Marks::zero()), "not handed in".to_owned()),
            Status::CompileError => return (Some(Marks::zero()), "does not compile".to_owned()),
            Status::NeedsAttention => return withhold("a person must look at it"),
            Status::Graded if !faulted => {}
            Status::Graded | Status::GraderFault => return withhold("the grader failed"),
        }
        let Some(formula) = Formula::over(self.problem, &record.cases) else {
            return withhold("no test has any weight");
        };
        let passed =
            || record.cases.iter().filter(|it| it.verdict == Verdict::Passed).map(|it| &*it.name);
        let mut reason =
            format!("passed {} of {}", record.passed(), count(record.cases.len(), "test"));
        if self.has_weights {
            reason +=
                &format!(", weighing {} of {}", weigh(self.problem, passed()), formula.possible);
        }
        let has_credit = record.cases.iter().any(|case| case.credit().is_some());
        let rules = match (has_credit, !group_losses(self.problem, record).is_empty()) {
            (true, true) => Some("credit and groups"),
            (true, false) => Some("partial credit"),
            (false, true) => Some("groups"),
            (false, false) => None,
        };
        if let Some(rules) = rules {
            reason += &format!(", counted as {} with {rules}", formula.weight_earned());
        }
        if self.latest_suite.is_some() && own_suite.is_none() {
            reason += ", in an earlier version of the suite";
            let text = format!("{id} was graded against an older suite; grade it again");
            flags.push(Flag::new(FlagKind::Outdated, text));
        }
        (Some(formula.marks()), reason)
    }
}
