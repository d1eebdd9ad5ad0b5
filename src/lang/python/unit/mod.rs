//! pytest, unittest and doctest suites.
//!
//! Tests are listed and hidden from their sources, with no interpreter. They are run by the package
//! in `_grader/`, beside the student's modules in the working folder.

mod assembly;
mod by_path;
mod decorators;
mod doctests;
mod feedback;
mod finding;
mod framework;
mod hiding;
mod listing;
mod names;
mod process;
mod project;
mod requests;
mod run;
mod selector;
mod settings;
mod sorting;
mod statements;
mod testing;
mod uses;

pub use assembly::{drive, to_be_checked};
pub use run::install;
pub use testing::PythonTesting;
