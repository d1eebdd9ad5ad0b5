//! Reads and writes the handouts' input formats.
//!
//! Reading forgives what an editor may add (a byte-order mark, CRLF, blank lines, extra spacing)
//! and names the line of anything else.

use super::grid::Grid;
use super::{Problem, Puzzle};
use std::ops::RangeInclusive;

pub const SIDES: RangeInclusive<usize> = 2..=1000;
pub const WORD_COUNTS: RangeInclusive<usize> = 1..=10_000;
/// Brock's handout sets no limit. This one keeps every place within 32 bits.
const BROCK_SIDES: RangeInclusive<usize> = 1..=10_000;

pub fn parse(problem: Problem, text: &[u8]) -> Result<Puzzle, String> {
    let mut lines = Lines { rest: text.strip_prefix(b"\xEF\xBB\xBF").unwrap_or(text), number: 0 };
    match problem {
        Problem::Search | Problem::Chain => lines.counted_puzzle(1),
        Problem::Equiv => lines.counted_puzzle(2),
        Problem::Brock => lines.brock_puzzle(),
    }
    .map_err(|message| format!("line {}: {message}", lines.number))
}

/// The puzzle exactly as its handout lays it out.
pub fn render(problem: Problem, puzzle: &Puzzle) -> String {
    let mut text = String::new();
    for grid in &puzzle.grids {
        if problem == Problem::Brock {
            text += &format!("{}\t{}\n", grid.height, grid.width);
            grid.write_rows('\t', &mut text);
        } else {
            text += &format!("{}\n", grid.height);
            grid.write_rows(' ', &mut text);
        }
    }
    if problem != Problem::Brock {
        text += &format!("{}\n", puzzle.words.len());
    }
    for word in &puzzle.words {
        text += word;
        text.push('\n');
    }
    // Brock's files have CRLF, and none after the last word.
    if problem == Problem::Brock { text.trim_end().replace('\n', "\r\n") } else { text }
}

struct Lines<'a> {
    rest: &'a [u8],
    /// The line last read, or the one after the last when the text has run out.
    number: usize,
}

impl<'a> Lines<'a> {
    fn counted_puzzle(&mut self, grid_count: usize) -> Result<Puzzle, String> {
        let mut grids = Vec::new();
        for _ in 0..grid_count {
            let side = self.number("the grid's size", SIDES)?;
            grids.push(self.grid(side, side)?);
        }
        let count = self.number("the number of words", WORD_COUNTS)?;
        let mut words = Vec::with_capacity(count);
        while words.len() < count {
            let Some(line) = self.next_filled() else {
                return Err(ended(&format!("word {} of {count}", words.len() + 1)));
            };
            if line.len() < 2 {
                return Err(expected("a word of at least two letters", line));
            }
            words.push(word(line)?);
        }
        match self.next_filled() {
            Some(line) => Err(expected(&format!("nothing after word {count}"), line)),
            None => Ok(Puzzle { grids, words }),
        }
    }

    fn brock_puzzle(&mut self) -> Result<Puzzle, String> {
        let what = "the height and the width";
        let line = self.next_filled().ok_or_else(|| ended(what))?;
        let [height, width] = fields(line).collect::<Vec<_>>()[..] else {
            return Err(expected(what, line));
        };
        let height = number(height, "the height", BROCK_SIDES)?;
        let width = number(width, "the width", BROCK_SIDES)?;
        let grids = vec![self.grid(height, width)?];
        let mut words = Vec::new();
        while let Some(line) = self.next_filled() {
            words.push(word(line)?);
        }
        Ok(Puzzle { grids, words })
    }

    fn grid(&mut self, height: usize, width: usize) -> Result<Grid, String> {
        let mut letters = Vec::new();
        for row in 1..=height {
            let Some(line) = self.next_filled() else {
                return Err(ended(&format!("row {row} of {height}")));
            };
            let before = letters.len();
            for field in fields(line) {
                match *field {
                    [letter @ b'A'..=b'Z'] => letters.push(letter),
                    _ => return Err(expected("single upper-case letters, spaced apart", field)),
                }
            }
            let found = letters.len() - before;
            if found != width {
                return Err(format!("expected {width} letters in the row, found {found}"));
            }
        }
        Ok(Grid { height, width, letters })
    }

    fn number(&mut self, what: &str, range: RangeInclusive<usize>) -> Result<usize, String> {
        number(self.next_filled().ok_or_else(|| ended(what))?, what, range)
    }

    /// The next line that is not blank, trimmed.
    fn next_filled(&mut self) -> Option<&'a [u8]> {
        loop {
            self.number += 1;
            if self.rest.is_empty() {
                return None;
            }
            let end = self.rest.iter().position(|&byte| matches!(byte, b'\n' | b'\r'));
            let (line, rest) = self.rest.split_at(end.unwrap_or(self.rest.len()));
            self.rest = match rest {
                [b'\r', b'\n', after @ ..] | [_, after @ ..] => after,
                [] => rest,
            };
            if !line.trim_ascii().is_empty() {
                return Some(line.trim_ascii());
            }
        }
    }
}

fn fields(line: &[u8]) -> impl Iterator<Item = &[u8]> {
    line.split(u8::is_ascii_whitespace).filter(|field| !field.is_empty())
}

fn number(field: &[u8], what: &str, range: RangeInclusive<usize>) -> Result<usize, String> {
    let value = String::from_utf8_lossy(field).parse().ok();
    value.filter(|value| range.contains(value)).ok_or_else(|| {
        let (least, most) = range.into_inner();
        expected(&format!("{what}, from {least} to {most}"), field)
    })
}

fn word(line: &[u8]) -> Result<String, String> {
    if line.iter().all(u8::is_ascii_uppercase) {
        Ok(String::from_utf8_lossy(line).into_owned())
    } else {
        Err(expected("one word of upper-case letters", line))
    }
}

fn expected(what: &str, found: &[u8]) -> String {
    let shown = &found[..found.len().min(30)];
    let more = if shown.len() < found.len() { "..." } else { "" };
    format!("expected {what}, found `{}{more}`", shown.escape_ascii())
}

fn ended(what: &str) -> String {
    format!("expected {what}, but the input ends")
}
