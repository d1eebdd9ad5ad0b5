//! The solver behind all four problems. It uses only `std`, so plain `rustc` builds it.

pub mod answer;
mod automaton;
mod chain;
pub mod grid;
pub mod input;

use std::io::{self, Read, Write};
use std::process::ExitCode;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Problem {
    Search,
    Equiv,
    Chain,
    Brock,
}

impl Problem {
    pub const ALL: [Self; 4] = [Self::Search, Self::Equiv, Self::Chain, Self::Brock];

    /// The problem's name in `grader.toml`.
    pub fn id(self) -> &'static str {
        match self {
            Self::Search => "p1",
            Self::Equiv => "p2",
            Self::Chain => "p3",
            Self::Brock => "brock",
        }
    }

    pub fn from_id(id: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|problem| problem.id() == id)
    }
}

/// One input: a grid (two for p2) and words of upper-case letters.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Puzzle {
    pub grids: Vec<grid::Grid>,
    pub words: Vec<String>,
}

/// Solves the puzzle on standard input.
pub fn run(problem: Problem) -> ExitCode {
    let outcome = read_stdin()
        .and_then(|text| input::parse(problem, &text))
        .and_then(|puzzle| write_stdout(&answer::solve(problem, &puzzle)));
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(message) => {
            eprintln!("error: {message}");
            ExitCode::FAILURE
        }
    }
}

pub fn read_stdin() -> Result<Vec<u8>, String> {
    let mut text = Vec::new();
    match io::stdin().read_to_end(&mut text) {
        Ok(_) => Ok(text),
        Err(error) => Err(format!("cannot read the input: {error}")),
    }
}

pub fn write_stdout(text: &str) -> Result<(), String> {
    let mut stdout = io::stdout();
    stdout
        .write_all(text.as_bytes())
        .and_then(|()| stdout.flush())
        .map_err(|error| format!("cannot write the output: {error}"))
}
