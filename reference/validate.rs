//! `validate PROBLEM < INPUT` exits with 42 if the input is fit for a scored test, and otherwise
//! with 43 and the reason on standard error.

pub mod authoring;
pub mod wordsearch;

use std::process::ExitCode;
use wordsearch::Problem;

fn main() -> ExitCode {
    let Some(problem) = std::env::args().nth(1).and_then(|id| Problem::from_id(&id)) else {
        eprintln!("usage: validate p1|p2|p3|brock < INPUT");
        return ExitCode::from(2);
    };
    let text = match wordsearch::read_stdin() {
        Ok(text) => text,
        Err(message) => {
            eprintln!("error: {message}");
            return ExitCode::FAILURE;
        }
    };
    match authoring::fairness::validate(problem, &text) {
        Ok(()) => ExitCode::from(42),
        Err(reason) => {
            eprintln!("{reason}");
            ExitCode::from(43)
        }
    }
}
