//! Problem 1: counts each word.

pub mod grid;

use grid::{count, read_lines};

fn main() {
    let text = std::io::read_to_string(std::io::stdin()).unwrap();
    let mut tokens = text.split_ascii_whitespace();
    let lines = read_lines(&mut tokens);
    for word in tokens.skip(1) {
        println!("{} {word}", count(&lines, word));
    }
}
