//! Problem p2: the words whose counts differ between two grids.

pub mod wordsearch;

fn main() -> std::process::ExitCode {
    wordsearch::run(wordsearch::Problem::Equiv)
}
