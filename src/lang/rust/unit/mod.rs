//! `cargo test` suites: listed from their sources, built with each submission by `rustc` alone, and
//! run by Rust's own harness.

mod assembly;
mod attributes;
mod blame;
mod building;
mod clashes;
mod compiler;
mod feedback;
mod finding;
mod harness;
mod hiding;
mod items;
mod keeping;
mod listing;
mod macros;
mod mending;
mod modules;
mod needs;
mod own_errors;
mod own_files;
mod own_tests;
mod patterns;
mod preparing;
mod protocol;
mod roots;
mod std_imports;
mod uses;

#[cfg(test)]
mod tests;

pub use assembly::SurveyWithTests;
pub use building::build;
pub use harness::{Harnesses, first_build};
pub use own_tests::own_tests;

use super::gaps::MANIFEST;
use crate::lang::project::ProjectRules;
use crate::lang::provided::{Provided, ProvidedEntry};
use crate::lang::survey::Clash;
use crate::lang::toolchain::Libraries;
use crate::lang::unit::{TestListing, UnitTesting};
use crate::prelude::*;

pub struct CargoTests;

impl UnitTesting for CargoTests {
    fn projects(&self) -> &'static ProjectRules {
        &super::project::RULES
    }

    fn beside_tests(&self) -> &'static [&'static str] {
        &[MANIFEST, "tests/common", "tests/data", "tests/fixtures"]
    }

    fn folder_apart(&self) -> Option<&'static str> {
        Some(needs::SUITE_FOLDER)
    }

    fn list(&self, files: FileSet) -> Result<TestListing, String> {
        listing::list(files)
    }

    fn without(&self, suite: &UnitSuite, places: &BTreeSet<&CodePlace>) -> FileSet {
        hiding::without(&suite.files, places)
    }

    fn entry(&self, provided: &Provided, libraries: &Libraries) -> Result<ProvidedEntry, Clash> {
        Ok(needs::TestNeeds::of(provided, libraries).entry(provided))
    }

    fn libraries(&self, _: &UnitSuite, given: &Libraries) -> Result<Libraries, Fault> {
        Ok(given.clone())
    }
}
