//! Shows a mismatch. Only a window is ever diffed, so cost and size stay bounded.

use std::borrow::Cow;

use similar::{Algorithm, DiffTag, capture_diff_slices};

use super::pieces::{Piece, Reading, lines, tokens};
use super::{Mismatch, Unmatched};
use crate::prelude::*;

const SHOWN_LINES: usize = 10;
const CONTEXT_LINES: usize = 2;
const WINDOW_LINES: usize = 40;
const WIDTH: usize = 64;
/// How much of a long line is shown before the place that differs.
const LEAD: usize = 24;

pub fn describe(
    expected: &[u8],
    actual: &[u8],
    mismatch: &Mismatch<'_>,
    reading: Reading,
) -> Difference {
    let (wanted_at, given_at) = offsets(mismatch, reading);
    let line_of = |piece: &Option<Piece<'_>>, text: &[u8]| {
        piece.as_ref().map_or_else(|| lines(text, reading.rules).count(), |piece| piece.line)
    };
    let (wanted_line, given_line) =
        (line_of(&mismatch.expected, expected), line_of(&mismatch.actual, actual));
    let diff = match &mismatch.unmatched {
        Some(Unmatched { missing, extra }) => {
            listing(missing.iter().map(|(_, line)| *line), extra.iter().map(|(_, line)| *line))
        }
        // It would show words that do not count.
        None if reading.rules.mode == CompareMode::Numbers => Vec::new(),
        None => windowed_diff((expected, wanted_line), (actual, given_line), reading),
    };
    let wanted =
        mismatch.expected.as_ref().map(|piece| LinePlace { line: piece.text, at: wanted_at });
    let given = mismatch.actual.as_ref().map(|piece| LinePlace { line: piece.text, at: given_at });
    between(given_line, wanted, given, diff)
}

/// A line, and the byte at which it departs from another.
pub struct LinePlace<'a> {
    line: &'a [u8],
    at: usize,
}

impl<'a> LinePlace<'a> {
    /// `at` may be a little out, as when it was found in a lower-case copy.
    pub fn new(line: &'a [u8], at: usize) -> Self {
        Self { line, at: char_start(line, at.min(line.len())) }
    }
}

/// The line, from 0, of an offset in text with LF endings, and the offset within that line.
pub fn locate(text: &[u8], at: usize) -> (usize, usize) {
    let start = memchr::memrchr(b'\n', &text[..at]).map_or(0, |end| end + 1);
    (memchr::memchr_iter(b'\n', &text[..at]).count(), at - start)
}

/// `number` is that of the printed line, from 0.
pub fn between(
    number: usize,
    wanted: Option<LinePlace<'_>>,
    given: Option<LinePlace<'_>>,
    diff: Vec<String>,
) -> Difference {
    let before = given.as_ref().map_or(&[][..], |it| &it.line[..it.at]);
    let given = given.map(|it| around(it.line, it.at));
    Difference {
        line: number + 1,
        column: before.iter().filter(|byte| !is_continuation(**byte)).count() + 1,
        expected: wanted.map(|it| around(it.line, it.at).0.into()),
        caret: given.as_ref().map_or(0, |(_, caret)| *caret),
        actual: given.map(|(shown, _)| shown.into()),
        diff: diff.join("\n").into(),
    }
}

fn is_continuation(byte: u8) -> bool {
    byte & 0xC0 == 0x80
}

/// Where the two lines part, skipping differences that the rules forgive.
fn offsets(mismatch: &Mismatch<'_>, reading: Reading) -> (usize, usize) {
    let rules = reading.rules;
    let offset = |piece: &Option<Piece<'_>>| piece.as_ref().map_or(0, |piece| piece.offset);
    let (Some(wanted), Some(given)) = (&mismatch.expected, &mismatch.actual) else {
        return (offset(&mismatch.expected), offset(&mismatch.actual));
    };
    if matches!(rules.mode, CompareMode::Tokens | CompareMode::Numbers) || rules.any_order {
        return (wanted.offset, given.offset);
    }
    let forgives_more = rules != Comparison { mode: rules.mode, ..Comparison::default() };
    let kept = |line| {
        tokens(line).map(|(at, token)| (at, reading.key(token))).filter(|(_, key)| !key.is_empty())
    };
    let first_unlike =
        || kept(wanted.text).zip(kept(given.text)).find(|((_, a), (_, b))| !reading.same(a, b));
    if let Some(((wanted_at, _), (given_at, _))) = forgives_more.then(first_unlike).flatten() {
        return (wanted_at, given_at);
    }
    let common = wanted.text.iter().zip(given.text).take_while(|(a, b)| a == b).count();
    let at = char_start(wanted.text, common);
    (at, at)
}

fn char_start(line: &[u8], at: usize) -> usize {
    let is_start = |at: &usize| line.get(*at).is_none_or(|byte| !is_continuation(*byte));
    (at.saturating_sub(3)..=at).rev().find(is_start).unwrap_or(at)
}

/// The part of a line around `at`, and how many of the characters shown come before it.
fn around(line: &[u8], at: usize) -> (String, usize) {
    let start = if at > WIDTH - LEAD { char_start(line, at - LEAD) } else { 0 };
    let lead = format!("{}{}", if start > 0 { "…" } else { "" }, visible(&line[start..at]));
    let caret = lead.chars().count();
    let rest = visible(&line[at..line.len().min(at + WIDTH * 4 + 4)]);
    (lead + &clip(&rest, WIDTH.saturating_sub(caret).max(LEAD)), caret)
}

fn shown(sign: char, line: &[u8]) -> String {
    format!("{sign}{}", around(line, 0).0)
}

/// The first few lines of each side, where they cannot be paired.
pub fn listing<'a>(
    wanted: impl IntoIterator<Item = &'a [u8]>,
    given: impl IntoIterator<Item = &'a [u8]>,
) -> Vec<String> {
    let side = |sign, lines: &mut dyn Iterator<Item = &'a [u8]>| {
        let mut side = lines.take(SHOWN_LINES / 2).map(|line| shown(sign, line)).collect_vec();
        side.extend(lines.next().map(|_| "… and more".to_owned()));
        side
    };
    [side('-', &mut wanted.into_iter()), side('+', &mut given.into_iter())].concat()
}

/// Each side is its text and the line at which it first differs.
fn windowed_diff(
    expected: (&[u8], usize),
    actual: (&[u8], usize),
    reading: Reading,
) -> Vec<String> {
    let context = CONTEXT_LINES.min(expected.1).min(actual.1);
    let (wanted, wanted_total) = window(expected.0, expected.1 - context, reading.rules);
    let (given, given_total) = window(actual.0, actual.1 - context, reading.rules);
    let wanted_keys: Vec<Cow<'_, [u8]>> = wanted.iter().map(|line| reading.key(line)).collect();
    // A line within the float tolerance of its opposite number is no change.
    let given_keys: Vec<Cow<'_, [u8]>> = (given.iter().map(|line| reading.key(line)).enumerate())
        .map(|(at, key)| {
            wanted_keys.get(at).filter(|wanted| reading.same(wanted, &key)).cloned().unwrap_or(key)
        })
        .collect();

    let mut diff = Vec::new();
    let mut cut = wanted.len().max(given.len()) == WINDOW_LINES;
    for change in capture_diff_slices(Algorithm::Myers, &wanted_keys, &given_keys) {
        let (tag, old, new) = change.as_tag_tuple();
        let parts = match tag {
            DiffTag::Equal => vec![(' ', &given[new])],
            _ => vec![('-', &wanted[old]), ('+', &given[new])],
        };
        // Both sides of a long change get room, and a long agreement ends the diff.
        let room = if tag == DiffTag::Equal { CONTEXT_LINES + 1 } else { SHOWN_LINES / 2 - 1 };
        let overflows =
            parts.iter().any(|(_, lines)| lines.len() > room) || diff.len() >= SHOWN_LINES;
        if diff.len() < SHOWN_LINES {
            diff.extend(
                parts.iter().flat_map(|(sign, lines)| {
                    lines.iter().take(room).map(|line| shown(*sign, line))
                }),
            );
        }
        if overflows {
            cut = true;
            break;
        }
    }
    if cut {
        diff.push(format!("… {} expected, {given_total} printed", count(wanted_total, "line")));
    }
    diff
}

/// The lines from `start` that are diffed, and how many the whole text has.
fn window(text: &[u8], start: usize, rules: Comparison) -> (Vec<&[u8]>, usize) {
    let last_filled = lines(text, rules).enumerate().filter(|(_, line)| !line.is_empty()).last();
    let total = last_filled.map_or(0, |(at, _)| at + 1);
    (lines(text, rules).take(total).skip(start).take(WINDOW_LINES).collect(), total)
}
