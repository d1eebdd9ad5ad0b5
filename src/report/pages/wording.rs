//! The words and signs that pages use for verdicts, so that none depends on colour.

use maud::{Markup, html};

use crate::prelude::*;
use crate::report::unit::own_words;
use crate::report::visibility::ShownCase;

pub const VERDICTS: [Verdict; 8] = [
    Verdict::Passed,
    Verdict::WrongOutput,
    Verdict::Crashed,
    Verdict::TimeLimit,
    Verdict::MemoryLimit,
    Verdict::OutputLimit,
    Verdict::ResourceLimit,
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
