//! Seeded choices that are the same on every machine.

use crate::wordsearch::grid::{DIRECTIONS, Direction, Grid};
use std::ops::RangeInclusive;

/// SplitMix64.
pub struct Random(pub u64);

impl Random {
    pub fn below(&mut self, bound: usize) -> usize {
        self.0 = self.0.wrapping_add(0x9E37_79B9_7F4A_7C15);
        let mut bits = self.0;
        bits = (bits ^ (bits >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        bits = (bits ^ (bits >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
        ((bits ^ (bits >> 31)) % bound as u64) as usize
    }

    pub fn within(&mut self, range: RangeInclusive<usize>) -> usize {
        range.start() + self.below(range.end() - range.start() + 1)
    }

    pub fn one_in(&mut self, odds: usize) -> bool {
        self.below(odds) == 0
    }

    pub fn pick<'a, T>(&mut self, choices: &'a [T]) -> &'a T {
        &choices[self.below(choices.len())]
    }

    pub fn direction(&mut self) -> Direction {
        *self.pick(&DIRECTIONS)
    }

    /// One of the first `alphabet` letters.
    pub fn letter(&mut self, alphabet: usize) -> u8 {
        b'A' + self.below(alphabet) as u8
    }

    pub fn word(&mut self, length: usize, alphabet: usize) -> String {
        (0..length).map(|_| char::from(self.letter(alphabet))).collect()
    }

    pub fn grid(&mut self, height: usize, width: usize, alphabet: usize) -> Grid {
        Grid { height, width, letters: self.word(height * width, alphabet).into_bytes() }
    }
}
