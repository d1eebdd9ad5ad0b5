//! Python's unit tests, as the rest of the grader sees them.

use super::selector::{PyEngine, PySelector, starter_place};
use super::{assembly, framework, hiding, listing};
use crate::lang::project::ProjectRules;
use crate::lang::provided::{Provided, ProvidedEntry};
use crate::lang::python::interpreter::PythonInterpreter;
use crate::lang::survey::Clash;
use crate::lang::toolchain::Libraries;
use crate::lang::unit::{Framework, TestListing, UnitTesting};
use crate::prelude::*;

pub struct PythonTesting;

fn selectors(suite: &UnitSuite) -> impl Iterator<Item = PySelector> {
    suite.tests.iter().filter_map(|test| PySelector::read(&test.selector).ok())
}

impl UnitTesting for PythonTesting {
    fn projects(&self) -> &'static ProjectRules {
        &super::project::RULES
    }

    fn beside_tests(&self) -> &'static [&'static str] {
        &[
            "conftest.py",
            "pytest.toml",
            "pytest.ini",
            "pyproject.toml",
            "tox.ini",
            "setup.cfg",
            "tests/__init__.py",
            "tests/conftest.py",
            "tests/pytest.ini",
            "test/__init__.py",
            "test/conftest.py",
            "test/pytest.ini",
        ]
    }

    fn has_tests_in_text(&self) -> bool {
        true
    }

    fn name_apart(&self, suite: &UnitSuite, path: &RelPath) -> Option<RelPath> {
        let is_starter = selectors(suite).any(|it| it.is_starter && it.file == path.as_str());
        starter_place(path.as_str()).filter(|_| is_starter)
    }

    fn list(&self, files: FileSet) -> Result<TestListing, String> {
        listing::list(files)
    }

    fn without(&self, suite: &UnitSuite, places: &BTreeSet<&CodePlace>) -> FileSet {
        hiding::without(suite, places)
    }

    fn entry(&self, provided: &Provided, libraries: &Libraries) -> Result<ProvidedEntry, Clash> {
        Ok(assembly::entry(provided, libraries))
    }

    fn libraries(&self, _: &UnitSuite, given: &Libraries) -> Result<Libraries, Fault> {
        Ok(given.clone())
    }

    fn frameworks(
        &self,
        suite: &UnitSuite,
        given: &Libraries,
        settings: &LanguageSettings,
    ) -> Result<Vec<Framework>, Fault> {
        let interpreter = PythonInterpreter::find(settings)?;
        let engines = selectors(suite).map(|it| it.engine).sorted().dedup();
        engines.map(|engine| framework::find(engine, &interpreter, given)).collect()
    }

    fn packs_frameworks(&self) -> bool {
        false
    }

    fn for_missing_code(&self) -> &'static str {
        "The test needs something that is missing"
    }

    fn gradescope_wants(&self, suite: &UnitSuite) -> Vec<String> {
        let needs_pytest = selectors(suite).any(|it| it.engine == PyEngine::Pytest);
        Vec::from_iter(needs_pytest.then(|| "pytest".to_owned()))
    }
}
