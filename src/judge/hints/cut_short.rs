//! Output that never arrives.

use super::{Evidence, lines};
use crate::lang;
use crate::prelude::*;

/// Where an output stops that is the start of the expected one, and no more.
pub struct EarlyStop {
    whole_lines: usize,
    missing_lines: usize,
    is_within_a_line: bool,
}

impl EarlyStop {
    pub fn of(evidence: &Evidence<'_>) -> Option<Self> {
        let Evidence { expected, output, .. } = *evidence;
        if evidence.rules().mode == CompareMode::Exact && !expected.starts_with(output) {
            return None;
        }
        // To print the start of a pattern is not to match it.
        if evidence.rules().mode == CompareMode::Regex && !output.is_empty() {
            return None;
        }
        // A program that ends on the right line may as well have skipped some in the middle.
        if last_line(output) == last_line(expected) {
            return None;
        }
        let tails = evidence.tails();
        let (mut wanted, mut printed) = (lines(tails.expected), lines(tails.actual).peekable());
        let (mut whole_lines, mut is_within_a_line) = (tails.lines_before(), false);
        while let Some(line) = printed.next() {
            let next = wanted.next()?;
            if line == next {
                whole_lines += 1;
            } else if printed.peek().is_none() && next.starts_with(line) && !output.ends_with(b"\n")
            {
                is_within_a_line = true;
            } else {
                return None;
            }
        }
        let missing_lines = wanted.count() + usize::from(is_within_a_line);
        (missing_lines > 0).then_some(Self { whole_lines, missing_lines, is_within_a_line })
    }

    pub fn explain(&self, program: &Program) -> Option<Hint> {
        if let Some(text) = lang::with_id(program.language).unflushed_output(program) {
            return Some(Hint::new("unflushed-output", false, text));
        }
        let text = format!(
            "The output is right as far as it goes, but stops after {} of {}.",
            self.whole_lines,
            count(self.whole_lines + self.missing_lines, "line")
        );
        (self.whole_lines > 0).then(|| Hint::new("output-cut-short", !self.is_within_a_line, text))
    }
}

fn last_line(text: &[u8]) -> Option<&[u8]> {
    text.trim_ascii_end().rsplit(|byte| *byte == b'\n').next()
}
