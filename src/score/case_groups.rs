//! Which groups of cases are lost, and to which failures.

use crate::prelude::*;

/// A group whose cases earn nothing. All that it says is fit for the student to read: of any
/// test, it tells only the name and that it failed.
pub struct LostGroup<'a> {
    problem: &'a Problem,
    pub group: &'a CaseGroup,
    /// The groups that had to pass whole, and did not.
    broken: Vec<&'a str>,
    /// The cases that broke them, in the suite's order.
    pub failed: Vec<&'a str>,
}

impl<'a> LostGroup<'a> {
    /// A case that was not run, as under `check --case`, costs no group.
    pub(super) fn all(problem: &'a Problem, cases: &'a [CaseRecord]) -> Vec<Self> {
        let failures = || cases.iter().filter(|case| case.verdict != Verdict::Passed);
        let is_broken = |group: &&CaseGroup| failures().any(|case| group.has(&case.name));
        let all_broken = problem.groups.iter().filter(is_broken).collect_vec();
        let lost = |group: &'a CaseGroup| {
            let broken = all_broken.iter().filter(|it| group.requires(it)).collect_vec();
            let names = failures().map(|case| case.name.as_str());
            (!broken.is_empty()).then(|| Self {
                problem,
                group,
                failed: names.filter(|name| broken.iter().any(|it| it.has(name))).collect(),
                broken: broken.iter().map(|it| it.name.as_str()).collect(),
            })
        };
        problem.groups.iter().filter_map(lost).collect()
    }

    /// Whether `case` is one of its own, and would have earned something.
    pub fn costs(&self, case: &CaseRecord) -> bool {
        self.group.has(&case.name)
            && (case.verdict == Verdict::Passed || case.credit().is_some())
            && self.problem.case(&case.name).is_some_and(|case| !case.weight.is_zero())
    }

    pub fn reason(&self) -> String {
        let name = &self.group.name;
        let needed = match self.broken[..] {
            [only] if only == name => "all of its tests".to_owned(),
            [only] => format!("every test of group {only}"),
            _ => format!("every test of groups {}", listed(&self.broken)),
        };
        let failed = listed(&self.failed);
        format!("Group {name} earns nothing: it needs {needed} to pass, and {failed} failed.")
    }
}

/// A sentence for each group that cost a graded program marks.
pub fn group_losses(problem: &Problem, record: &ProblemRecord) -> Vec<String> {
    let cases = if record.status == Status::Graded { &record.cases[..] } else { &[] };
    let costly = LostGroup::all(problem, cases)
        .into_iter()
        .filter(|lost| cases.iter().any(|case| lost.costs(case)));
    costly.map(|lost| lost.reason()).collect()
}
