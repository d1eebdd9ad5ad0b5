//! Output that never arrives.

use super::{Evidence, lines};
use crate::lang;
use crate::prelude::*;

/// The output is the start of the expected one, and no more.
pub fn cut_short(evidence: &Evidence<'_>) -> Option<Hint> {
    let (mut wanted, mut printed) = (lines(evidence.expected), lines(evidence.output).peekable());
    let (mut whole, mut stops_within_a_line) = (0, false);
    while let Some(line) = printed.next() {
        let next = wanted.next()?;
        if line == next {
            whole += 1;
        } else if printed.peek().is_none()
            && next.starts_with(line)
            && !evidence.output.ends_with(b"\n")
        {
            stops_within_a_line = true;
        } else {
            return None;
        }
    }
    let missing = wanted.count() + usize::from(stops_within_a_line);
    if missing == 0 {
        return None;
    }
    let text = format!(
        "The output is right as far as it goes, but stops after {} of {}.",
        whole,
        count(whole + missing, "line")
    );
    let unflushed = lang::with_id(evidence.program.language).unflushed_output(evidence.program);
    unflushed
        .map(|text| Hint::new("unflushed-output", false, text))
        .or_else(|| (whole > 0).then(|| Hint::new("output-cut-short", !stops_within_a_line, text)))
}
