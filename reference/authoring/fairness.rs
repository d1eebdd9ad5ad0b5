//! Whether an input may be scored: it is laid out exactly as the handout says, a plain solution
//! can finish it, and every careful reading of the handout gives the same answer.

use crate::wordsearch::grid::{DIRECTIONS, Grid};
use crate::wordsearch::{Problem, Puzzle, answer, input};
use std::collections::HashSet;

/// Cells times words. Nested loops in Java get through this many in about two seconds.
const MOST_WORK: usize = 50_000_000;
/// The handout's algorithm for p3 is cubic in the number of locations.
const MOST_LOCATIONS: usize = 400;

pub fn validate(problem: Problem, text: &[u8]) -> Result<(), String> {
    let puzzle = input::parse(problem, text)?;
    check_layout(text, &input::render(problem, &puzzle))?;
    check(problem, &puzzle)
}

/// Allows either line ending, which the grader sets, and a missing final newline; nothing else.
fn check_layout(text: &[u8], proper: &str) -> Result<(), String> {
    let text = String::from_utf8_lossy(text);
    let mut proper = proper.lines();
    for (line, number) in text.lines().zip(1..) {
        if proper.next() != Some(line) {
            let fault = if line.trim().is_empty() {
                "a blank line, which breaks some right programs"
            } else if line.starts_with('\u{feff}') {
                "a byte-order mark, which breaks right programs"
            } else {
                "not as the handout lays it out; look for stray spaces, tabs, signs or zeros"
            };
            return Err(format!("line {number}: {fault}"));
        }
    }
    Ok(())
}

pub fn check(problem: Problem, puzzle: &Puzzle) -> Result<(), String> {
    let cells: usize = puzzle.grids.iter().map(|grid| grid.letters.len()).sum();
    let words = puzzle.words.len();
    if words == 0 {
        return Err("there are no words".into());
    }
    if cells.saturating_mul(words) > MOST_WORK {
        return Err(format!(
            "{cells} cells with {words} words is too slow for nested loops; \
             reach each maximum in a case of its own"
        ));
    }
    match problem {
        Problem::Search => no_palindrome_occurs(puzzle),
        Problem::Equiv => no_word_is_printed_twice(&answer::solve(problem, puzzle)),
        Problem::Chain => {
            let by_location = answer::solve(problem, puzzle);
            no_word_is_printed_twice(&by_location)?;
            whole_words_chain_alike(puzzle, &by_location)
        }
        Problem::Brock => match puzzle.words.iter().find(|word| word.len() < 2) {
            Some(word) => Err(format!("the one-letter word {word} has no direction")),
            None => Ok(()),
        },
    }
}

pub fn is_palindrome(word: &str) -> bool {
    word.bytes().eq(word.bytes().rev())
}

fn no_palindrome_occurs(puzzle: &Puzzle) -> Result<(), String> {
    let mut palindromes = puzzle.words.iter().filter(|word| is_palindrome(word));
    match palindromes.find(|word| locations(&puzzle.grids[0], word).next().is_some()) {
        Some(word) => Err(format!("the palindrome {word} could count once or twice")),
        None => Ok(()),
    }
}

fn no_word_is_printed_twice(answer: &str) -> Result<(), String> {
    let mut printed = HashSet::new();
    match answer.lines().find(|&word| !printed.insert(word)) {
        Some(word) => Err(format!("{word} is listed twice, so could be printed once or twice")),
        None => Ok(()),
    }
}

/// Compares the answer with the other reading of p3, in which all locations of a word are one.
fn whole_words_chain_alike(puzzle: &Puzzle, by_location: &str) -> Result<(), String> {
    let mut outside: Vec<(&str, Vec<usize>)> = Vec::new();
    let mut total = 0;
    for word in &puzzle.words {
        let found: Vec<_> = locations(&puzzle.grids[0], word).take(MOST_LOCATIONS + 1).collect();
        total += found.len();
        if total > MOST_LOCATIONS {
            return Err(format!(
                "more than {MOST_LOCATIONS} locations is too slow for the handout's algorithm"
            ));
        }
        if !found.is_empty() {
            outside.push((word, found.concat()));
        }
    }
    if outside.is_empty() {
        return Err("no word occurs, so the handout's algorithm has no start".into());
    }
    let mut chain: HashSet<usize> = outside.remove(0).1.into_iter().collect();
    while let Some(next) =
        outside.iter().position(|(_, cells)| cells.iter().any(|cell| chain.contains(cell)))
    {
        chain.extend(outside.remove(next).1);
    }
    let by_word: HashSet<&str> = outside.iter().map(|&(word, _)| word).collect();
    let printed: HashSet<&str> = by_location.lines().collect();
    let differs =
        |word: &&String| printed.contains(word.as_str()) != by_word.contains(word.as_str());
    match puzzle.words.iter().find(differs) {
        Some(word) => Err(format!(
            "{word} is chained if whole words are chained, but not if their locations are"
        )),
        None => Ok(()),
    }
}

/// The cells of each occurrence.
fn locations<'a>(grid: &'a Grid, word: &'a str) -> impl Iterator<Item = Vec<usize>> + 'a {
    (0..grid.letters.len())
        .filter(move |&start| grid.letters[start] == word.as_bytes()[0])
        .flat_map(|start| DIRECTIONS.map(|direction| (start, direction)))
        .filter_map(move |(start, direction)| {
            let cells = || grid.ray(start, direction).take(word.len());
            let spells = cells().map(|cell| grid.letters[cell]).eq(word.bytes());
            spells.then(|| cells().collect())
        })
}
