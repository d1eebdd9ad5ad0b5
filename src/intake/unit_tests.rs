//! Joins a problem's unit tests to its provided code, so that they are built as that is.

use super::locate::copies;
use super::{Wanted, load_one};
use crate::lang::{self, Provided};
use crate::prelude::*;

/// `files` are those of the `suite`, with or without its hidden tests. `wanted` has the rest.
pub fn load_tests(
    wanted: Wanted<'_>,
    problem: &Problem,
    suite: &UnitSuite,
    files: FileSet,
    with_hidden: bool,
) -> Result<Provided> {
    let refuse = |why: String| Error::Input(suite.setting.describe(&why));
    let mut provided =
        Provided { entries: Vec::new(), test_entry: None, ..wanted.provided.clone() };
    for (path, whole) in &suite.files {
        // A file that is both provided and among the tests keeps its provided name.
        let is_same = |(own, bytes): &(&RelPath, &Arc<[u8]>)| {
            own.file_name() == path.file_name() && *bytes == whole
        };
        let place = wanted.provided.files.iter().find(is_same).map_or(path, |(own, _)| own);
        let folder = lang::unit_testing(suite).folder_apart();
        let apart = folder.and_then(|folder| RelPath::new(&format!("{folder}/{path}")));
        let apart = apart.or_else(|| lang::unit_testing(suite).name_apart(suite, path));
        let place = apart.as_ref().unwrap_or(place);
        let Some(bytes) = files.get(path) else {
            provided.files.remove(place);
            continue;
        };
        provided.files.insert(place.clone(), bytes.clone());
        provided.tests.insert(place.clone());
        provided.hidden.extend(with_hidden.then(|| place.clone()));
        let mut homes =
            suite.tests.iter().flat_map(|test| test.runs_in.iter().chain([&test.code.file]));
        let has_tests = homes.any(|home| home == path.as_str());
        provided.with_tests.extend(has_tests.then(|| place.clone()));
    }
    lang::unit_testing(suite).check_provided(&provided).map_err(refuse)?;
    let entry = lang::unit_testing(suite).entry(&provided, wanted.libraries);
    provided.test_entry = Some(entry.map_err(|clash| refuse(clash.given_twice()))?);
    check_reference(problem, Wanted { provided: &provided, main: None, ..wanted })
        .map_err(refuse)?;
    Ok(provided)
}

/// Students get all of a provided file that is not hidden, in a pack and in other builds.
pub(super) fn check_provided_tests(problem: &Problem, provided: &Provided) -> Result<(), String> {
    let suite = problem.unit_tests.as_deref();
    let Some(suite) = suite.filter(|it| lang::unit_testing(it).folder_apart().is_some()) else {
        return Ok(());
    };
    let is_hidden = |test: &&UnitTest| problem.case(&test.name).is_some_and(|case| case.hidden);
    for test in suite.tests.iter().filter(is_hidden) {
        let tests = suite.files.iter().filter(|(path, _)| path.as_str() == test.code.file);
        let visible = provided.files.iter().filter(|(path, _)| !provided.hidden.contains(path));
        let mut pairs = tests.cartesian_product(visible);
        if let Some((_, (path, _))) =
            pairs.find(|(a, b)| lang::are_tests_of((a.0, a.1), (b.0, b.1)))
        {
            return Err(format!(
                "students get all of {path}, which holds the hidden test {}; take that test out of \
                 it, and put it in a file that only `unit_tests` names",
                test.name
            ));
        }
    }
    Ok(())
}

/// A solution or a starter that lies among the tests would take the place of every student's work.
fn check_reference(problem: &Problem, wanted: Wanted<'_>) -> Result<(), String> {
    let reference = problem.reference.as_ref().and_then(|tool| load_one(&tool.path, &[]).ok());
    let Some(reference) = reference else { return Ok(()) };
    let Provided { tests, with_tests, .. } = wanted.provided;
    let copies = copies(&reference, wanted);
    let sources = reference.files.keys().filter(|path| lang::is_source(path.as_str())).count();
    let own = copies.iter().find(|(path, _)| tests.contains(path) && !with_tests.contains(path));
    match own.filter(|_| sources <= copies.len()) {
        Some((path, _)) => Err(format!(
            "{path} is among the tests, and would take the place of the one that students write; \
             keep the tests in a folder of their own"
        )),
        None => Ok(()),
    }
}
