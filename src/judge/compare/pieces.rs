//! Cuts an output into the lines, tokens or numbers that are compared, without what the rules forgive.

use std::borrow::Cow;

use super::numbers;
use super::numerals::{Commas, numerals_in, value_key};
use super::punctuation::Punctuation;
use crate::prelude::*;

pub struct Piece<'a> {
    /// From 0.
    pub line: usize,
    /// The whole of that line.
    pub text: &'a [u8],
    /// Where the piece starts in `text`.
    pub offset: usize,
    pub written: &'a [u8],
    pub key: Cow<'a, [u8]>,
}

/// The rules as they apply to one pair of outputs.
#[derive(Clone, Copy)]
pub struct Reading {
    pub rules: Comparison,
    /// `None` where it is compared.
    punctuation: Option<Punctuation>,
    /// `None` unless only numbers are compared.
    commas: Option<Commas>,
}

impl Reading {
    pub fn of(expected: &[u8], actual: &[u8], rules: Comparison) -> Self {
        let punctuation = rules.ignore_punctuation.then(|| Punctuation::of(expected, actual));
        let commas = (rules.mode == CompareMode::Numbers).then(|| Commas::of(expected, actual));
        Self { rules, punctuation, commas }
    }

    pub fn pieces<'a>(self, output: &'a [u8]) -> Box<dyn Iterator<Item = Piece<'a>> + 'a> {
        let lines = lines(output, self.rules).enumerate();
        if let Some(commas) = self.commas {
            return Box::new(lines.flat_map(move |(line, text)| {
                numerals_in(text, commas).map(move |(offset, written)| Piece {
                    line,
                    text,
                    offset,
                    written,
                    key: value_key(written).into(),
                })
            }));
        }
        let piece = move |line, text, (offset, written)| Piece {
            line,
            text,
            offset,
            written,
            key: self.key(written),
        };
        if self.rules.mode != CompareMode::Tokens {
            return Box::new(lines.map(move |(line, text)| piece(line, text, (0, text))));
        }
        let tokens =
            lines.flat_map(move |(line, text)| tokens(text).map(move |it| piece(line, text, it)));
        Box::new(tokens.filter(|piece| !piece.key.is_empty()))
    }

    /// What is left of a line or token to compare.
    pub fn key(self, text: &[u8]) -> Cow<'_, [u8]> {
        if let Some(commas) = self.commas {
            let values = numerals_in(text, commas).map(|(_, numeral)| value_key(numeral));
            return values.collect_vec().join(&b' ').into();
        }
        let mut key = Cow::Borrowed(text);
        let may_change = |byte: &u8| {
            !byte.is_ascii()
                || (self.rules.ignore_case && byte.is_ascii_uppercase())
                || (self.punctuation.is_some() && byte.is_ascii_punctuation())
        };
        if (self.rules.ignore_case || self.punctuation.is_some()) && text.iter().any(may_change) {
            key = self.folded(text).into();
        }
        if self.rules.mode == CompareMode::Tokens && key.iter().any(u8::is_ascii_whitespace) {
            key = tokens(&key).map(|(_, token)| token).collect::<Vec<_>>().join(&b' ').into();
        }
        key
    }

    fn folded(self, text: &[u8]) -> Vec<u8> {
        let mut folded = Vec::with_capacity(text.len());
        for chunk in text.utf8_chunks() {
            let mut valid = Cow::Borrowed(chunk.valid());
            if let Some(punctuation) = self.punctuation {
                valid = punctuation.removed_from(&valid).into();
            }
            if self.rules.ignore_case {
                valid = valid.to_lowercase().into();
            }
            folded.extend_from_slice(valid.as_bytes());
            folded.extend_from_slice(chunk.invalid());
        }
        folded.truncate(trim_end(&folded).len());
        folded
    }

    /// Whether two keys agree, numbers being allowed their tolerance.
    pub fn same(self, expected: &[u8], actual: &[u8]) -> bool {
        // Floats would blur long integers, whose keys are exact.
        let is_exact = self.commas.is_some() && self.rules.float_tolerance == Some(0.0);
        expected == actual || (!is_exact && numbers::are_close(expected, actual, self.rules))
    }

    /// Whether a line needs a partner, where any order will do.
    pub fn counts(self, line: &[u8]) -> bool {
        match self.commas {
            Some(commas) => numerals_in(line, commas).next().is_some(),
            None => self.rules.mode != CompareMode::Tokens || !line.trim_ascii().is_empty(),
        }
    }
}

/// Two outputs from the last line that they both start with, so that agreement costs little.
#[derive(Clone, Copy)]
pub struct Tails<'a> {
    /// The whole lines before that, the same in both.
    pub head: &'a [u8],
    pub expected: &'a [u8],
    pub actual: &'a [u8],
}

impl<'a> Tails<'a> {
    pub fn of(expected: &'a [u8], actual: &'a [u8]) -> Self {
        const BLOCK: usize = 1024;
        let blocks = expected.chunks_exact(BLOCK).zip(actual.chunks_exact(BLOCK));
        let start = BLOCK * blocks.take_while(|(a, b)| a == b).count();
        let bytes = expected[start..].iter().zip(&actual[start..]);
        let common = &expected[..start + bytes.take_while(|(a, b)| a == b).count()];
        // With one line kept, a byte-order mark further down is not taken for the file's own.
        let cut = memchr::memrchr_iter(b'\n', common).nth(1).map_or(0, |at| at + 1);
        Self { head: &expected[..cut], expected: &expected[cut..], actual: &actual[cut..] }
    }

    pub fn lines_before(&self) -> usize {
        match memchr::memchr(b'\r', self.head) {
            None => memchr::memchr_iter(b'\n', self.head).count(),
            Some(_) => lines(self.head, Comparison::default()).count(),
        }
    }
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

/// The lines of the default comparison, up to the last that is not blank.
pub fn filled_lines(output: &[u8]) -> Vec<&[u8]> {
    let mut lines = lines(output, Comparison::default()).collect_vec();
    while lines.pop_if(|line| line.is_empty()).is_some() {}
    lines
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
