//! One submission's results, for the student who wrote it.

use super::failure::case_text;
use super::{BAD, BOLD, DOUBT, GOOD, WIDTH, indent, styled, wrap};
use crate::prelude::*;
use crate::report::gathering::{ToldFailure, by_cause};
use crate::report::visibility::{Reader, ShownProblem};
use crate::score::{Class, ProblemMarks};

const MOST_CLUTTER_NAMED: usize = 5;

/// Each cause of failure first, and the score last, where the eye lands.
pub fn check_report(class: &Class<'_>, clutter: &ClutterNotes) -> String {
    let (Some(student), Some(marks)) =
        (class.record.students.first(), class.gradebook.students.first())
    else {
        return String::new();
    };
    let problems = || class.assignment.problems.iter().zip(&student.problems);
    let mut blocks: Vec<String> =
        Reader::SelfCheck.problems(class, student).flat_map(explain).collect();
    // A missing checker is told once, not for each problem.
    let gaps = Reader::SelfCheck.problems(class, student).flat_map(ShownProblem::style_gaps);
    blocks.extend(gaps.unique().map(|gap| wrap(&gap, 0, 2)));
    let notes = notes_on_files(student, clutter).join("\n");
    if !notes.is_empty() {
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
        let so_far = so_far(problems().any(|(problem, record)| was_cut_short(problem, record)));
        let text = format!(
            "{automatic} of {} marks from tests{so_far}{level}",
            class.gradebook.automatic_maximum
        );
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
    for tests in by_cause(problem, shown.cases()) {
        let (first, others) = (&tests[0], &tests[1..]);
        let failed = heading(BAD, &format!("{} {}", problem.id, first.name), &first.verdict);
        let (text, places) = (case_text(&first.details), places(problem, first));
        blocks.push(format!("{failed}\n{text}{places}{}", alike(others)));
    }
    let brief = shown.cases().filter_map(|case| {
        let name = format!("{} {}", problem.id, case.name);
        match (&case.details, case.verdict) {
            (Some(details), Verdict::Passed) if details.record.near_limit => {
                let seconds = details.record.cpu_ms as f64 / 1000.0;
                let close = format!("passed, but close to the time limit ({seconds} s)");
                Some(heading(DOUBT, &name, &close))
            }
            (Some(_), _) | (None, Verdict::Passed | Verdict::NotRun | Verdict::GraderFault) => None,
            (None, _) => {
                Some(format!("{} (hidden test)", heading(BAD, &name, &case.short_verdict())))
            }
        }
    });
    blocks.extend(Some(brief.format("\n").to_string()).filter(|lines| !lines.is_empty()));
    let mut add = |title: String, sentences: Vec<String>| {
        let lines = sentences.iter().map(|it| wrap(it, 2, 4)).join("\n");
        blocks.extend((!lines.is_empty()).then(|| format!("{title}\n{lines}")));
    };
    add(heading(DOUBT, &problem.id, &"stopped early"), untried(shown));
    add(heading(DOUBT, &problem.id, &"also found"), shown.notes());
    let rules = shown.broken_rules().map(|it| format!("It {}.", it.in_words()));
    add(heading(BAD, &problem.id, &"breaks a rule"), rules.collect());
    let style = shown.style().iter().map(|group| group.in_words()).collect();
    add(heading(DOUBT, &problem.id, &"style"), style);
    add(styled(BOLD, format!("{} groups:", problem.id)), shown.group_losses());
    blocks
}

fn untried(shown: ShownProblem<'_>) -> Vec<String> {
    let with = |verdict| shown.cases().filter(move |case| case.verdict == verdict);
    let names = with(Verdict::NotRun).map(|case| case.name).collect_vec();
    if names.is_empty() {
        return Vec::new();
    }
    let (timeouts, left) =
        (count(with(Verdict::TimeLimit).count(), "timeout"), count(names.len(), "test"));
    let way_on = match shown.problem.stop_after_timeouts {
        Some(_) => "The course stops there too, so they earn nothing. --case NAME runs one.",
        None => "--keep-going runs them all, as grading does.",
    };
    vec![
        format!("After {timeouts}, it left {left} untried: {}", names.join(", ")),
        way_on.to_owned(),
    ]
}

/// Grading would have gone on, so the marks may be too low.
fn was_cut_short(problem: &Problem, record: &ProblemRecord) -> bool {
    problem.stop_after_timeouts.is_none()
        && record.cases.iter().any(|case| case.verdict == Verdict::NotRun)
}

fn so_far(was_cut_short: bool) -> &'static str {
    if was_cut_short { " so far" } else { "" }
}

/// Where to find what the report has no room for.
fn places(problem: &Problem, failure: &ToldFailure<'_>) -> String {
    let test = problem.output_tests().find(|test| test.name == failure.name);
    let is_cut = failure.details.given.input.is_some_and(is_cut);
    let places = [
        (CaseFile::Input, "The whole input is in", is_cut),
        (CaseFile::Files, "The test's own files are in", true),
        (CaseFile::Outputs, "The files to write are in", true),
    ];
    let line = |(file, what, is_told): (CaseFile, &str, bool)| {
        let path = test?.path(file).filter(|_| is_told)?;
        Some(format!("\n  {what} {}", from_here(path)))
    };
    places.into_iter().filter_map(line).collect()
}

fn alike(others: &[ToldFailure<'_>]) -> String {
    let name = |it: &ToldFailure<'_>| match it.details.record.credit() {
        Some(credit) => format!("{} ({credit} credit)", it.name),
        None => it.name.to_owned(),
    };
    let title = match others.len() {
        0 => return String::new(),
        1 => "1 more test fails in the same way; --case NAME shows it:".to_owned(),
        more => format!("{more} more tests fail in the same way; --case NAME shows one:"),
    };
    format!("\n  {}\n{}", styled(BOLD, title), wrap(&others.iter().map(name).join(", "), 4, 4))
}

/// The notes on clutter give way to one line, which names as many files as fit.
fn notes_on_files(student: &StudentRecord, clutter: &ClutterNotes) -> Vec<String> {
    let own = student.notes.iter().filter(|note| !clutter.contains_key(*note));
    let names = clutter.values().flatten().sorted().collect_vec();
    let line = |named: usize| {
        let more = (named < names.len()).then(|| format!("{} more", names.len() - named));
        let names = names[..named].iter().map(shown).chain(more);
        format!("  - Left out IDE files and other clutter: {}", listed(names))
    };
    let mut lines = (1..=names.len().min(MOST_CLUTTER_NAMED)).rev().map(line);
    let fitting = lines.find(|line| line.chars().count() <= WIDTH);
    let fitting = fitting.unwrap_or_else(|| "  - Left out IDE files and other clutter".to_owned());
    let notes = own.map(|note| wrap(&format!("- {note}"), 2, 4));
    notes.chain((!names.is_empty()).then_some(fitting)).collect()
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
        format!("{earned} of {} marks{}", problem.marks, so_far(was_cut_short(problem, record)))
    });
    let broken = problem.rules.broken(&record.rules).count();
    let rules = (broken > 0).then(|| styled(BAD, format!("breaks {}", count(broken, "rule"))));
    let lost = (!marks.deducted.is_zero()).then(|| format!("{} deducted", marks.deducted));
    [what].into_iter().chain(rules).chain(lost).chain([earned]).join("; ")
}
