//! One submission's results as JUnit XML, which CI services show test by test.

use std::time::Duration;

use quick_junit::{NonSuccessKind, Report, TestCase, TestCaseStatus, TestSuite};

use super::terminal::{failure_text, plain};
use crate::class::Class;
use crate::error::Fault;
use crate::model::{CaseRecord, Problem, ProblemRecord, Status, Verdict};
use crate::text::visible;

/// A suite for each problem.
pub fn document(class: &Class<'_>) -> Result<String, Fault> {
    let mut report = Report::new(&class.assignment.name);
    let records = class.record.students.iter().flat_map(|student| &student.problems);
    for (problem, record) in class.assignment.problems.iter().zip(records) {
        let mut tests: Vec<TestCase> =
            record.cases.iter().map(|case| test(class, problem, case)).collect();
        if record.status != Status::Graded {
            tests.push(stopped(record));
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

/// Why a case failed, in plain text; `None` if a student may know only the verdict.
pub(super) fn explanation(
    class: &Class<'_>,
    problem: &Problem,
    case: &CaseRecord,
) -> Option<String> {
    problem.case(&case.name).filter(|case| !case.hidden)?;
    let input = class.record.suites.get(&problem.id).and_then(|suite| suite.inputs.get(&case.name));
    Some(plain(&failure_text(case, input.map(String::as_str))))
}

fn test(class: &Class<'_>, problem: &Problem, case: &CaseRecord) -> TestCase {
    let explanation = explanation(class, problem, case);
    let status = match case.verdict {
        Verdict::Passed => TestCaseStatus::success(),
        verdict => {
            let text = explanation.as_deref().unwrap_or("This test is hidden.");
            failed(verdict == Verdict::GraderFault, &verdict.to_string(), text)
        }
    };
    let mut test = TestCase::new(visible(case.name.as_bytes()), status);
    if explanation.is_some() {
        test.set_time(Duration::from_millis(case.cpu_ms));
    }
    test
}

/// Without this, a problem that never reached its tests would look like one with no failures.
fn stopped(record: &ProblemRecord) -> TestCase {
    let status = record.status.to_string();
    let why = record.message.as_deref().filter(|_| record.cases.is_empty());
    let why = why.unwrap_or("The grader failed on a test, so the mark is withheld.");
    TestCase::new(format!("({status})"), failed(record.status.is_withheld(), &status, why))
}

/// JUnit calls it a failure if the work is wrong, and an error if it could not be judged.
fn failed(is_unjudged: bool, kind: &str, text: &str) -> TestCaseStatus {
    let blame = if is_unjudged { NonSuccessKind::Error } else { NonSuccessKind::Failure };
    let mut status = TestCaseStatus::non_success(blame);
    status.set_type(kind).set_message(kind).set_description(text);
    status
}
