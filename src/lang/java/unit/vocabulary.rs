//! The frameworks' own names, and which of them a source means.

use super::selector::TestEngine;
use super::tree::{Annotation, SourceTree};
use crate::lang::provided::edited;
use crate::lang::simple_name;
use crate::prelude::*;

/// By package, the annotations and classes that decide whether a test passes.
const NAMES: [(&str, &str); 7] = [
    (
        "org.junit",
        "@Test @Before @After @BeforeClass @AfterClass @Ignore @Rule @ClassRule @FixMethodOrder Assert Assume",
    ),
    (
        "org.junit.jupiter.api",
        "@Test @BeforeEach @AfterEach @BeforeAll @AfterAll @Disabled @DisplayName @Nested @Order @Tag \
         @Timeout @RepeatedTest @TestFactory @TestInstance @TestMethodOrder Assertions Assumptions \
         MethodOrderer TestInfo RepetitionInfo DynamicTest",
    ),
    ("org.junit.jupiter.params", "@ParameterizedTest"),
    (
        "org.junit.jupiter.params.provider",
        "@ValueSource @CsvSource @MethodSource @EnumSource Arguments",
    ),
    ("org.hamcrest", "MatcherAssert Matchers CoreMatchers"),
    ("org.assertj.core.api", "Assertions"),
    ("junit.framework", "TestCase Assert"),
];

const JUPITER_TESTS: [&str; 6] = [
    "ParameterizedTest",
    "RepeatedTest",
    "TestFactory",
    "TestTemplate",
    "PublicTest",
    "HiddenTest",
];

pub const DISABLING: [&str; 2] = ["Disabled", "Ignore"];

/// Methods with these run around a class's tests.
pub const AROUND_TESTS: [&str; 8] = [
    "BeforeEach",
    "AfterEach",
    "BeforeAll",
    "AfterAll",
    "Before",
    "After",
    "BeforeClass",
    "AfterClass",
];

/// Their JUnit 3 forms.
pub const AROUND_TESTS_BY_NAME: [&str; 2] = ["setUp", "tearDown"];

/// Which framework's test the annotation makes a method, if any.
pub fn engine_of(tree: &SourceTree<'_>, annotation: &Annotation<'_>) -> Option<TestEngine> {
    match annotation.name {
        "Theory" => return Some(TestEngine::JUnit4),
        "Test" => {}
        name => return JUPITER_TESTS.contains(&name).then_some(TestEngine::Jupiter),
    }
    let imports = || tree.imports.iter().filter(|it| !it.is_static).map(|it| it.name.as_str());
    let mut named = [&*annotation.written].into_iter().chain(imports());
    let exact = named.find_map(|name| name.strip_suffix(".Test"));
    let open = imports().filter_map(|name| name.strip_suffix(".*")).filter(|_| exact.is_none());
    exact.into_iter().chain(open).find_map(|package| match package {
        "org.junit" => Some(TestEngine::JUnit4),
        "org.junit.jupiter.api" => Some(TestEngine::Jupiter),
        _ => None,
    })
}

/// One of the tests' files as it is compiled, with every line where it was.
pub fn as_compiled(file: &Arc<[u8]>) -> Arc<[u8]> {
    let text = str::from_utf8(file).ok().and_then(enabled).and_then(|it| with_imports_by_name(&it));
    text.map_or_else(|| file.clone(), |text| text.as_bytes().into())
}

/// A class in the tests' package hides one that they import with `*`, so a student's `Test` or
/// `Assertions` would stand in for the framework's. An import by name prevails.
fn with_imports_by_name(source: &str) -> Option<String> {
    let tree = SourceTree::of(source).ok()?;
    let mut taken: BTreeSet<&str> = tree.imports.iter().map(|it| simple_name(&it.name)).collect();
    taken.extend(tree.declarations.iter().map(|each| each.name()));
    let annotations = tree.declarations.iter().flat_map(|each| &each.annotations);
    let annotations: BTreeSet<&str> = annotations.map(|each| each.name).collect();
    let words: BTreeSet<&str> = tree.words(0..tree.tokens.len()).collect();
    let mut edits = Vec::new();
    for import in tree.imports.iter().filter(|it| !it.is_static) {
        let opened =
            NAMES.iter().filter(|(package, _)| import.name.strip_suffix(".*") == Some(package));
        for (package, names) in opened {
            let used = names.split(' ').filter_map(|name| match name.strip_prefix('@') {
                Some(name) => annotations.get(name),
                None => words.get(name),
            });
            let lines = used
                .filter(|name| taken.insert(name))
                .map(|name| format!("import {package}.{name};"));
            let end = tree.bytes(&import.whole).end;
            edits.push((end..end, lines.collect()));
        }
    }
    Some(edited(source, edits))
}

/// Whether a test is run is for the course's settings to say.
fn enabled(source: &str) -> Option<String> {
    let tree = SourceTree::of(source).ok()?;
    let annotations = tree.declarations.iter().flat_map(|each| &each.annotations);
    let disabling = annotations.filter(|each| DISABLING.contains(&each.name));
    Some(edited(source, disabling.map(|each| (tree.bytes(&each.whole), String::new()))))
}
