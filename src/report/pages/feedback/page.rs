//! One student's feedback as a page that needs no other file, and no script.

use maud::{Markup, html};

use super::commented::{CODE_CHANGED, CommentedFile, place};
use super::sheet::{FeedbackSheet, ProblemSheet, SMALLEST_INPUT, SMALLEST_INPUT_NOTE};
use crate::prelude::*;
use crate::report::pages::document::Document;
use crate::report::pages::failure::{case_html, counterexample_html, listing, losses_html};
use crate::report::pages::highlight::highlight;
use crate::report::pages::wording::{shown_words, verdict_line};
use crate::score::{AccountLine, Remark};

const STYLE: &str = include_str!("../assets/feedback.css");
const FAILURES_OPEN: usize = 2;
/// Names up to this long fit in columns.
const SHORT_NAME: usize = 28;

pub fn render(sheet: &FeedbackSheet<'_>) -> String {
    let title = format!("{} · {}", sheet.student, sheet.assignment);
    Document { title: &title, styles: &[STYLE], script: None }.around(html! {
        header {
            div { p.eyebrow { (sheet.assignment) } h1 { (sheet.student) } }
            p.total {
                @if let Some(total) = sheet.lines.last().filter(|line| line.marks.is_some()) {
                    (out_of(total))
                }
                @if let Some(level) = sheet.level { " " span.tag { "level " (level) } }
            }
        }
        main.stack {
            section.card { h2 { "Marks" } table { @for line in &sheet.lines { (account(line)) } } }
            @if !sheet.notes.is_empty() {
                section.card.stack {
                    h2 { "Notes on what you handed in" }
                    ul.notes { @for note in sheet.notes { li { (note) } } }
                }
            }
            @if !sheet.files.is_empty() {
                section.card.stack {
                    h2 { "Comments in your code" }
                    @if sheet.code_changed { p.hint { (CODE_CHANGED) } }
                    @for file in &sheet.files { (commented(file)) }
                }
            }
            @for problem in &sheet.problems { (results(problem)) }
        }
    })
}

fn out_of(line: &AccountLine<'_>) -> Markup {
    html! {
        b { @if let Some(marks) = &line.marks { (marks) } @else { "–" } }
        @if let Some(maximum) = line.maximum { span.soft { " / " (maximum) } }
    }
}

fn account(line: &AccountLine<'_>) -> Markup {
    html! {
        tbody {
            tr {
                th scope="row" { (line.label) }
                td.soft { (line.reason) }
                td.number { (out_of(line)) }
            }
            @for remark in line.remarks {
                tr.deduction {
                    td colspan="2" {
                        span.prose { (remark.text) }
                        @if let Some(place) = place(remark) { " " span.soft { "(" (place) ")" } }
                    }
                    td.number { (deduction(remark)) }
                }
            }
        }
    }
}

fn deduction(remark: &Remark) -> Markup {
    html! { @if !remark.deduct.is_zero() { span.lost { "−" (remark.deduct) } " " } }
}

fn commented(file: &CommentedFile<'_>) -> Markup {
    let lines = highlight(&file.path, &file.source, |_, text| text.into());
    html! {
        figure {
            figcaption { (visible(file.path.as_str())) }
            .excerpt {
                @for (&number, remarks) in &file.shown {
                    .line.after-gap[!file.shown.contains_key(&(number - 1))].noted[!remarks.is_empty()] {
                        span { (number) }
                        code { @if let Some(line) = lines.get(number - 1) { (line) } }
                    }
                    @for remark in remarks { p.remark.prose { (deduction(remark)) (remark.text) } }
                }
            }
        }
    }
}

fn results(problem: &ProblemSheet<'_>) -> Markup {
    html! {
        section.card.stack {
            div { h2 { (problem.title) } p.soft { (problem.summary) } }
            (listing("Details", problem.message.unwrap_or_default()))
            (losses_html(&problem.remarks))
            @if let Some(found) = problem.smallest_input {
                .stack.smallest {
                    div { h3 { (SMALLEST_INPUT) } p.soft { (SMALLEST_INPUT_NOTE) } }
                    (counterexample_html(found))
                }
            }
            @if !problem.failures.is_empty() {
                div {
                    @for (index, failed) in problem.failures.iter().enumerate() {
                        (case_html(&failed.record, &failed.given, index < FAILURES_OPEN))
                    }
                }
            }
            @if !problem.verdicts.is_empty() {
                ul.verdicts.wide[problem.verdicts.iter().any(|test| test.name.len() > SHORT_NAME)] {
                    @for test in &problem.verdicts {
                        li {
                            (verdict_line(test.name, test.verdict, shown_words(test)))
                            @if test.hidden { " " span.tag { "hidden" } }
                        }
                    }
                }
            }
        }
    }
}
