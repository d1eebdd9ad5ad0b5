//! The cases of a suite, from its sources alone.

use super::decorators::Decorator;
use super::doctests;
use super::finding::{ModuleTests, PyFoundTest};
use super::names::{PySuiteItem, SuiteModule, SuiteNames};
use super::selector::{MADE_AT_RUN_TIME, PyEngine, PySelector};
use super::settings::{self, PytestSettings};
use super::sorting::{SortedModules, sort};
use super::statements::{stray_bracket, strings};
use crate::lang::unit::TestListing;
use crate::paths;
use crate::prelude::*;

pub fn list(mut files: FileSet) -> Result<TestListing, String> {
    for (path, bytes) in &mut files {
        if settings::FILES.iter().any(|it| it.0 == path.file_name()) {
            *bytes = decode_lines(bytes).into_bytes().into();
        }
    }
    let names = SuiteNames::read(&files);
    for own in names
        .modules
        .iter()
        .filter(|it| PytestSettings::default().is_test_file(it.path.file_name()))
    {
        if let Some(line) = stray_bracket(own.source) {
            return Err(format!("{}:{line}: this bracket has no partner; mend the file", own.path));
        }
    }
    let sorted = sort(&names, &files);
    let mut listing = TestListing::default();
    for &module in &sorted.with_tests {
        add_module(&names, module, &sorted.given, &files, &mut listing);
    }
    listing.files = kept_files(&names, &sorted, &files);
    let texts = example_files(&names, &sorted, &files);
    listing.files.extend(
        texts.iter().map(|it| ((*it).clone(), decode_lines(&files[*it]).into_bytes().into())),
    );
    for path in sorted.starters.iter().map(|it| names.modules[*it].path).chain(texts) {
        listing.tests.extend(examples_of(
            path,
            &listing.files[path],
            !doctests::is_text(path.as_str()),
        ));
    }
    listing.warnings.extend(sorted.doubtful.iter().map(|module| {
        format!(
            "{} is among the tests, and is used in place of any that a student hands in; if students \
             write it, take it out, and if not, move it to `provided`",
            names.modules[*module].path
        )
    }));
    listing.warnings.extend(sorted.unmarked.iter().map(|module| {
        format!(
            "{} has examples, which are not marked since it has other tests; put `addopts = \
             --doctest-modules` in pytest.ini to mark them, or keep it apart from the tests",
            names.modules[*module].path
        )
    }));
    let is_idle = |(module, own): &(usize, &SuiteModule<'_>)| {
        let has_test = |it: &PySuiteItem<'_>| {
            it.statement.defines().is_some_and(|name| name.starts_with("test"))
        };
        let is_named = PytestSettings::default().is_test_file(own.path.file_name());
        is_named && !listing.files.contains_key(own.path) && names.items_of(*module).any(has_test)
    };
    let idle =
        names.modules.iter().enumerate().filter(is_idle).map(|(_, own)| own.path).collect_vec();
    listing.warnings.extend(idle.into_iter().map(|path| {
        format!("{path} is left out, since its tests are in no `TestCase` and in no class called `Test…`")
    }));
    name_apart(&mut listing.tests);
    if listing.tests.iter().any(|test| test.weight.is_some()) {
        listing.tests.iter_mut().for_each(|test| _ = test.weight.get_or_insert(Ok(0_u32.into())));
    }
    Ok(listing)
}

fn is_named_in(path: &RelPath, strings: &[&str]) -> bool {
    strings.iter().any(|text| paths::file_name(text) == path.file_name())
}

fn strings_of_tests<'a>(names: &SuiteNames<'a>, sorted: &SortedModules) -> Vec<&'a str> {
    let lines = sorted.with_tests.iter().chain(&sorted.helpers).flat_map(|it| names.lines_of(*it));
    lines.flat_map(strings).collect()
}

fn kept_files(names: &SuiteNames<'_>, sorted: &SortedModules, files: &FileSet) -> FileSet {
    let named = strings_of_tests(names, sorted);
    let keep = |(path, bytes): (&RelPath, &Arc<[u8]>)| {
        let may_be_a_solution = path.as_str().ends_with(".ipynb")
            || paths::without_archive_ending(path.file_name()).is_some();
        let ending = path.as_str().rsplit('.').next().unwrap_or_default();
        let bytes = match names.at(path.as_str()) {
            None if may_be_a_solution && !named.iter().any(|it| it.ends_with(ending)) => {
                return None;
            }
            Some(module) if sorted.starters.contains(&module) => {
                doctests::examples_alone(names.modules[module].source).into_bytes().into()
            }
            Some(module)
                if !sorted.with_tests.contains(&module) && !sorted.helpers.contains(&module) =>
            {
                return None;
            }
            _ => bytes.clone(),
        };
        Some((path.clone(), bytes))
    };
    files.iter().filter_map(keep).collect()
}

/// Text with examples in it, unless the tests read it as data or it is another language's data.
fn example_files<'f>(
    names: &SuiteNames<'_>,
    sorted: &SortedModules,
    files: &'f FileSet,
) -> Vec<&'f RelPath> {
    let named = strings_of_tests(names, sorted);
    let is_foreign =
        |path: &RelPath| crate::lang::is_source(path.as_str()) && names.at(path.as_str()).is_none();
    let is_ours = !sorted.with_tests.is_empty() || !files.keys().any(is_foreign);
    let has_examples = |(path, bytes): &(&RelPath, &Arc<[u8]>)| {
        doctests::is_text(path.as_str()) && doctests::has_examples(&decode_lines(bytes))
    };
    let texts = files.iter().filter(has_examples).map(|(path, _)| path);
    texts.filter(|path| is_ours && !is_named_in(path, &named)).collect()
}

fn add_module(
    names: &SuiteNames<'_>,
    module: usize,
    given: &[usize],
    files: &FileSet,
    listing: &mut TestListing,
) {
    let path = names.modules[module].path;
    let (stem, settings) = (paths::stem(path.as_str()), PytestSettings::of(path.as_str(), files));
    let found = ModuleTests::find(names, module, &settings);
    let given = given.iter().map(|it| names.modules[*it].path.to_string()).collect();
    let selector = PySelector {
        engine: found.engine(),
        file: path.to_string(),
        given,
        ..PySelector::default()
    };
    let first = listing.tests.len();
    for test in found.runnable() {
        listing.tests.extend(cases_of(names, &found, test, &selector));
    }
    let own = &mut listing.tests[first..];
    let ordered =
        own.iter().filter(|it| it.shares_state).map(|it| it.container.clone()).collect_vec();
    own.iter_mut().for_each(|test| test.shares_state = ordered.contains(&test.container));
    if found.makes_tests() {
        let name = format!("{stem}.made_at_run_time");
        listing.warnings.push(format!(
            "{path} makes tests as it runs, which cannot be listed, so together they are one case, {name}"
        ));
        let selector = PySelector { path: MADE_AT_RUN_TIME.to_owned(), ..selector }.written();
        let code = CodePlace::new(path, names.modules[module].source.len());
        listing.tests.push(UnitTest {
            container: name.clone(),
            name,
            selector,
            code,
            ..UnitTest::default()
        });
    }
    let asks_for_examples =
        settings.runs_examples() || (found.imports("doctest") && !found.makes_tests());
    if listing.tests.len() == first || asks_for_examples {
        listing.tests.extend(examples_of(path, &files[path], false));
    }
}

fn cases_of(
    names: &SuiteNames<'_>,
    found: &ModuleTests<'_, '_>,
    test: &PyFoundTest,
    file: &PySelector,
) -> Vec<UnitTest> {
    let (item, decorators) = (&names.items[test.function], found.decorators(test));
    let name = match test.classes.is_empty() {
        true => format!("{}.{}", paths::stem(&file.file), test.path),
        false => test.path.clone(),
    };
    let class = test.path.split_once('.').map_or("", |(class, _)| class);
    let case = |row: Option<(usize, usize)>, marks: &[Decorator<'_, '_>]| {
        let all = || marks.iter().chain(&decorators);
        let skips_by_machine = all().any(Decorator::skips_by_machine);
        UnitTest {
            name: row.map_or_else(|| name.clone(), |(at, _)| format!("{name}[{}]", at + 1)),
            row_of: row.map(|_| name.clone()),
            selector: PySelector { path: test.path.clone(), row, skips_by_machine, ..file.clone() }
                .written(),
            code: CodePlace::new(names.modules[item.module].path, item.statement.span.start),
            runs_in: Some(file.file.clone()),
            container: format!("{}::{class}", file.file),
            shares_state: all().any(Decorator::asks_for_order) || found.is_in_a_series(test),
            weight: all().find_map(Decorator::weight),
            is_hidden: all().find_map(Decorator::hides).unwrap_or(false),
            is_disabled: all().any(Decorator::disables),
            own_limit_ms: all().find_map(Decorator::own_limit_ms),
        }
    };
    match found.rows(test, &decorators) {
        Some(rows) => {
            rows.iter().enumerate().map(|(at, marks)| case(Some((at, rows.len())), marks)).collect()
        }
        None => vec![case(None, &[])],
    }
}

fn examples_of(file: &RelPath, bytes: &[u8], is_starter: bool) -> Vec<UnitTest> {
    let (stem, source) = (paths::stem(file.as_str()), String::from_utf8_lossy(bytes));
    let case = |examples: doctests::Examples<'_>| UnitTest {
        name: format!(
            "{stem}.{}",
            if examples.path.is_empty() { "examples" } else { &examples.path }
        ),
        code: CodePlace::new(file, examples.start),
        container: file.to_string(),
        selector: PySelector {
            engine: PyEngine::Doctest,
            file: file.to_string(),
            path: examples.path,
            is_starter,
            ..PySelector::default()
        }
        .written(),
        ..UnitTest::default()
    };
    let all = doctests::examples_in(file.as_str(), &source).into_iter();
    all.sorted_by_key(|it| it.start).map(case).collect()
}

/// Tests of one name in two files start with their files' paths.
fn name_apart(tests: &mut [UnitTest]) {
    let own = |test: &UnitTest| test.row_of.clone().unwrap_or_else(|| test.name.clone());
    let file = |test: &UnitTest| test.runs_in.clone().unwrap_or_else(|| test.code.file.clone());
    let homes = grouped(tests.iter().map(|test| (own(test), file(test))));
    for test in tests.iter_mut().filter(|it| !homes[&own(it)].iter().all_equal()) {
        let (file, rivals) = (file(test), &homes[&own(test)]);
        let (stem, folder) = (paths::stem(&file), paths::folder(&file));
        let has_namesake = rivals.iter().any(|it| *it != file && paths::stem(it) == stem);
        let folders = folder.split('/').filter(|it| has_namesake && !it.is_empty());
        let stem = (!test.name.starts_with(&format!("{stem}."))).then_some(stem);
        let start: String = folders.chain(stem).map(|it| format!("{it}.")).collect();
        test.row_of.iter_mut().chain([&mut test.name]).for_each(|name| name.insert_str(0, &start));
    }
}
