//! What each of a suite's modules and classes binds, and what a name stands for in it.

use super::statements::{PyStatement, assignment, dotted, parse, split};
use crate::lang::lexer::Token::{self, Mark, Word};
use crate::paths;
use crate::prelude::*;

/// Of imports and base classes, which may go round in a circle.
const LONGEST_CHAIN: usize = 16;

/// In the name of a module that serves the tests, and that no student writes.
const HELPER_WORDS: [&str; 8] =
    ["test", "helper", "fixture", "support", "common", "util", "check", "grad"];

pub struct SuiteNames<'a> {
    pub modules: Vec<SuiteModule<'a>>,
    pub items: Vec<PySuiteItem<'a>>,
}

pub struct SuiteModule<'a> {
    pub path: &'a RelPath,
    pub source: &'a str,
    /// Those at its top level.
    pub items: Vec<usize>,
}

/// A statement of a module or of a class, or one name of an import.
pub struct PySuiteItem<'a> {
    pub module: usize,
    pub class: Option<usize>,
    pub members: Vec<usize>,
    pub binds: Vec<&'a str>,
    pub import: Option<ImportedName<'a>>,
    /// Its body is left out if that became items.
    pub statement: PyStatement<'a>,
    /// It is in an `if`, a `try` or a `with`.
    pub is_nested: bool,
}

#[derive(Clone)]
pub struct ImportedName<'a> {
    /// How many dots it starts with.
    pub level: usize,
    pub module: Vec<&'a str>,
    /// After `from`. It may be `*`.
    pub member: Option<&'a str>,
    pub bound: &'a str,
}

#[derive(Clone, Copy, PartialEq)]
pub enum NameTarget {
    Item(usize),
    Module(usize),
}

impl<'a> SuiteNames<'a> {
    pub fn read(files: impl IntoIterator<Item = (&'a RelPath, &'a Arc<[u8]>)>) -> Self {
        let mut names = Self { modules: Vec::new(), items: Vec::new() };
        for (path, bytes) in files.into_iter().filter(|it| it.0.as_str().ends_with(".py")) {
            let source = std::str::from_utf8(bytes).unwrap_or_default();
            let items = names.add(parse(source), None, false);
            names.modules.push(SuiteModule { path, source, items });
        }
        names
    }

    fn add(
        &mut self,
        block: Vec<PyStatement<'a>>,
        class: Option<usize>,
        is_nested: bool,
    ) -> Vec<usize> {
        let mut added = Vec::new();
        for mut statement in block {
            let keyword = statement.keyword();
            let is_open =
                matches!(keyword, "if" | "elif" | "else" | "try" | "except" | "finally" | "with");
            let read = statement.read_from_file();
            let is_open =
                keyword == "class" || (is_open && !statement.is_main_guard() && read.is_none());
            let body = if is_open { std::mem::take(&mut statement.body) } else { Vec::new() };
            let own = statement.defines().map(|name| vec![name]).or(read);
            let own =
                own.or_else(|| assignment(&statement.tokens).filter(|_| !is_open).map(|it| it.0));
            let mut imports = imports_in(&statement.tokens).into_iter().map(Some).collect_vec();
            imports.resize(imports.len().max(1), None);
            for import in imports {
                let binds =
                    import.as_ref().map(|it| vec![it.bound]).or(own.clone()).unwrap_or_default();
                let (module, members, statement) =
                    (self.modules.len(), Vec::new(), statement.clone());
                added.push(self.items.len());
                self.items.push(PySuiteItem {
                    module,
                    class,
                    members,
                    binds,
                    import,
                    statement,
                    is_nested,
                });
            }
            let id = self.items.len() - 1;
            match keyword {
                "class" => self.items[id].members = self.add(body, Some(id), false),
                _ => added.extend(self.add(body, class, true)),
            }
        }
        added
    }

    pub fn items_of(&self, module: usize) -> impl Iterator<Item = &PySuiteItem<'a>> {
        self.items.iter().filter(move |item| item.module == module)
    }

    /// Every line of a module, but for what runs only when that is started as a script.
    pub fn lines_of(&self, module: usize) -> impl Iterator<Item = &[Token<'a>]> {
        let statements = self.items_of(module).map(|item| &item.statement);
        let statements = statements.dedup_by(|a, b| a.span == b.span);
        statements.filter(|it| !it.is_main_guard()).flat_map(PyStatement::lines)
    }

    /// The `conftest.py` files that pytest reads for a module, nearest first.
    pub fn conftests(&self, module: usize) -> Vec<usize> {
        let above = folders_above(self.modules[module].path.as_str());
        above.filter_map(|folder| self.at(&paths::join(folder, "conftest.py"))).collect()
    }

    pub fn at(&self, path: &str) -> Option<usize> {
        self.modules.iter().position(|it| it.path.as_str() == path)
    }

    /// The one of these modules that an import in the module `from` names.
    pub fn imported(&self, from: usize, level: usize, name: &[&str]) -> Option<usize> {
        let within = |folder: &str| {
            let base = name.iter().fold(folder.to_owned(), |base, it| paths::join(&base, it));
            self.at(&format!("{base}.py")).or_else(|| self.at(&paths::join(&base, "__init__.py")))
        };
        let mut above = folders_above(self.modules[from].path.as_str());
        if level > 0 {
            return within(above.nth(level - 1)?);
        }
        // Settings, or the tests themselves, may add a folder of helpers to the module path.
        let end = format!("/{}.py", name.join("/"));
        let is_added = |it: &SuiteModule<'_>| {
            let mut last_two = it.path.as_str().rsplit('/').take(2);
            it.path.as_str().ends_with(&end)
                && last_two.any(|it| it != "tests" && is_helper_name(it))
        };
        above.find_map(within).or_else(|| self.modules.iter().position(is_added))
    }

    /// What a name with dots stands for in a module, if that is among the suite's files.
    pub fn resolve(&self, module: usize, name: &[&str]) -> Option<NameTarget> {
        self.follow(NameTarget::Module(module), name, LONGEST_CHAIN, &mut Vec::new())
    }

    /// Adds each item that it goes through to `way`.
    pub fn resolve_by(
        &self,
        module: usize,
        name: &[&str],
        way: &mut Vec<usize>,
    ) -> Option<NameTarget> {
        self.follow(NameTarget::Module(module), name, LONGEST_CHAIN, way)
    }

    fn follow(
        &self,
        at: NameTarget,
        name: &[&str],
        fuel: usize,
        way: &mut Vec<usize>,
    ) -> Option<NameTarget> {
        let Some((first, rest)) = name.split_first() else { return Some(at) };
        let scope = match at {
            NameTarget::Module(module) => &self.modules[module].items,
            NameTarget::Item(class) => &self.items[class].members,
        };
        let fuel = fuel.checked_sub(1)?;
        scope.iter().rev().find_map(|&id| {
            let PySuiteItem { module, binds, import, .. } = &self.items[id];
            let is_all = binds[..] == ["*"];
            if !(binds.contains(first) || is_all) || way.contains(&id) {
                return None;
            }
            let before = way.len();
            way.push(id);
            let Some(import) = import else {
                return Some(self.follow(NameTarget::Item(id), rest, fuel, way));
            };
            let full = match import.member {
                None if import.module[0] == import.bound => name.to_vec(),
                _ if is_all => [&import.module, name].concat(),
                member => [&import.module, member.as_slice(), rest].concat(),
            };
            let home = (0..=full.len()).rev().find_map(|length| {
                let found = self.imported(*module, import.level, &full[..length]);
                Some((found.filter(|_| length + import.level > 0)?, &full[length..]))
            });
            let found =
                home.and_then(|(it, rest)| self.follow(NameTarget::Module(it), rest, fuel, way));
            if is_all && way.len() == before + 1 {
                way.pop();
                return None;
            }
            Some(found)
        })?
    }

    /// The value that a name is given, where it is given one once and nothing else touches it.
    pub fn constant(
        &self,
        module: usize,
        class: Option<usize>,
        name: &[&str],
    ) -> Option<(usize, &[Token<'a>])> {
        let in_class =
            class.and_then(|it| self.follow(NameTarget::Item(it), name, 2, &mut Vec::new()));
        let NameTarget::Item(id) = in_class.or_else(|| self.resolve(module, name))? else {
            return None;
        };
        let item = &self.items[id];
        let (bound, value) = assignment(&item.statement.tokens)?;
        let changes = |line: &&[Token<'a>]| matches!(line, [Word(own), Mark(_), ..] | [Word("del"), Word(own), ..] if bound[..] == [*own]);
        let homes = [item.module, module].into_iter().unique();
        let is_fixed = homes.flat_map(|it| self.lines_of(it)).filter(changes).count() == 1;
        let is_augmented = !matches!(item.statement.tokens[1], Mark('=' | ':'));
        (is_fixed && !is_augmented && !item.is_nested).then_some((item.module, value))
    }

    /// A class and its ancestors among these modules, in the order in which Python looks in them;
    /// and the last names of those that are elsewhere.
    pub fn lineage(&self, class: usize) -> (Vec<usize>, Vec<&'a str>) {
        let (mut all, mut outside) = (Vec::new(), Vec::new());
        self.climb(class, LONGEST_CHAIN, &mut all, &mut outside);
        // In a diamond, the shared ancestor comes after all of its heirs.
        let mut classes = all.into_iter().rev().unique().collect_vec();
        classes.reverse();
        (classes, outside)
    }

    fn climb(&self, class: usize, fuel: usize, all: &mut Vec<usize>, outside: &mut Vec<&'a str>) {
        all.push(class);
        let PySuiteItem { module, statement, class: outer, .. } = &self.items[class];
        for (name, rest) in statement.arguments().into_iter().map(dotted) {
            if name.is_empty() || rest.first() == Some(&Mark('=')) {
                continue;
            }
            let sibling =
                outer.and_then(|it| self.follow(NameTarget::Item(it), &name, 2, &mut vec![class]));
            let way = &mut vec![class];
            match sibling.or_else(|| self.resolve_by(*module, &name, way)) {
                Some(NameTarget::Item(base)) if self.items[base].statement.keyword() == "class" => {
                    if fuel > 0 && all.len() < LONGEST_CHAIN * LONGEST_CHAIN {
                        self.climb(base, fuel - 1, all, outside);
                    }
                }
                _ => {
                    let import = way.last().and_then(|id| self.items[*id].import.as_ref());
                    let unaliased = import.and_then(|it| it.member).filter(|_| name.len() == 1);
                    outside.extend(unaliased.or(name.last().copied()));
                }
            }
        }
    }
}

pub fn is_helper_name(name: &str) -> bool {
    let mut words = name.split(['_', '-', '.']).map(str::to_lowercase);
    words.any(|word| {
        let rest = HELPER_WORDS.iter().filter_map(|it| word.strip_prefix(it));
        word == "conftest"
            || rest.into_iter().any(|it| ["", "s", "ing", "ities", "er"].contains(&it))
    })
}

/// Nearest first, and ending with the project's own, which is empty.
pub fn folders_above(path: &str) -> impl Iterator<Item = &str> {
    path.rmatch_indices('/').map(|(at, _)| &path[..at]).chain([""])
}

/// One for each name that a line imports.
pub fn imports_in<'a>(line: &[Token<'a>]) -> Vec<ImportedName<'a>> {
    let (level, from, names) = match line {
        [Word("import"), names @ ..] => (0, None, names),
        [Word("from"), rest @ ..] => {
            let Some(at) = rest.iter().position(|it| *it == Word("import")) else {
                return Vec::new();
            };
            let level = rest.iter().take_while(|it| **it == Mark('.')).count();
            (level, Some(dotted(&rest[level..at]).0), &rest[at + 1..])
        }
        _ => return Vec::new(),
    };
    let names = if let [Mark('('), inside @ .., Mark(')')] = names { inside } else { names };
    let one = |tokens: &[Token<'a>]| {
        let (name, rest) =
            if tokens == [Mark('*')] { (vec!["*"], &[][..]) } else { dotted(tokens) };
        let first = *name.first()?;
        let bound = if let [Word("as"), Word(alias)] = rest { alias } else { first };
        let member = from.is_some().then_some(first);
        Some(ImportedName { level, module: from.clone().unwrap_or(name), member, bound })
    };
    split(names, Mark(',')).into_iter().filter_map(one).collect()
}
