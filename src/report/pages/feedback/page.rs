//! One student's feedback as a page that needs no other file, and no script.

use maud::{Markup, html};

use super::commented::{CommentedFile, place};
use super::headline::Headline;
use super::mistakes::{Example, Mistake};
use super::sheet::{
    ALL_PASSED, FOUND_IN_CODE, FeedbackSheet, ProblemSheet, SIMPLEST, TO_FIX, WorkSheet,
    is_only_comments,
};
use crate::prelude::*;
use crate::report::pages::document::Document;
use crate::report::pages::failure::{
    case_html, counterexample_html, example_html, listing, losses_html,
};
use crate::report::pages::highlight::highlight;
use crate::report::pages::wording::{shown_words, verdict_badge, verdict_line};
use crate::report::visibility::ShownCase;
use crate::score::{AccountLine, Remark};

const STYLE: &str = include_str!("../assets/feedback.css");
/// The examples of any further mistakes are folded away.
const EXAMPLES_OPEN: usize = 4;
/// The overview has this many mistakes, and this many characters on each.
const MOST_LISTED: usize = 6;
const GIST: usize = 80;
/// Names up to this long fit in columns.
const SHORT_NAME: usize = 28;

pub fn render(sheet: &FeedbackSheet<'_>) -> String {
    let title = format!("{} · {}", sheet.student, sheet.assignment);
    let work = sheet.work.as_ref();
    Document { title: &title, styles: &[STYLE], script: None }.around(html! {
        header {
            p.eyebrow { (sheet.assignment) }
            h1 { (sheet.student) }
            @if let Some(group) = work.and_then(|it| it.group.as_ref()) { p.soft { (group) } }
        }
        main.stack {
            section.card.stack {
                (headline(&sheet.headline, work.and_then(|it| it.level)))
                @if let Some(work) = work { (overview(work)) }
            }
            @if let Some(work) = work { (sections(work)) }
        }
    })
}

fn headline(headline: &Headline, level: Option<&str>) -> Markup {
    html! {
        div {
            h2.eyebrow { (headline.label) }
            p.total.final[headline.is_final] {
                b { (headline.figure) } span.soft { (headline.out_of) }
                @if let Some(level) = level { " " span.tag { "level " (level) } }
            }
            @if !headline.note.is_empty() { p.prose { (headline.note) } }
        }
    }
}

/// What a phone's first screen must hold, beside the mark.
fn overview(work: &WorkSheet<'_>) -> Markup {
    html! {
        @for waiting in &work.waiting {
            .hint.stack.waiting {
                p { strong { (waiting.title) ". " } (waiting.why) }
                (listing("Details", waiting.quoted))
            }
        }
        @if work.passes_all { p { (verdict_badge(Verdict::Passed)) " " (ALL_PASSED) } }
        @if work.mistakes.len() > 1 {
            nav aria-label=(TO_FIX) {
                @for (mistake, number) in work.mistakes.iter().zip(1..=MOST_LISTED) {
                    a href={ "#fix-" (number) } {
                        span.heading { (heading(work, mistake)) }
                        span.gist { (clip(&mistake.gist(), GIST)) }
                    }
                }
                @if work.mistakes.len() > MOST_LISTED {
                    a href={ "#fix-" (MOST_LISTED + 1) } {
                        "and " (work.mistakes.len() - MOST_LISTED) " more"
                    }
                }
            }
        }
    }
}

fn sections(work: &WorkSheet<'_>) -> Markup {
    html! {
        @if !work.found_in_code.is_empty() {
            section.card.stack {
                h2 { (FOUND_IN_CODE) }
                @for found in &work.found_in_code { p.remark.prose { (found) } }
            }
        }
        @if !work.mistakes.is_empty() {
            section.card.stack {
                h2 { (TO_FIX) }
                @for (each, number) in work.mistakes.iter().zip(1..) { (mistake(work, each, number)) }
            }
        }
        section.card { h2 { "Marks" } table { @for line in &work.lines { (account(line)) } } }
        @if !work.files.is_empty() {
            section.card.stack {
                h2 { "Comments in your code" }
                @for file in &work.files { (commented(file)) }
            }
        }
        @if !work.notes.is_empty() {
            section.card.stack {
                h2 { "Notes on what you handed in" }
                ul.notes { @for note in &work.notes { li { (note) } } }
            }
        }
        section.card.stack { h2 { "Tests" } @for problem in &work.problems { (results(problem)) } }
    }
}

fn heading(work: &WorkSheet<'_>, mistake: &Mistake<'_>) -> Markup {
    html! {
        (verdict_badge(mistake.verdict)) " " span.what { (work.heading(mistake)) } " "
        span.tag { (mistake.cost()) }
    }
}

fn mistake(work: &WorkSheet<'_>, mistake: &Mistake<'_>, number: usize) -> Markup {
    let folded = |caption: &str, content: Markup| {
        html! {
            @if content.0.is_empty() {
                p.soft { (caption) }
            } @else {
                details open[number <= EXAMPLES_OPEN] { summary { (caption) } .stack { (content) } }
            }
        }
    };
    html! {
        article.stack id={ "fix-" (number) } {
            h3.heading { (heading(work, mistake)) }
            @if !mistake.lead.is_empty() { p.prose { (mistake.lead) } }
            @for advice in &mistake.advice { p.remark { (advice) } }
            @match &mistake.example {
                Example::None => {}
                Example::Compiler(message) => (listing("The compiler says", message)),
                Example::Find(found) => (folded("The input", counterexample_html(found))),
                Example::Tests(simplest, others) => div {
                    @let caption = format!("{SIMPLEST}: {}", simplest.record.name);
                    (folded(&caption, example_html(simplest, &mistake.lead)))
                    @if !others.is_empty() {
                        details.others {
                            summary { (count(others.len(), "more test")) }
                            div { @for it in others { (case_html(&it.record, &it.given, false)) } }
                        }
                    }
                },
            }
        }
    }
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
                td.number { @if !is_only_comments(line) { (out_of(line)) } }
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
    let (failed, not_run): (Vec<_>, Vec<_>) =
        problem.not_passed.iter().partition(|it| it.has_failed());
    html! {
        article.stack {
            div { h3 { (problem.title) } p.soft { (problem.summary) } }
            (losses_html(&problem.remarks))
            @if problem.not_passed.len() + problem.passed.len() > 0 {
                div {
                    (verdicts(&failed, "failed"))
                    (verdicts(&not_run, "that the grader could not run"))
                    (verdicts(&problem.passed.iter().collect_vec(), "passed"))
                }
            }
        }
    }
}

fn verdicts(tests: &[&ShownCase<'_>], outcome: &str) -> Markup {
    html! {
        @if !tests.is_empty() {
            details {
                summary { (count(tests.len(), "test")) " " (outcome) }
                ul.verdicts.wide[tests.iter().any(|test| test.name.len() > SHORT_NAME)] {
                    @for test in tests {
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
