//! Reads what a source imports, whether or not it can be parsed.

use super::profile::PROFILE;
use crate::lang::indented::{IndentedLine, block_of, statements};
use crate::lang::lexer::Token::{self, Mark, Text, Word};
use crate::prelude::*;

/// What loads or runs a module that a string names.
const LOADERS: [&str; 8] = [
    "import_module",
    "__import__",
    "run_module",
    "run_path",
    "spec_from_file_location",
    "exec",
    "subprocess",
    "system",
];

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct PythonImport {
    /// How many dots come before `module`.
    pub level: usize,
    /// With dots. Empty in `from . import a`.
    pub module: String,
    /// What follows `from … import`, each of which may be a module too.
    pub names: Vec<String>,
    pub line: usize,
    /// The source says what to do if it fails, or never runs it.
    pub is_optional: bool,
    /// It is in no block, so it runs whenever its file does.
    pub is_certain: bool,
}

impl PythonImport {
    /// The module, and then each of the names as a module within it. None starts with a dot.
    pub fn modules(&self) -> impl Iterator<Item = String> {
        let dot = if self.module.is_empty() { "" } else { "." };
        let inner = self.names.iter().map(move |name| format!("{}{dot}{name}", self.module));
        [self.module.clone()].into_iter().chain(inner).filter(|name| is_a_module_name(name))
    }

    /// The outermost package or module, unless it is relative.
    pub fn top(&self) -> Option<&str> {
        self.module.split('.').next().filter(|_| self.level == 0)
    }
}

pub fn imports_of(source: &str) -> Vec<PythonImport> {
    imports_in(&statements(&PROFILE.syntax, source))
}

pub fn imports_in(lines: &[IndentedLine<'_>]) -> Vec<PythonImport> {
    let (mut imports, mut forgiving) = (Vec::new(), Vec::new());
    for (at, line) in lines.iter().enumerate() {
        let is_optional = line.parent.is_some_and(|parent| forgiving[parent]);
        forgiving.push(is_optional || forgives(lines, at));
        let import = |level, module, names| PythonImport {
            level,
            module,
            names,
            line: line.number,
            is_optional,
            is_certain: line.parent.is_none(),
        };
        match line.tokens.strip_prefix(&[Word("lazy")]).unwrap_or(&line.tokens) {
            [Word("import"), rest @ ..] => {
                imports.extend(listed_names(rest).map(|name| import(0, name, Vec::new())));
            }
            [Word("from"), rest @ ..] => {
                let Some(split) = rest.iter().position(|it| *it == Word("import")) else {
                    continue;
                };
                let level = rest.iter().take_while(|it| **it == Mark('.')).count();
                let (module, names) = (dotted(&rest[level..split]), &rest[split + 1..]);
                if level > 0 || !module.is_empty() {
                    imports.push(import(level, module, listed_names(names).collect()));
                }
            }
            tokens => {
                let loaded = tokens.windows(4).filter_map(|call| match call {
                    [Word("import_module" | "__import__"), Mark('('), Text(name), Mark(')')] => {
                        is_a_module_name(name).then(|| name.to_string())
                    }
                    _ => None,
                });
                imports.extend(loaded.map(|name| import(0, name, Vec::new())));
            }
        }
    }
    imports
}

/// The strings of a source that loads code by name, any of which may name a module or its file.
/// `None` if it loads none.
pub fn loose_names<'a>(lines: &[IndentedLine<'a>]) -> Option<Vec<&'a str>> {
    let tokens = || lines.iter().flat_map(|line| &line.tokens);
    let name = |token: &Token<'a>| match token {
        Text(text) => text.rsplit([' ', '/']).next().map(|it| it.strip_suffix(".py").unwrap_or(it)),
        _ => None,
    };
    let loads = tokens().any(|token| matches!(token, Word(word) if LOADERS.contains(word)));
    loads.then(|| tokens().filter_map(name).filter(|it| is_a_module_name(it)).unique().collect())
}

pub fn is_a_module_name(name: &str) -> bool {
    let is_in_name = |c: char| c.is_alphanumeric() || c == '_' || c == '-';
    name.split('.').all(|part| !part.is_empty() && part.chars().all(is_in_name))
}

/// Whether an import under the heading at `at` may fail, or be passed over, with no harm done.
fn forgives(lines: &[IndentedLine<'_>], at: usize) -> bool {
    let names_the_error =
        |line: &IndentedLine<'_>| line.has("ImportError") || line.has("ModuleNotFoundError");
    let heading = &lines[at];
    if !heading.starts_with("try") {
        return (heading.starts_with("with") && names_the_error(heading))
            || (heading.starts_with("if") && heading.has("TYPE_CHECKING"));
    }
    let after = lines[at + 1 + block_of(lines, at).len()..].iter();
    let siblings = after.filter(|line| line.indent <= heading.indent);
    siblings.take_while(|line| line.starts_with("except")).any(names_the_error)
}

/// `a.b as c, d`, perhaps in brackets.
fn listed_names(tokens: &[Token<'_>]) -> impl Iterator<Item = String> {
    let name = |item: &[Token<'_>]| match item.strip_prefix(&[Mark('(')]).unwrap_or(item) {
        [Mark('*'), ..] => "*".to_owned(),
        item => dotted(item),
    };
    tokens.split(|token| *token == Mark(',')).map(name).filter(|name| !name.is_empty())
}

/// The name with which `tokens` start.
fn dotted(tokens: &[Token<'_>]) -> String {
    let parts = tokens.split(|token| *token == Mark('.')).map_while(|part| match part {
        [Word(word), ..] => Some(*word),
        _ => None,
    });
    parts.collect_vec().join(".")
}
