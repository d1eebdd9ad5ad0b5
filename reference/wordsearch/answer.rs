//! The output of each problem.

use super::automaton::Automaton;
use super::grid::{Grid, Place};
use super::{Problem, Puzzle, chain};

pub fn solve(problem: Problem, puzzle: &Puzzle) -> String {
    let Puzzle { grids, words } = puzzle;
    let automaton = Automaton::new(words, grids);
    let grid = &grids[0];
    match problem {
        Problem::Search => {
            let line = |(count, word)| format!("{count} {word}\n");
            automaton.counts(grid).iter().zip(words).map(line).collect()
        }
        Problem::Equiv => {
            let (first, second) = (automaton.counts(grid), automaton.counts(&grids[1]));
            let differs: Vec<bool> = first.iter().zip(&second).map(|(a, b)| a != b).collect();
            listed(words, &differs, "Grids are equivalent.\n")
        }
        Problem::Chain => listed(words, &chain::unchained(&automaton, grid), "Grid is chained.\n"),
        Problem::Brock => located(grid, words, &automaton.first_places(grid)),
    }
}

/// The chosen words, one a line, or `verdict` if there are none.
fn listed(words: &[String], chosen: &[bool], verdict: &str) -> String {
    let mut text = String::new();
    for (word, _) in words.iter().zip(chosen).filter(|&(_, &chosen)| chosen) {
        text += word;
        text.push('\n');
    }
    if text.is_empty() {
        text += verdict;
    }
    text
}

fn located(grid: &Grid, words: &[String], places: &[Place]) -> String {
    let mut text = String::new();
    grid.write_rows(' ', &mut text);
    text.push('\n');
    for (word, &place) in words.iter().zip(places) {
        text += word;
        if place == Place::NOWHERE {
            text += " not found\n";
        } else {
            let (row, column) = (place.cell() / grid.width, place.cell() % grid.width);
            text += &format!(" found ({}) at ({row},{column})\n", place.direction().name);
        }
    }
    text
}
