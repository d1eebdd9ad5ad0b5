//! The languages that there are, and questions put to all of them.

use std::sync::{PoisonError, RwLock};

use super::c::{C, CPP};
use super::defined::Defined;
use super::java::Java;
use super::language::Language;
use super::profile::Profile;
use super::python::Python;
use super::rust::Rust;
use super::unit::UnitTesting;
use crate::paths;
use crate::prelude::*;

static BUILT_IN: &[&dyn Language] = &[&Java, &Rust, &Python, &CPP, &C];

/// Those of the course that was read last. A command works on one course, and what counts as a
/// source is asked everywhere, from unpacking an archive to colouring a page.
static DEFINED: RwLock<&[Defined]> = RwLock::new(&[]);

pub fn define(languages: Vec<Defined>) {
    *DEFINED.write().unwrap_or_else(PoisonError::into_inner) = languages.leak();
}

pub fn languages() -> impl Iterator<Item = &'static dyn Language> + Clone {
    let defined: &'static [Defined] = *DEFINED.read().unwrap_or_else(PoisonError::into_inner);
    BUILT_IN.iter().copied().chain(defined.iter().map(|it| it as &dyn Language))
}

pub fn profiles() -> impl Iterator<Item = &'static Profile> + Clone {
    languages().map(Language::profile)
}

pub fn built_in() -> impl Iterator<Item = &'static Profile> + Clone {
    BUILT_IN.iter().map(|language| language.profile())
}

/// By an id that a person or a stored file gave.
pub fn find(id: &str) -> Option<&'static Profile> {
    profiles().find(|profile| profile.id == id)
}

/// `id` comes from a [`Profile`].
pub fn with_id(id: &'static str) -> &'static dyn Language {
    languages().find(|it| it.profile().id == id).expect("every language is in the registry")
}

/// What holds for a checker, a generator or a validator in the language `id`.
pub fn tool_settings(id: &'static str, all: &LanguageSettings) -> LanguageSettings {
    let (keys, mut settings) = (with_id(id).profile().settings, all.clone());
    settings.values.retain(|name, _| keys.iter().any(|key| key.name == *name && key.binds_tools));
    settings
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
    languages().find(|language| language.profile().is_source(path))
}

pub fn is_source(path: &str) -> bool {
    of_source(path).is_some()
}

/// Text that a build reads.
pub fn is_code(path: &str) -> bool {
    profiles().any(|it| it.is_code(path))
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
