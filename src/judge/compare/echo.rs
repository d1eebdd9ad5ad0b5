//! Keeps the echo of the input from counting as a program's answer.

use super::contains::LineSearch;
use super::matches;
use super::pieces::lines;
use crate::prelude::*;

/// The start of `typed` that `log` shows, each line at the end of one of its own. It is never less
/// than was really echoed.
pub fn typed_in<'a>(log: &[u8], typed: &'a [u8]) -> &'a [u8] {
    let mut logged = lines(log, Comparison::default());
    let is_shown = |line: &&[u8]| {
        lines(line, Comparison::default())
            .all(|line| line.is_empty() || logged.any(|it| it.ends_with(line.trim_ascii_start())))
    };
    let shown = typed.split_inclusive(|byte| *byte == b'\n').take_while(is_shown);
    &typed[..shown.map(<[u8]>::len).sum()]
}

/// Refuses an expected output, saved at `path`, in which the `echo` could be taken for the answer.
/// A whole console log is safe, since its own typed lines use the echo up.
pub fn check_against_echo(
    path: &Path,
    expected: &[u8],
    echo: &[u8],
    rules: Comparison,
) -> Result<()> {
    if echo.is_empty() || !rules.mode.is_hand_written() {
        return Ok(());
    }
    let passes = |output| matches(expected, output, rules);
    let (line, fix) = match rules.mode {
        CompareMode::Contains if passes(echo) || typed_in(expected, echo) != echo => {
            let Some(found) = LineSearch::new(expected, echo, rules).first_found() else {
                return Ok(());
            };
            let at = lines(expected, rules).position(|line| line.trim_ascii() == found);
            (at.unwrap_or(0) + 1, "add words that the program must print on that line")
        }
        // A pattern may ask for nothing, or be the log of a program that rightly prints nothing.
        CompareMode::Regex
            if passes(echo) && !passes(b"") && !matches(expected, echo, Comparison::default()) =>
        {
            (1, "make the pattern ask for something that the program must print")
        }
        _ => return Ok(()),
    };
    Err(Error::input(format!(
        "{}:{line}: the test's input has this too, so with `echo_input` and this `compare` its echo \
         would count as the answer; remove `echo_input`, or {fix}",
        path.display()
    )))
}
