//! Problem 2: compares the counts in two grids.

pub mod grid;

use grid::{count, read_lines};

fn main() {
    let text = std::io::read_to_string(std::io::stdin()).unwrap();
    let mut tokens = text.split_ascii_whitespace();
    let first = read_lines(&mut tokens);
    let second = read_lines(&mut tokens);
    let differs = |word: &&str| count(&first, word) != count(&second, word);
    let different: Vec<&str> = tokens.skip(1).filter(differs).collect();
    if different.is_empty() {
        println!("Grids are equivalent.");
    } else {
        println!("{}", different.join("\n"));
    }
}
