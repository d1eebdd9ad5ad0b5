//! The words and signs that pages use for verdicts, so that none depends on colour.

use maud::{Markup, html};

use crate::prelude::*;
use crate::report::unit::own_words;
use crate::report::visibility::ShownCase;

pub const VERDICTS: [Verdict; 9] = [
    Verdict::Passed,
    Verdict::WrongOutput,
    Verdict::Crashed,
    Verdict::TimeLimit,
    Verdict::MemoryLimit,
    Verdict::OutputLimit,
    Verdict::ResourceLimit,
    Verdict::NotRun,
    Verdict::GraderFault,
];

pub fn verdict_words(verdict: Verdict) -> &'static str {
    match verdict {
        Verdict::Passed => "passed",
        Verdict::WrongOutput => "wrong output",
        Verdict::Crashed => "crashed",
        Verdict::TimeLimit => "out of time",
        Verdict::MemoryLimit => "out of memory",
        Verdict::OutputLimit => "too much output",
        Verdict::ResourceLimit => "over a resource limit",
        Verdict::NotRun => "not run after timeouts",
        Verdict::GraderFault => "grader fault",
    }
}

/// For a reader who is told all about it.
pub fn case_words(case: &CaseRecord) -> &'static str {
    own_words(case, true).unwrap_or(verdict_words(case.verdict))
}

pub fn shown_words(case: &ShownCase<'_>) -> &'static str {
    case.own_words.unwrap_or(verdict_words(case.verdict))
}

pub fn verdict_sign(verdict: Verdict) -> &'static str {
    match verdict {
        Verdict::Passed => "✓",
        Verdict::WrongOutput => "✕",
        Verdict::Crashed => "!",
        Verdict::TimeLimit => "T",
        Verdict::MemoryLimit => "M",
        Verdict::OutputLimit => "O",
        Verdict::ResourceLimit => "R",
        Verdict::NotRun => "–",
        Verdict::GraderFault => "?",
    }
}

/// The sign alone. Put the words beside it.
pub fn verdict_badge(verdict: Verdict) -> Markup {
    html! { span class={ "sign " (verdict) } aria-hidden="true" { (verdict_sign(verdict)) } }
}

pub fn verdict_line(name: &str, verdict: Verdict, words: &str) -> Markup {
    html! { (verdict_badge(verdict)) " " (name) " " span.soft { (words) } }
}

pub fn status_words(status: Status) -> &'static str {
    match status {
        Status::Graded => "graded",
        Status::CompileError => "does not compile",
        Status::Missing => "not handed in",
        Status::NeedsAttention => "needs attention",
        Status::GraderFault => "grader fault",
    }
}

/// What to try about a limit that was reached, where no hint can tell its cause.
pub fn advice(verdict: Verdict) -> Option<&'static str> {
    match verdict {
        Verdict::TimeLimit => Some(
            "If your program never ends, look for a loop or a recursion that does not reach its \
             end, or a read that waits for more input. If it ends but is slow, time it on a large \
             input, and look for work that it repeats, such as a search inside a loop.",
        ),
        Verdict::MemoryLimit => Some(
            "Look for a list that grows in a loop that never ends, or for a table that is far \
             larger than the input needs.",
        ),
        Verdict::OutputLimit => {
            Some("Look for a loop that prints and never ends, or for debugging output.")
        }
        _ => None,
    }
}

pub fn capitalised(words: &str) -> String {
    let mut letters = words.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

/// With a full stop. Only a plain word gains a capital, since the first may be a file's name.
pub fn sentence(words: &str) -> String {
    let is_plain = words.split(' ').next().is_some_and(|it| it.chars().all(char::is_alphabetic));
    let words = if is_plain { capitalised(words) } else { words.to_owned() };
    let is_ended = words.is_empty() || words.ends_with(['.', '!', '?', ':']);
    if is_ended { words } else { words + "." }
}
