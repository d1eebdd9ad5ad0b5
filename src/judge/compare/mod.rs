//! Judges a whole output against the expected one, in time linear in their size.

mod contains;
mod credit;
mod difference;
mod echo;
mod matcher;
mod message;
mod numbers;
mod numerals;
mod pattern;
mod pieces;
mod punctuation;
mod unordered;

use contains::LineSearch;
pub use credit::{HeadStart, credit, credit_beyond};
pub use echo::{check_against_echo, typed_in};
pub use numerals::Decimal;
use numerals::{Commas, numerals_in};
use pattern::Pattern;
use pieces::{Piece, Reading};
pub use pieces::{Tails, lines};
pub use punctuation::{LABEL_MARKS, signs};
pub use unordered::Unmatched;

use crate::prelude::*;

/// Refuses an expected output, saved at `path`, that the rules could not judge anything by.
pub fn check_expected(path: &Path, expected: &[u8], rules: Comparison) -> Result<()> {
    let cause = match rules.mode {
        CompareMode::Contains if contains::wanted_lines(expected).next().is_none() => {
            "it is blank, so with `compare = \"contains\"` any output would pass; write the lines \
             to look for"
        }
        CompareMode::Regex => {
            let Some((line, cause)) = Pattern::new(expected, rules).flaw() else { return Ok(()) };
            return Err(Error::input(format!("{}:{line}: {cause}", path.display())));
        }
        _ => return Ok(()),
    };
    Err(Error::in_file(path, cause))
}

pub fn matches(expected: &[u8], actual: &[u8], rules: Comparison) -> bool {
    match rules.mode {
        CompareMode::Regex => Pattern::new(expected, rules).matches(actual),
        _ if expected == actual => true,
        CompareMode::Contains => LineSearch::new(expected, actual, rules).finds_all(),
        _ => first_mismatch(expected, actual, Reading::of(expected, actual, rules)).is_none(),
    }
}

/// `None` if the output passes.
pub fn failure(expected: &[u8], actual: &[u8], rules: Comparison) -> Option<Failure> {
    let (message, difference) = match rules.mode {
        CompareMode::Regex => Pattern::new(expected, rules).mismatch(actual)?,
        _ if expected == actual => return None,
        CompareMode::Contains => LineSearch::new(expected, actual, rules).mismatch()?,
        _ => {
            let reading = Reading::of(expected, actual, rules);
            let mismatch = first_mismatch(expected, actual, reading)?;
            let difference = difference::describe(expected, actual, &mismatch, reading);
            (message::message(&mismatch, &difference, rules), difference)
        }
    };
    let message = if actual.is_empty() { "The program printed nothing.".into() } else { message };
    Some(Failure { message, difference: Some(difference), ..Failure::default() })
}

/// `None` if the output passes.
pub fn difference(expected: &[u8], actual: &[u8], rules: Comparison) -> Option<Difference> {
    failure(expected, actual, rules)?.difference
}

/// Whether all the expected lines, tokens or numbers are there in order, whatever else is.
pub fn has_all(expected: &[u8], actual: &[u8], rules: Comparison) -> bool {
    let reading = Reading::of(expected, actual, rules);
    let mut given = reading.pieces(actual);
    reading.pieces(expected).all(|wanted| given.any(|it| reading.same(&wanted.key, &it.key)))
}

/// The lines that keep the output from passing in any order.
pub fn unmatched<'a>(expected: &'a [u8], actual: &'a [u8], rules: Comparison) -> Unmatched<'a> {
    Unmatched::of(expected, actual, Reading::of(expected, actual, rules))
}

/// The first whole number of `expected` for which the tolerance would accept the next one.
pub fn blurred_integer(expected: &[u8], rules: Comparison) -> Option<String> {
    rules.float_tolerance?;
    if rules.mode == CompareMode::Numbers {
        let mut numerals = numerals_in(expected, Commas::List).map(|(_, numeral)| numeral);
        return numerals.find(|it| numbers::is_blurred(it, rules)).map(snippet);
    }
    let reading = Reading::of(expected, b"", Comparison { mode: CompareMode::Tokens, ..rules });
    let token = reading.pieces(expected).find(|it| numbers::is_blurred(&it.key, rules))?;
    Some(snippet(token.key.strip_suffix(b".").unwrap_or(&token.key)))
}

/// The pieces that fail to match; `None` on the side that ran out.
struct Mismatch<'a> {
    /// How many pieces came before them.
    agreed: usize,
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
        return Some(Mismatch { agreed: 0, expected, actual, unmatched });
    }
    let (mut expected, mut actual) = (reading.pieces(expected), reading.pieces(actual));
    let mut agreed = 0;
    loop {
        let (expected, actual) = (expected.next(), actual.next());
        let agree = match (&expected, &actual) {
            (None, None) => return None,
            (Some(expected), Some(actual)) => reading.same(&expected.key, &actual.key),
            // Blank lines after the other side's end. Exact pieces are never empty.
            (Some(only), None) | (None, Some(only)) => only.key.is_empty(),
        };
        if !agree {
            return Some(Mismatch { agreed, expected, actual, unmatched: None });
        }
        agreed += 1;
    }
}

#[cfg(test)]
mod loose_tests;
#[cfg(test)]
mod tests;
