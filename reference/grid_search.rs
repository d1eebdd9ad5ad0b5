//! Problem p1: how often each word occurs in a grid.

pub mod wordsearch;

fn main() -> std::process::ExitCode {
    wordsearch::run(wordsearch::Problem::Search)
}
