//! One student's feedback as plain text.

use super::commented::{CommentedFile, place};
use super::headline::Headline;
use super::mistakes::{Example, Mistake};
use super::sheet::{
    ALL_PASSED, FOUND_IN_CODE, FeedbackSheet, ProblemSheet, SIMPLEST, TO_FIX, Waiting, WorkSheet,
    is_only_comments,
};
use crate::prelude::*;
use crate::report::given::of_excerpt;
use crate::report::pages::failure::counterexample_parts;
use crate::report::pages::wording::{case_words, shown_words, verdict_words};
use crate::report::terminal::{case_text, example_text, indent, plain, wrap};
use crate::report::visibility::{CaseDetails, ShownCase};
use crate::score::{AccountLine, Remark};

pub fn render(sheet: &FeedbackSheet<'_>) -> String {
    let mut top = format!("{}\nFeedback for {}", sheet.assignment, sheet.student);
    top.extend(sheet.work.iter().flat_map(|work| &work.group).map(|group| format!("\n{group}")));
    let Headline { label, figure, out_of, note, .. } = &sheet.headline;
    let mut parts = vec![top, wrap(&format!("{label}: {figure}{out_of}\n{note}"), 0, 0)];
    parts.extend(sheet.work.iter().flat_map(sections));
    printable(parts.join("\n\n") + "\n")
}

fn sections(work: &WorkSheet<'_>) -> Vec<String> {
    let mut parts = work.waiting.iter().map(waiting).collect_vec();
    parts.extend(work.passes_all.then(|| ALL_PASSED.to_owned()));
    if !work.found_in_code.is_empty() {
        let found = work.found_in_code.iter().map(|it| wrap(&format!("- {it}"), 0, 2)).join("\n");
        parts.push(section(FOUND_IN_CODE, &found));
    }
    if !work.mistakes.is_empty() {
        let mut all =
            work.mistakes.iter().zip(1..).map(|(each, number)| mistake(work, each, number));
        parts.push(section(TO_FIX, &all.join("\n\n")));
    }
    let width = work.lines.iter().map(|line| line.label.chars().count()).max().unwrap_or(0);
    let mut marks: Vec<String> = work.lines.iter().map(|line| account(line, width)).collect();
    marks.extend(work.level.map(|level| format!("Level reached: {level}")));
    parts.push(section("Marks", &marks.join("\n")));
    if !work.files.is_empty() {
        let files = work.files.iter().map(commented).join("\n\n");
        parts.push(section("Comments in your code", &files));
    }
    if !work.notes.is_empty() {
        let notes = work.notes.iter().map(|note| wrap(&format!("- {note}"), 0, 2)).join("\n");
        parts.push(section("Notes on what you handed in", &notes));
    }
    parts.extend(work.problems.iter().map(results));
    // Text cannot fold, so what the page folds away comes last.
    let others = work.mistakes.iter().flat_map(|mistake| match &mistake.example {
        Example::Tests(_, others) => others.iter().map(|it| failure(mistake.problem, it)).collect(),
        _ => Vec::new(),
    });
    let others = unless_blank(&{ others }.join("\n\n"));
    parts.extend(others.map(|others| section("The other failed tests", &others)));
    parts
}

fn waiting(Waiting { title, why, quoted }: &Waiting<'_>) -> String {
    format!("{}\n{}", wrap(&format!("{title}. {why}"), 0, 0), indent(quoted, 4)).trim_end().into()
}

fn mistake(work: &WorkSheet<'_>, mistake: &Mistake<'_>, number: usize) -> String {
    let mut parts = vec![format!("{number}. {} ({})", work.heading(mistake), mistake.cost())];
    let said = [&*mistake.lead].into_iter().chain(mistake.advice.iter().copied());
    parts.extend(said.filter(|text| !text.is_empty()).map(|text| wrap(text, 2, 2)));
    let listing = |caption: &str, text: &str| {
        format!("  {}:\n{}", of_excerpt(caption, text), indent(text, 4))
    };
    match &mistake.example {
        Example::None => {}
        Example::Compiler(message) => parts.push(listing("The compiler says", message)),
        Example::Find(found) => {
            parts.push(wrap(&format!("{}: {}", verdict_words(found.verdict), found.message), 2, 2));
            parts.extend(counterexample_parts(found).map(|(caption, text)| listing(caption, text)));
        }
        Example::Tests(simplest, others) => {
            let (name, words) = (&simplest.record.name, case_words(&simplest.record));
            parts.push(format!("\n  {SIMPLEST}, {name}: {words}"));
            parts.push(plain(&example_text(simplest, &mistake.lead)));
            if !others.is_empty() {
                let names = listed(others.iter().map(|it| &it.record.name));
                parts.push(wrap(&format!("Also, shown at the end: {names}"), 2, 4));
            }
        }
    }
    parts.join("\n")
}

fn failure(problem: &Problem, failed: &CaseDetails<'_>) -> String {
    let (name, words) = (&failed.record.name, case_words(&failed.record));
    format!("{} {name}: {words}\n{}", problem.id, plain(&case_text(failed)))
}

fn section(title: &str, body: &str) -> String {
    format!("{title}\n{}\n{body}", "-".repeat(title.chars().count()))
}

fn account(line: &AccountLine<'_>, width: usize) -> String {
    let marks = match &line.marks {
        _ if is_only_comments(line) => String::new(),
        marks => marks.as_ref().map_or("-".to_owned(), ToString::to_string),
    };
    let maximum = line.maximum.map(|maximum| format!("/ {maximum}")).unwrap_or_default();
    let figures = format!("{:width$}  {marks:>6} {maximum:6} ", line.label);
    let row = wrap(&format!("{figures}{}", line.reason), 0, figures.chars().count());
    let remarks = line.remarks.iter().map(|remark| {
        let place = place(remark).map(|place| format!(" ({place})")).unwrap_or_default();
        wrap(&format!("{}{place}", remark_text(remark)), 4, 4)
    });
    [row].into_iter().chain(remarks).join("\n")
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
    let hidden = |test: &ShownCase<'_>| if test.hidden { " (hidden)" } else { "" };
    let mut lines = vec![wrap(&problem.summary, 0, 0)];
    lines.extend(problem.remarks.iter().map(|remark| wrap(remark, 0, 2)));
    let verdict = |it: &ShownCase<'_>| format!("{}: {}{}", it.name, shown_words(it), hidden(it));
    lines.extend(problem.not_passed.iter().map(verdict));
    let passed = problem.passed.iter().map(|it| format!("{}{}", it.name, hidden(it))).join(", ");
    lines.extend(unless_blank(&passed).map(|names| wrap(&format!("Passed: {names}"), 0, 2)));
    section(&problem.title, &lines.join("\n"))
}
