//! The languages that there are, and questions put to all of them.

use super::java::Java;
use super::language::Language;
use super::profile::Profile;
use super::rust::Rust;
use super::unit::UnitTesting;
use crate::paths;
use crate::prelude::*;

pub static LANGUAGES: &[&dyn Language] = &[&Java, &Rust];

pub fn profiles() -> impl Iterator<Item = &'static Profile> + Clone {
    LANGUAGES.iter().map(|language| language.profile())
}

/// `id` comes from a [`Profile`].
pub fn with_id(id: &'static str) -> &'static dyn Language {
    let found = LANGUAGES.iter().find(|language| language.profile().id == id);
    *found.expect("every language is in the registry")
}

pub fn unit_testing(suite: &UnitSuite) -> &'static dyn UnitTesting {
    with_id(suite.language).unit_testing().expect("its language listed the tests")
}

/// Where the suite's other files are, or would be.
pub fn beside_tests(suite: &UnitSuite) -> Vec<PathBuf> {
    unit_testing(suite).beside_tests().iter().map(|path| suite.project.join(path)).collect()
}

/// The files of the `problem`'s unit tests, as students may see them.
pub fn visible_tests(problem: &Problem, suite: &UnitSuite) -> FileSet {
    // A disabled test that is no case is left as it is, unless it is marked as hidden.
    let is_hidden =
        |test: &&UnitTest| problem.case(&test.name).map_or(test.is_hidden, |it| it.hidden);
    let places: BTreeSet<_> = suite.tests.iter().filter(is_hidden).map(|test| &test.code).collect();
    if places.is_empty() {
        suite.files.clone()
    } else {
        unit_testing(suite).without(suite, &places)
    }
}

pub fn of_source(path: &str) -> Option<&'static dyn Language> {
    LANGUAGES.iter().copied().find(|language| language.profile().is_source(path))
}

pub fn is_source(path: &str) -> bool {
    of_source(path).is_some()
}

/// Text that a build reads.
pub fn is_code(path: &str) -> bool {
    is_source(path) || profiles().any(|it| it.project_files.contains(&paths::file_name(path)))
}

pub fn is_library(path: &str) -> bool {
    profiles().any(|it| it.library_endings.contains(&&*paths::ending(path)))
}

/// A built program or library, though it may be a zip inside.
pub fn is_built(path: &str) -> bool {
    let ending = paths::ending(path);
    ending == "exe" || profiles().any(|it| it.built_endings.contains(&&*ending))
}

/// People write a file's name as often as its program's.
pub fn without_extension(main: &str) -> &str {
    main.rsplit_once('.')
        .filter(|(_, end)| profiles().any(|it| it.extensions.contains(end)))
        .map_or(main, |(name, _)| name)
}
