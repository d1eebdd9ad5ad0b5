//! Ways to make an input smaller, knowing nothing of its format.
//!
//! Inputs often count their own parts, so each cut is also offered with an earlier number lowered
//! to match. Most candidates are malformed; the validator weeds those out.

use std::ops::Range;

use crate::prelude::*;

/// Longer inputs have too many cuts to try.
const MOST_BYTES: usize = 32 << 10;
/// How many earlier numbers are tried as the count of what was cut, beside the first line's.
const NEAREST_COUNTS: usize = 2;

/// Up to `most` different inputs, each smaller than `input`, the boldest cuts first.
pub fn candidates(input: &[u8], most: usize) -> Vec<Arc<[u8]>> {
    let Some(text) = str::from_utf8(input).ok().filter(|text| text.len() <= MOST_BYTES) else {
        return Vec::new();
    };
    let ending = if text.contains("\r\n") { "\r\n" } else { "\n" };
    let words = Words::read(text, ending);
    let changed = (words.without_lines())
        .chain(words.without_columns())
        .chain(words.without_words())
        .chain(words.with_simpler_words());
    let mut seen = HashSet::new();
    changed
        .map(|words| words.write(ending, text.ends_with(ending)))
        .filter(|new| (new.len(), new.as_str()) < (text.len(), text) && !new.trim().is_empty())
        .map(|new| Arc::<[u8]>::from(new.as_bytes()))
        .filter(|new| seen.insert(Arc::clone(new)))
        .take(most)
        .collect()
}

#[derive(Clone)]
struct Words(Vec<WordLine>);

#[derive(Clone)]
struct WordLine {
    words: Vec<String>,
    separator: &'static str,
}

impl Words {
    fn read(text: &str, ending: &str) -> Self {
        let line = |line: &str| {
            let separator =
                ["\t", " ", ","].into_iter().find(|each| line.contains(each)).unwrap_or(" ");
            WordLine { words: line.split(separator).map(str::to_owned).collect(), separator }
        };
        Self(text.split_terminator(ending).map(line).collect())
    }

    fn write(&self, ending: &str, final_newline: bool) -> String {
        let lines = self.0.iter().map(|line| line.words.join(line.separator)).join(ending);
        lines + if final_newline { ending } else { "" }
    }

    fn changed(&self, change: impl FnOnce(&mut Vec<WordLine>)) -> Self {
        let mut text = self.clone();
        change(&mut text.0);
        text
    }

    fn without_lines(&self) -> impl Iterator<Item = Self> {
        runs(self.0.len()).flat_map(|lines| {
            let cut = self.changed(|all| drop(all.drain(lines.clone())));
            cut.with_lower_counts((lines.start, 0), lines.len())
        })
    }

    /// Of each table, that is, each run of lines with as many words as each other. A table that
    /// must stay square loses a row as well.
    fn without_columns(&self) -> impl Iterator<Item = Self> {
        let mut start = 0;
        let tables = self.0.chunk_by(|a, b| a.words.len() == b.words.len()).map(move |lines| {
            start += lines.len();
            (start - lines.len()..start, lines[0].words.len())
        });
        let tables = tables.filter(|(rows, width)| rows.len() > 1 && *width > 1);
        let columns = tables.flat_map(|(rows, width)| (0..width).map(move |at| (rows.clone(), at)));
        columns.flat_map(|(rows, column)| {
            let narrower = self.changed(|lines| {
                lines[rows.clone()].iter_mut().for_each(|line| drop(line.words.remove(column)));
            });
            let smaller = [rows.start, rows.end - 1]
                .map(|row| narrower.changed(|lines| drop(lines.remove(row))));
            let cuts = smaller.into_iter().chain([narrower]);
            cuts.flat_map(move |cut| cut.with_lower_counts((rows.start, 0), 1))
        })
    }

    /// Of lines that are no part of a table.
    fn without_words(&self) -> impl Iterator<Item = Self> {
        let width = |row: Option<usize>| self.0.get(row?).map(|line| line.words.len());
        let stands_alone = move |row: &usize| {
            ![row.checked_sub(1), Some(row + 1)].map(width).contains(&width(Some(*row)))
        };
        (0..self.0.len()).filter(stands_alone).flat_map(move |row| {
            runs(self.0[row].words.len()).flat_map(move |words| {
                let cut = self.changed(|lines| drop(lines[row].words.drain(words.clone())));
                cut.with_lower_counts((row, words.start), words.len())
            })
        })
    }

    fn with_simpler_words(&self) -> impl Iterator<Item = Self> {
        self.places().flat_map(move |(row, column)| {
            let simpler = simpler(&self.0[row].words[column]).into_iter();
            simpler.map(move |word| self.changed(|lines| lines[row].words[column] = word))
        })
    }

    fn places(&self) -> impl DoubleEndedIterator<Item = (usize, usize)> {
        let rows = self.0.iter().enumerate();
        rows.flat_map(|(row, line)| (0..line.words.len()).map(move |column| (row, column)))
    }

    /// This text with each likely count before `cut` lowered `by` so much, and then as it is.
    /// Counts are on short lines, or start a line.
    fn with_lower_counts(self, cut: (usize, usize), by: usize) -> Vec<Self> {
        let lowered = |(row, column): (usize, usize)| {
            let words = &self.0[row].words;
            let count =
                words[column].parse::<usize>().ok().filter(|_| words.len() <= 3 || column == 0)?;
            Some((row, column, count.checked_sub(by)?))
        };
        let counts: Vec<_> =
            self.places().take_while(|place| *place < cut).filter_map(lowered).collect();
        let likely = (counts.iter().rev().enumerate())
            .filter(|(nearness, (row, ..))| *nearness < NEAREST_COUNTS || *row == 0);
        let mut texts: Vec<Self> = likely
            .map(|(_, &(row, column, count))| {
                self.changed(|lines| lines[row].words[column] = count.to_string())
            })
            .collect();
        texts.push(self);
        texts
    }
}

/// Halves, then quarters, and so on down to single items; each from the end, where lists are.
fn runs(length: usize) -> impl Iterator<Item = Range<usize>> {
    let sizes = std::iter::successors(Some(length / 2), |size| Some(size / 2));
    sizes.take_while(|size| *size > 0).flat_map(move |size| {
        (1..=length / size).map(move |nth| length - nth * size..length - (nth - 1) * size)
    })
}

fn simpler(word: &str) -> Vec<String> {
    if let Ok(number) = word.parse::<i64>() {
        let nearer_zero = [0, number.signum(), number / 10, number / 2, number - number.signum()];
        // Stepping by one is worthwhile only near the end.
        let ways = if number.unsigned_abs() <= 20 { 5 } else { 4 };
        return nearer_zero[..ways].iter().map(i64::to_string).collect();
    }
    let letters: Vec<char> = word.chars().collect();
    let (length, half) = (letters.len(), letters.len() / 2);
    if length < 2 {
        return Vec::new();
    }
    [0..half, half..length, 0..length - 1, 1..length]
        .map(|kept| letters[kept].iter().collect())
        .into()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn cuts_keep_counts_and_tables_in_step() {
        for (input, smaller) in [
            ("3\nx\ny\nz\n", "2\nx\nz\n"),
            ("4\n7 8 9 6\n", "2\n7 8\n"),
            ("3 7 8 9\n", "2 7 9\n"),
            ("3\na b c\nd e f\ng h i\nend\n", "2\ne f\nh i\nend\n"),
            ("2 3\na\tb\tc\nd\te\tf\n", "2 2\na\tc\nd\tf\n"),
            ("2 3\r\na\tb\tc\r\nd\te\tf\r\nend", "2 2\r\na\tb\r\nd\te\r\nend"),
            ("2\r\nx\r\ny", "1\r\nx"),
            ("-500 pear", "-50 pear"),
            ("-500 pear", "-500 ear"),
        ] {
            let offered = candidates(input.as_bytes(), usize::MAX);
            assert!(offered.iter().any(|each| **each == *smaller.as_bytes()), "{smaller:?}");
        }
    }

    proptest! {
        #![proptest_config(crate::seeded(256))]

        #[test]
        fn every_candidate_is_smaller_so_shrinking_ends(input in "[-0-3aé ,\t\n]{0,24}") {
            for candidate in candidates(input.as_bytes(), 500) {
                prop_assert!((candidate.len(), &*candidate) < (input.len(), input.as_bytes()));
            }
        }
    }
}
