//! Which of a suite's statements a test needs, by what each name stands for where it is written.

use super::names::{NameTarget, PySuiteItem, SuiteNames, imports_in};
use super::selector::{MADE_AT_RUN_TIME, PyEngine, PySelector};
use super::sorting::example_lines;
use super::statements::{assignment, dotted, strings, with_depths, words};
use crate::lang::lexer::Token::{self, Mark, Text, Word};
use crate::lang::python::profile::PROFILE;
use crate::prelude::*;

/// Names that a framework looks for by itself, beside those that start with `pytest` or `__`.
const USED_UNASKED: &str = "setUp setUpClass setUpModule asyncSetUp setup setup_class setup_function \
    setup_method setup_module tearDown tearDownClass tearDownModule asyncTearDown teardown \
    teardown_class teardown_function teardown_method teardown_module load_tests collect_ignore \
    failureException longMessage maxDiff run shortDescription";

/// A test, and its selector as read.
pub type Listed<'t> = (&'t UnitTest, PySelector);

pub struct ItemUses<'n, 'a> {
    names: &'n SuiteNames<'a>,
    /// For each item, those that it names.
    named: Vec<Vec<usize>>,
    /// For each item, the names that it takes from some object.
    attributes: Vec<Vec<&'a str>>,
    /// The items that are tests, and the classes that have any.
    tests: HashSet<usize>,
}

impl<'n, 'a> ItemUses<'n, 'a> {
    pub fn new<'t>(names: &'n SuiteNames<'a>, tests: impl Iterator<Item = &'t Listed<'t>>) -> Self {
        let mut uses =
            Self { names, named: Vec::new(), attributes: Vec::new(), tests: HashSet::new() };
        for test in tests {
            uses.tests.extend(uses.function_of(test).into_iter().chain(uses.classes_of(test)));
        }
        for (id, item) in names.items.iter().enumerate() {
            let lines = item.statement.lines();
            let taken =
                lines.iter().flat_map(|line| line.windows(2)).filter_map(|pair| match pair {
                    [Mark('.'), Word(name)] | [_, Text(name)] => Some(*name),
                    _ => None,
                });
            let in_text = lines
                .iter()
                .flat_map(|line| formatted(line))
                .flat_map(|it| words(&it).collect_vec());
            uses.attributes.push(taken.chain(in_text).collect());
            uses.named.push(uses.named_by(id));
        }
        uses
    }

    pub fn names_any(&self, id: usize, others: &BTreeSet<usize>) -> bool {
        self.named[id].iter().any(|it| others.contains(it))
    }

    fn function_of(&self, (test, selector): &Listed<'_>) -> Option<usize> {
        let module =
            self.names.at(&test.code.file).filter(|_| selector.engine != PyEngine::Doctest)?;
        self.names
            .items
            .iter()
            .position(|it| it.module == module && it.statement.span.start == test.code.start)
    }

    /// Those that it runs in, their ancestors, and the imports that lead to them.
    fn classes_of(&self, (_, selector): &Listed<'_>) -> Vec<usize> {
        let mut way = Vec::new();
        if let Some(module) =
            self.names.at(&selector.file).filter(|_| selector.engine != PyEngine::Doctest)
        {
            self.names.resolve_by(module, &selector.path.split('.').collect_vec(), &mut way);
        }
        let classes = way.iter().filter(|id| self.names.items[**id].statement.keyword() == "class");
        classes.flat_map(|id| self.names.lineage(*id).0).chain(way.clone()).collect()
    }

    /// All that `tests` need, which never includes the `barred` ones.
    pub fn reached_from(&self, tests: &[Listed<'_>], barred: &[Listed<'_>]) -> BTreeSet<usize> {
        let items = &self.names.items;
        let barred: HashSet<_> = barred.iter().filter_map(|it| self.function_of(it)).collect();
        let (mut reached, mut attributes, mut modules) =
            (BTreeSet::new(), HashSet::<&str>::new(), HashSet::new());
        let mut next = Vec::new();
        for test in tests {
            next.extend(self.function_of(test).into_iter().chain(self.classes_of(test)));
            let Some(module) = self.names.at(&test.1.file) else { continue };
            modules.extend(self.names.conftests(module).into_iter().chain([module]));
            let given = test.1.given.iter().filter_map(|it| self.names.at(it)).collect_vec();
            next.extend(given.iter().flat_map(|it| &self.names.modules[*it].items));
            // A pack has no starter, so only such an import shows that the module is of use.
            next.extend(self.names.modules[module].items.iter().filter(|id| {
                self.module_imported_by(&items[**id]).is_some_and(|it| given.contains(&it))
            }));
            // Nothing says which statements make such tests, or which the examples use.
            if test.1.path == MADE_AT_RUN_TIME || test.1.engine == PyEngine::Doctest {
                next.extend(
                    (0..items.len())
                        .filter(|id| items[*id].module == module && !self.tests.contains(id)),
                );
            }
        }
        loop {
            while let Some(id) = next.pop() {
                if !barred.contains(&id) && reached.insert(id) {
                    next.extend(self.named[id].iter().chain(&items[id].class));
                    attributes.extend(&self.attributes[id]);
                    modules.insert(items[id].module);
                    modules.extend(self.module_imported_by(&items[id]));
                }
            }
            let is_needed = |id: &usize| match items[*id].class {
                Some(class) if reached.contains(&class) => {
                    let is_asked_for = items[*id].binds.iter().any(|it| attributes.contains(it));
                    !self.tests.contains(&class) || is_asked_for || self.runs_unasked(*id)
                }
                Some(_) => false,
                None => {
                    let changed = self.changed_by(*id);
                    let is_wanted = changed.iter().any(|it| reached.contains(it));
                    is_wanted
                        || (modules.contains(&items[*id].module)
                            && changed.is_empty()
                            && self.runs_unasked(*id))
                }
            };
            next.extend(
                (0..items.len())
                    .filter(|id| !reached.contains(id) && !barred.contains(id))
                    .filter(is_needed),
            );
            if next.is_empty() {
                return reached;
            }
        }
    }

    fn module_imported_by(&self, item: &PySuiteItem<'_>) -> Option<usize> {
        let import = item.import.as_ref()?;
        let inner = self.names.imported(
            item.module,
            import.level,
            &[&import.module, import.member.as_slice()].concat(),
        );
        inner.or_else(|| self.names.imported(item.module, import.level, &import.module))
    }

    fn runs_unasked(&self, id: usize) -> bool {
        let item = &self.names.items[id];
        let is_called = |name: &&str| {
            name.starts_with("pytest")
                || name.starts_with("__")
                || USED_UNASKED.split_whitespace().any(|it| it == *name)
        };
        let is_automatic = item.statement.decorators.iter().any(|it| it.contains(&Word("autouse")));
        // One of the suite's own decorators may keep a table of what it is put on.
        let keeps_a_table = |decorator: &Vec<Token<'a>>| {
            let name = words(decorator).take(1).collect_vec();
            matches!(self.names.resolve(item.module, &name), Some(NameTarget::Item(it)) if !self.tables_in(it).is_empty())
        };
        let is_registered =
            !self.tests.contains(&id) && item.statement.decorators.iter().any(keeps_a_table);
        let is_from_outside = item.import.is_some() && self.module_imported_by(item).is_none();
        let fixture =
            item.import.as_ref().and_then(|it| self.names.resolve(item.module, &[it.bound]));
        (item.binds.is_empty() && !item.statement.is_main_guard())
            || item.binds.iter().any(is_called)
            || is_automatic
            || is_registered
            || is_from_outside
            || matches!(fixture, Some(NameTarget::Item(it)) if self.names.items[it].import.is_none() && self.runs_unasked(it))
    }

    /// The variables of its module that a statement adds to, as `CASES.append(…)` does.
    fn changed_by(&self, id: usize) -> Vec<usize> {
        let item = &self.names.items[id];
        let only_runs = item.binds.is_empty() && !item.statement.is_main_guard();
        if only_runs { self.tables_in(id) } else { Vec::new() }
    }

    fn tables_in(&self, id: usize) -> Vec<usize> {
        let item = &self.names.items[id];
        let changed = item.statement.lines().into_iter().filter_map(|line| match line {
            [Word(name), Mark('.' | '['), ..] => Some(*name),
            _ => None,
        });
        let is_a_variable =
            |id: &usize| assignment(&self.names.items[*id].statement.tokens).is_some();
        changed.flat_map(|name| self.bindings(item.module, name)).filter(is_a_variable).collect()
    }

    fn bindings(&self, module: usize, name: &str) -> Vec<usize> {
        let all = self.names.modules[module].items.iter().copied();
        all.filter(|id| self.names.items[*id].binds.contains(&name)).collect()
    }

    fn named_by(&self, id: usize) -> Vec<usize> {
        let PySuiteItem { module, class, statement, import, .. } = &self.names.items[id];
        let mut found = Vec::new();
        if let Some(import) = import {
            // A module that is imported whole gives only what is then taken from it.
            if import.member.is_some_and(|it| it != "*") {
                self.names.resolve_by(*module, &[import.bound], &mut found);
            }
            return found;
        }
        let is_a_function = statement.keyword() == "def";
        let parameters = statement.arguments().into_iter().filter_map(|it| words(it).next());
        let parameters = parameters.filter(|_| is_a_function).collect_vec();
        let inner = statement.body.iter().flat_map(|it| it.lines()).collect_vec();
        let is_global = |name: &&str| {
            inner.iter().any(|it| it.first() == Some(&Word("global")) && it.contains(&Word(name)))
        };
        let locals = inner
            .iter()
            .flat_map(|line| assigned_in(line))
            .filter(|it| is_a_function && !is_global(it));
        let locals = locals.chain(parameters.iter().copied()).collect_vec();
        let heads =
            statement.decorators.iter().chain([&statement.tokens]).map(|it| (it.clone(), true));
        let lines = heads.chain(inner.iter().map(|it| (it.to_vec(), false))).collect_vec();
        let texts = lines.iter().flat_map(|(line, is_head)| {
            let examples = strings(line).flat_map(example_lines);
            formatted(line).into_iter().chain(examples).map(|it| (it, *is_head))
        });
        for (line, is_head) in lines.clone().into_iter().chain(texts) {
            for name in
                free_names(&line).into_iter().filter(|it| is_head || !locals.contains(&it[0]))
            {
                let members = class.iter().flat_map(|it| &self.names.items[*it].members);
                found.extend(
                    members.filter(|it| is_head && self.names.items[**it].binds.contains(&name[0])),
                );
                self.add_target(*module, &name, &mut found);
            }
            for import in imports_in(&line) {
                let whole = [&import.module, import.member.as_slice()].concat();
                let home = self.names.imported(*module, import.level, &import.module);
                match (self.names.imported(*module, import.level, &whole), home, import.member) {
                    (Some(home), ..) => self.add_target(home, &[], &mut found),
                    (_, Some(home), Some(member)) => self.add_target(home, &[member], &mut found),
                    _ => {}
                }
            }
            // A string may name a script, a plug-in, or something to be mocked.
            for text in strings(&line).filter(|it| !it.contains(' ')) {
                let name =
                    crate::paths::file_name(text).trim_end_matches(".py").split('.').collect_vec();
                let home = (1..=name.len())
                    .rev()
                    .find_map(|at| Some((self.names.imported(*module, 0, &name[..at])?, at)));
                home.into_iter()
                    .filter(|it| it.0 != *module)
                    .for_each(|(home, at)| self.add_target(home, &name[at..], &mut found));
            }
        }
        let given = statement
            .decorators
            .iter()
            .filter(|it| it.contains(&Word("parametrize")) && !it.contains(&Word("indirect")));
        let given = given.filter_map(|it| strings(it).next()).flat_map(words_of).collect_vec();
        let asking = lines.iter().filter(|it| words(&it.0).any(|word| word.contains("fixture")));
        let fixtures = parameters
            .into_iter()
            .filter(|it| !given.contains(it))
            .chain(asking.flat_map(|it| strings(&it.0)));
        fixtures.for_each(|name| self.add_fixture(*module, name, &mut found));
        found.retain(|it| *it != id);
        found
    }

    fn add_target(&self, module: usize, name: &[&str], found: &mut Vec<usize>) {
        let mut way = Vec::new();
        if let Some(NameTarget::Module(whole)) = self.names.resolve_by(module, name, &mut way) {
            way.extend(
                self.names.modules[whole].items.iter().filter(|id| !self.tests.contains(id)),
            );
        }
        // Any of several statements may be the one that binds it.
        let items = way.iter().map(|id| &self.names.items[*id]).filter(|it| it.class.is_none());
        let rivals = items.flat_map(|item| {
            item.binds.iter().filter(|it| **it != "*").flat_map(|it| self.bindings(item.module, it))
        });
        found.extend(rivals.chain(way.clone()));
    }

    fn add_fixture(&self, module: usize, name: &str, found: &mut Vec<usize>) {
        let homes = [self.names.conftests(module), vec![module]].concat();
        let is_plugged_in = self.names.items.iter().any(|it| it.binds == ["pytest_plugins"]);
        for (id, item) in self.names.items.iter().enumerate() {
            let Some(decorator) =
                item.statement.decorators.iter().find(|it| it.contains(&Word("fixture")))
            else {
                continue;
            };
            let is_at_hand = is_plugged_in || homes.contains(&item.module);
            if is_at_hand
                && (item.binds == [name] || decorator.contains(&Text(name)))
                && item.class.is_none_or(|_| item.module == module)
            {
                found.push(id);
            }
        }
        for home in homes {
            let mut way = Vec::new();
            if let Some(NameTarget::Item(id)) = self.names.resolve_by(home, &[name], &mut way)
                && self.names.items[id]
                    .statement
                    .decorators
                    .iter()
                    .any(|it| it.contains(&Word("fixture")))
            {
                found.extend(way);
            }
        }
    }
}

/// The names with dots that a line reads, other than keywords of calls.
fn free_names<'a>(line: &[Token<'a>]) -> Vec<Vec<&'a str>> {
    let depths = with_depths(line).map(|it| it.1).collect_vec();
    let is_free = |at: &usize| {
        let before = at.checked_sub(1).map(|it| line[it]);
        let is_a_key =
            depths[*at] > 0 && matches!(line[at + 1..], [Mark('='), next, ..] if next != Mark('='));
        let is_a_parameter = depths[*at] == 1
            && line.contains(&Word("def"))
            && matches!(before, Some(Mark('(' | ',')));
        matches!(line[*at], Word(_))
            && !is_a_key
            && !is_a_parameter
            && !matches!(before, Some(Mark('.') | Word("def" | "class")))
    };
    (0..line.len()).filter(is_free).map(|at| dotted(&line[at..]).0).collect()
}

fn assigned_in<'a>(line: &[Token<'a>]) -> Vec<&'a str> {
    match line {
        [Word("for"), rest @ ..] => words(rest).take_while(|it| *it != "in").collect(),
        [Word("with" | "except"), .., Word("as"), Word(name)]
        | [Word("def" | "class"), Word(name), ..] => vec![name],
        [Word("if" | "elif" | "while" | "with" | "assert" | "return"), ..] => Vec::new(),
        _ => assignment(line).map(|it| it.0).unwrap_or_default(),
    }
}

/// The code between the braces of a line's f-strings.
fn formatted<'a>(line: &[Token<'a>]) -> Vec<Vec<Token<'a>>> {
    let texts = line.windows(2).filter_map(|pair| match pair {
        [Word("f" | "F" | "rf" | "fr"), Text(text)] => Some(*text),
        _ => None,
    });
    let fields =
        texts.flat_map(|text| text.split('{').skip(1)).filter_map(|it| it.split('}').next());
    fields.map(|code| PROFILE.syntax.tokens(code)).collect()
}
