//! Says in a sentence how two outputs that are compared piece by piece differ.

use super::Mismatch;
use crate::prelude::*;

pub fn message(mismatch: &Mismatch<'_>, difference: &Difference, rules: Comparison) -> String {
    let Difference { line, column, .. } = difference;
    let is_numbers = rules.mode == CompareMode::Numbers;
    let [wanted, given] = [&mismatch.expected, &mismatch.actual]
        .map(|piece| piece.as_ref().map(|piece| snippet(piece.written)));
    let (agreed, place) = (count(mismatch.agreed, "number"), mismatch.agreed + 1);
    match (wanted, given) {
        _ if rules.any_order && is_numbers => {
            "The output does not have the expected lines of numbers, in any order.".to_owned()
        }
        _ if rules.any_order => "The output does not have the expected lines, in any order.".into(),
        (Some(wanted), Some(given)) if is_numbers => {
            format!(
                "Number {place} of the output, at line {line}, is {given} and should be {wanted}."
            )
        }
        (Some(wanted), None) if is_numbers => match mismatch.agreed {
            0 => format!("The output has no number; the first should be {wanted}."),
            _ => format!("The output has only {agreed}; the next should be {wanted}."),
        },
        (None, Some(given)) if is_numbers => {
            format!(
                "The output should have only {agreed}, but goes on with {given} at line {line}."
            )
        }
        // Where lines repeat, what is missing may be from the middle.
        (_, None) => {
            format!("Part of the output is missing: it has only {}.", count(line - 1, "line"))
        }
        (None, _) => format!("The output goes on too long, at line {line}."),
        _ => format!("The output differs at line {line}, column {column}."),
    }
}
