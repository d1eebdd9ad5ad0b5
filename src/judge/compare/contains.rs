//! Looks for each expected line in turn, anywhere but inside a longer word or number.

use super::difference::{LinePlace, between, listing, locate};
use super::numerals::{Commas, is_in_words, numerals};
use super::pieces::lines;
use crate::prelude::*;

/// An expected output and a printed one, ready for searching.
pub struct LineSearch<'a> {
    /// Each line that is not blank: as it was written, and as it is looked for.
    wanted: Vec<(&'a [u8], String)>,
    actual: &'a [u8],
    /// The lines of `actual`, as they are searched.
    text: String,
    /// For each offset in `text`, whether it is within a word or a number.
    is_inside: Vec<bool>,
}

/// The most of a line that could be found: how many bytes, and where they end.
#[derive(Clone, Copy, Default)]
struct Nearest {
    length: usize,
    end: usize,
}

/// The lines that an output must contain.
pub fn wanted_lines(expected: &[u8]) -> impl Iterator<Item = &[u8]> {
    lines(expected, Comparison::default()).map(<[u8]>::trim_ascii).filter(|line| !line.is_empty())
}

impl<'a> LineSearch<'a> {
    pub fn new(expected: &'a [u8], actual: &'a [u8], rules: Comparison) -> Self {
        let folded = |line| match String::from_utf8_lossy(line) {
            // How a sigma is lowered depends on what follows it.
            line if rules.ignore_case => line.to_lowercase().replace('ς', "σ").into(),
            line => line,
        };
        let wanted = wanted_lines(expected).map(|line| (line, folded(line).into_owned())).collect();
        let text = lines(actual, rules).map(folded).join("\n");
        Self { wanted, actual, is_inside: insides(&text), text }
    }

    pub fn finds_all(&self) -> bool {
        self.first_missing().is_none()
    }

    /// The first expected line that is there, in order or not.
    pub fn first_found(&self) -> Option<&'a [u8]> {
        let starts = self.starts();
        let found = self.wanted.iter().find(|(_, line)| starts.contains_key(line.as_bytes()));
        found.map(|(written, _)| *written)
    }

    /// Its place among the expected lines, where the search for it began, and how near it came.
    fn first_missing(&self) -> Option<(usize, usize, Nearest)> {
        let mut from = 0;
        for (index, (_, line)) in self.wanted.iter().enumerate() {
            match self.find(line.as_bytes(), from) {
                Ok(end) => from = end,
                Err(nearest) => return Some((index, from, nearest)),
            }
        }
        None
    }

    fn stands_alone(&self, start: usize, end: usize) -> bool {
        !self.is_inside[start] && !self.is_inside[end]
    }

    /// Where `line` next ends. This is Knuth, Morris and Pratt's search, because a library's would
    /// start again after each match inside a word, which is quadratic on repetitive output.
    fn find(&self, line: &[u8], from: usize) -> Result<usize, Nearest> {
        let extend = |borders: &[usize], mut length: usize, byte: u8| {
            while length > 0 && line.get(length) != Some(&byte) {
                length = borders[length - 1];
            }
            length + usize::from(line[length] == byte)
        };
        let mut borders = vec![0];
        for &byte in &line[1..] {
            borders.push(extend(&borders, borders[borders.len() - 1], byte));
        }
        let (mut length, mut nearest) = (0, Nearest::default());
        for (end, &byte) in (from + 1..).zip(&self.text.as_bytes()[from..]) {
            length = extend(&borders, length, byte);
            if length == line.len() && self.stands_alone(end - length, end) {
                return Ok(end);
            }
            let is_telling = length == line.len() || !self.is_inside[end - length];
            if length > nearest.length && is_telling {
                nearest = Nearest { length, end };
            }
        }
        Err(nearest)
    }

    fn locate(&self, at: usize) -> (usize, usize) {
        locate(self.text.as_bytes(), at)
    }

    /// What is not found, and where it was looked for; `None` if the output passes.
    pub fn mismatch(&self) -> Option<(String, Difference)> {
        let (index, from, nearest) = self.first_missing()?;
        let (written, line) = &self.wanted[index];
        let line_of = |at| self.locate(at).0 + 1;
        let mut message = format!("The output does not contain \"{}\"", snippet(written));
        if let Some((previous, _)) = self.wanted[..index].last() {
            message += &format!(" after \"{}\" (line {})", snippet(previous), line_of(from));
        }
        let is_whole = nearest.length == line.len();
        if is_whole {
            let number = line_of(nearest.end);
            message += &format!(". At line {number} it is part of a longer word or number");
        } else if let Ok(end) = self.find(line.as_bytes(), 0) {
            message += &format!(". It comes only before that, at line {}", line_of(end));
        }

        // What is left of a line after its last word is no answer to the next one.
        let is_new = |c: char| c == '\n' || c.is_alphanumeric();
        let rest = self.text[from..].trim_start_matches(|c| index > 0 && !is_new(c)).trim_start();
        let next = (!rest.is_empty()).then(|| self.text.len() - rest.len());
        let (wanted_at, given_at) = match nearest.length {
            0 => (0, next),
            length if is_whole => (0, Some(nearest.end - length)),
            length => (length, Some(nearest.end)),
        };
        let printed = || lines(self.actual, Comparison::default());
        let given = given_at.map(|at| self.locate(at));
        let number = given.map_or_else(|| printed().count(), |(number, _)| number);
        let given = given.and_then(|(number, at)| Some(LinePlace::new(printed().nth(number)?, at)));
        let diff = next.map(|at| listing([*written], printed().skip(self.locate(at).0)));
        let wanted = Some(LinePlace::new(written, wanted_at));
        Some((message + ".", between(number, wanted, given, diff.unwrap_or_default())))
    }

    /// The most expected lines that are there in order, and how many there should be. A line that
    /// is found too far on can be given up for the next ones, but only among the last `reach`.
    pub fn most_found(&self, reach: usize) -> (usize, usize) {
        let starts = self.starts();
        // The earliest offset by which each number of lines can have been found.
        let mut ends = vec![0];
        for (_, line) in &self.wanted {
            let Some(starts) = starts.get(line.as_bytes()) else { continue };
            for found in (ends.len().saturating_sub(reach)..ends.len()).rev() {
                let next = starts.get(starts.partition_point(|start| *start < ends[found]));
                match (next.map(|start| start + line.len()), ends.get_mut(found + 1)) {
                    (Some(end), Some(earliest)) => *earliest = end.min(*earliest),
                    (Some(end), None) => ends.push(end),
                    (None, _) => {}
                }
            }
        }
        let unbroken = self.first_missing().map_or(self.wanted.len(), |(index, ..)| index);
        (unbroken.max(ends.len() - 1), self.wanted.len())
    }

    /// Everywhere that each line stands, in order. From each start, the sorted lines are narrowed
    /// a byte at a time. Only long lines that overlap themselves can use up the allowance.
    fn starts(&self) -> HashMap<&[u8], Vec<usize>> {
        const STEPS_A_BYTE: usize = 16;
        let sorted =
            self.wanted.iter().map(|(_, line)| line.as_bytes()).sorted().dedup().collect_vec();
        let (text, mut starts) = (self.text.as_bytes(), HashMap::<_, Vec<usize>>::new());
        let mut allowance = STEPS_A_BYTE * (text.len() + (1 << 16));
        for start in (0..text.len()).filter(|at| !self.is_inside[*at]) {
            let mut fitting = &sorted[..];
            for (depth, byte) in text[start..].iter().enumerate() {
                fitting = &fitting[fitting.partition_point(|it| it.get(depth) < Some(byte))..];
                fitting = &fitting[..fitting.partition_point(|it| it[depth] == *byte)];
                let Some(shortest) = fitting.first() else { break };
                let is_found = shortest.len() == depth + 1 && !self.is_inside[start + depth + 1];
                if is_found {
                    starts.entry(*shortest).or_default().push(start);
                }
                allowance = allowance.saturating_sub(if is_found { STEPS_A_BYTE / 2 } else { 1 });
            }
            if allowance == 0 {
                break;
            }
        }
        starts
    }
}

fn insides(text: &str) -> Vec<bool> {
    let mut is_inside = vec![false; text.len() + 1];
    for numeral in numerals(text, Commas::Thousands) {
        is_inside[numeral.start + 1..numeral.end].fill(true);
    }
    let is_letter = |c: char| is_in_words(c) && !c.is_numeric();
    let (mut earlier, mut previous) = (' ', ' ');
    for (at, c) in text.char_indices() {
        // As in `can't`, `non-prime` and `1.2.3`.
        let is_joined = match previous {
            '\'' | '’' | '-' => is_letter(earlier) && is_letter(c),
            '.' => earlier.is_ascii_digit() && c.is_ascii_digit(),
            _ => false,
        };
        is_inside[at] |= is_joined || (is_in_words(previous) && is_in_words(c));
        if is_joined {
            is_inside[at - previous.len_utf8()] = true;
        }
        (earlier, previous) = (previous, c);
    }
    is_inside
}
