//! One failed test, explained.

use super::{BAD, BOLD, DIM, DOUBT, GOOD, indent, styled, wrap};
use crate::prelude::*;
use crate::report::given::{DIALOGUE, ShownGiven, of_excerpt};
use crate::report::unit::{FailureParts, Listing};
use crate::report::visibility::CaseDetails;

/// Everything below a test's name and verdict, indented by two.
pub fn case_text(details: &CaseDetails<'_>) -> String {
    example_text(details, "")
}

/// The same, for a reader who has been told what is `said`.
pub fn example_text(details: &CaseDetails<'_>, said: &str) -> String {
    let failure = details.record.failure.as_ref();
    failure.map(|it| explained(it, &details.given, said)).unwrap_or_default()
}

pub fn failure_text(failure: &Failure, given: &ShownGiven<'_>) -> String {
    explained(failure, given, "")
}

fn explained(failure: &Failure, given: &ShownGiven<'_>, said: &str) -> String {
    let mut parts = Vec::from_iter((failure.message != said).then(|| wrap(&failure.message, 2, 2)));
    parts.extend(failure.credit.map(|credit| format!("  Partial credit: {credit}")));
    let FailureParts { hints, before, difference, actual, after } = FailureParts::of(failure);
    for hint in hints {
        let label = styled(DOUBT, hint.label());
        parts.push(wrap(&format!("{label} {}", hint.text), 2, 4));
    }
    let listing = |(caption, text): Listing| section(&of_excerpt(&caption, &text), &text);
    parts.extend(before.into_iter().chain(given.listings()).map(listing));
    if !failure.dialogue.is_empty() {
        parts.push(listing((DIALOGUE.to_owned(), failure.dialogue.to_string())));
    }
    parts.extend(difference.map(|it| difference_against(it, actual)));
    parts.extend(after.into_iter().map(listing));
    parts.join("\n")
}

pub fn difference_text(difference: &Difference) -> String {
    difference_against(difference, "printed")
}

/// `label` names what was not expected.
fn difference_against(difference: &Difference, label: &str) -> String {
    let quoted = |line: &Option<Box<str>>| {
        line.as_ref().map_or(styled(DIM, "(no line)"), |line| format!("\"{line}\""))
    };
    let (expected, actual) = (quoted(&difference.expected), quoted(&difference.actual));
    let mut pair = format!("expected {expected}\n{label:8} {actual}");
    if difference.expected.is_some() && difference.actual.is_some() {
        pair +=
            &format!("\n{:1$}{2}", "", "expected \"".len() + difference.caret, styled(BAD, "^"));
    }
    let first = section(&format!("First difference, at line {}", difference.line), &pair);
    // A diff of those same two lines would add nothing.
    if difference.diff.lines().count() <= 2 {
        return first;
    }
    let mut coloured = difference.diff.lines().map(|line| match line.chars().next() {
        Some('-') => styled(GOOD, line),
        Some('+') => styled(BAD, line),
        _ => styled(DIM, line),
    });
    format!("{first}\n{}", section(&format!("Diff (- expected, + {label})"), &coloured.join("\n")))
}

fn section(title: &str, body: &str) -> String {
    format!("  {}\n{}", styled(BOLD, format!("{title}:")), indent(body, 4))
}
