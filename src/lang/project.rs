//! How a language's own tools lay out a project, for making a course of one as it is.

use super::toolchain::Libraries;

pub struct ProjectRules {
    /// The files that make a folder a project, each with the name of its kind.
    pub build_files: &'static [(&'static str, &'static str)],
    /// From a source's path in its project, and its text.
    pub role: fn(&str, &str) -> SourceRole,
    /// Whether [`SourceRole::CodeWithTests`] counts in a project that has other tests too.
    pub always_runs_inner_tests: bool,
    /// Where a project keeps its own code; the narrower comes first.
    pub code_folders: &'static [&'static str],
    /// Code is found by its path, so it works only under its own name and in its own folder.
    pub goes_by_path: bool,
    /// The stems of sources that are nobody's work: tests get them anyway, or they serve the build.
    pub supplied: &'static [&'static str],
    /// How the names of a test framework's built libraries start.
    pub framework_files: &'static [&'static str],
    /// A warning, with the fix, if this build file asks for what the course and the machine lack.
    /// It is given the file's name and its text.
    pub unsupplied: fn(&str, &str, &Libraries) -> Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum SourceRole {
    Tests,
    /// It is there for the tests alone, and holds none.
    Helper,
    CodeWithTests,
    Code,
}
