//! One Aho-Corasick automaton over all the words.
//!
//! It holds the words reversed and reads every line of the grid backwards, so the state reached at
//! a cell stands for all the words that *start* there. Matches are never listed, since a grid of
//! one letter can hold billions. Results are gathered by state, then handed down the fallback
//! links once.

use super::grid::{DIRECTIONS, Grid, Place};

const ALPHABET: usize = 26;
const ROOT: usize = 0;
/// The shallowest states, where a scan spends nearly all its time, get a full row of transitions.
/// A row for each of ten million states would take a gigabyte.
const TABLE_ROWS: usize = 1 << 15;

/// States are numbered breadth first: siblings are adjacent, and a fallback precedes its state.
#[derive(Clone, Copy, Default)]
struct State {
    /// One bit for each letter that has a child.
    letters: u32,
    first_child: u32,
    /// The state of the longest proper suffix that has one.
    fallback: u32,
}

impl State {
    fn child(self, letter: usize) -> Option<usize> {
        let bit = 1 << letter;
        let elder_siblings = (self.letters & (bit - 1)).count_ones();
        (self.letters & bit != 0).then_some((self.first_child + elder_siblings) as usize)
    }
}

pub struct Automaton<'a> {
    words: &'a [String],
    states: Vec<State>,
    table: Vec<[u32; ALPHABET]>,
    /// Each word's state, unless it is too long to occur.
    ends: Vec<Option<usize>>,
}

impl<'a> Automaton<'a> {
    /// An automaton for searching any of `grids`.
    pub fn new(words: &'a [String], grids: &[Grid]) -> Self {
        let longest = grids.iter().map(Grid::longest_line).max().unwrap_or(0);
        // Each word still being added, with the state that it has reached.
        let mut growing: Vec<(usize, usize)> = (0..words.len())
            .filter(|&word| words[word].len() <= longest)
            .map(|word| (word, ROOT))
            .collect();
        let letters: usize = growing.iter().map(|&(word, _)| words[word].len()).sum();
        let mut automaton = Self {
            words,
            states: Vec::with_capacity(letters + 1),
            table: Vec::new(),
            ends: vec![None; words.len()],
        };
        automaton.states.push(State::default());

        let (mut level, mut depth) = (ROOT..ROOT + 1, 0);
        while !level.is_empty() {
            let letter_of = |word: usize| {
                let word = words[word].as_bytes();
                Some(index(word[word.len().checked_sub(depth + 1)?]))
            };
            for &(word, state) in &growing {
                match letter_of(word) {
                    Some(letter) => automaton.states[state].letters |= 1 << letter,
                    None => automaton.ends[word] = Some(state),
                }
            }
            for state in level.clone() {
                automaton.add_children(state);
            }
            growing.retain_mut(|(word, state)| {
                let child = letter_of(*word).and_then(|at| automaton.states[*state].child(at));
                child.map(|child| *state = child).is_some()
            });
            level = level.end..automaton.states.len();
            depth += 1;
        }
        automaton
    }

    fn add_children(&mut self, parent: usize) {
        self.states[parent].first_child = self.states.len() as u32;
        let state = self.states[parent];
        let fall_back = |automaton: &Self, letter| match parent {
            ROOT => ROOT,
            _ => automaton.step(state.fallback as usize, letter),
        };
        let mut letters = state.letters;
        while letters != 0 {
            self.states.push(State {
                fallback: fall_back(self, letters.trailing_zeros() as usize) as u32,
                ..State::default()
            });
            letters &= letters - 1;
        }
        if parent < TABLE_ROWS {
            let next = |letter| state.child(letter).unwrap_or_else(|| fall_back(self, letter));
            let row = std::array::from_fn(|letter| next(letter) as u32);
            self.table.push(row);
        }
    }

    #[inline]
    fn step(&self, mut state: usize, letter: usize) -> usize {
        loop {
            if let Some(row) = self.table.get(state) {
                return row[letter] as usize;
            }
            if let Some(child) = self.states[state].child(letter) {
                return child;
            }
            state = self.states[state].fallback as usize;
        }
    }

    /// Calls `visit(cell, state)` with the state for the words that leave each cell in a direction.
    ///
    /// All the lines that cross a row advance together, which reads memory in order and lets the
    /// processor overlap their look-ups.
    pub fn scan(&self, grid: &Grid, direction: usize, mut visit: impl FnMut(usize, usize)) {
        let direction = DIRECTIONS[direction];
        let backwards = |step: isize, at, count| if step > 0 { count - 1 - at } else { at };
        // A root state at either end stands for the cells beyond the edges.
        let mut previous = vec![ROOT; grid.width + 2];
        let mut current = previous.clone();
        for at in 0..grid.height {
            let row = backwards(direction.down, at, grid.height);
            let letters = grid.row(row);
            for at in 0..grid.width {
                let column = backwards(direction.right, at, grid.width);
                let ahead = if direction.down == 0 { &current } else { &previous };
                let ahead = ahead[(column + 1).wrapping_add_signed(direction.right)];
                let state = self.step(ahead, index(letters[column]));
                current[column + 1] = state;
                visit(row * grid.width + column, state);
            }
            std::mem::swap(&mut previous, &mut current);
        }
    }

    /// For each word, merges `value` over all the places where it occurs.
    pub fn gather<T: Copy>(
        &self,
        grid: &Grid,
        absent: T,
        value: impl Fn(Place) -> T,
        merge: impl Fn(T, T) -> T,
    ) -> Vec<T> {
        let mut totals = vec![absent; self.states.len()];
        for direction in 0..DIRECTIONS.len() {
            self.scan(grid, direction, |cell, state| {
                totals[state] = merge(totals[state], value(Place::new(cell, direction)));
            });
        }
        for state in (ROOT + 1..self.states.len()).rev() {
            let fallback = self.states[state].fallback as usize;
            totals[fallback] = merge(totals[fallback], totals[state]);
        }
        let total = |end: &Option<usize>| end.map_or(absent, |state| totals[state]);
        self.ends.iter().map(total).collect()
    }

    pub fn counts(&self, grid: &Grid) -> Vec<u32> {
        self.gather(grid, 0, |_| 1, |a, b| a + b)
    }

    /// Each word's first place in row-major order, or [`Place::NOWHERE`].
    pub fn first_places(&self, grid: &Grid) -> Vec<Place> {
        self.gather(grid, Place::NOWHERE, |place| place, Place::min)
    }

    /// For each state, the length of the longest word that it stands for, or 0.
    pub fn longest_words(&self) -> Vec<u16> {
        let mut lengths = vec![0; self.states.len()];
        for (word, end) in self.words.iter().zip(&self.ends) {
            if let Some(state) = *end {
                lengths[state] = word.len() as u16;
            }
        }
        for state in ROOT + 1..self.states.len() {
            lengths[state] = lengths[state].max(lengths[self.states[state].fallback as usize]);
        }
        lengths
    }
}

fn index(letter: u8) -> usize {
    usize::from(letter - b'A')
}
