//! Small, fair inputs that are dense in the situations where programs go wrong.
//!
//! Size `n` has at most `n + 1` rows, columns and words, so sizes 1 to 3 can be read at a glance.

use super::fairness;
use super::random::Random;
use crate::wordsearch::grid::Grid;
use crate::wordsearch::{Problem, Puzzle};

/// Growth stops here, well inside what nested loops can do.
const LARGEST: usize = 120;

pub fn puzzle(problem: Problem, seed: u64, size: usize) -> Puzzle {
    let most = size.min(LARGEST - 1) + 1;
    // Mixing in the size keeps one seed from making the same choices at every size.
    let mut random = Random(seed ^ (most as u64).rotate_right(8));
    loop {
        let mut puzzle = attempt(problem, &mut random, most);
        while !puzzle.words.is_empty() {
            if fairness::check(problem, &puzzle).is_ok() {
                return puzzle;
            }
            puzzle.words.truncate(puzzle.words.len() * 3 / 4);
        }
    }
}

fn attempt(problem: Problem, random: &mut Random, most: usize) -> Puzzle {
    // Few letters make words repeat and overlap, which tests counting but hides a missed location.
    let alphabet = *random.pick(match problem {
        Problem::Chain | Problem::Brock => &[4, 8, 26, 26],
        _ => &[2, 3, 5, 26],
    });
    let side = random.within((most * 3 / 4).max(2)..=most);
    let (height, width) = match (problem, random.below(3)) {
        (Problem::Brock, 0) if most > 2 => (random.within(1..=side - 1), side),
        (Problem::Brock, 1) if most > 2 => (side, random.within(1..=side - 1)),
        _ => (side, side),
    };
    let mut grids = vec![random.grid(height, width, alphabet)];
    if problem == Problem::Equiv {
        let other = relative(&grids[0], random, most, alphabet);
        grids.insert(random.below(2), other);
    }

    let count = match problem {
        Problem::Chain => random.within(most.div_ceil(2)..=most),
        _ => random.within(1..=most),
    };
    let mut list = WordList {
        random,
        alphabet,
        crossing: problem == Problem::Chain,
        used_cells: Vec::new(),
        words: Vec::new(),
    };
    for _ in 0..count * 4 {
        let grid = list.random.pick(&grids);
        let word = list.candidate(grid);
        let repeats = list.words.contains(&word);
        let may_repeat = problem == Problem::Search && list.random.one_in(2);
        if !fairness::is_palindrome(&word) && (!repeats || may_repeat) {
            list.words.push(word);
        }
        if list.words.len() == count {
            break;
        }
    }
    let mut words = list.words;
    // Shuffled, a chain's links come in any order.
    for last in (1..words.len()).rev() {
        words.swap(last, random.below(last + 1));
    }
    Puzzle { grids, words }
}

/// A second grid for p2: the first turned over, perhaps inside a larger one, perhaps altered.
fn relative(grid: &Grid, random: &mut Random, most: usize, alphabet: usize) -> Grid {
    let side = grid.width;
    if random.one_in(5) {
        let side = random.within(2..=most);
        return random.grid(side, side, alphabet);
    }
    let larger = random.within(side..=most);
    let mut other = random.grid(larger, larger, 26);
    let (top, left) = (random.below(larger - side + 1), random.below(larger - side + 1));
    let (transpose, mirror) = (random.one_in(2), random.one_in(2));
    for (cell, &letter) in grid.letters.iter().enumerate() {
        let (mut row, mut column) = (cell / side, cell % side);
        if transpose {
            (row, column) = (column, row);
        }
        if mirror {
            column = side - 1 - column;
        }
        other.letters[(top + row) * larger + left + column] = letter;
    }
    for _ in 0..random.below(3) {
        let cell = random.below(other.letters.len());
        other.letters[cell] = random.letter(alphabet);
    }
    other
}

struct WordList<'a> {
    random: &'a mut Random,
    alphabet: usize,
    /// Whether words should often start on an earlier word.
    crossing: bool,
    used_cells: Vec<usize>,
    words: Vec<String>,
}

impl WordList<'_> {
    fn candidate(&mut self, grid: &Grid) -> String {
        let earlier = match self.words.len() {
            0 => None,
            _ => Some(self.random.pick(&self.words).clone()),
        };
        match (self.random.below(20), earlier) {
            (0, Some(word)) => word,
            (1, Some(word)) => word.chars().rev().collect(),
            (2, Some(word)) => word[..word.len() - 1].into(),
            (3, _) => {
                let length = self.random.within(2..=grid.longest_line() + 2);
                self.random.word(length, self.alphabet)
            }
            (4, _) => self.present(grid) + &self.random.word(1, self.alphabet),
            (5, _) => {
                let mut word = self.present(grid);
                let at = self.random.below(word.len());
                word.replace_range(at..=at, &self.random.word(1, 26));
                word
            }
            (6, _) => self.wrapped(grid),
            _ => self.present(grid),
        }
    }

    /// A word read from the grid, often right up to an edge.
    fn present(&mut self, grid: &Grid) -> String {
        let mut cells = Vec::new();
        while cells.len() < 2 {
            let start = if self.crossing && !self.used_cells.is_empty() && self.random.one_in(2) {
                *self.random.pick(&self.used_cells)
            } else {
                self.random.below(grid.letters.len())
            };
            cells = grid.ray(start, self.random.direction()).collect();
        }
        if !self.random.one_in(3) {
            cells.truncate(self.random.within(2..=cells.len()));
        }
        if self.random.one_in(2) {
            cells.reverse();
        }
        self.used_cells.extend(&cells);
        cells.iter().map(|&cell| char::from(grid.letters[cell])).collect()
    }

    /// A word that a program finds if it leaves by one edge and comes back by the other.
    fn wrapped(&mut self, grid: &Grid) -> String {
        let (row, column) = (self.random.below(grid.height), self.random.below(grid.width));
        let direction = self.random.direction();
        let as_one_row = self.random.one_in(3);
        let wrap = |from: usize, by: isize, size: usize| {
            (from as isize + by).rem_euclid(size as isize) as usize
        };
        let cell = |step: isize| {
            if as_one_row {
                wrap(row * grid.width + column, step, grid.letters.len())
            } else {
                wrap(row, step * direction.down, grid.height) * grid.width
                    + wrap(column, step * direction.right, grid.width)
            }
        };
        (0..self.random.within(2..=grid.longest_line() + 1))
            .map(|step| char::from(grid.letters[cell(step as isize)]))
            .collect()
    }
}
