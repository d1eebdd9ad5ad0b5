//! `generate PROBLEM SEED SIZE` prints one input. The same arguments always give the same input.

pub mod authoring;
pub mod wordsearch;

use authoring::{large, small};
use std::process::ExitCode;
use wordsearch::{Problem, input};

const USAGE: &str = "\
usage: generate p1|p2|p3|brock SEED SIZE

SIZE is a number from 1 up, or one of these:
  max-grid, max-words               the suites' large cases, which have seed 1
  random, one-letter, long-words    every maximum at once, for benchmarks only";

fn main() -> ExitCode {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let Some(text) = generate(&arguments) else {
        eprintln!("{USAGE}");
        return ExitCode::from(2);
    };
    match wordsearch::write_stdout(&text) {
        Ok(()) => ExitCode::SUCCESS,
        Err(message) => {
            eprintln!("error: {message}");
            ExitCode::FAILURE
        }
    }
}

fn generate(arguments: &[String]) -> Option<String> {
    let [problem, seed, size] = arguments else {
        return None;
    };
    let (problem, seed) = (Problem::from_id(problem)?, seed.parse().ok()?);
    let puzzle = match size.parse() {
        Ok(size @ 1..) => small::puzzle(problem, seed, size),
        _ => large::puzzle(problem, seed, size)?,
    };
    Some(input::render(problem, &puzzle))
}
