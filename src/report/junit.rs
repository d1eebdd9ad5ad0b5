//! One submission's results as JUnit XML, which CI services show test by test.

use std::time::Duration;

use quick_junit::{NonSuccessKind, Report, TestCase, TestCaseStatus, TestSuite};

use super::terminal::{case_text, plain};
use super::visibility::{Reader, ShownCase, ShownProblem};
use crate::prelude::*;
use crate::score::Class;

/// A suite for each problem.
pub fn document(class: &Class<'_>) -> Result<String, Fault> {
    let mut report = Report::new(&class.assignment.name);
    for shown in class.record.students.iter().flat_map(|it| Reader::SelfCheck.problems(class, it)) {
        let problem = shown.problem;
        let mut tests: Vec<TestCase> = shown.cases().map(test).collect();
        if shown.status() != Status::Graded {
            tests.push(stopped(shown));
        }
        let mut marks = class.gradebook.students.iter().flat_map(|student| &student.problems);
        if marks.any(|it| it.id == problem.id && !it.deducted.is_zero()) {
            let status = failed(false, "deduction", &shown.code_remarks().join("\n"));
            tests.push(TestCase::new("(rules and style)", status));
        }
        for test in &mut tests {
            test.set_classname(&problem.id);
        }
        let mut suite = TestSuite::new(&problem.id);
        suite.add_test_cases(tests);
        report.add_test_suite(suite);
    }
    let xml =
        report.to_string().map_err(|cause| Fault::new(format!("cannot make XML: {cause}")))?;
    // XML forbids these two, however they are escaped.
    Ok(xml.replace(['\u{FFFE}', '\u{FFFF}'], "\u{FFFD}"))
}

fn test(case: ShownCase<'_>) -> TestCase {
    let explanation = case.details.as_ref().map(|details| plain(&case_text(details)));
    let status = match case.verdict {
        Verdict::Passed => TestCaseStatus::success(),
        verdict => {
            let text = explanation.as_deref().unwrap_or("This test is hidden.");
            let mut status = failed(verdict == Verdict::GraderFault, &verdict.to_string(), text);
            let failure = case.details.as_ref().and_then(|it| it.record.failure.as_ref());
            // CI services show this line in their lists, as they do a framework's own.
            let said = failure.filter(|it| it.unit.is_some());
            let said = said.map(|it| it.message.split_whitespace().join(" "));
            status.set_message(said.unwrap_or_else(|| case.short_verdict()));
            status
        }
    };
    let mut test = TestCase::new(visible(case.name), status);
    if let Some(details) = &case.details {
        test.set_time(Duration::from_millis(details.record.cpu_ms));
    }
    test
}

/// Without this, a problem that never reached its tests would look like one with no failures.
fn stopped(shown: ShownProblem<'_>) -> TestCase {
    let status = shown.status().to_string();
    let why = shown.message().filter(|_| shown.cases().next().is_none());
    let why = why.unwrap_or("The grader failed on a test, so the mark is withheld.");
    TestCase::new(format!("({status})"), failed(shown.status().is_withheld(), &status, why))
}

/// JUnit calls it a failure if the work is wrong, and an error if it could not be judged.
fn failed(is_unjudged: bool, kind: &str, text: &str) -> TestCaseStatus {
    let blame = if is_unjudged { NonSuccessKind::Error } else { NonSuccessKind::Failure };
    let mut status = TestCaseStatus::non_success(blame);
    status.set_type(kind).set_message(kind).set_description(text);
    status
}
