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
        let Some(bytes) = files.get(path) else {
            provided.files.remove(place);
            continue;
        };
        provided.files.insert(place.clone(), bytes.clone());
        provided.tests.insert(place.clone());
        provided.hidden.extend(with_hidden.then(|| place.clone()));
        let has_tests = suite.tests.iter().any(|test| test.code.file == path.as_str());
        provided.with_tests.extend(has_tests.then(|| place.clone()));
    }
    let entry = lang::unit_testing(suite).entry(&provided, wanted.libraries);
    provided.test_entry = Some(entry.map_err(|clash| refuse(clash.given_twice()))?);
    check_reference(problem, Wanted { provided: &provided, main: None, ..wanted })
        .map_err(refuse)?;
    Ok(provided)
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
