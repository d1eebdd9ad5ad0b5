//! Fills in the outputs that the instructor did not give, and never one that they did.

use super::pairing::{PairedTest, PairedTests};
use super::running::RunStyle;
use super::trial::{SolutionOutput, TrialCourse};
use crate::author::expected::OutputState;
use crate::author::init::inputs::role;
use crate::judge::compare;
use crate::paths;
use crate::prelude::*;

/// Gives the files to write. Tests that prove to be none are taken out of `found`.
pub fn work_out(
    trial: &mut TrialCourse<'_>,
    style: &RunStyle,
    found: &mut PairedTests,
    warnings: &mut Vec<String>,
) -> Result<Vec<SolutionOutput>> {
    let folder = trial.folder;
    let is_open = |test: &&PairedTest| {
        let is_empty = |it: &str| paths::entries(folder.join(it)).next().is_none();
        !test.has_expected() || test.get(CaseFile::Outputs).is_some_and(is_empty)
    };
    let open = found.tests.iter().filter(is_open).cloned().collect_vec();
    if open.is_empty() {
        return Ok(Vec::new());
    }
    let mut results = trial.run(style, &open)?;
    pair_by_contents(folder, &results, found);
    for SolutionOutput { test: name, state, .. } in &results {
        let OutputState::ReferenceFailed(how) = state else { continue };
        let Some(index) = found.tests.iter().position(|it| it.name == *name) else { continue };
        let source = found.tests[index].path();
        if !found.tests[index].is_guess || found.tests.len() == 1 {
            return Err(Error::input(format!("the solution fails on {source}. {how}")));
        }
        warnings
            .push(format!("left out {source}, which may be no input: the solution fails on it; if it is an expected output, put it in place of the one written"));
        found.tests.remove(index);
    }
    results.retain(|result| {
        let test = found.tests.iter().find(|it| it.name == result.test);
        let is_new = |test: &PairedTest| result.file.is_folder() || test.get(result.file).is_none();
        result.new_output().is_some() && test.is_some_and(is_new)
    });
    Ok(results)
}

/// A file that holds just what the solution prints is that test's output, whatever its name.
fn pair_by_contents(folder: &Path, results: &[SolutionOutput], found: &mut PairedTests) {
    for result in results.iter().filter(|it| it.file == CaseFile::Output) {
        let Some(output) = result.new_output().filter(|it| !it.trim_ascii().is_empty()) else {
            continue;
        };
        let holds_it = |path: &str| {
            let saved = read_file(&folder.join(path)).map(|it| decode_lines(&it));
            saved.is_ok_and(|it| compare::matches(it.as_bytes(), output, Comparison::default()))
        };
        let is_a_guess =
            |it: &&PairedTest| it.is_guess && it.files.len() == 1 && it.name != result.test;
        let guesses = found.tests.iter().filter(is_a_guess).map(PairedTest::path);
        let mut files = found.orphans.iter().map(String::as_str).chain(guesses);
        let Some(path) = files.find(|path| holds_it(path)).map(str::to_owned) else { continue };
        let Some(test) = found.tests.iter_mut().find(|it| it.name == result.test) else { continue };
        test.files.insert(CaseFile::Output, path.clone());
        found.orphans.retain(|it| *it != path);
        found.tests.retain(|it| it.path() != path);
    }
}

/// Points out the unused `files` that are named after an input that the solution answered.
pub fn namesakes(
    found: &PairedTests,
    made: &[SolutionOutput],
    files: &[String],
    is_data: impl Fn(&str) -> bool,
) -> Option<String> {
    let is_made = |test: &&PairedTest| {
        made.iter().any(|it| it.test == test.name && it.file == CaseFile::Output)
    };
    let inputs = found.tests.iter().filter(is_made).map(|test| paths::stem(test.path()));
    let inputs: HashSet<_> = inputs.collect();
    let used: HashSet<_> = found.tests.iter().flat_map(|test| test.files.values()).collect();
    let unused = files.iter().filter(|it| role(it).is_none() && !used.contains(it) && !is_data(it));
    let named = unless_blank(&listed(unused.filter(|it| inputs.contains(paths::stem(it)))))?;
    Some(format!(
        "left out {named}; if one is an expected output, put it in place of the one written"
    ))
}

/// Refuses to answer an input while a file of the instructor's may be its answer.
pub fn require_no_rival(found: &PairedTests) -> Result<()> {
    let open = found.tests.iter().filter(|test| !test.has_expected()).collect_vec();
    let rivals = found.orphans.iter().filter(|it| !found.is_named_like_others(it)).collect_vec();
    let (Some(test), false) = (open.first(), rivals.is_empty()) else { return Ok(()) };
    Err(Error::input(format!(
        "it is not clear which of {} goes with {}; name each output after its input, as in {}.out, \
         or move it out of the folder",
        listed(open.iter().map(|test| test.path())),
        listed(rivals),
        test.name,
    )))
}
