//! One failed test, or one input that the hunt found, as HTML. It shows all that it is given.

use maud::{Markup, html};

use super::wording::{case_words, verdict_line, verdict_words};
use crate::prelude::*;
use crate::report::given::{DIALOGUE, ShownGiven, of_excerpt};
use crate::report::unit::FailureParts;
use crate::report::visibility::CaseDetails;

pub fn failure_html(failure: &Failure) -> Markup {
    explained(failure, "", html! {})
}

/// One test from its input on, for a reader who has been told what is `said`.
pub fn example_html(details: &CaseDetails<'_>, said: &str) -> Markup {
    given_and_failure(&details.record, &details.given, said)
}

fn given_and_failure(case: &CaseRecord, given: &ShownGiven<'_>, said: &str) -> Markup {
    match &case.failure {
        Some(failure) => explained(failure, said, given_html(given)),
        None => given_html(given),
    }
}

fn explained(failure: &Failure, said: &str, given: Markup) -> Markup {
    let FailureParts { hints, before, difference, actual, after } = FailureParts::of(failure);
    html! {
        @if failure.message != said { p.message { (failure.message) } }
        @if let Some(credit) = failure.credit { p { "Partial credit: " (credit) } }
        @for hint in &hints { (hint_html(hint)) }
        @for (caption, text) in before { (listing(&caption, &text)) }
        (given)
        @if let Some(difference) = difference { (difference_html(difference, actual)) }
        (listing(DIALOGUE, &failure.dialogue))
        @for (caption, text) in after { (listing(&caption, &text)) }
        (listing("For staff only", failure.staff_message.as_deref().unwrap_or_default()))
    }
}

/// Folded under its name, unless `open`.
pub fn case_html(case: &CaseRecord, given: &ShownGiven<'_>, open: bool) -> Markup {
    html! {
        details open[open] {
            summary { (verdict_line(&case.name, case.verdict, case_words(case))) }
            .stack {
                (given_and_failure(case, given, ""))
            }
        }
    }
}

pub fn given_html(given: &ShownGiven<'_>) -> Markup {
    html! { @for (caption, text) in given.listings() { (listing(&caption, &text)) } }
}

pub fn losses_html(losses: &[String]) -> Markup {
    html! { @for loss in losses { p.hint { (loss) } } }
}

pub fn hint_html(hint: &Hint) -> Markup {
    html! { p.hint { strong { (hint.label()) " " } (hint.text) } }
}

/// Text under a caption; nothing if it is blank.
pub fn listing(caption: &str, text: &str) -> Markup {
    html! { @if !text.trim().is_empty() { (captioned(&of_excerpt(caption, text), html! { (text) })) } }
}

fn captioned(caption: &str, content: Markup) -> Markup {
    // The inner element keeps a leading blank line, which `pre` would swallow.
    html! { figure { figcaption { (caption) } pre { samp { (content) } } } }
}

fn difference_html(difference: &Difference, actual: &str) -> Markup {
    let pair = html! {
        span.label { "expected " } (marked(&difference.expected, &difference.actual)) "\n"
        span.label { (format!("{actual:9}")) } (marked(&difference.actual, &difference.expected))
    };
    let diff = html! {
        @for line in difference.diff.lines() {
            // The sign stands apart, or a line that starts with 1 would read as -1.
            @match line.split_at_checked(1) {
                Some(("-", text)) => del { span.gutter { "-" } (text) },
                Some(("+", text)) => ins { span.gutter { "+" } (text) },
                Some((" ", text)) => { span.gutter { " " } (text) "\n" },
                _ => { span.label { (line) } "\n" },
            }
        }
    };
    html! {
        (captioned(&place(difference), pair))
        @if adds_context(difference) { (captioned(&of_excerpt(&format!("Diff (- expected, + {actual})"), &difference.diff), diff)) }
    }
}

fn place(difference: &Difference) -> String {
    format!("First difference, at line {}, column {}", difference.line, difference.column)
}

/// A diff of just the two lines already shown would say the same again.
fn adds_context(difference: &Difference) -> bool {
    let shown = difference.expected.iter().chain(&difference.actual).count();
    difference.diff.lines().count() > shown
}

/// `line`, with the part in which it differs from `other` picked out.
fn marked(line: &Option<Box<str>>, other: &Option<Box<str>>) -> Markup {
    let Some(line) = line else { return html! { em.label { "(no such line)" } } };
    let other = other.as_deref().unwrap_or_default();
    let shared = |pairs: &mut dyn Iterator<Item = (char, char)>| -> usize {
        pairs.take_while(|(a, b)| a == b).map(|(a, _)| a.len_utf8()).sum()
    };
    let start = shared(&mut line.chars().zip(other.chars()));
    let end =
        line.len() - shared(&mut line[start..].chars().rev().zip(other[start..].chars().rev()));
    html! {
        @if line.is_empty() { em.label { "(a blank line)" } }
        (line[..start]) @if start < end { mark { (line[start..end]) } } (line[end..])
    }
}

pub fn counterexample_parts(found: &Counterexample) -> [(&'static str, &str); 3] {
    [("Input", &found.input), ("Expected", &found.expected), ("Printed", &found.actual)]
        .map(|(caption, text)| (caption, if text.trim().is_empty() { "(nothing)" } else { text }))
}

pub fn counterexample_html(found: &Counterexample) -> Markup {
    html! {
        p.message { strong { (verdict_words(found.verdict)) ": " } (found.message) }
        .side-by-side {
            @for (caption, text) in counterexample_parts(found) { (listing(caption, text)) }
        }
    }
}
