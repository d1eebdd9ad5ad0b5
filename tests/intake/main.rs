//! Work as it is really handed in: LMS downloads, archives and packaging accidents.

mod accidents;
mod archives;
#[path = "../common/mod.rs"]
mod common;
mod downloads;
mod libraries;
mod names;
mod packed_or_not;
mod packing;
mod settling;
mod several_downloads;
mod several_problems;
mod unusable;
mod uploads;

use common::{Project, java_printing, student};
use serde_json::Value;

/// [`Project::sum`] with one case, since these tests are about which code is run.
fn course(settings: &str) -> Project {
    let project = Project::empty();
    project.write("grader.toml", format!("{}{settings}", common::SUM_CONFIG));
    project.write("suite/small.in", "1 2\n").write("suite/small.out", "3\n");
    project
}

/// Settings for an assignment of the one problem.
fn policy(lines: &str) -> String {
    format!("[assignments.lab]\nproblems = [\"sum\"]\ntime_zone = \"America/Halifax\"\n{lines}")
}

fn right() -> String {
    java_printing("Sum", "a + b")
}

fn wrong() -> String {
    java_printing("Sum", "a - b")
}

/// `right` or `wrong` for a problem that was graded, and otherwise its status.
fn outcome(problem: &Value) -> &str {
    match problem["status"].as_str().unwrap() {
        "graded" if problem["passed"] == problem["tests"] => "right",
        "graded" => "wrong",
        status => {
            assert_eq!(problem["marks"].is_null(), status == "needs-attention", "{problem:#}");
            status
        }
    }
}

fn outcomes(student: &Value) -> String {
    student["problems"].as_array().unwrap().iter().map(outcome).collect::<Vec<_>>().join(" ")
}

/// Asserts that these are all the students, in order, and how each did.
#[track_caller]
fn assert_class(results: &Value, expected: &[(&str, &str)]) {
    let students = results["students"].as_array().unwrap().iter();
    let found: Vec<_> =
        students.map(|each| (each["id"].as_str().unwrap(), outcomes(each))).collect();
    let expected: Vec<_> =
        expected.iter().map(|(id, outcome)| (*id, outcome.to_string())).collect();
    assert_eq!(found, expected, "{results:#}");
}

/// A student's notes, and the messages on their problems.
fn told(results: &Value, id: &str) -> String {
    let student = student(results, id);
    let messages = student["problems"].as_array().unwrap().iter().map(|each| &each["message"]);
    let all = student["notes"].as_array().unwrap().iter().chain(messages);
    all.filter_map(Value::as_str).collect::<Vec<_>>().join("\n")
}

/// Each row is a student, their outcomes, and what they are told: `|` parts the phrases, and
/// an empty string means nothing at all. Every mismatch is reported together.
#[track_caller]
fn assert_each(results: &Value, rows: &[(&str, &str, &str)]) {
    let mut mismatches = Vec::new();
    for (id, expected, phrases) in rows {
        let (found, told) = (outcomes(student(results, id)), told(results, id));
        let is_told = phrases.split('|').all(|phrase| told.contains(phrase));
        if found != *expected || !is_told || (phrases.is_empty() && !told.is_empty()) {
            mismatches.push(format!("{id}: wanted {expected}, {phrases:?}; got {found}:\n{told}"));
        }
    }
    assert!(mismatches.is_empty(), "{}", mismatches.join("\n\n"));
    assert_eq!(results["students"].as_array().unwrap().len(), rows.len());
}
