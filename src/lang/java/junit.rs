//! JUnit, as the rest of the grader sees it.

use super::junit_jars;
use super::survey::JavaSurvey;
use super::unit::{self, as_compiled};
use crate::lang::project::ProjectRules;
use crate::lang::provided::{Provided, ProvidedContext, ProvidedEntry};
use crate::lang::survey::Clash;
use crate::lang::toolchain::Libraries;
use crate::lang::unit::{Framework, TestListing, UnitTesting};
use crate::paths::is_within;
use crate::prelude::*;

/// Where Maven and Gradle keep a project's tests.
const PROJECT_TESTS: &str = "src/test";

pub struct JUnit;

impl UnitTesting for JUnit {
    fn projects(&self) -> &'static ProjectRules {
        &super::project::RULES
    }

    fn beside_tests(&self) -> &'static [&'static str] {
        &["src/test/resources"]
    }

    fn list(&self, mut files: FileSet) -> Result<TestListing, String> {
        let is_a_test = |path: &RelPath| is_within(path.as_str(), PROJECT_TESTS);
        // The rest of a project is its starter or its solution.
        if files.keys().any(|path| is_a_test(path) && crate::lang::is_source(path.as_str())) {
            files.retain(|path, _| is_a_test(path));
        }
        files.retain(|path, _| path.file_name() != "module-info.java");
        let (tests, warnings) = unit::list(&files)?;
        Ok(TestListing { files, tests, warnings })
    }

    fn without(&self, suite: &UnitSuite, places: &BTreeSet<&CodePlace>) -> FileSet {
        unit::without(suite, places)
    }

    fn entry(&self, provided: &Provided, libraries: &Libraries) -> Result<ProvidedEntry, Clash> {
        let mut files = provided.files.clone();
        for (_, bytes) in files.iter_mut().filter(|(path, _)| provided.with_tests.contains(path)) {
            *bytes = as_compiled(bytes);
        }
        JavaSurvey::new(&files, &libraries.files, ProvidedContext::NOTHING).as_tests(provided)
    }

    fn check_provided(&self, provided: &Provided) -> Result<(), String> {
        unit::check_inherited(&provided.files, &provided.tests)
    }

    fn libraries(&self, suite: &UnitSuite, given: &Libraries) -> Result<Libraries, Fault> {
        junit_jars::with_framework(suite, given)
    }

    fn frameworks(
        &self,
        suite: &UnitSuite,
        given: &Libraries,
        _: &LanguageSettings,
    ) -> Result<Vec<Framework>, Fault> {
        junit_jars::frameworks(suite, given)
    }
}
