//! Programs' times on a problem's `timed` cases, against the reference and the class.
//!
//! Only a pass counts, so that failing early does not look fast; and only programs in the same
//! language are one class.

use crate::prelude::*;

/// What a class took on one problem.
#[derive(Default)]
pub struct ClassTimes {
    /// Results of another version of the suite are not compared.
    suite: Option<Digest>,
    reference: Option<ReferenceTimes>,
    /// By language and case, in order.
    pub cpu_ms: BTreeMap<(String, String), Vec<u64>>,
}

/// One program on one case, in milliseconds of CPU time.
pub struct CaseTime<'a> {
    pub case: &'a CaseRecord,
    pub reference: Option<u64>,
    pub median: Option<u64>,
}

impl ClassTimes {
    pub fn of(record: &RunRecord, problem: &str) -> Self {
        let Some(suite) = record.suites.get(problem) else { return Self::default() };
        let (reference, cpu_ms) = (suite.reference_times.clone(), BTreeMap::new());
        let mut times = Self { suite: Some(suite.digest), reference, cpu_ms };
        let cases = record.results().filter(|it| it.id == problem).flat_map(|it| times.cases(it));
        let passed = cases.filter(|(_, case)| case.verdict == Verdict::Passed);
        times.cpu_ms = grouped(passed.map(|(key, case)| (key, case.cpu_ms)));
        times.cpu_ms.values_mut().for_each(|all| all.sort_unstable());
        times
    }

    pub fn compare<'a>(&self, result: &'a ProblemRecord) -> Vec<CaseTime<'a>> {
        let time = |(key, case): (_, &'a CaseRecord)| CaseTime {
            case,
            reference: self.of_reference(&case.name),
            median: self.cpu_ms.get(&key).map(|all| median(all)),
        };
        self.cases(result).map(time).collect()
    }

    pub fn of_reference(&self, case: &str) -> Option<u64> {
        self.reference.as_ref()?.cpu_ms.get(case).copied()
    }

    /// The reference's, if that is not `language`.
    pub fn other_language(&self, language: &str) -> Option<&str> {
        self.reference.as_ref().map(|it| it.language.as_str()).filter(|other| *other != language)
    }

    fn cases<'a>(
        &self,
        result: &'a ProblemRecord,
    ) -> impl Iterator<Item = ((String, String), &'a CaseRecord)> + use<'a> {
        let program = result.program.as_ref().filter(|_| Some(result.suite) == self.suite);
        let timed = result.cases.iter().filter(|case| case.timed);
        timed.filter_map(move |case| Some(((program?.language.clone(), case.name.clone()), case)))
    }
}

/// Of times that are in order; the higher of the middle two.
pub fn median(times: &[u64]) -> u64 {
    times[times.len() / 2]
}

/// The sums for the program, the reference and the class, over the cases that the program passed.
pub fn totals(times: &[CaseTime<'_>]) -> Option<(u64, Option<u64>, u64)> {
    let passed = || times.iter().filter(|it| it.case.verdict == Verdict::Passed);
    passed().next()?;
    let own = passed().map(|it| it.case.cpu_ms).sum();
    Some((own, passed().map(|it| it.reference).sum(), passed().filter_map(|it| it.median).sum()))
}
