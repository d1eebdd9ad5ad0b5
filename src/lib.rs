//! Marks Java and Rust programming assignments, from the LMS download to the gradebook.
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
mod compare;
mod hints;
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
