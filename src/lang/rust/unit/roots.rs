//! Which files of a suite are crates of tests, and which are starters with tests inside them.

use std::ops::Range;

use super::attributes::Conditions;
use super::finding::TestFinder;
use super::items::{RustItem, atoms, items, text_of, words};
use super::modules::{RustModule, modules_at};
use super::std_imports;
use crate::lang::rust::gaps::{LIBRARY, MANIFEST, other_crates};
use crate::lang::rust::package::PackageSettings;
use crate::lang::rust::profile::PROFILE;
use crate::paths::{self, join};
use crate::prelude::*;

/// Where tests that are crates of their own lie.
pub const TEST_FOLDERS: [&str; 2] = ["tests", "test"];
pub const MAIN: &str = "main";

/// A file from which tests are reached.
pub struct TestRoot {
    pub file: RelPath,
    /// What its cases' names start with.
    pub prefix: String,
    /// `None` for a crate of its own.
    pub host: Option<HostModule>,
    /// Where the files of its modules lie.
    pub home: String,
}

/// The module of the student's, or of provided code, in which a starter's tests belong.
#[derive(Clone)]
pub struct HostModule {
    /// [`LIBRARY`], [`MAIN`] or another binary; `None` for whichever has the module.
    pub target: Option<String>,
    pub path: Vec<String>,
}

impl TestRoot {
    pub fn modules(&self, files: &FileSet, conditions: Conditions<'_>) -> Vec<RustModule> {
        modules_at(files, &self.file, self.home.clone(), conditions)
    }

    fn of(file: &RelPath, files: &FileSet, settings: &PackageSettings) -> Option<Self> {
        let parts = file.as_str().strip_suffix(".rs")?.split('/').collect_vec();
        let folder = paths::folder(file.as_str());
        let root = |prefix: String, host, home: &str| {
            Some(Self { file: file.clone(), prefix, host, home: home.to_owned() })
        };
        let hosted = |target: Option<&str>, path: &[&str]| {
            let is_beside = path.is_empty() || path.ends_with(&["mod"]);
            let path = path.strip_suffix(&["mod"]).unwrap_or(path);
            let lead = target.filter(|it| *it != LIBRARY).map(|it| format!("{it}."));
            let prefix = lead.into_iter().chain(path.iter().map(|it| format!("{it}::"))).collect();
            let path = path.iter().map(|it| (*it).to_owned()).collect();
            let home = if is_beside { folder.to_owned() } else { parts.join("/") };
            root(prefix, Some(HostModule { target: target.map(String::from), path }), &home)
        };
        if let Some(declared) = settings.tests.iter().find(|it| it.path == file.as_str()) {
            return root(format!("{}.", declared.name), None, folder)
                .filter(|_| declared.has_harness);
        }
        match parts[..] {
            [home, name] | [home, name, MAIN] if TEST_FOLDERS.contains(&home) => {
                root(format!("{name}."), None, folder)
            }
            ["src", name @ (LIBRARY | MAIN)]
            | [name @ (LIBRARY | MAIN)]
            | ["src", "bin", name]
            | ["src", "bin", name, MAIN] => hosted(Some(name), &[]),
            ["src", "bin", name, ..] => hosted(Some(name), &parts[3..]),
            ["src", ..] => hosted(None, &parts[1..]),
            [_] if is_a_starter(text_of(files, file), Conditions(&settings.features)) => {
                hosted(None, &parts)
            }
            [name] => root(format!("{name}."), None, folder),
            _ => None,
        }
    }
}

pub fn settings_of(files: &FileSet) -> PackageSettings {
    let manifest = files.iter().find(|(path, _)| path.as_str() == MANIFEST);
    manifest.and_then(|(_, bytes)| PackageSettings::read(bytes).ok()).unwrap_or_default()
}

/// Whether or not they hold tests. A starter's test module that has its own file is no root.
pub fn roots(files: &FileSet, settings: &PackageSettings) -> Vec<TestRoot> {
    let conditions = Conditions(&settings.features);
    let mut all = files.keys().filter_map(|file| TestRoot::of(file, files, settings)).collect_vec();
    let mut in_test_modules = BTreeSet::new();
    for root in &all {
        let modules = root.modules(files, conditions);
        let mut is_for_tests = vec![root.host.is_none() && !root.file.as_str().contains('/')];
        for module in &modules[1..] {
            let Some((parent, range)) = module.declared.clone() else { continue };
            let declaration = atoms(&text_of(files, &modules[parent].file)[range]);
            let declares = items(&declaration).iter().any(|it| is_a_test_module(it, conditions));
            is_for_tests.push(is_for_tests[parent] || (declares && root.host.is_some()));
        }
        let reached =
            modules.into_iter().zip(is_for_tests).filter(|(it, is)| *is && it.file != root.file);
        in_test_modules.extend(reached.map(|(module, _)| module.file));
    }
    all.retain(|root| !in_test_modules.contains(&root.file));
    all
}

/// For a file in no project: its tests are all in modules that use the code around them, and that
/// code is more than helpers for testing another crate.
fn is_a_starter(text: &str, conditions: Conditions<'_>) -> bool {
    let atoms = atoms(text);
    let (tests, others): (Vec<_>, Vec<_>) =
        items(&atoms).into_iter().partition(|it| is_a_test_module(it, conditions));
    let looks_out = |it: &RustItem<'_>| {
        it.body.is_empty() || words(it.body).any(|word| matches!(word, "super" | "crate"))
    };
    let is_a_program =
        others.iter().any(|it| it.name == MAIN || words(it.heading).contains(&"pub"));
    let outside = others.iter().map(|it| &text[it.range()]).join("\n");
    let has_modules = others.iter().any(|it| it.kind == "mod" && it.body.is_empty());
    let tests_another = has_modules || !other_crates(&PROFILE.syntax.tokens(&outside)).is_empty();
    let are_in_modules = !others.iter().any(|it| conditions.is_a_test(it));
    are_in_modules && tests.iter().any(looks_out) && (is_a_program || !tests_another)
}

pub fn is_a_test_module(item: &RustItem<'_>, conditions: Conditions<'_>) -> bool {
    item.kind == "mod" && (conditions.is_only_for_tests(item) || TEST_FOLDERS.contains(&item.name))
}

/// A starter's items that are for its tests alone, in one of its modules.
pub struct TestPart {
    /// The inline modules around them.
    pub path: Vec<String>,
    pub ranges: Vec<Range<usize>>,
    /// Where each of those modules opens and closes.
    pub shell: Vec<Range<usize>>,
}

pub fn test_parts(
    finder: &TestFinder<'_>,
    file: &RelPath,
    text: &str,
) -> Result<Vec<TestPart>, String> {
    let (atoms, conditions) = (atoms(text), finder.conditions);
    let mut waiting = vec![(items(&atoms), Vec::new(), Vec::new())];
    let mut parts = Vec::new();
    while let Some((items, path, shell)) = waiting.pop() {
        let (mut ranges, mut makers) = (Vec::new(), Vec::new());
        for item in &items {
            if is_a_test_module(item, conditions) || conditions.is_only_for_tests(item) {
                ranges.push(item.range());
            } else if finder.in_item(item, file)?.is_empty() && !words(item.body).contains(&"test")
            {
                continue;
            } else if let ("mod", [opening, .., closing]) = (item.kind, item.body) {
                let ends = [item.heading[0].start..opening.end(), closing.start..closing.end()];
                let path = [&path[..], &[item.name.to_owned()]].concat();
                waiting.push((item.members(), path, [&shell[..], &ends].concat()));
            } else if !finder.in_item(item, file)?.is_empty() {
                ranges.push(item.range());
                makers.push(item.name);
            }
        }
        let macros =
            items.iter().filter(|it| it.kind == "macro_rules" && makers.contains(&it.name));
        ranges.extend(macros.map(RustItem::range));
        ranges.extend(std_imports::for_tests(&items, &ranges, conditions));
        parts.extend((!ranges.is_empty()).then_some(TestPart { path, ranges, shell }));
    }
    Ok(parts)
}

/// The parts of `text` outside `kept`.
pub fn all_but(text: &str, kept: impl IntoIterator<Item = Range<usize>>) -> Vec<Range<usize>> {
    let (mut others, mut start) = (Vec::new(), 0);
    for range in kept.into_iter().sorted_by_key(|range| range.start) {
        others.extend((range.start > start).then_some(start..range.start));
        start = start.max(range.end);
    }
    others.push(start..text.len());
    others
}

/// For a starter's `tests.rs` that was named alone: the file that would declare it, with its text.
pub fn declaration_of(root: &TestRoot) -> Option<(RelPath, String)> {
    let (name, outer) = root.host.as_ref()?.path.split_last()?;
    let folder = paths::folder(&root.home);
    let file = if outer.is_empty() { join(folder, "lib.rs") } else { format!("{folder}.rs") };
    let file = RelPath::new(&file).filter(|_| TEST_FOLDERS.contains(&name.as_str()))?;
    Some((file, format!("#[cfg(test)] mod {name};\n")))
}
