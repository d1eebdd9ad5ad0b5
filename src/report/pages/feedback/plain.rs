//! One student's feedback as plain text.

use super::commented::{CODE_CHANGED, CommentedFile, place};
use super::sheet::{FeedbackSheet, ProblemSheet, SMALLEST_INPUT, SMALLEST_INPUT_NOTE};
use crate::prelude::*;
use crate::report::pages::failure::counterexample_parts;
use crate::report::pages::wording::{case_words, shown_words, verdict_words};
use crate::report::terminal::{case_text, indent, plain, wrap};
use crate::score::{AccountLine, Remark};

pub fn render(sheet: &FeedbackSheet<'_>) -> String {
    let mut parts = vec![format!("{}\nFeedback for {}", sheet.assignment, sheet.student)];
    let width = sheet.lines.iter().map(|line| line.label.chars().count()).max().unwrap_or(0);
    let mut marks: Vec<String> = sheet.lines.iter().map(|line| account(line, width)).collect();
    marks.extend(sheet.level.map(|level| format!("Level reached: {level}")));
    parts.push(section("Marks", &marks.join("\n")));
    if !sheet.notes.is_empty() {
        let notes = sheet.notes.iter().map(|note| format!("- {note}")).join("\n");
        parts.push(section("Notes on what you handed in", &notes));
    }
    if !sheet.files.is_empty() {
        let warning = sheet.code_changed.then(|| CODE_CHANGED.to_owned());
        let files = warning.into_iter().chain(sheet.files.iter().map(commented)).join("\n\n");
        parts.push(section("Comments in your code", &files));
    }
    parts.extend(sheet.problems.iter().map(results));
    printable(parts.join("\n\n") + "\n")
}

fn section(title: &str, body: &str) -> String {
    format!("{title}\n{}\n{body}", "-".repeat(title.chars().count()))
}

fn account(line: &AccountLine<'_>, width: usize) -> String {
    let marks = line.marks.as_ref().map_or("-".to_owned(), ToString::to_string);
    let maximum = line.maximum.map(|maximum| format!("/ {maximum}")).unwrap_or_default();
    let row = format!("{:width$}  {marks:>6} {maximum:6} {}", line.label, line.reason);
    let remarks = line.remarks.iter().map(|remark| {
        let place = place(remark).map(|place| format!(" ({place})")).unwrap_or_default();
        indent(&format!("{}{place}", remark_text(remark)), 4)
    });
    [row.trim_end().to_owned()].into_iter().chain(remarks).join("\n")
}

fn remark_text(remark: &Remark) -> String {
    match remark.deduct.is_zero() {
        true => remark.text.clone(),
        false => format!("[-{}] {}", remark.deduct, remark.text),
    }
}

fn commented(file: &CommentedFile<'_>) -> String {
    let source: Vec<&str> = file.source.lines().collect();
    let mut rows = vec![file.path.to_string()];
    for (&number, remarks) in &file.shown {
        if rows.len() > 1 && !file.shown.contains_key(&(number - 1)) {
            rows.push("    …".to_owned());
        }
        rows.push(format!("{number:>5} | {}", source[number - 1]));
        rows.extend(remarks.iter().map(|remark| indent(&format!("^ {}", remark_text(remark)), 6)));
    }
    rows.join("\n")
}

fn results(problem: &ProblemSheet<'_>) -> String {
    let mut parts = vec![problem.summary.clone()];
    parts.extend(problem.message.map(|message| indent(message, 4)));
    parts.extend(problem.remarks.iter().map(|remark| wrap(remark, 0, 2)));
    if let Some(found) = problem.smallest_input {
        let listings = counterexample_parts(found)
            .map(|(caption, text)| format!("  {caption}:\n{}", indent(text, 4)));
        let why = format!("{}: {}", verdict_words(found.verdict), found.message);
        let listings = listings.join("\n");
        parts.push(format!("{SMALLEST_INPUT}\n  {SMALLEST_INPUT_NOTE}\n  {why}\n{listings}"));
    }
    parts.extend(problem.failures.iter().map(|failed| {
        let why = plain(&case_text(failed));
        format!("{}: {}\n{why}", failed.record.name, case_words(&failed.record))
    }));
    let verdicts: Vec<String> = (problem.verdicts.iter())
        .map(|test| {
            let hidden = if test.hidden { " (hidden)" } else { "" };
            format!("{}: {}{hidden}", test.name, shown_words(test))
        })
        .collect();
    parts.extend((!verdicts.is_empty()).then(|| verdicts.join("\n")));
    section(&problem.title, &parts.join("\n\n"))
}
