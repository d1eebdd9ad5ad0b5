//! Chains of intersecting words, found without listing their locations.
//!
//! A location joins each of its cells to the next. Two locations are chained exactly when their
//! cells are connected by such joins, so one flood fill does the work of the handout's algorithm.

use super::automaton::Automaton;
use super::grid::{DIRECTIONS, Grid, Place};

/// For each word, whether it has a location outside the chain of the first word that occurs.
pub fn unchained(automaton: &Automaton, grid: &Grid) -> Vec<bool> {
    let places = automaton.first_places(grid);
    let Some(start) = places.iter().find(|&&place| place != Place::NOWHERE) else {
        return vec![false; places.len()];
    };
    let chained = flood(grid, &joins(automaton, grid), start.cell());
    automaton.gather(grid, false, |place| !chained[place.cell()], |a, b| a | b)
}

/// For each direction, how far the next cell is in row-major order.
fn offsets(grid: &Grid) -> [isize; 8] {
    DIRECTIONS.map(|direction| direction.down * grid.width as isize + direction.right)
}

/// For each cell, one bit for each direction in which it is joined to its neighbour.
fn joins(automaton: &Automaton, grid: &Grid) -> Vec<u8> {
    let longest = automaton.longest_words();
    let cells = grid.letters.len();
    let mut joins = vec![0; cells];
    // The most letters that any word has left at a cell, counting that cell's own.
    let mut reach = vec![0; cells];
    for (direction, offset) in offsets(grid).into_iter().enumerate() {
        let forth = DIRECTIONS[direction];
        let opposite = DIRECTIONS
            .iter()
            .position(|back| (back.down, back.right) == (-forth.down, -forth.right))
            .expect("every direction has an opposite");
        automaton.scan(grid, direction, |cell, state| reach[cell] = longest[state]);
        for at in 0..cells {
            let cell = if offset > 0 { at } else { cells - 1 - at };
            if reach[cell] > 1 {
                let next = cell.wrapping_add_signed(offset);
                reach[next] = reach[next].max(reach[cell] - 1);
                joins[cell] |= 1 << direction;
                joins[next] |= 1 << opposite;
            }
        }
    }
    joins
}

fn flood(grid: &Grid, joins: &[u8], start: usize) -> Vec<bool> {
    let offsets = offsets(grid);
    let mut reached = vec![false; joins.len()];
    reached[start] = true;
    let mut pending = vec![start];
    while let Some(cell) = pending.pop() {
        for (direction, &offset) in offsets.iter().enumerate() {
            let next = cell.wrapping_add_signed(offset);
            if joins[cell] & (1 << direction) != 0 && !reached[next] {
                reached[next] = true;
                pending.push(next);
            }
        }
    }
    reached
}
