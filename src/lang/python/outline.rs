//! What one source is for: a program, a module for others, or tests.

use super::imports::{PythonImport, imports_in, loose_names};
use super::profile::PROFILE;
use crate::lang::indented::{IndentedLine, headings_of, statements};
use crate::lang::lexer::Token::{self, Mark, Text, Word};
use crate::prelude::*;

/// Statements that do nothing but define, or choose what is defined.
const DEFINING: [&str; 11] =
    ["import", "from", "def", "class", "async", "pass", "try", "except", "else", "finally", "del"];

const READING: [&str; 6] = ["input", "stdin", "argv", "argparse", "open", "fileinput"];

pub struct PythonOutline {
    pub imports: Vec<PythonImport>,
    /// See [`loose_names`].
    pub loose_names: Option<Vec<String>>,
    /// It asks whether it is `__main__`.
    pub has_guard: bool,
    /// Running it does more than define things.
    pub acts: bool,
    /// It can take a test's input, in any form.
    pub reads: bool,
    /// A bracket is never closed, and may have swallowed what starts the program.
    pub is_broken: bool,
    /// It has nothing but comments and strings.
    pub is_blank: bool,
    pub has_tests: bool,
}

impl PythonOutline {
    pub fn of(source: &[u8]) -> Self {
        let source = String::from_utf8_lossy(source);
        let source = unix_newlines(&source);
        let lines = statements(&PROFILE.syntax, &source);
        let defines =
            |line: &IndentedLine<'_>| line.starts_with("class") || line.function().is_some();
        let is_run = |at: &usize| !headings_of(&lines, *at).any(|it| defines(&lines[it]));
        let run = || (0..lines.len()).filter(is_run).map(|at| &lines[at]);
        let functions: HashSet<_> = lines.iter().filter_map(IndentedLine::function).collect();
        let imports = imports_in(&lines);
        let uses_a_framework =
            imports.iter().any(|it| matches!(it.top(), Some("unittest" | "pytest")));
        let is_a_test =
            |line: &IndentedLine<'_>| line.function().is_some_and(|it| it.starts_with("test"));
        let count = |marks: &str| {
            let tokens = lines.iter().flat_map(|line| &line.tokens);
            tokens.filter(|it| matches!(it, Mark(mark) if marks.contains(*mark))).count()
        };
        Self {
            reads: lines.iter().any(|line| READING.iter().any(|word| line.has(word))),
            is_broken: count("([{") > count(")]}"),
            loose_names: loose_names(&lines).map(|it| it.into_iter().map(String::from).collect()),
            has_guard: run().any(|line| line.starts_with("if") && line.has("__name__")),
            acts: run().any(|line| acts(line, &functions)),
            is_blank: lines.iter().all(|line| matches!(line.tokens[..], [Text(_)])),
            has_tests: uses_a_framework && lines.iter().any(is_a_test),
            imports,
        }
    }
}

/// `functions` are those of its own file.
fn acts(line: &IndentedLine<'_>, functions: &HashSet<&str>) -> bool {
    if DEFINING.iter().any(|word| line.starts_with(word)) {
        return false;
    }
    let mut outside_calls = line.tokens.iter().take_while(|token| **token != Mark('('));
    let assigns = outside_calls.any(|token| *token == Mark('='));
    let calls_own =
        |pair: &[Token<'_>]| matches!(pair, [Word(name), Mark('(')] if functions.contains(name));
    match line.tokens[..] {
        [Mark('@'), ..] | [Text(_)] | [Word(_), Mark(':'), ..] => false,
        _ => {
            !assigns
                || line.tokens.windows(2).any(calls_own)
                || ["input", "print", "stdin"].iter().any(|word| line.has(word))
        }
    }
}
