//! Finds a mistake in a problem's set-up from how the whole class failed, and withholds the marks.

use std::iter::repeat;

use super::setup_advice::advice;
use crate::prelude::*;

/// Fewer students could easily share a mistake of their own.
const FEWEST_STUDENTS: usize = 3;

const FOR_STUDENTS: &str = "The whole class failed in the same way, so the course's set-up is \
                            being checked before this is marked.";

/// Withholds each problem whose set-up is in doubt, and releases those whose no longer is.
pub fn review(assignment: &Assignment, record: &mut RunRecord) {
    for problem in &assignment.problems {
        let latest = record.suites.get(&problem.id).map(|suite| suite.digest);
        let results = record.students.iter_mut().flat_map(|student| &mut student.problems);
        // Results of an earlier suite stay as they are, since most of their class may have left it.
        let mut results = results
            .filter(|it| it.id == problem.id && (problem.trust_setup || Some(it.suite) == latest))
            .collect_vec();
        results.iter_mut().for_each(|result| release(result));
        if problem.trust_setup {
            continue;
        }
        let all = results.iter().map(|it| &**it).collect_vec();
        let doubt = in_copies(&all).or_else(|| in_starts(&all));
        let doubt = doubt.or_else(|| in_builds(&all)).or_else(|| in_runs(&all));
        let Some(Doubt { why, covers }) = doubt else {
            withhold_borrowers(&mut results);
            continue;
        };
        let message = format!(
            "The set-up of {} looks wrong. {why} Then grade again. If it is right as it is, set \
             `trust_setup = true` and run `grader report`.",
            problem.id
        );
        (results.into_iter().filter(|it| covers(it)))
            .for_each(|it| withhold(it, &message, FOR_STUDENTS));
    }
}

struct Doubt {
    why: String,
    /// Whether it withholds a result.
    covers: Box<dyn Fn(&ProblemRecord) -> bool>,
}

impl Doubt {
    fn new(why: String, covers: impl Fn(&ProblemRecord) -> bool + 'static) -> Self {
        Self { why, covers: Box::new(covers) }
    }
}

fn has_run(result: &ProblemRecord) -> bool {
    result.status == Status::Graded
}

fn is_unbuilt(result: &ProblemRecord) -> bool {
    result.status == Status::CompileError
}

fn is_marked_code(result: &ProblemRecord) -> bool {
    has_run(result) || is_unbuilt(result)
}

fn those<'a>(
    results: &[&'a ProblemRecord],
    test: fn(&ProblemRecord) -> bool,
) -> Vec<&'a ProblemRecord> {
    results.iter().copied().filter(|it| test(it)).collect()
}

fn shared_by(results: &[&ProblemRecord]) -> Vec<OutsideCause> {
    shared(&results.iter().map(|result| &*result.outside).collect_vec())
}

/// Where half of the class wrote its own `Stack`, the rest must not pass on the standard library's.
fn withhold_borrowers(results: &mut [&mut ProblemRecord]) {
    let causes = results.iter().flat_map(|result| &result.outside);
    let choices = grouped(causes.filter_map(|cause| match cause {
        OutsideCause::LibraryNamesake { name, is_own } => Some((name.clone(), *is_own)),
        _ => None,
    }));
    for (name, choices) in choices {
        let writers = choices.iter().filter(|is_own| **is_own).count();
        if writers * 2 < choices.len() {
            continue;
        }
        let what = format!(
            "This work has no {name}, so the provided code used the standard library's instead."
        );
        let cause = OutsideCause::LibraryNamesake { name, is_own: false };
        let message = format!(
            "{what} {writers} of {} students wrote their own. {} Then grade again. If they need \
             not, set `trust_setup = true` and run `grader report`.",
            choices.len(),
            advice(&cause)
        );
        (results.iter_mut())
            .filter(|it| it.status == Status::Graded && it.outside.contains(&cause))
            .for_each(|it| withhold(it, &message, &what));
    }
}

fn withhold(result: &mut ProblemRecord, message: &str, for_student: &str) {
    let status = std::mem::replace(&mut result.status, Status::NeedsAttention);
    let message = result.message.replace(printable(message));
    let student_message = result.student_message.replace(for_student.to_owned());
    result.before_doubt = Some(BeforeDoubt { status, message, student_message });
}

fn release(result: &mut ProblemRecord) {
    if let Some(BeforeDoubt { status, message, student_message }) = result.before_doubt.take() {
        (result.status, result.message, result.student_message) =
            (status, message, student_message);
    }
}

/// Nearly everybody wrote a file that is provided. Copies that are mostly alike are an old handout's.
fn in_copies(all: &[&ProblemRecord]) -> Option<Doubt> {
    let results = those(all, is_marked_code);
    let copies =
        results.iter().flat_map(|result| &result.outside).filter_map(|cause| match cause {
            OutsideCause::EditedCopy { file, .. } => Some((file, cause)),
            _ => None,
        });
    let is_written = |copies: &Vec<&OutsideCause>| {
        let alike = copies.iter().sorted().dedup_with_count().map(|(count, _)| count).max();
        is_nearly_all(copies.len(), results.len())
            && !is_nearly_all(alike.unwrap_or(0), copies.len())
    };
    let copies = grouped(copies).into_values().find(is_written)?;
    Some(Doubt::new(advice(copies[0]), is_marked_code))
}

pub fn is_nearly_all(some: usize, all: usize) -> bool {
    some >= FEWEST_STUDENTS && some * 5 >= all * 4
}

/// Most of the class wrote code that only a driver could call, and none of that code passes a test.
fn in_starts(all: &[&ProblemRecord]) -> Option<Doubt> {
    let handed_in = those(all, |it| it.status != Status::Missing || !it.outside.is_empty());
    let is_telling = |cause: &OutsideCause| {
        let (with, without): (Vec<&ProblemRecord>, Vec<_>) =
            handed_in.iter().partition(|it| it.outside.contains(cause));
        // Once somebody has the program, the rest may just have left the problem out.
        let may_be_skipped = without.iter().any(|it| it.program.is_some())
            && with.iter().any(|it| it.status == Status::Missing);
        matches!(cause, OutsideCause::UnrunDriver(_) | OutsideCause::Uncalled(_))
            && with.iter().all(|it| it.passed() == 0)
            && !may_be_skipped
    };
    let cause = shared_by(&handed_in).into_iter().find(is_telling)?;
    let why = advice(&cause);
    Some(Doubt::new(why, move |it| it.status != Status::GraderFault && it.outside.contains(&cause)))
}

fn in_builds(all: &[&ProblemRecord]) -> Option<Doubt> {
    let (results, unbuilt) = (those(all, is_marked_code), those(all, is_unbuilt).len());
    let is_everyone = unbuilt == results.len();
    // One student who hands in the course's interface too must not leave the rest with 0.
    let is_telling = |cause: &OutsideCause| match cause {
        OutsideCause::AbsentCode(_) => true,
        OutsideCause::Misfit(_) => is_everyone,
        _ => false,
    };
    let cause = shared_by(&results).into_iter().find(is_telling)?;
    let who = match is_everyone {
        true => format!("None of the {unbuilt} programs compiles."),
        false => format!("{unbuilt} of the {} programs do not compile.", results.len()),
    };
    let why = format!("{who} {}", advice(&cause));
    Some(Doubt::new(why, move |it| is_unbuilt(it) && (is_everyone || it.outside.contains(&cause))))
}

fn in_runs(all: &[&ProblemRecord]) -> Option<Doubt> {
    let results = those(all, has_run);
    // Usually no failure shows any sign, and a large class's tests need not be sorted.
    let mut failures = results.iter().flat_map(|it| &it.cases).flat_map(|case| &case.failure);
    failures.find(|failure| !failure.outside.is_empty())?;
    let by_test = by_test(&results);
    let failed_by_all = by_test.iter().filter_map(|(name, cases)| {
        let causes: Option<Vec<_>> =
            cases.iter().map(|case| Some(&*case.failure.as_ref()?.outside)).collect();
        Some((*name, causes?))
    });
    let tests_by_cause = grouped(
        failed_by_all.flat_map(|(name, causes)| shared(&causes).into_iter().zip(repeat(name))),
    );
    // A name in the code proves little, unless most tests fail.
    let is_telling = |(cause, tests): &(OutsideCause, Vec<&str>)| {
        use OutsideCause::{CrashInProvided, CrashInTests, NamedFile, RunCommand};
        !matches!(cause, NamedFile(_) | CrashInProvided | CrashInTests | RunCommand(_))
            || tests.len() * 2 > by_test.len()
    };
    let (cause, tests) = tests_by_cause.into_iter().find(is_telling)?;
    let ran = tests.iter().map(|test| by_test[test].len()).min()?;
    let tests = match tests.len() == by_test.len() {
        true => "every test".to_owned(),
        false => listed(tests),
    };
    let why = format!("All {ran} students who ran fail {tests}. {}", advice(&cause));
    Some(Doubt::new(why, has_run))
}

/// The causes that most of the students show, the surest first. The rest may never have got so far.
fn shared(students: &[&[OutsideCause]]) -> Vec<OutsideCause> {
    let mut showing: BTreeMap<&OutsideCause, usize> = BTreeMap::new();
    students.iter().flat_map(|it| *it).for_each(|cause| {
        *showing.entry(cause).or_default() += 1;
    });
    let is_enough = |count: usize| count >= FEWEST_STUDENTS && count * 2 > students.len();
    let is_shared = |(cause, count): &(&OutsideCause, usize)| match cause {
        // One program reports a missing file; another hides the error, or does not name it.
        OutsideCause::AbsentFile(name) => {
            let agreeing = [OutsideCause::NamedFile(name.clone()), OutsideCause::UnnamedFile];
            let agrees = |causes: &&&[OutsideCause]| {
                causes.iter().any(|it| it == *cause || agreeing.contains(it))
            };
            is_enough(students.iter().filter(agrees).count())
        }
        _ => is_enough(*count),
    };
    showing.into_iter().filter(is_shared).map(|(cause, _)| cause.clone()).collect()
}

pub struct HardTest<'a> {
    pub name: &'a str,
    pub failed: usize,
    pub ran: usize,
}

/// The tests of a problem that at least four in five fail, of the students who ran them.
pub fn nearly_all_fail<'a>(record: &'a RunRecord, problem: &str) -> Vec<HardTest<'a>> {
    let results = record.results().filter(|result| result.id == problem).collect_vec();
    let tally = |(name, cases): (&'a str, Vec<&CaseRecord>)| {
        let failed = cases.iter().filter(|case| case.verdict != Verdict::Passed).count();
        HardTest { name, failed, ran: cases.len() }
    };
    let is_hard = |it: &HardTest<'_>| is_nearly_all(it.failed, it.ran);
    by_test(&results).into_iter().map(tally).filter(is_hard).collect()
}

fn by_test<'a>(results: &[&'a ProblemRecord]) -> BTreeMap<&'a str, Vec<&'a CaseRecord>> {
    let cases = results.iter().flat_map(|result| &result.cases);
    grouped(cases.filter(|case| case.verdict.is_of_a_run()).map(|case| (&*case.name, case)))
}
