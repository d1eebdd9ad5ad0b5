//! Keeps the echo of the input from counting as a program's answer.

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
