//! Finds a mistake in a problem's set-up from how the whole class failed, and withholds the marks.

use std::iter::repeat;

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
        let with = |status| results.iter().map(|it| &**it).filter(move |it| it.status == status);
        let (ran, unbuilt) = (with(Status::Graded).collect_vec(), with(Status::CompileError));
        let unbuilt = unbuilt.collect_vec();
        let both: &[Status] = &[Status::Graded, Status::CompileError];
        let doubt = in_copies(&[&ran[..], &unbuilt].concat()).map(|why| (both, why));
        let doubt = doubt.or_else(|| match ran.is_empty() {
            true => in_builds(&unbuilt).map(|why| (&[Status::CompileError][..], why)),
            false => in_runs(&ran).map(|why| (&[Status::Graded][..], why)),
        });
        let Some((statuses, why)) = doubt else {
            withhold_borrowers(&mut results);
            continue;
        };
        let message = format!(
            "The set-up of {} looks wrong. {why} Then grade again. If it is right as it is, set \
             `trust_setup = true` and run `grader report`.",
            problem.id
        );
        results
            .into_iter()
            .filter(|it| statuses.contains(&it.status))
            .for_each(|it| withhold(it, &message, FOR_STUDENTS));
    }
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
    result.before_doubt = Some(BeforeDoubt { status, message });
    result.student_message = Some(for_student.to_owned());
}

fn release(result: &mut ProblemRecord) {
    if let Some(BeforeDoubt { status, message }) = result.before_doubt.take() {
        (result.status, result.message, result.student_message) = (status, message, None);
    }
}

/// Nearly everybody wrote a file that is provided. Copies that are mostly alike are an old handout's.
fn in_copies(results: &[&ProblemRecord]) -> Option<String> {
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
    grouped(copies).into_values().find(is_written).map(|copies| advice(copies[0]))
}

fn is_nearly_all(some: usize, all: usize) -> bool {
    some >= FEWEST_STUDENTS && some * 5 >= all * 4
}

fn in_builds(results: &[&ProblemRecord]) -> Option<String> {
    let causes = results.iter().map(|result| &*result.outside).collect_vec();
    let is_a_failure = |cause: &OutsideCause| {
        !matches!(cause, OutsideCause::EditedCopy { .. } | OutsideCause::LibraryNamesake { .. })
    };
    let cause = shared(&causes).into_iter().find(is_a_failure)?;
    Some(format!("None of the {} programs compiles. {}", results.len(), advice(&cause)))
}

fn in_runs(results: &[&ProblemRecord]) -> Option<String> {
    let by_test = by_test(results);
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
        !matches!(cause, OutsideCause::NamedFile(_) | OutsideCause::CrashInProvided)
            || tests.len() * 2 > by_test.len()
    };
    let (cause, tests) = tests_by_cause.into_iter().find(is_telling)?;
    let tests = match tests.len() == by_test.len() {
        true => "every test".to_owned(),
        false => listed(tests),
    };
    Some(format!("All {} students who ran fail {tests}. {}", results.len(), advice(&cause)))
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

fn advice(cause: &OutsideCause) -> String {
    let give_it = "Give it with `files`, to one test in NAME.files/, or as the test's input with \
                   `input_file`";
    match cause {
        OutsideCause::AbsentFile(name) => {
            format!("The programs look for {}, which is not there. {give_it}.", shown(name))
        }
        OutsideCause::UnnamedFile => {
            format!("The programs look for a file that is not there. {give_it}.")
        }
        OutsideCause::NamedFile(name) => format!(
            "The programs name {}, which the tests neither give nor judge. {give_it}; or, if the \
             programs write it, judge it with `output_file` or NAME.outputs/.",
            shown(name)
        ),
        OutsideCause::Arguments => {
            "The programs want arguments. Give them with `args`, or to one test in NAME.args."
                .into()
        }
        OutsideCause::ExitStatus(status) => format!(
            "The programs print the right output and exit with status {status}. If they should, \
             write that number in NAME.rc."
        ),
        OutsideCause::Echo => "The expected output is a console log, which shows the input too. \
                               Set `echo_input = true`."
            .into(),
        OutsideCause::PrintedInstead => "The programs print the right output instead of writing \
                                         it to a file. Remove `output_file`, or set \
                                         `allow_stdout = true`."
            .into(),
        OutsideCause::AbsentCode(name) => format!(
            "The programs lack {}. If that is the course's code, add it to `provided` or \
             `libraries`; if provided code calls it, check its name against the handout.",
            shown(name)
        ),
        OutsideCause::Misfit(reason) => {
            format!("Their authors are told \"{reason}\". Check `provided` against the handout.")
        }
        OutsideCause::EditedCopy { file, .. } => format!(
            "The students each have their own version of {}, which the provided one replaced. If \
             they write it, take it out of `provided`.",
            shown(file)
        ),
        OutsideCause::LibraryNamesake { name, .. } => format!(
            "If students must write {name}, import by name in the provided code, and leave it out."
        ),
        OutsideCause::CrashInProvided => "The programs crash in the provided code. Check it, and \
                                          that it reads the inputs as they are written."
            .into(),
        OutsideCause::NoMain => "The programs have no main. Add the driver that calls them to \
                                 `provided`, and name it as `main`."
            .into(),
        OutsideCause::Window => "The programs open a window, and tests have no screen. Supply a \
                                 stand-in without windows in `libraries` or `provided`."
            .into(),
    }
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
        let decided = || cases.iter().filter(|case| case.verdict != Verdict::GraderFault);
        let failed = decided().filter(|case| case.verdict != Verdict::Passed).count();
        HardTest { name, failed, ran: decided().count() }
    };
    let is_hard = |it: &HardTest<'_>| is_nearly_all(it.failed, it.ran);
    by_test(&results).into_iter().map(tally).filter(is_hard).collect()
}

fn by_test<'a>(results: &[&'a ProblemRecord]) -> BTreeMap<&'a str, Vec<&'a CaseRecord>> {
    grouped(results.iter().flat_map(|result| &result.cases).map(|case| (&*case.name, case)))
}
