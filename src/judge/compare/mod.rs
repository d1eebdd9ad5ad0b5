//! Judges a whole output against the expected one, in time linear in their size.

mod difference;
mod numbers;
mod pieces;
mod punctuation;
mod unordered;

use pieces::{Piece, Reading};
pub use pieces::{Tails, lines};
pub use punctuation::{LABEL_MARKS, signs};
pub use unordered::Unmatched;

use crate::prelude::*;

pub fn matches(expected: &[u8], actual: &[u8], rules: Comparison) -> bool {
    expected == actual
        || first_mismatch(expected, actual, Reading::of(expected, actual, rules)).is_none()
}

/// `None` if the output passes.
pub fn difference(expected: &[u8], actual: &[u8], rules: Comparison) -> Option<Difference> {
    if expected == actual {
        return None;
    }
    let reading = Reading::of(expected, actual, rules);
    let mismatch = first_mismatch(expected, actual, reading)?;
    Some(difference::describe(expected, actual, &mismatch, reading))
}

/// The lines that keep the output from passing in any order.
pub fn unmatched<'a>(expected: &'a [u8], actual: &'a [u8], rules: Comparison) -> Unmatched<'a> {
    Unmatched::of(expected, actual, Reading::of(expected, actual, rules))
}

/// The first whole number of `expected` for which the tolerance would accept the next one.
pub fn blurred_integer(expected: &[u8], rules: Comparison) -> Option<String> {
    let tolerance = rules.float_tolerance?;
    let reading = Reading::of(expected, b"", Comparison { mode: CompareMode::Tokens, ..rules });
    let token = reading.pieces(expected).find(|it| numbers::is_blurred(&it.key, tolerance))?;
    Some(snippet(token.key.strip_suffix(b".").unwrap_or(&token.key)))
}

/// The pieces that fail to match; `None` on the side that ran out.
struct Mismatch<'a> {
    expected: Option<Piece<'a>>,
    actual: Option<Piece<'a>>,
    /// All of them, where any order will do.
    unmatched: Option<Unmatched<'a>>,
}

fn first_mismatch<'a>(
    expected: &'a [u8],
    actual: &'a [u8],
    reading: Reading,
) -> Option<Mismatch<'a>> {
    if reading.rules.any_order {
        let unmatched = Some(Unmatched::of(expected, actual, reading)).filter(|it| !it.is_empty());
        let [expected, actual] = unmatched.as_ref()?.firsts();
        return Some(Mismatch { expected, actual, unmatched });
    }
    let (mut expected, mut actual) = (reading.pieces(expected), reading.pieces(actual));
    loop {
        let (expected, actual) = (expected.next(), actual.next());
        let agree = match (&expected, &actual) {
            (None, None) => return None,
            (Some(expected), Some(actual)) => reading.same(&expected.key, &actual.key),
            // Blank lines after the other side's end. Exact pieces are never empty.
            (Some(only), None) | (None, Some(only)) => only.key.is_empty(),
        };
        if !agree {
            return Some(Mismatch { expected, actual, unmatched: None });
        }
    }
}

#[cfg(test)]
mod tests;
