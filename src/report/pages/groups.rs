//! Students who fail for one cause.

use std::cmp::Reverse;

use super::wording::{case_words, status_words};
use crate::lang;
use crate::prelude::*;
use crate::report::way::Way;

const CAUSES_NAMED: usize = 2;

/// One way of failing one problem.
pub struct FailureGroup<'a> {
    /// The first member's results, which stand for all.
    pub example: &'a ProblemRecord,
    /// Positions in the record's students.
    pub members: Vec<usize>,
    /// The compiler's or the runtime's errors, in words that are true of every member.
    errors: Vec<String>,
}

impl FailureGroup<'_> {
    /// Such as "wrong output on a, b; crashed on c: ArithmeticException (/ by zero)".
    pub fn summary(&self) -> String {
        let tests = failed(self.example).map(|it| ((it.verdict, case_words(it)), &*it.name));
        let clause = |((_, words), names): ((Verdict, &str), Vec<&str>)| {
            let list = match names.len() {
                all if all > 1 && all == self.example.cases.len() => format!("all {all} tests"),
                _ => listed(names),
            };
            format!("{words} on {list}")
        };
        let what = unless_blank(&grouped(tests).into_iter().map(clause).join("; "));
        let what = what.unwrap_or_else(|| status_words(self.example.status).to_owned());
        let errors = self.errors.iter().take(CAUSES_NAMED).map(|it| clip(it, 160)).join("; ");
        if errors.is_empty() { what } else { format!("{what}: {errors}") }
    }

    /// Largest first, but those who handed in nothing come last: there is nothing to explain.
    pub fn rank(&self) -> impl Ord + use<> {
        let status = self.example.status;
        (status == Status::Missing, Reverse(self.members.len()), status != Status::Graded)
    }
}

/// What two students' failures of one test must share.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Resemblance<'a> {
    test: &'a str,
    verdict: Verdict,
    way: Way<'a>,
    outputs: &'a [String],
    hints: Vec<(&'a str, Option<&'a str>)>,
    /// Where nothing above tells the cause: how the run ended, and what it said.
    account: Option<String>,
}

impl<'a> Resemblance<'a> {
    fn of(case: &'a CaseRecord) -> Self {
        let (test, verdict, way) = (&*case.name, case.verdict, Way::of(case));
        let Some(failure) = &case.failure else {
            return Self { test, verdict, way, outputs: &[], hints: Vec::new(), account: None };
        };
        let Failure { message, stderr, hints, outputs, unit, .. } = &**failure;
        let has_error = hints.iter().any(|hint| hint.error.is_some());
        let has_threw = unit.as_ref().is_some_and(|unit| unit.cause == UnitCause::Error);
        let account = match way {
            _ if has_error => None,
            Way::Unit(..) if has_threw => Some(lang::without_values(message)),
            _ if verdict == Verdict::Crashed => {
                // The indented lines of a trace are its frames, which differ with the program.
                let said = stderr.lines().filter(|line| !line.starts_with([' ', '\t']));
                Some(format!("{message} {}", said.map(lang::without_values).join("\n")))
            }
            Way::Unknown => Some(message.clone()),
            _ => None,
        };
        let hints = hints.iter().map(|hint| (&*hint.kind, hint.error.as_deref())).collect();
        Self { test, verdict, way, outputs, hints, account }
    }
}

/// The groups of one problem, in the order of [`FailureGroup::rank`].
pub fn failure_groups<'a>(record: &'a RunRecord, problem: &str) -> Vec<FailureGroup<'a>> {
    let failing = record.students.iter().enumerate().filter_map(|(index, student)| {
        let result = student.problem(problem)?;
        (!result.status.is_withheld() && !result.is_solved()).then_some((index, result))
    });
    let keyed = failing.map(|(index, result)| {
        let (error, gist) = compile_error(result).unzip();
        let failures = failed(result).map(Resemblance::of).collect_vec();
        ((result.status, gist, failures), (index, result, error))
    });
    let groups = grouped(keyed).into_iter().map(|((_, gist, _), members)| {
        let example = members[0].1;
        let same_words = members.iter().map(|(.., error)| error).all_equal_value().ok();
        let hints = failed(example).flat_map(|case| &case.failure).flat_map(|it| &it.hints);
        let thrown = hints.filter(|hint| hint.certain).filter_map(|hint| hint.error.clone());
        let errors = same_words.cloned().unwrap_or(gist).into_iter().chain(thrown).unique();
        let (errors, members) = (errors.collect(), members.iter().map(|it| it.0).collect());
        FailureGroup { example, members, errors }
    });
    groups.sorted_by_key(|group| (group.rank(), group.members[0])).collect()
}

/// The first, as the compiler gave it and without the student's own names.
fn compile_error(result: &ProblemRecord) -> Option<(String, String)> {
    let message = result.message.as_ref().filter(|_| result.status == Status::CompileError)?;
    let profile = result.program.as_ref().and_then(|it| lang::find(&it.language));
    let language = profile.map(|it| lang::with_id(it.id));
    Some(language.map_or_else(|| lang::compile_error(message), |it| it.compile_error(message)))
}

pub fn failed(result: &ProblemRecord) -> impl Iterator<Item = &CaseRecord> {
    result.cases.iter().filter(|case| case.verdict != Verdict::Passed)
}
