//! Cuts an output into the lines or tokens that are compared, without what the rules forgive.

use std::borrow::Cow;

use crate::prelude::*;

pub struct Piece<'a> {
    /// From 0.
    pub line: usize,
    /// The whole of that line.
    pub text: &'a [u8],
    /// Where the piece starts in `text`.
    pub offset: usize,
    pub key: Cow<'a, [u8]>,
}

pub fn pieces<'a>(output: &'a [u8], rules: Comparison) -> Box<dyn Iterator<Item = Piece<'a>> + 'a> {
    let lines = lines(output, rules).enumerate();
    let piece =
        move |line, text, (offset, part)| Piece { line, text, offset, key: key(part, rules) };
    if rules.mode != CompareMode::Tokens || rules.any_order {
        return Box::new(lines.map(move |(line, text)| piece(line, text, (0, text))));
    }
    let tokens =
        lines.flat_map(move |(line, text)| tokens(text).map(move |it| piece(line, text, it)));
    Box::new(tokens.filter(|piece| !piece.key.is_empty()))
}

/// Exact lines keep their endings; others lose them, with their trailing spaces.
pub fn lines(output: &[u8], rules: Comparison) -> impl Iterator<Item = &[u8]> {
    let exact = rules.mode == CompareMode::Exact;
    let mut rest = output.strip_prefix(BOM).filter(|_| !exact).unwrap_or(output);
    std::iter::from_fn(move || {
        if rest.is_empty() {
            return None;
        }
        let end = memchr::memchr2(b'\n', b'\r', rest).unwrap_or(rest.len());
        let ending = if rest[end..].starts_with(b"\r\n") { 2 } else { 1 };
        let (line, after) = rest.split_at(rest.len().min(end + ending));
        rest = after;
        Some(if exact { line } else { trim_end(&line[..end]) })
    })
}

fn trim_end(line: &[u8]) -> &[u8] {
    &line[..line.iter().rposition(|byte| !matches!(byte, b' ' | b'\t')).map_or(0, |last| last + 1)]
}

/// Each token of a line, with its offset.
pub fn tokens(line: &[u8]) -> impl Iterator<Item = (usize, &[u8])> {
    let mut offset = 0;
    line.split(u8::is_ascii_whitespace).filter_map(move |token| {
        let start = offset;
        offset += token.len() + 1;
        (!token.is_empty()).then_some((start, token))
    })
}

/// What is left of a line or token to compare.
pub fn key(text: &[u8], rules: Comparison) -> Cow<'_, [u8]> {
    let mut key = Cow::Borrowed(text);
    if rules.ignore_case || rules.ignore_punctuation {
        let mut folded = Vec::with_capacity(text.len());
        for chunk in text.utf8_chunks() {
            let mut valid = Cow::Borrowed(chunk.valid());
            if rules.ignore_punctuation {
                valid = without_punctuation(&valid).into();
            }
            if rules.ignore_case {
                valid = valid.to_lowercase().into();
            }
            folded.extend_from_slice(valid.as_bytes());
            folded.extend_from_slice(chunk.invalid());
        }
        folded.truncate(trim_end(&folded).len());
        key = folded.into();
    }
    if rules.mode == CompareMode::Tokens && key.iter().any(u8::is_ascii_whitespace) {
        key = tokens(&key).map(|(_, token)| token).collect::<Vec<_>>().join(&b' ').into();
    }
    key
}

/// Keeps what is part of a number: `-5` is not `5`, nor `1.5` `15`.
fn without_punctuation(text: &str) -> String {
    let mut kept = String::with_capacity(text.len());
    let mut previous = ' ';
    let mut dropped_a_word = false;
    for (at, c) in text.char_indices() {
        let rest = &text[at + c.len_utf8()..];
        let starts_with_digit = |text: &str| text.starts_with(|next: char| next.is_ascii_digit());
        let in_number = match c {
            '-' => starts_with_digit(rest.strip_prefix('.').unwrap_or(rest)),
            '.' => starts_with_digit(rest) && !previous.is_alphabetic(),
            _ => starts_with_digit(rest) && previous.is_ascii_digit(),
        };
        if !in_number && (c.is_ascii_punctuation() || "‘’“”–—…¡¿«»。、".contains(c))
        {
            dropped_a_word = kept.is_empty() || kept.ends_with(' ');
        } else if !(std::mem::take(&mut dropped_a_word) && c == ' ') {
            kept.push(c);
        }
        previous = c;
    }
    kept
}

/// Whether two keys agree, numbers being allowed their tolerance.
pub fn same(expected: &[u8], actual: &[u8], rules: Comparison) -> bool {
    let close = |tolerance: f64| {
        let (mut expected, mut actual) = (runs(expected), runs(actual));
        let pairs_agree = expected.by_ref().all(|wanted| {
            actual.next().is_some_and(|given| wanted == given || within(wanted, given, tolerance))
        });
        pairs_agree && actual.next().is_none()
    };
    expected == actual || rules.float_tolerance.is_some_and(close)
}

/// Tokens and the spacing between them, alternately.
fn runs(line: &[u8]) -> impl Iterator<Item = &[u8]> {
    line.chunk_by(|a, b| a.is_ascii_whitespace() == b.is_ascii_whitespace())
}

fn within(expected: &[u8], actual: &[u8], tolerance: f64) -> bool {
    let number = |token: &[u8]| {
        str::from_utf8(token).ok()?.parse::<f64>().ok().filter(|value| value.is_finite())
    };
    number(expected).zip(number(actual)).is_some_and(|(expected, actual)| {
        let scale = expected.abs().max(1.0);
        // Decimals exactly at the tolerance can land just beyond it in binary.
        let rounding = if tolerance > 0.0 { 2.0 * f64::EPSILON } else { 0.0 };
        (expected - actual).abs() <= (tolerance + rounding) * scale
    })
}
