//! Brock's puzzle: the grid, then where each word is.

pub mod wordsearch;

fn main() -> std::process::ExitCode {
    wordsearch::run(wordsearch::Problem::Brock)
}
