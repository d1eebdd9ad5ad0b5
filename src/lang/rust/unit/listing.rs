//! Lists a suite's tests, and keeps of its files only what belongs to them.

use super::attributes::Conditions;
use super::finding::TestFinder;
use super::items::{atoms, blanked, starts_with, text_of};
use super::roots::{TEST_FOLDERS, TestRoot, all_but, declaration_of, roots, test_parts};
use crate::lang::lexer::Lexeme;
use crate::lang::rust::gaps::MANIFEST;
use crate::lang::rust::package::PackageSettings;
use crate::lang::rust::profile::PROFILE;
use crate::lang::unit::TestListing;
use crate::paths;
use crate::prelude::*;

pub fn list(mut files: FileSet) -> Result<TestListing, String> {
    let manifest = files.iter().find(|(path, _)| path.as_str() == MANIFEST);
    let settings = manifest.map(|(_, bytes)| PackageSettings::read(bytes)).transpose();
    let settings = settings.map_err(|why| format!("{MANIFEST} cannot be read ({why}); mend it"))?;
    let settings = settings.unwrap_or_default();
    let mut listing = TestListing::default();
    keep_only_tests_of_starters(&mut files, &settings, &mut listing.warnings)?;

    let finder = TestFinder::new(&files, Conditions(&settings.features));
    let (mut used, mut seen) = (BTreeSet::new(), BTreeSet::new());
    for root in roots(&files, &settings) {
        let modules = root.modules(&files, finder.conditions);
        let (built, left_out): (Vec<_>, Vec<_>) =
            finder.in_modules(&modules)?.into_iter().partition(|test| test.is_built);
        seen.extend(modules.iter().map(|module| module.file.clone()));
        if !left_out.is_empty() {
            listing.warnings.push(format!(
                "{} has tests that a `cfg` leaves out ({}); to mark one that needs a feature, add \
                 that to `default` in {MANIFEST}",
                root.file,
                listed(left_out.iter().map(|test| &test.name))
            ));
        }
        if built.is_empty() && root.host.is_none() {
            continue;
        }
        // Tests in no project may take in the student's modules, and any may do so by a path.
        let mut absent = modules.iter().filter(|it| it.is_built && !files.contains_key(&it.file));
        if let Some(module) = absent.find(|it| !it.is_elsewhere && root.file.as_str().contains('/'))
        {
            let (root, file) = (&root.file, &module.file);
            return Err(format!(
                "{root} needs {file}, which is not among the tests; have `unit_tests` name a folder \
                 that holds both"
            ));
        }
        // What a test takes from `src` is the student's to write.
        let is_a_test =
            |file: &RelPath| root.host.is_some() || !paths::is_within(file.as_str(), "src");
        used.extend(modules.into_iter().map(|module| module.file).filter(is_a_test));
        listing.tests.extend(built.into_iter().map(|test| UnitTest {
            name: format!("{}{}", root.prefix, test.name),
            selector: format!("{}{}", root.prefix, test.name),
            code: test.code,
            container: root.file.to_string(),
            is_disabled: test.is_ignored,
            ..UnitTest::default()
        }));
    }
    listing.warnings.extend(never_run(&files, &seen, &settings));

    let strings =
        used.iter().flat_map(|file| atoms(text_of(&files, file))).filter_map(|it| it.string());
    let mut named: BTreeSet<String> =
        strings.flat_map(|it| it.split(['/', '\\'])).map(String::from).collect();
    named.remove("src");
    named.extend(TEST_FOLDERS.map(String::from));
    // The rest of a project is its starter or its solution.
    files.retain(|path, _| match crate::lang::is_code(path.as_str()) {
        true => used.contains(path) || path.as_str() == MANIFEST,
        false => path
            .as_str()
            .split('/')
            .chain([paths::stem(path.as_str())])
            .any(|it| named.contains(it)),
    });
    Ok(TestListing { files, ..listing })
}

/// A starter's own code goes at once, so that it can neither stand in for a student's nor be handed out.
fn keep_only_tests_of_starters(
    files: &mut FileSet,
    settings: &PackageSettings,
    warnings: &mut Vec<String>,
) -> Result<(), String> {
    for (file, declaration) in roots(files, settings).iter().filter_map(declaration_of) {
        let text = format!("{}\n{declaration}", text_of(files, &file));
        files.insert(file, text.as_bytes().into());
    }
    let whole = files.clone();
    let finder = TestFinder::new(&whole, Conditions(&settings.features));
    for TestRoot { file, .. } in roots(&whole, settings).into_iter().filter(|it| it.host.is_some())
    {
        let text = text_of(&whole, &file);
        if has_doctests(text) {
            warnings.push(format!(
                "{file} has examples in its documentation, which are not run; write each that should \
                 count as a function with `#[test]`"
            ));
        }
        let parts = test_parts(&finder, &file, text)?;
        let kept =
            parts.into_iter().flat_map(|part| [part.ranges, part.shell].concat()).collect_vec();
        match kept.is_empty() {
            true => files.remove(&file),
            false => files.insert(file, blanked(text, all_but(text, kept)).as_bytes().into()),
        };
    }
    Ok(())
}

fn has_doctests(text: &str) -> bool {
    let comments = PROFILE.syntax.lex(text).filter(|(kind, _)| *kind == Lexeme::Comment);
    let lines = comments.filter_map(|(_, it)| it.strip_prefix("///").or(it.strip_prefix("//!")));
    let mut openings = lines.filter_map(|line| line.trim().strip_prefix("```")).step_by(2);
    openings.any(|kind| ["", "rust", "should_panic", "compile_fail"].contains(&kind))
}

/// Warnings about files that have tests and belong to no crate that is run.
fn never_run(files: &FileSet, seen: &BTreeSet<RelPath>, settings: &PackageSettings) -> Vec<String> {
    let manifests = files.keys().filter(|path| path.file_name() == MANIFEST);
    let packages = manifests
        .map(|path| paths::folder(path.as_str()))
        .filter(|it| !it.is_empty())
        .collect_vec();
    let warning = |file: &RelPath| {
        if settings.tests.iter().any(|it| it.path == file.as_str()) {
            return Some(format!(
                "{file} has `harness = false`, so it has no tests to list and is not run"
            ));
        }
        let atoms = atoms(text_of(files, file));
        (0..atoms.len()).find(|at| starts_with(&atoms[*at..], &["#", "[", "test", "]"])).map(|_| {
            format!("{file} has tests that are not run, since no test file declares it with `mod`")
        })
    };
    let is_apart = |path: &RelPath| packages.iter().any(|it| paths::is_within(path.as_str(), it));
    let unseen = files.keys().filter(|it| PROFILE.is_source(it.as_str()) && !seen.contains(it));
    unseen.filter(|path| !is_apart(path)).filter_map(warning).collect()
}
