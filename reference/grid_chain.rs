//! Problem p3: the words that are not chained to the first.

pub mod wordsearch;

fn main() -> std::process::ExitCode {
    wordsearch::run(wordsearch::Problem::Chain)
}
