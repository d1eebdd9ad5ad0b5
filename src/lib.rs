//! Marks programming assignments, from the LMS download to the gradebook.
//!
//! The command line and the files are the public interface; this library exports only [`run`].
//!
//! ```text
//! Assignment + Submission → Program → Execution → Verdict → RunRecord
//! RunRecord + policy + manual marks → Gradebook → reports
//! ```
//!
//! A module imports only from those listed before it, which `tests/structure.rs` holds it to.

// Plumbing.
mod error;
mod paths;
mod text;
mod threads;
mod token;

// Vocabulary.
mod model;
mod prelude;

// Running programs.
mod exec;
mod lang;

// Reading what people bring.
mod config;
mod sheet;
mod unpack;

mod lms;

mod intake;

// Rules, with no input or output.
mod judge;
mod score;

// Keeping, making and showing results.
mod store;

mod runner;

mod report;

// What the commands do.
mod workspace;

mod author;
mod diagnose;
mod export;
mod grading;
mod marking;

mod deploy;

// Entry points.
mod web;

mod cli;

pub use cli::run;

/// Property tests that try the same inputs on every run.
#[cfg(test)]
fn seeded(cases: u32) -> proptest::test_runner::Config {
    let rng_seed = proptest::test_runner::RngSeed::Fixed(3);
    proptest::test_runner::Config {
        cases,
        rng_seed,
        failure_persistence: None,
        ..Default::default()
    }
}
