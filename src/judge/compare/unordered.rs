//! Pairs off the lines of two outputs, in any order, with one table look-up for each.

use std::borrow::Cow;

use super::pieces::{Piece, Reading, Tails, lines};
use crate::prelude::*;

/// The lines that have no partner, each with its number from 0.
pub struct Unmatched<'a> {
    pub missing: Vec<(usize, &'a [u8])>,
    pub extra: Vec<(usize, &'a [u8])>,
}

impl<'a> Unmatched<'a> {
    pub(super) fn of(expected: &'a [u8], actual: &'a [u8], reading: Reading) -> Self {
        let tails = Tails::of(expected, actual);
        let first_line = tails.lines_before();
        let counted = |text: &'a [u8]| {
            let last = text.iter().rposition(|byte| !b" \t\r\n".contains(byte));
            let text = &text[..last.map_or(0, |last| last + 1)];
            (first_line..)
                .zip(lines(text, reading.rules))
                .filter(move |(_, line)| reading.counts(line))
        };

        // Lines that are alike share a slot, which counts those that are still to be printed.
        let lines_expected = memchr::memchr_iter(b'\n', tails.expected).count() + 1;
        let mut slots: HashMap<Cow<'a, [u8]>, usize> = HashMap::with_capacity(lines_expected);
        let mut owed = Vec::new();
        let mut slot_of_line = Vec::new();
        for (_, line) in counted(tails.expected) {
            let slot = *slots.entry(reading.key(line)).or_insert(owed.len());
            owed.resize(slots.len(), 0_usize);
            owed[slot] += 1;
            slot_of_line.push(slot);
        }
        let mut take = |slot: usize| owed[slot].checked_sub(1).map(|left| owed[slot] = left);
        let extra = counted(tails.actual)
            .filter(|(_, line)| slots.get(&reading.key(line)).and_then(|it| take(*it)).is_none())
            .collect();
        let missing = (counted(tails.expected).zip(slot_of_line))
            .filter_map(|(line, slot)| take(slot).map(|()| line))
            .collect();
        Self { missing, extra }
    }

    pub fn is_empty(&self) -> bool {
        self.missing.is_empty() && self.extra.is_empty()
    }

    /// The first that is missing, and the first that is extra.
    pub(super) fn firsts(&self) -> [Option<Piece<'a>>; 2] {
        [&self.missing, &self.extra].map(|lines| {
            lines.first().map(|&(line, text)| Piece {
                line,
                text,
                offset: 0,
                written: text,
                key: text.into(),
            })
        })
    }
}
