//! A course's style checkers: finding one, running it on a copy of a program, and reading its report.

mod checkstyle;
mod clippy;
mod lines;
mod raw;
mod report;
mod sarif;
mod sources;
#[cfg(test)]
mod tests;
mod tool;

pub use sources::{SOURCES_FOLDER, StyleSources};
pub use tool::{StyleTool, check_style_command};
