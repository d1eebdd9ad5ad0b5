//! Tells the tests and their helpers from a starter or a solution that lies among them, which would
//! otherwise be run in place of every student's work.

use super::doctests;
use super::finding::ModuleTests;
use super::names::{SuiteNames, imports_in, is_helper_name};
use super::settings::PytestSettings;
use super::statements::{PyStatement, parse, strings};
use crate::lang::lexer::Token::{self, Mark, Text, Word};
use crate::lang::python::names::{is_standard, serves_tests};
use crate::paths;
use crate::prelude::*;

/// Functions whose first argument names a module.
const IMPORTERS: [&str; 4] = ["import_module", "__import__", "run_module", "importorskip"];

const FOR_TESTS_ALONE: [&str; 5] = ["conftest", "test", "testing", "helper", "fixture"];

/// A module that some code names.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct ModuleUse {
    /// From the project's folder, if the import was relative.
    pub name: Vec<String>,
    /// What it takes from that, any of which may be a module too.
    pub member: Option<String>,
    /// Its place among the suite's modules.
    pub found: Option<usize>,
}

#[derive(Default)]
pub struct SortedModules {
    pub with_tests: Vec<usize>,
    /// Their examples are cases, and the rest of them is the students' to write.
    pub starters: Vec<usize>,
    /// Starters whose examples are no cases.
    pub unmarked: Vec<usize>,
    pub helpers: BTreeSet<usize>,
    /// Those of `helpers` that nothing shows to be one.
    pub doubtful: Vec<usize>,
    /// Those of `helpers` that a starter imports.
    pub given: Vec<usize>,
}

pub fn sort(names: &SuiteNames<'_>, files: &FileSet) -> SortedModules {
    let all = || 0..names.modules.len();
    let path = |module: usize| names.modules[module].path;
    let uses = all().map(|module| uses_of(names, module)).collect_vec();
    let is_imported = |module| uses.iter().flatten().any(|it| it.found == Some(module));
    let has_tests = |&module: &usize| {
        let settings = PytestSettings::of(path(module).as_str(), files);
        let found = ModuleTests::find(names, module, &settings);
        let is_named = settings.is_test_file(path(module).file_name());
        let has_framework =
            found.imports("pytest") || found.tests.iter().any(|it| it.is_a_test_case);
        let has_examples = !doctests::examples_in("", names.modules[module].source).is_empty();
        let is_a_suite =
            !found.tests.is_empty() && (has_framework || (all().len() == 1 && !has_examples));
        match is_named {
            true => {
                !found.tests.is_empty()
                    || found.makes_tests()
                    || (has_examples && !is_imported(module))
            }
            false => {
                let is_own = !is_imported(module) && path(module).file_name() != "conftest.py";
                is_own && (is_a_suite || (has_examples && !doctests::is_a_starter(names, module)))
            }
        }
    };
    let with_tests = all().filter(has_tests).collect_vec();
    let subjects =
        with_tests.iter().map(|it| subject_of(paths::stem(path(*it).as_str()))).collect_vec();
    let stem = |module| paths::stem(path(module).as_str());
    let is_students = |module| {
        subjects.iter().any(|it| it.eq_ignore_ascii_case(stem(module)))
            || (is_unfinished(names, module) && !is_helper_name(stem(module)))
    };
    let is_plainly_a_helper = |module| {
        let is_data = stem(module) != "__init__"
            && !names.items_of(module).any(|it| it.statement.defines().is_some());
        let is_in_package = |folder: &str| {
            !folder.is_empty()
                && with_tests.iter().any(|it| paths::is_within(path(*it).as_str(), folder))
        };
        let folder = paths::folder(path(module).as_str());
        is_helper_name(stem(module))
            || is_made_for_tests(names, module)
            || is_data
            || (stem(module) == "__init__" && is_in_package(folder))
            || (is_helper_name(paths::file_name(folder)) && !is_in_package(folder))
    };
    let reach = |takes: &dyn Fn(usize) -> bool| {
        let conftests = with_tests.iter().flat_map(|it| names.conftests(*it));
        let mut reached = with_tests.iter().copied().chain(conftests).unique().collect_vec();
        let mut next = 0;
        while let Some(&module) = reached.get(next) {
            let more = uses[module]
                .iter()
                .filter_map(|it| it.found)
                .filter(|it| takes(*it) && !is_students(*it));
            reached.extend(more.filter(|it| !reached.contains(it)).unique().collect_vec());
            next += 1;
        }
        reached
    };
    let (sure, widest) = (reach(&is_plainly_a_helper), reach(&|_| true));
    let asks_of_students =
        |it: &ModuleUse| it.found.map_or_else(|| !is_from_outside(&it.name[0]), is_students);
    let has_parts =
        |modules: &[usize]| modules.iter().flat_map(|it| &uses[*it]).any(asks_of_students);
    // The tests must be testing something. A solution's own imports say nothing of what that is.
    let kept = match (
        has_parts(&sure),
        sure.iter()
            .flat_map(|it| &uses[*it])
            .any(|it| it.found.is_some_and(|it| !sure.contains(&it))),
    ) {
        (true, _) => widest,
        (false, true) => sure.clone(),
        // Then even what looks like a helper is what they test.
        (false, false) => reach(&|it| {
            names
                .lines_of(it)
                .any(|line| line.contains(&Word("pytest")) || line.contains(&Word("unittest")))
        }),
    };
    let is_a_package_of = |init: usize, module: usize| {
        let folder = paths::folder(path(init).as_str());
        stem(init) == "__init__"
            && !folder.is_empty()
            && paths::is_within(path(module).as_str(), folder)
    };
    let packages = all().filter(|init| kept.iter().any(|it| is_a_package_of(*init, *it)));
    let unfinished = all().filter(|it| !kept.contains(it) && is_unfinished(names, *it));
    let imported = unfinished.flat_map(|it| &uses[it]).filter_map(|it| it.found);
    let given = imported.filter(|it| kept.contains(it) && !with_tests.contains(it)).collect();
    let helpers: BTreeSet<_> =
        kept.iter().copied().chain(packages).filter(|it| !with_tests.contains(it)).collect();
    let is_a_starter =
        |module: &usize| !kept.contains(module) && doctests::is_a_starter(names, *module);
    // As with pytest, the examples in a module that has tests of its own count only on request.
    let is_marked = |module: &usize| {
        let has_own_tests = kept
            .iter()
            .flat_map(|it| &uses[*it])
            .any(|it| it.name.last().is_some_and(|it| it == stem(*module)));
        !has_own_tests || PytestSettings::of(path(*module).as_str(), files).runs_examples()
    };
    let (starters, unmarked) = all().filter(is_a_starter).partition(is_marked);
    let doubtful =
        kept.into_iter().filter(|it| !sure.contains(it) && !is_plainly_a_helper(*it)).collect();
    SortedModules { with_tests, starters, unmarked, helpers, doubtful, given }
}

/// By its name, or because it imports a framework.
pub fn is_made_for_tests(names: &SuiteNames<'_>, module: usize) -> bool {
    let name = names.modules[module].path.file_name().to_lowercase();
    let mut imports = names.lines_of(module).flat_map(imports_in);
    name.split(['_', '-', '.']).any(|word| FOR_TESTS_ALONE.contains(&word.trim_end_matches('s')))
        || imports.any(|it| matches!(it.module[..], ["pytest" | "unittest", ..]))
}

/// Whether a module comes with Python, or is installed in it.
pub fn is_from_outside(name: &str) -> bool {
    is_standard(name) || serves_tests(name)
}

/// `test_calc` and `calc_test` are about `calc`.
fn subject_of(stem: &str) -> &str {
    let rest = ["tests_", "test_", "test"].iter().find_map(|it| stem.strip_prefix(it));
    rest.or_else(|| ["_tests", "_test"].iter().find_map(|it| stem.strip_suffix(it))).unwrap_or("")
}

/// Whether one of its functions, or all of a class's methods, do nothing yet.
fn is_unfinished(names: &SuiteNames<'_>, module: usize) -> bool {
    let is_blank = |function: &PyStatement<'_>| {
        function.body.iter().all(|line| {
            line.is_a_string()
                || matches!(
                    line.tokens[..],
                    [Word("pass")]
                        | [Mark('.'), ..]
                        | [Word("raise"), Word("NotImplementedError"), ..]
                )
        })
    };
    let functions =
        names.items_of(module).filter(|it| it.statement.keyword() == "def").collect_vec();
    let is_abstract = names
        .lines_of(module)
        .any(|line| line.iter().any(|it| matches!(it, Word("abstractmethod" | "Protocol"))));
    functions.iter().any(|it| it.class.is_none() && is_blank(&it.statement))
        || (!functions.is_empty()
            && !is_abstract
            && functions.iter().all(|it| is_blank(&it.statement)))
}

/// What a module imports, or names in a string as a script or a plug-in.
pub fn uses_of(names: &SuiteNames<'_>, module: usize) -> Vec<ModuleUse> {
    let own = &names.modules[module];
    let examples = doctests::examples_in("", own.source);
    let examples = examples.iter().flat_map(|it| example_lines(it.text)).collect_vec();
    let lines = names.lines_of(module).chain(examples.iter().map(Vec::as_slice));
    let place = |level: usize, name: &[&str], member: Option<&str>| {
        let inner = member.and_then(|it| names.imported(module, level, &[name, &[it]].concat()));
        let found =
            inner.or_else(|| names.imported(module, level, name)).filter(|it| *it != module);
        let above = super::names::folders_above(own.path.as_str()).nth(level.wrapping_sub(1));
        let folders = above.unwrap_or("").split('/').filter(|it| !it.is_empty());
        let is_beside = level > 0 && name.is_empty();
        let name = folders
            .chain(name.iter().copied())
            .chain(member.filter(|_| is_beside))
            .map(str::to_owned)
            .collect_vec();
        (!name.is_empty()).then(|| ModuleUse { name, member: member.map(str::to_owned), found })
    };
    let in_line = |line: &[Token<'_>]| {
        let imported =
            imports_in(line).into_iter().filter_map(|it| place(it.level, &it.module, it.member));
        imported
            .chain(named_in_strings(names, module, line).iter().filter_map(|it| place(0, it, None)))
            .collect_vec()
    };
    lines.flat_map(in_line).unique().collect()
}

/// The statements of some examples, one line of each.
pub fn example_lines(text: &str) -> Vec<Vec<Token<'_>>> {
    let code = text.lines().filter_map(|line| line.split_once(">>> ")).map(|(_, code)| code);
    code.flat_map(parse).map(|it| it.tokens).collect()
}

/// Whether the tests work out the name of a module or of a script, so that any may be meant.
pub fn computes_names(names: &SuiteNames<'_>) -> bool {
    let computes = |it: &[Token<'_>]| match it {
        [Word(function), Mark('('), name, next] if IMPORTERS.contains(function) => {
            !matches!((name, next), (Text(_), Mark(')' | ',')))
        }
        [_, _, Text(text), _] => text
            .strip_suffix(".py")
            .is_some_and(|it| it.is_empty() || paths::file_name(it).contains(['{', '%', '*'])),
        _ => false,
    };
    let mut lines = (0..names.modules.len()).flat_map(|it| names.lines_of(it));
    lines.any(|line| line.windows(4).any(computes))
}

fn named_in_strings<'a>(
    names: &SuiteNames<'a>,
    module: usize,
    line: &[Token<'a>],
) -> Vec<Vec<&'a str>> {
    if matches!(line, [Text(_)] | [Word(_), Text(_)]) {
        return Vec::new();
    }
    let asked = line.windows(4).filter_map(|it| match it {
        [Word(function), Mark('('), name, Mark(')' | ',')] if IMPORTERS.contains(function) => {
            match name {
                Text(name) => Some(*name),
                Word(name) => match names.constant(module, None, &[name])?.1 {
                    [Text(name)] => Some(*name),
                    _ => None,
                },
                _ => None,
            }
        }
        _ => None,
    });
    let plugins = strings(line).filter(|_| line.first() == Some(&Word("pytest_plugins")));
    // A command or a path, and no sentence about a file.
    let is_a_command = |text: &&str| !text.contains(' ') || text.starts_with("python");
    let scripts = strings(line).filter(is_a_command).flat_map(|text| text.split(' '));
    let scripts = scripts.filter_map(|it| paths::file_name(it).strip_suffix(".py"));
    let is_a_name = |part: &&str| {
        !part.is_empty() && part.chars().all(|it| it.is_alphanumeric() || it == '_' || it == '-')
    };
    let all = asked.chain(plugins).chain(scripts).map(|name| name.split('.').collect_vec());
    all.filter(|name| name.iter().all(is_a_name)).collect()
}
