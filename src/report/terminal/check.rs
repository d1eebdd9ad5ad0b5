//! One submission's results, for the student who wrote it.

use super::failure::case_text;
use super::{BAD, BOLD, DOUBT, GOOD, indent, styled, wrap};
use crate::prelude::*;
use crate::report::visibility::{Reader, ShownProblem};
use crate::score::{Class, ProblemMarks};

/// Every failure first, and the score last, where the eye lands.
pub fn check_report(class: &Class<'_>) -> String {
    let (Some(student), Some(marks)) =
        (class.record.students.first(), class.gradebook.students.first())
    else {
        return String::new();
    };
    let problems = || class.assignment.problems.iter().zip(&student.problems);
    let mut blocks: Vec<String> =
        Reader::SelfCheck.problems(class, student).flat_map(explain).collect();
    if !student.notes.is_empty() {
        let notes = student.notes.iter().map(|note| wrap(&format!("- {note}"), 2, 4)).join("\n");
        blocks.push(format!("{}\n{}", styled(BOLD, "Notes on your files"), notes));
    }
    let width = problems().map(|(problem, _)| problem.id.chars().count()).max().unwrap_or(0);
    let mut summary: Vec<String> = (problems().zip(&marks.problems))
        .map(|((problem, record), marks)| {
            format!("{:width$}  {}", problem.id, outcome(problem, record, marks))
        })
        .collect();
    if let Some(automatic) = marks.automatic.as_ref().filter(|_| summary.len() > 1) {
        let level =
            marks.level.as_ref().map(|level| format!(", level {level}")).unwrap_or_default();
        let text =
            format!("{automatic} of {} marks from tests{level}", class.gradebook.automatic_maximum);
        summary.push(styled(BOLD, text));
    }
    blocks.push(summary.join("\n"));
    blocks.join("\n\n")
}

fn explain(shown: ShownProblem<'_>) -> Vec<String> {
    let (problem, status) = (shown.problem, shown.status());
    let heading = |style, name: &str, what: &dyn std::fmt::Display| {
        format!("{} {}", styled(BOLD, format!("{name}:")), styled(style, what))
    };
    let message = shown.message().unwrap_or_default();
    let mut blocks = match status {
        Status::Graded => Vec::new(),
        Status::CompileError => {
            vec![format!("{}\n{}", heading(BAD, &problem.id, &status), indent(message, 2))]
        }
        _ => vec![format!("{}\n{}", heading(DOUBT, &problem.id, &status), wrap(message, 2, 2))],
    };
    for case in shown.cases().filter(|case| case.verdict != Verdict::GraderFault) {
        let name = format!("{} {}", problem.id, case.name);
        let failed = heading(BAD, &name, &case.short_verdict());
        blocks.push(match case.details {
            Some(details) if details.record.near_limit => {
                let seconds = details.record.cpu_ms as f64 / 1000.0;
                heading(DOUBT, &name, &format!("passed, but close to the time limit ({seconds} s)"))
            }
            _ if case.verdict == Verdict::Passed => continue,
            None => format!("{failed} (hidden test)"),
            Some(details) => {
                let test = problem.output_tests().find(|test| test.name == case.name);
                let is_cut = details.given.input.is_some_and(|input| input.contains('…'));
                let places = [
                    (CaseFile::Input, "The whole input is in", is_cut),
                    (CaseFile::Files, "The test's own files are in", true),
                    (CaseFile::Outputs, "The files to write are in", true),
                ];
                let places = places.into_iter().filter_map(|(file, what, is_told)| {
                    let path = test?.path(file).filter(|_| is_told)?;
                    Some(format!("\n  {what} {}", from_here(path)))
                });
                format!("{failed}\n{}{}", case_text(&details), places.collect::<String>())
            }
        });
    }
    let notes = shown.notes().iter().map(|note| wrap(note, 2, 4)).join("\n");
    if !notes.is_empty() {
        blocks.push(format!("{}\n{notes}", heading(DOUBT, &problem.id, &"also found")));
    }
    let losses = shown.group_losses().iter().map(|loss| wrap(loss, 2, 4)).join("\n");
    if !losses.is_empty() {
        blocks.push(format!("{}\n{losses}", styled(BOLD, format!("{} groups:", problem.id))));
    }
    blocks
}

fn from_here(path: &Path) -> String {
    let here = std::env::current_dir().unwrap_or_default();
    visible(path.strip_prefix(here).unwrap_or(path).as_os_str().as_encoded_bytes())
}

fn outcome(problem: &Problem, record: &ProblemRecord, marks: &ProblemMarks) -> String {
    let what = match record.status {
        Status::Graded => {
            let style = if record.is_solved() { GOOD } else { BAD };
            styled(style, format!("passed {} of {}", marks.passed, count(marks.tests, "test")))
        }
        Status::CompileError => styled(BAD, "does not compile"),
        Status::Missing => styled(BAD, "not attempted"),
        Status::NeedsAttention => styled(DOUBT, "needs attention"),
        Status::GraderFault => styled(DOUBT, "the grader failed"),
    };
    let earned = marks.marks.as_ref().map_or("mark withheld".to_owned(), |earned| {
        format!("{earned} of {} marks", problem.marks)
    });
    format!("{what}; {earned}")
}
