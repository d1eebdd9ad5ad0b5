//! Inputs at the handouts' limits: the suites' large cases, and the benchmark's.

use super::fairness;
use super::random::Random;
use crate::wordsearch::grid::{DIRECTIONS, Grid};
use crate::wordsearch::input::{SIDES, WORD_COUNTS};
use crate::wordsearch::{Problem, Puzzle};
use std::collections::HashSet;

const SIDE: usize = *SIDES.end();
const WORDS: usize = *WORD_COUNTS.end();

pub fn puzzle(problem: Problem, seed: u64, shape: &str) -> Option<Puzzle> {
    let random = &mut Random(seed);
    let full_size = |random: &mut Random, alphabet, words| {
        let count = if problem == Problem::Equiv { 2 } else { 1 };
        let grids = (0..count).map(|_| random.grid(SIDE, SIDE, alphabet)).collect();
        Puzzle { grids, words }
    };
    Some(match shape {
        "max-grid" => fair(problem, || max_grid(problem, random)),
        "max-words" => fair(problem, || max_words(problem, random)),
        "random" => {
            let words = (0..WORDS).map(|at| random.word(3 + at % 8, 26)).collect();
            full_size(random, 26, words)
        }
        "one-letter" => {
            let words = (2..=SIDE).map(|length| "A".repeat(length)).collect();
            full_size(random, 1, words)
        }
        "long-words" => {
            let words = (0..WORDS).map(|_| random.word(SIDE, 26)).collect();
            full_size(random, 26, words)
        }
        _ => return None,
    })
}

fn fair(problem: Problem, mut attempt: impl FnMut() -> Puzzle) -> Puzzle {
    loop {
        let puzzle = attempt();
        if fairness::check(problem, &puzzle).is_ok() {
            return puzzle;
        }
    }
}

/// A huge grid with few words. It is mostly one letter, so that it compresses well.
fn max_grid(problem: Problem, random: &mut Random) -> Puzzle {
    // Brock's handout names no maximum, so its students cannot be expected to plan for one.
    let (height, width) = if problem == Problem::Brock { (200, 300) } else { (SIDE, SIDE) };
    let mut grid = Grid { height, width, letters: vec![b'X'; height * width] };
    for _ in 0..grid.letters.len() / 50 {
        let cell = random.below(grid.letters.len());
        grid.letters[cell] = random.letter(2);
    }

    // One word leaves each corner along an edge, one spans the grid, and the last stands apart.
    let last = height * width - 1;
    let plantings = [
        ("down-right", 0, height),
        ("right", 0, 9),
        ("down", width - 1, 8),
        ("left", last, 7),
        ("up", last + 1 - width, 6),
        ("up-right", last - width / 2, 12),
    ];
    let mut spans = Vec::new();
    for (name, start, length) in plantings {
        let direction = DIRECTIONS.into_iter().find(|direction| direction.name == name);
        let ray = grid.ray(start, direction.expect("a known direction"));
        let cells: Vec<usize> = ray.take(length).collect();
        for &cell in &cells {
            grid.letters[cell] = random.letter(23);
        }
        spans.push(cells);
    }
    let mut words: Vec<String> = spans.iter().map(|cells| spell(&grid, cells)).collect();
    words.push("ABSENT".into());
    if problem != Problem::Chain {
        // Its count does not fit in 16 bits.
        words.push("AX".into());
    }
    with_second_grid(problem, grid, words, &[last])
}

/// A small grid with a huge list, nearly all of it absent.
fn max_words(problem: Problem, random: &mut Random) -> Puzzle {
    let (count, side) = if problem == Problem::Brock { (2000, 25) } else { (WORDS, 25) };
    let grid = random.grid(side, side, 26);
    let mut seen = HashSet::new();
    let mut words = Vec::new();
    while words.len() < count {
        // The last word occurs, so a program that stops early misses something.
        let word = if words.len() % 100 == 99 {
            let ray = grid.ray(random.below(side * side), random.direction());
            spell(&grid, &ray.take(random.within(4..=6)).collect::<Vec<_>>())
        } else {
            random.word(5, 8)
        };
        if word.len() >= 4 && !fairness::is_palindrome(&word) && seen.insert(word.clone()) {
            words.push(word);
        }
    }
    let changed: Vec<usize> = (0..side).map(|_| random.below(side * side)).collect();
    with_second_grid(problem, grid, words, &changed)
}

/// For p2, adds the grid turned half-way round, with the `changed` cells overwritten.
fn with_second_grid(problem: Problem, grid: Grid, words: Vec<String>, changed: &[usize]) -> Puzzle {
    let mut grids = vec![grid];
    if problem == Problem::Equiv {
        let mut other = grids[0].clone();
        for &cell in changed {
            other.letters[cell] = b'Z';
        }
        other.letters.reverse();
        grids.push(other);
    }
    Puzzle { grids, words }
}

fn spell(grid: &Grid, cells: &[usize]) -> String {
    cells.iter().map(|&cell| char::from(grid.letters[cell])).collect()
}
