//! Judges a whole output against the expected one, in time linear in their size.

mod difference;
mod pieces;

use std::borrow::Cow;

use pieces::{Piece, pieces, same};

use crate::prelude::*;

pub fn matches(expected: &[u8], actual: &[u8], rules: Comparison) -> bool {
    expected == actual || first_mismatch(expected, actual, rules).is_none()
}

/// `None` if the output passes.
pub fn difference(expected: &[u8], actual: &[u8], rules: Comparison) -> Option<Difference> {
    if expected == actual {
        return None;
    }
    let mismatch = first_mismatch(expected, actual, rules)?;
    Some(difference::describe(expected, actual, &mismatch, rules))
}

/// The pieces that fail to match; `None` on the side that ran out.
struct Mismatch<'a> {
    expected: Option<Piece<'a>>,
    actual: Option<Piece<'a>>,
}

fn first_mismatch<'a>(
    expected: &'a [u8],
    actual: &'a [u8],
    rules: Comparison,
) -> Option<Mismatch<'a>> {
    if rules.any_order {
        let (missing, extra) =
            (unmatched(expected, actual, rules), unmatched(actual, expected, rules));
        let mismatch =
            Mismatch { expected: missing.into_iter().next(), actual: extra.into_iter().next() };
        return (mismatch.expected.is_some() || mismatch.actual.is_some()).then_some(mismatch);
    }
    let (mut expected, mut actual) = (pieces(expected, rules), pieces(actual, rules));
    loop {
        let (expected, actual) = (expected.next(), actual.next());
        let agree = match (&expected, &actual) {
            (None, None) => return None,
            (Some(expected), Some(actual)) => same(&expected.key, &actual.key, rules),
            // Blank lines after the other side's end. Exact pieces are never empty.
            (Some(only), None) | (None, Some(only)) => only.key.is_empty(),
        };
        if !agree {
            return Some(Mismatch { expected, actual });
        }
    }
}

/// The first few lines of `these` for which `those` has no partner.
fn unmatched<'a>(these: &'a [u8], those: &'a [u8], rules: Comparison) -> Vec<Piece<'a>> {
    let counted = |text: &'a [u8]| {
        let last = pieces(text, rules).filter(|piece| !piece.key.is_empty()).last();
        let last_line = last.map(|piece| piece.line);
        pieces(text, rules)
            .take_while(move |piece| Some(piece.line) <= last_line)
            .filter(move |piece| rules.mode != CompareMode::Tokens || !piece.key.is_empty())
    };
    let mut partners: HashMap<Cow<'a, [u8]>, usize> = HashMap::new();
    counted(those).for_each(|piece| *partners.entry(piece.key).or_default() += 1);
    let lacks_partner = |piece: &Piece<'a>| {
        let left = partners.get_mut(&piece.key).filter(|left| **left > 0);
        left.map(|left| *left -= 1).is_none()
    };
    counted(these).filter(lacks_partner).take(difference::SHOWN_LINES).collect()
}

#[cfg(test)]
mod tests;
