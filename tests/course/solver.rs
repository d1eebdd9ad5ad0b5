//! The reference against brute force, and on bad input.

use proptest::collection::vec;
use proptest::prelude::*;

use crate::common::seeded;
use crate::model::{ALL_DIRECTIONS, Input};
use crate::wordsearch::grid::Grid;
use crate::wordsearch::{Problem, Puzzle, answer, input};

fn solve(problem: Problem, text: &str) -> Result<String, String> {
    Ok(answer::solve(problem, &input::parse(problem, text.as_bytes())?))
}

#[track_caller]
fn agrees_with_brute_force(problem: Problem, puzzle: &Puzzle) {
    let text = input::render(problem, puzzle);
    let expected = Input::parse(problem.id(), &text).answer(&ALL_DIRECTIONS);
    assert_eq!(solve(problem, &text).unwrap(), expected, "{problem:?} on\n{text}");
}

/// Any valid puzzle, fair or not: palindromes, repeats and scattered locations are common.
fn puzzles() -> impl Strategy<Value = (Problem, Puzzle)> {
    (0..4usize, b'A'..=b'E').prop_flat_map(|(problem, last_letter)| {
        let problem = Problem::ALL[problem];
        let brock = problem == Problem::Brock;
        let letter = b'A'..=last_letter;
        let least = if brock { 1 } else { 2 };
        let grid = (least..8usize, least..8usize, vec(letter.clone(), 49)).prop_map(
            move |(height, width, mut letters)| {
                let width = if brock { width } else { height };
                letters.truncate(height * width);
                Grid { height, width, letters }
            },
        );
        let word = prop_oneof![3 => vec(letter.clone(), least..5), 1 => vec(letter, least..9)];
        let words = vec(word.prop_map(|word| String::from_utf8(word).unwrap()), 1..9);
        (vec(grid, if problem == Problem::Equiv { 2 } else { 1 }), words)
            .prop_map(move |(grids, words)| (problem, Puzzle { grids, words }))
    })
}

proptest! {
    #![proptest_config(seeded(1500))]

    #[test]
    fn any_puzzle_gets_the_brute_force_answer((problem, puzzle) in puzzles()) {
        agrees_with_brute_force(problem, &puzzle);
    }

    #[test]
    fn damaged_input_is_solved_or_refused_with_a_line(
        (problem, puzzle) in puzzles(),
        at in any::<prop::sample::Index>(),
        junk in vec(any::<u8>(), 0..3),
    ) {
        let mut text = input::render(problem, &puzzle).into_bytes();
        let at = at.index(text.len());
        text.splice(at..=at, junk);
        match input::parse(problem, &text) {
            Ok(puzzle) => prop_assert!(answer::solve(problem, &puzzle).ends_with('\n')),
            Err(message) => prop_assert!(message.starts_with("line "), "{message}"),
        }
    }
}

/// Deep states have no row in the transition table, so they take a path of their own.
#[test]
fn a_list_too_large_for_the_transition_table_gets_the_brute_force_answer() {
    let side = 24;
    let letter = |cell: usize| b'A' + (cell * cell / 7 % 3) as u8;
    let grid = Grid { height: side, width: side, letters: (0..side * side).map(letter).collect() };
    // Every short ending over eight letters fills the table; the grid's own words lie deeper.
    let ending =
        |number: usize| (0..5).map(move |at| char::from(b'D' + (number >> (3 * at) & 7) as u8));
    let mut words: Vec<String> =
        (0..9000).map(|n| ending(n * 3).chain(ending(n)).collect()).collect();
    for (start, length) in (0..side * side - side).step_by(5).zip((9..=side).cycle()) {
        words.push(String::from_utf8(grid.letters[start..start + length].into()).unwrap());
    }
    words.reverse();
    let puzzle = Puzzle { grids: vec![grid], words };
    for problem in [Problem::Search, Problem::Chain, Problem::Brock] {
        agrees_with_brute_force(problem, &puzzle);
    }
}

#[test]
fn a_grid_of_one_letter_has_the_counts_that_arithmetic_gives() {
    let side = 150;
    let grid = Grid { height: side, width: side, letters: vec![b'A'; side * side] };
    let words = (2..=side + 1).map(|length| "A".repeat(length)).collect();
    let puzzle = Puzzle { grids: vec![grid], words };
    let line = |word: &String| {
        let starts = side + 1 - word.len();
        format!("{} {word}\n", 4 * side * starts + 4 * starts * starts)
    };
    let expected: String = puzzle.words.iter().map(line).collect();
    assert_eq!(answer::solve(Problem::Search, &puzzle), expected);
    assert_eq!(answer::solve(Problem::Chain, &puzzle), "Grid is chained.\n");
}

#[test]
fn what_an_editor_adds_is_forgiven() {
    for text in [
        "\u{feff}2\r\nA B\r\nC D\r\n1\r\nAD",
        "2\rA B\rC D\r1\rAD\r",
        "\n2 \n A\tB \n\nC  D\n1\nAD \n\n\n",
    ] {
        assert_eq!(solve(Problem::Search, text).unwrap(), "1 AD\n", "{text:?}");
    }
}

#[test]
fn malformed_input_is_refused_at_its_line() {
    use Problem::{Brock, Chain, Equiv, Search};
    for (problem, text, start) in [
        (Search, "", "line 1: expected the grid's size, but the input ends"),
        (Search, "1001\n", "line 1: expected the grid's size, from 2 to 1000, found `1001`"),
        (Search, "2\r\nA B\r\nC\r\n", "line 3: expected 2 letters in the row, found 1"),
        (Search, "2\nAB\nCD\n", "line 2: expected single upper-case letters"),
        (Search, "2\nA B\nC D\n2\nAB\n", "line 6: expected word 2 of 2, but the input ends"),
        (Search, "2\nA B\nC D\n1\nAB\nCD\n", "line 6: expected nothing after word 1"),
        (Chain, "2\nA B\nC D\n1\n\nab\n", "line 6: expected one word of upper-case letters"),
        (Chain, "2\nA B\nC D\n1\nA\n", "line 5: expected a word of at least two letters"),
        (Equiv, "2\nA B\nC D\n1\nAB\n", "line 4: expected the grid's size"),
        (Brock, "2\nA\tB\n", "line 1: expected the height and the width"),
        (Brock, "2\t2\nA\tB\nWORD", "line 3: expected single upper-case letters"),
    ] {
        let message = solve(problem, text).unwrap_err();
        assert!(message.starts_with(start), "{text:?} gave {message}");
    }
}
