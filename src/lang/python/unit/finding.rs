//! The tests that pytest or unittest would find in one module.

use super::decorators::{Decorator, all_rows};
use super::names::{NameTarget, SuiteNames, imports_in};
use super::selector::PyEngine;
use super::settings::PytestSettings;
use super::statements::{assignment, dotted, strings, words};
use crate::lang::lexer::Token::{self, Mark, Word};
use crate::prelude::*;

const DEEPEST_CLASS: usize = 8;
const PLAIN_BASES: [&str; 5] = ["object", "ABC", "Generic", "Protocol", "type"];

pub struct PyFoundTest {
    /// Within its module: `TestSum.test_zero`.
    pub path: String,
    /// The item that defines it.
    pub function: usize,
    /// Those that it runs in, outermost first.
    pub classes: Vec<usize>,
    /// Whether `unittest` would run it.
    pub is_a_test_case: bool,
}

pub struct ModuleTests<'n, 'a> {
    names: &'n SuiteNames<'a>,
    module: usize,
    settings: &'n PytestSettings,
    pub tests: Vec<PyFoundTest>,
}

impl<'n, 'a> ModuleTests<'n, 'a> {
    pub fn find(names: &'n SuiteNames<'a>, module: usize, settings: &'n PytestSettings) -> Self {
        let mut found = Self { names, module, settings, tests: Vec::new() };
        for name in found.bound_in(module, DEEPEST_CLASS).into_iter().unique() {
            if let Some(NameTarget::Item(id)) = names.resolve(module, &[name]) {
                found.add(name.to_owned(), name, id, &[], false);
            }
        }
        // Beside a unittest class, a `test_…` function that the file calls is one of its helpers.
        let is_called = |test: &PyFoundTest| {
            let call = [Word(&test.path), Mark('(')];
            let mut lines = names.lines_of(module).filter(|line| !line.contains(&Word("def")));
            lines.any(|line| line.windows(2).any(|pair| pair == call))
        };
        if !found.imports("pytest") && found.tests.iter().any(|it| it.is_a_test_case) {
            found.tests.retain(|test| !test.classes.is_empty() || !is_called(test));
        }
        found
    }

    fn bound_in(&self, module: usize, fuel: usize) -> Vec<&'a str> {
        let bound = |id: &usize| match &self.names.items[*id].import {
            Some(import) if import.bound == "*" => {
                let home = self.names.imported(module, import.level, &import.module);
                home.filter(|_| fuel > 0).map_or_else(Vec::new, |it| self.bound_in(it, fuel - 1))
            }
            _ => self.names.items[*id].binds.clone(),
        };
        self.names.modules[module].items.iter().flat_map(bound).collect()
    }

    fn add(
        &mut self,
        path: String,
        name: &str,
        id: usize,
        classes: &[usize],
        is_a_test_case: bool,
    ) {
        let names = self.names;
        let id = self.aliased(id).unwrap_or(id);
        let keyword = if self.is_made(id) { "def" } else { names.items[id].statement.keyword() };
        match keyword {
            "def" => {
                let is_named = match is_a_test_case {
                    true => name.starts_with("test") || name == "runTest",
                    false => self.settings.selects("python_functions", "test", name),
                };
                if is_named && !self.own_decorators(id).iter().any(|it| is_no_test(it.name)) {
                    self.tests.push(PyFoundTest {
                        path,
                        function: id,
                        classes: classes.to_vec(),
                        is_a_test_case,
                    });
                }
            }
            "class"
                if !is_a_test_case && classes.len() < DEEPEST_CLASS && !classes.contains(&id) =>
            {
                let (lineage, outside) = names.lineage(id);
                let members =
                    lineage.iter().flat_map(|class| names.items[*class].members.iter().rev());
                let members =
                    members.flat_map(|id| names.items[*id].binds.iter().map(|name| (*name, *id)));
                let members = members.unique_by(|it| it.0).sorted_by_key(|it| it.1).collect_vec();
                let member = |wanted: &str| members.iter().find(|it| it.0 == wanted).map(|it| it.1);
                let is_off = member("__test__")
                    .is_some_and(|it| names.items[it].statement.tokens.contains(&Word("False")));
                let is_named = self.settings.selects("python_classes", "Test", name)
                    && member("__init__").is_none();
                // A base from a library may be a `TestCase` too. If it is not, the run says so.
                let may_be_one = |base: &&str| !is_named && !PLAIN_BASES.contains(base);
                let is_a_test_case = outside.iter().any(|base| base.ends_with("TestCase"))
                    || (outside.iter().any(may_be_one) && name.to_lowercase().contains("test"));
                if !is_off && (is_a_test_case || is_named) {
                    let classes = [classes, &[id]].concat();
                    // `unittest` falls back on `runTest` in a class that has no other.
                    let has_named = members.iter().any(|it| it.0.starts_with("test"));
                    for (name, id) in
                        members.into_iter().filter(|it| !has_named || it.0 != "runTest")
                    {
                        self.add(format!("{path}.{name}"), name, id, &classes, is_a_test_case);
                    }
                }
            }
            _ => {}
        }
    }

    /// The function whose name starts the value of an assignment, and what follows that name.
    fn function_in(&self, id: usize) -> Option<(usize, &'n [Token<'a>])> {
        let (names, item) = (self.names, &self.names.items[id]);
        let (name, rest) = dotted(assignment(&item.statement.tokens)?.1);
        let siblings = item.class.iter().flat_map(|it| &names.items[*it].members);
        let sibling = siblings.copied().rfind(|it| *it < id && names.items[*it].binds == name);
        match sibling.map(NameTarget::Item).or_else(|| names.resolve(item.module, &name))? {
            NameTarget::Item(it) if names.items[it].statement.keyword() == "def" => {
                Some((it, rest))
            }
            _ => None,
        }
    }

    /// `test_a`, for `test_b = test_a`.
    fn aliased(&self, id: usize) -> Option<usize> {
        self.function_in(id).filter(|it| it.1.is_empty()).map(|it| it.0)
    }

    /// As in `test_b = make_test(2)`, where that returns a function of its own.
    fn is_made(&self, id: usize) -> bool {
        self.function_in(id).is_some_and(|(maker, _)| {
            let body = &self.names.items[maker].statement.body;
            body.iter().any(|line| match line.tokens[..] {
                [Word("return"), Word("lambda"), ..] => true,
                [Word("return"), Word(name)] => body.iter().any(|it| it.defines() == Some(name)),
                _ => false,
            })
        })
    }

    /// Whether its class numbers its tests and sets them up only once, so that each builds on the last.
    pub fn is_in_a_series(&self, test: &PyFoundTest) -> bool {
        let Some(&class) = test.classes.last() else { return false };
        let items = &self.names.items;
        let has = |wanted: [&str; 2]| {
            let members = self.names.lineage(class).0.into_iter().flat_map(|it| &items[it].members);
            members.flat_map(|it| &items[*it].binds).any(|it| wanted.contains(it))
        };
        let is_numbered = |test: &PyFoundTest| {
            let name = test.path.rsplit('.').next().unwrap_or_default();
            name.trim_start_matches("test").trim_start_matches('_').starts_with(char::is_numeric)
        };
        has(["setUpClass", "setup_class"])
            && !has(["setUp", "setup_method"])
            && self.tests.iter().filter(|it| it.classes == test.classes).all(is_numbered)
    }

    pub fn imports(&self, package: &str) -> bool {
        self.names
            .lines_of(self.module)
            .flat_map(imports_in)
            .any(|it| it.module.first() == Some(&package))
    }

    pub fn engine(&self) -> PyEngine {
        let has_conftest = self.names.conftests(self.module).into_iter().next().is_some();
        // Without pytest, a mixin called `Test…` is not run by itself.
        let is_a_mixin = |test: &PyFoundTest| {
            self.tests.iter().any(|it| it.is_a_test_case && it.function == test.function)
        };
        let needs_it = self.tests.iter().any(|test| !is_a_mixin(test));
        if needs_it || has_conftest || self.imports("pytest") {
            PyEngine::Pytest
        } else {
            PyEngine::Unittest
        }
    }

    /// Those that its engine runs. A mixin's tests are meant for its heirs, whatever it is called.
    pub fn runnable(&self) -> impl Iterator<Item = &PyFoundTest> {
        let is_pytest = self.engine() == PyEngine::Pytest;
        self.tests.iter().filter(move |test| is_pytest || test.is_a_test_case)
    }

    /// Whether it adds tests as it is imported, which only a run could list.
    pub fn makes_tests(&self) -> bool {
        let lines = || self.names.lines_of(self.module);
        let adds = |line: &[Token<'_>]| {
            matches!(
                line,
                [Word("setattr"), Mark('('), ..]
                    | [
                        Word("globals" | "locals" | "vars"),
                        Mark('('),
                        Mark(')'),
                        Mark('[' | '.'),
                        ..
                    ]
            ) || line
                .windows(2)
                .any(|it| matches!(it, [Word("metaclass"), Mark('=')] | [Mark('='), Word("type")]))
        };
        let names_one = |line| {
            strings(line).any(|it| {
                it.starts_with("test_")
                    || it.starts_with("test{")
                    || it.starts_with("test%")
                    || it == "test"
            })
        };
        self.names.resolve(self.module, &["load_tests"]).is_some()
            && self.engine() == PyEngine::Unittest
            || (lines().any(adds)
                && lines().any(|line| names_one(line) && !line.iter().any(is_a_file_name)))
    }

    fn own_decorators(&self, id: usize) -> Vec<Decorator<'n, 'a>> {
        let item = &self.names.items[id];
        let read =
            |it: &'n Vec<Token<'a>>| Decorator::read(self.names, (item.module, item.class), it);
        item.statement.decorators.iter().rev().flat_map(read).collect()
    }

    /// All that apply to a test, nearest first.
    pub fn decorators(&self, test: &PyFoundTest) -> Vec<Decorator<'n, 'a>> {
        let names = self.names;
        let marks_in = |scope: &'n [usize]| {
            let items =
                scope.iter().map(|id| &names.items[*id]).filter(|it| it.binds == ["pytestmark"]);
            items.flat_map(|it| {
                let value = assignment(&it.statement.tokens).map_or(&[][..], |it| it.1);
                Decorator::read(names, (it.module, it.class), value)
            })
        };
        let classes = test.classes.iter().rev().flat_map(|class| names.lineage(*class).0);
        let of_classes = classes
            .flat_map(|it| marks_in(&names.items[it].members).chain(self.own_decorators(it)));
        let own = self.own_decorators(test.function).into_iter();
        own.chain(of_classes).chain(marks_in(&names.modules[self.module].items)).collect()
    }

    /// The marks of each row, if the test has rows and nothing but its source decides how many.
    pub fn rows(
        &self,
        test: &PyFoundTest,
        decorators: &[Decorator<'n, 'a>],
    ) -> Option<Vec<Vec<Decorator<'n, 'a>>>> {
        let tables = decorators.iter().filter(|it| it.name == "parametrize").collect_vec();
        let given = tables.iter().flat_map(|it| it.parameters()).chain(["self"]).collect_vec();
        let parameters = self.names.items[test.function].statement.arguments();
        let has_fixtures =
            parameters.iter().filter_map(|it| words(it).next()).any(|it| !given.contains(&it))
                || decorators.iter().any(|it| it.name == "usefixtures");
        let multiplies = |id: usize| {
            let has_rows = |it: &Decorator<'_, '_>| {
                it.name == "fixture"
                    && it.has_argument("params")
                    && (has_fixtures || it.has_argument("autouse"))
            };
            (has_fixtures && self.names.items[id].binds == ["pytest_generate_tests"])
                || self.own_decorators(id).iter().any(has_rows)
        };
        let homes = [self.names.conftests(self.module), vec![self.module]].concat();
        let at_hand =
            (0..self.names.items.len()).filter(|id| homes.contains(&self.names.items[*id].module));
        let is_known =
            !tables.is_empty() && !test.is_a_test_case && !at_hand.into_iter().any(multiplies);
        all_rows(&tables).filter(|_| is_known)
    }
}

fn is_no_test(decorator: &str) -> bool {
    matches!(decorator, "fixture" | "property")
}

fn is_a_file_name(token: &Token<'_>) -> bool {
    strings(&[*token])
        .any(|text| text.starts_with("test") && text.contains(['.', '/']) && !text.contains('{'))
}
