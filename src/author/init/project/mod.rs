//! Reads a project that has unit tests, or a Gradescope autograder that is built on one.

mod code;
mod declared;
mod marks;
mod pairs;
mod sources;
mod suite;
mod supplies;
mod table;
mod tree;
mod trial;

use declared::DeclaredFiles;
use sources::{TestedLanguage, is_a_usual_place};
use suite::FoundSuite;
use tree::{PartKind, ProjectTree};

use super::exercise::{Exercise, Site};
use super::inputs;
use crate::config::AUTOGRADER;
use crate::prelude::*;
use crate::{lang, paths};

const USE_OUTPUTS: &str = "to mark programs by their output instead, write each test as NAME.in or NAME.args, with NAME.out";

pub fn read(site: &Site<'_>) -> Result<Option<Exercise>> {
    let tree = ProjectTree::of(&site.folder());
    let declared = DeclaredFiles::of(&tree)?;
    let has_inputs = inputs::has_inputs(&tree.folder)?;
    let mut suites = suite::find_all(&tree, &declared.handed_in)?;
    let unfit =
        suites.extract_if(.., |it| other_language(&tree, it, &declared).is_some()).collect_vec();
    let Some((suite, others)) = suites.split_first() else {
        let refusal = match has_inputs {
            true => scripted_test(&tree),
            false => why_not_run(&tree, unfit.first(), &declared)?,
        };
        return refusal.map_or(Ok(None), |(path, why)| {
            Err(Error::input(format!("{}: {why}; {USE_OUTPUTS}", shown(site.setting(&path)))))
        });
    };
    if has_inputs && is_private(&tree, suite) {
        return Ok(None);
    }
    let mut exercise = table::exercise(site, &tree, suite, &declared)?;
    for other in others {
        let (lacking, places) =
            (other.lacking_in(suite), other.places.iter().map(|it| site.setting(it)));
        exercise.warnings.extend((!lacking.is_empty()).then(|| {
            format!(
                "left out {} in {}: {}",
                count(lacking.len(), "more test"),
                listed(places),
                listed(lacking)
            )
        }));
    }
    Ok(Some(exercise))
}

/// Tests inside a whole program check functions that nobody else was asked to write.
fn is_private(tree: &ProjectTree, suite: &FoundSuite<'_>) -> bool {
    let is_a_project = !tree.build_files(suite.part, suite.language.rules).is_empty();
    let is_in_programs =
        suite.sources.iter().all(|it| suite.language.profile.shows_a_main(&it.text));
    suite.is_inside_code()
        && suite.part.kind != PartKind::Starter
        && (!is_a_project || is_in_programs)
}

/// The language of the program, if the tests are a script in another that starts it.
fn other_language(
    tree: &ProjectTree,
    suite: &FoundSuite<'_>,
    declared: &DeclaredFiles,
) -> Option<&'static str> {
    let is_of_tests = |path: &str| suite.sources.iter().any(|it| it.path == path && suite.owns(it));
    let mut code = declared
        .handed_in
        .iter()
        .map(String::as_str)
        .filter(|it| lang::is_source(it))
        .collect_vec();
    if code.is_empty() {
        code = tree.within("").filter(|it| !is_of_tests(it)).collect();
    }
    let names =
        code.into_iter().filter_map(lang::of_source).map(|it| it.profile().name).collect_vec();
    names.first().copied().filter(|_| !names.contains(&suite.language.profile.name))
}

/// An autograder's inputs and outputs say too little where a script beside them runs each.
fn scripted_test(tree: &ProjectTree) -> Option<(String, String)> {
    let top = &tree.autograder()?.folder;
    let tests = tree.within(top).filter(|path| inputs::is_said(path)).map(paths::folder);
    let folders = tests.filter(|folder| folder != top).collect_vec();
    let is_a_script =
        |path: &&str| paths::ending(path) == "sh" && folders.contains(&paths::folder(path));
    let (script, _) = tree.within(top).filter(is_a_script).next_tuple()?;
    Some((
        script.to_owned(),
        "this Gradescope autograder has a script for each test, and no script is run".to_owned(),
    ))
}

/// For a folder with tests of a kind that cannot be run: the file that shows it, and why not.
fn why_not_run(
    tree: &ProjectTree,
    unfit: Option<&FoundSuite<'_>>,
    declared: &DeclaredFiles,
) -> Result<Option<(String, String)>> {
    if let Some((suite, other)) =
        unfit.and_then(|it| Some((it, other_language(tree, it, declared)?)))
    {
        let own = suite.language.profile.name;
        let why = format!(
            "these {own} tests are for a program in {other}, and unit tests can be run only on code in their own language"
        );
        return Ok(Some((suite.places[0].clone(), why)));
    }
    let only = format!(
        "only those in {} can be run",
        listed(TestedLanguage::all().map(|it| it.profile.name))
    );
    for part in &tree.parts {
        let files =
            tree.files_of(part).filter(|it| is_a_usual_place(paths::below(it, &part.folder)));
        // The framework's own sources lie deeper than the tests do.
        for path in files.sorted_by_key(|path| path.matches('/').count()) {
            let Some(language) = lang::of_source(path) else { continue };
            if let Some(framework) = language.other_test_framework(&tree.text(path)?) {
                return Ok(Some((
                    path.to_owned(),
                    format!("these unit tests are for {framework}, and {only}"),
                )));
            }
        }
    }
    let why =
        format!("this Gradescope autograder has no unit tests that can be listed, and {only}");
    Ok(tree.autograder().map(|part| (paths::join(&part.folder, AUTOGRADER), why)))
}
