//! Students who fail the same tests in the same way, and students who handed in the same code.

use super::wording::{case_words, status_words};
use crate::prelude::*;
use crate::report::way::Way;

/// One way of failing one problem.
pub struct FailureGroup<'a> {
    /// The first member's results, which stand for all.
    pub example: &'a ProblemRecord,
    /// Positions in the record's students.
    pub members: Vec<usize>,
}

impl FailureGroup<'_> {
    /// Such as "wrong output on a, b; crashed on c".
    pub fn summary(&self) -> String {
        let tests = failed(self.example).map(|it| ((it.verdict, case_words(it)), &*it.name));
        let tests = grouped(tests);
        if tests.is_empty() {
            return status_words(self.example.status).to_owned();
        }
        let clause = |((_, words), names): ((Verdict, &str), Vec<&str>)| {
            let list = match names.len() {
                all if all > 1 && all == self.example.cases.len() => format!("all {all} tests"),
                _ => listed(names),
            };
            format!("{words} on {list}")
        };
        tests.into_iter().map(clause).join("; ")
    }
}

/// The groups of one problem, largest first.
pub fn failure_groups<'a>(record: &'a RunRecord, problem: &str) -> Vec<FailureGroup<'a>> {
    let mut groups: BTreeMap<_, FailureGroup<'a>> = BTreeMap::new();
    for (index, student) in record.students.iter().enumerate() {
        let result = student.problem(problem).filter(|result| !result.status.is_withheld());
        if let Some(example) = result.filter(|result| !result.is_solved()) {
            let ways: Vec<_> =
                failed(example).map(|case| (&case.name, case.verdict, Way::of(case))).collect();
            (groups.entry((example.status, ways)))
                .or_insert_with(|| FailureGroup { example, members: Vec::new() })
                .members
                .push(index);
        }
    }
    let mut groups: Vec<_> = groups.into_values().collect();
    groups.sort_by_key(|group| {
        let is_about_tests = group.example.status == Status::Graded;
        (std::cmp::Reverse(group.members.len()), !is_about_tests, group.members[0])
    });
    groups
}

pub fn failed(result: &ProblemRecord) -> impl Iterator<Item = &CaseRecord> {
    result.cases.iter().filter(|case| case.verdict != Verdict::Passed)
}

/// Students whose code for `problems` is the same, byte for byte.
pub struct Identical<'a> {
    pub members: Vec<usize>,
    pub problems: Vec<&'a str>,
}

/// Largest first.
pub fn identical(record: &RunRecord) -> Vec<Identical<'_>> {
    let programs = record.students.iter().enumerate().flat_map(|(index, student)| {
        (student.problems.iter())
            .filter_map(move |it| Some(((&*it.id, it.program.as_ref()?.digest), index)))
    });
    let shared = grouped(programs).into_iter().filter(|(_, members)| members.len() > 1);
    let by_members = grouped(shared.map(|((problem, _), members)| (members, problem)));
    let sets = by_members.into_iter().map(|(members, problems)| Identical { members, problems });
    sets.sorted_by_key(|set| std::cmp::Reverse(set.members.len())).collect()
}
