//! The texts that are compiled: the student's without their own tests, and the course's proof
//! against the student's macros. Every line stays where it was.

use std::ops::Range;

use super::attributes::Conditions;
use super::clashes::OF_THE_TESTS;
use super::items::{RustItem, atoms, blanked, imports, inside, items, starts_with, text_of, words};
use super::modules::modules;
use super::patterns::{AS_PATH, ends_of_constants};
use super::roots::is_a_test_module;
use super::{protocol, std_imports};
use crate::lang::provided::edited;
use crate::lang::rust::profile::PROFILE;
use crate::lang::rust::secrecy::STANDARD_MACROS;
use crate::lang::rust::test_plan::{PlannedTests, TestPlace, TestPlan};
use crate::prelude::*;

const MORE_MACROS: &str = "debug_assert debug_assert_eq debug_assert_ne todo unimplemented";

/// A name for the standard library that no code can take over: it depends on all of that code.
pub fn own_std(program: &Program) -> String {
    format!("std_{}", program.digest().short())
}

/// A message that quotes the tests, as the course wrote them.
pub fn as_written(message: &str, std: &str) -> String {
    let additions = [&format!("::{std}::"), AS_PATH, AS_PATH.trim_end(), OF_THE_TESTS];
    additions.iter().fold(message.to_owned(), |text, addition| text.replace(addition, ""))
}

pub fn prepared(program: &Program, plan: &TestPlan) -> FileSet {
    let conditions = Conditions(&plan.course.features);
    let sources = || program.files.keys().filter(|path| PROFILE.is_source(path.as_str()));
    let tests = sources().filter(|path| program.tests.contains(path));
    let tests = tests.map(|path| text_of(&program.files, path)).collect_vec().join("\n");
    let (taken, std) = (macros_chosen_by(&tests), own_std(program));
    let mut files = program.files.clone();
    for path in sources() {
        let text = text_of(&program.files, path);
        let new = match program.tests.contains(path) {
            true => with_fixed_meanings(text, &taken, &std),
            false => without_tests(text, conditions),
        };
        files.extend((new != text).then(|| (path.clone(), new.as_bytes().into())));
    }
    files
}

/// The names that the tests define as macros, or import.
fn macros_chosen_by(tests: &str) -> BTreeSet<String> {
    let atoms = atoms(tests);
    let chosen = (0..atoms.len()).flat_map(|at| match atoms[at].text {
        "macro_rules" => atoms.get(at + 2).map(|it| it.text).into_iter().collect(),
        "macro_use" if starts_with(&atoms[at + 1..], &["("]) => {
            words(inside(&atoms[at + 1..])).collect()
        }
        "use" => {
            let statement = atoms[at..].split(|it| it.text == ";").next().unwrap_or_default();
            // The module `std::panic` is no macro of the tests' choice.
            let is_standard =
                words(statement).nth(1).is_some_and(|it| matches!(it, "std" | "core"));
            items(statement)
                .iter()
                .flat_map(imports)
                .map(|it| it.0)
                .filter(|_| !is_standard)
                .collect()
        }
        _ => Vec::new(),
    });
    chosen.map(String::from).collect()
}

fn with_fixed_meanings(text: &str, taken: &BTreeSet<String>, std: &str) -> String {
    let atoms = atoms(text);
    let is_standard = |name: &str| {
        STANDARD_MACROS.split(' ').chain(MORE_MACROS.split(' ')).contains(&name)
            && !taken.contains(name)
    };
    let calls = (0..atoms.len()).filter(|&at| {
        let is_called = ["(", "[", "{"].iter().any(|it| starts_with(&atoms[at + 1..], &["!", it]));
        let has_a_path = at > 1 && starts_with(&atoms[at - 2..], &[":", ":"]);
        is_called && !has_a_path && is_standard(atoms[at].text)
    });
    let calls = calls.map(|at| (atoms[at].start..atoms[at].start, format!(" ::{std}::")));
    let constants = ends_of_constants(&atoms).into_iter().map(|end| (end..end, AS_PATH.to_owned()));
    edited(text, calls.chain(constants))
}

/// Test modules go whole, so that they need not even parse. A test that is anywhere else, as in a
/// macro, is switched off.
fn without_tests(text: &str, conditions: Conditions<'_>) -> String {
    let atoms = atoms(text);
    let mut edits = Vec::new();
    let mut waiting = items(&atoms);
    while let Some(item) = waiting.pop() {
        if conditions.is_a_test(&item)
            || (item.kind == "mod" && conditions.is_only_for_tests(&item))
        {
            edits.push((item.range(), String::new()));
        } else if item.kind == "mod" {
            waiting.extend(item.members());
        }
    }
    let marks = atoms.windows(4).filter(|near| starts_with(near, &["#", "[", "test", "]"]));
    edits.extend(marks.map(|near| (near[2].start..near[2].end(), "cfg(any())".to_owned())));
    edited(text, edits)
}

/// Makes the crate at `root` the harness of those `parts` that are in it.
pub fn add_tests(
    files: &mut FileSet,
    root: &RelPath,
    parts: &[&PlannedTests],
    std: &str,
    conditions: Conditions<'_>,
) {
    for part in parts {
        let TestPlace::Module { path, .. } = &part.place else { continue };
        let all = modules(files, root, conditions);
        let Some(host) = all.iter().find(|it| it.path == *path && it.is_built) else { continue };
        let (theirs, ours) = (host.atoms(files), atoms(text_of(files, &part.file)));
        let ours = items(&ours);
        let (copies, others): (Vec<_>, Vec<_>) = items(&theirs).into_iter().partition(|item| {
            let is_for_tests =
                is_a_test_module(item, conditions) || conditions.is_only_for_tests(item);
            is_for_tests && ours.iter().any(|it| is_the_same(it, item))
        });
        let mut edits: Vec<(Range<usize>, _)> =
            copies.iter().map(|it| (it.range(), String::new())).collect();
        let tests = blanked(
            text_of(files, &part.file),
            std_imports::in_the_way(&ours, &others, conditions),
        );
        let way = "../".repeat(host.file.as_str().matches('/').count()) + part.file.as_str();
        // A file may end in a comment.
        let gap = if host.is_inline { " " } else { "\n" };
        edits.push((host.range.end..host.range.end, format!("{gap}::{std}::include!({way:?});")));
        let text = edited(text_of(files, &host.file), edits);
        files.insert(host.file.clone(), text.as_bytes().into());
        files.insert(part.file.clone(), tests.as_bytes().into());
    }
    let text = format!("{}\n{}", text_of(files, root), protocol::probes(std));
    files.insert(root.clone(), text.as_bytes().into());
}

fn is_the_same(one: &RustItem<'_>, other: &RustItem<'_>) -> bool {
    match one.name {
        "" => words(one.heading).eq(words(other.heading)),
        name => (one.kind, name) == (other.kind, other.name),
    }
}
