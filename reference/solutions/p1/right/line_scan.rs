//! Slides each word along every line of the grid.

use std::str::SplitAsciiWhitespace;

const STEPS: [(isize, isize); 8] =
    [(0, 1), (0, -1), (-1, 0), (1, 0), (-1, 1), (-1, -1), (1, 1), (1, -1)];

fn main() {
    let text = std::io::read_to_string(std::io::stdin()).unwrap();
    let mut tokens = text.split_ascii_whitespace();
    let lines = read_lines(&mut tokens);
    for word in tokens.skip(1) {
        println!("{} {word}", count(&lines, word));
    }
}

/// Reads a grid and spells out each of its lines.
fn read_lines(tokens: &mut SplitAsciiWhitespace) -> Vec<Vec<u8>> {
    let size: usize = tokens.next().unwrap().parse().unwrap();
    let letters: Vec<u8> = tokens.take(size * size).flat_map(str::bytes).collect();
    let spell = |line: Vec<u32>| line.iter().map(|&cell| letters[cell as usize]).collect();
    lines(size).into_iter().map(spell).collect()
}

fn count(lines: &[Vec<u8>], word: &str) -> usize {
    let windows = lines.iter().flat_map(|line| line.windows(word.len()));
    windows.filter(|window| window.iter().copied().eq(word.bytes())).count()
}

/// Every line through a square grid, in both directions, as indices into its letters.
fn lines(size: usize) -> Vec<Vec<u32>> {
    let size = size as isize;
    let inside = |&(row, column): &(isize, isize)| row.min(column) >= 0 && row.max(column) < size;
    let mut lines = Vec::new();
    for (down, right) in STEPS {
        for (row, column) in (0..size * size).map(|cell| (cell / size, cell % size)) {
            if !inside(&(row - down, column - right)) {
                let cells = (0..).map(|i| (row + i * down, column + i * right)).take_while(inside);
                lines.push(cells.map(|(row, column)| (row * size + column) as u32).collect());
            }
        }
    }
    lines
}
