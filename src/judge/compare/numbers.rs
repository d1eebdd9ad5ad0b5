//! Finds the numbers in text, and allows them their tolerance.

use crate::prelude::*;

/// Whether two lines or tokens differ only in numbers, each within the tolerance.
pub fn are_close(expected: &[u8], actual: &[u8], rules: Comparison) -> bool {
    if rules.float_tolerance.is_none() {
        return false;
    }
    // Without its punctuation, `x=2.5` is `x2.5`.
    let parts = |token| parts(token, rules.ignore_punctuation);
    let joined_are_close = |wanted: &[u8], given: &[u8]| {
        // Among other characters, a whole number is as likely a date, a time or a label.
        let is_same_whole = || !is_whole(given) && value(given).map(f64::round) == value(wanted);
        (!is_whole(wanted) || is_same_whole()) && within(wanted, given, rules)
    };
    agree(runs(expected), runs(actual), |wanted, given| {
        within(wanted, given, rules) || agree(parts(wanted), parts(given), joined_are_close)
    })
}

/// Whether `token` is a whole number for which its neighbour would pass.
pub fn is_blurred(token: &[u8], rules: Comparison) -> bool {
    let whole = Some(token.strip_suffix(b".").unwrap_or(token)).filter(|it| is_whole(it));
    whole.and_then(value).is_some_and(|it| values_within(it, it + 1.0, rules))
}

fn agree<'a>(
    mut expected: impl Iterator<Item = &'a [u8]>,
    mut actual: impl Iterator<Item = &'a [u8]>,
    are_close: impl Fn(&'a [u8], &'a [u8]) -> bool,
) -> bool {
    expected.all(|wanted| actual.next().is_some_and(|it| wanted == it || are_close(wanted, it)))
        && actual.next().is_none()
}

/// Tokens and the spacing between them, alternately.
fn runs(line: &[u8]) -> impl Iterator<Item = &[u8]> {
    line.chunk_by(|a, b| a.is_ascii_whitespace() == b.is_ascii_whitespace())
}

/// A token's numbers, names and other bytes. A name such as `v1.2` keeps its digits, unless
/// `labels_touch` their numbers, and a version such as `1.2.3` is one part that has no value.
fn parts(token: &[u8], labels_touch: bool) -> impl Iterator<Item = &[u8]> {
    let (mut rest, mut previous) = (token, b' ');
    std::iter::from_fn(move || {
        let first = *rest.first()?;
        let is_joined =
            previous.is_ascii_digit() || (previous.is_ascii_alphabetic() && !labels_touch);
        let length = match first {
            b'+' | b'-' if !is_joined => 1 + number_length(&rest[1..]),
            b'.' if is_joined || previous == b'.' => 1,
            _ if !first.is_ascii_alphabetic() => number_length(rest).max(1),
            // A unit ends at the next digit: `2.5x3.5`.
            _ if labels_touch || previous.is_ascii_digit() => {
                rest.iter().take_while(|byte| byte.is_ascii_alphabetic()).count()
            }
            _ => dotted_length(rest, |byte| byte.is_ascii_alphanumeric() || byte == b'_'),
        };
        let part = rest.split_off(..length)?;
        previous = *part.last()?;
        Some(part)
    })
}

/// How many bytes at the start are `wanted`, or are a dot before a digit.
fn dotted_length(text: &[u8], wanted: impl Fn(u8) -> bool) -> usize {
    let belongs = |at: &usize| wanted(text[*at]) || matches!(text[*at..], [b'.', b'0'..=b'9', ..]);
    (0..text.len()).take_while(belongs).count()
}

fn number_length(text: &[u8]) -> usize {
    let digits = |text| dotted_length(text, |byte| byte.is_ascii_digit());
    let length = digits(text);
    let exponent = match text[length..] {
        _ if length == 0 => return 0,
        [b'e' | b'E', b'0'..=b'9', ..] => length + 1,
        [b'e' | b'E', b'+' | b'-', b'0'..=b'9', ..] => length + 2,
        _ => return length,
    };
    exponent + digits(&text[exponent..])
}

fn is_whole(number: &[u8]) -> bool {
    number.iter().all(|byte| matches!(byte, b'0'..=b'9' | b'+' | b'-'))
}

fn value(text: &[u8]) -> Option<f64> {
    str::from_utf8(text).ok()?.parse().ok().filter(|value: &f64| value.is_finite())
}

fn within(expected: &[u8], actual: &[u8], rules: Comparison) -> bool {
    let values = value(expected).zip(value(actual));
    values.is_some_and(|(expected, actual)| values_within(expected, actual, rules))
}

fn values_within(expected: f64, actual: f64, rules: Comparison) -> bool {
    let (tolerance, size) = (rules.float_tolerance.unwrap_or(0.0), expected.abs());
    let scale = match rules.tolerance_kind {
        ToleranceKind::Either => size.max(1.0),
        ToleranceKind::Absolute => 1.0,
        ToleranceKind::Relative => size,
    };
    // Decimals exactly at the tolerance can land just beyond it in binary.
    let rounding = if tolerance > 0.0 { 2.0 * f64::EPSILON } else { 0.0 };
    (expected - actual).abs() <= tolerance * scale + rounding * scale.max(size)
}
