//! Assignments that do more than read standard input: drivers, files, console logs and groups.

#[path = "../common/mod.rs"]
mod common;

mod case_files;
mod case_mistakes;
mod clean_copies;
mod console;
mod data_files;
mod examples;
mod groups;
mod looser;
mod provided;
mod setup;
