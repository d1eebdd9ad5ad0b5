//! Marks programming assignments, from the LMS download to the gradebook.
//!
//! The command line and the files are the public interface; this library exports only [`run`].
//!
//! ```text
//! Assignment + Submission → Program → Execution → Verdict → RunRecord
//! RunRecord + policy + manual marks → Gradebook → reports
//! ```
//!
//! Modules are listed in layers. Each imports only from its own layer and those above it.

// Vocabulary.
mod error;
mod model;
mod paths;
mod text;
mod threads;

// Rules: pure functions.

mod judge;
mod score;

// Machine access.
mod config;
mod exec;
mod intake;
mod store;

// Toolchains.
mod lang;

// Workflows.
mod audit;
mod class;
mod cluster;
mod expected;
mod gradescope;
mod hunt;
mod pack;
mod runner;
mod scaffold;

// Presentation.
mod report;

// Entry points.
mod cli;
mod web;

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
