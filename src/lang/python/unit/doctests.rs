//! Examples in docstrings and in text files. Only the course's copy of them is ever read.

use std::ops::Range;

use super::names::SuiteNames;
use super::statements::{PyStatement, line_at, parse};
use crate::lang::provided::line_breaks;
use crate::paths;
use crate::prelude::*;

const TEXT_ENDINGS: [&str; 3] = ["txt", "rst", "doctest"];
const OPTIONS: [&str; 4] =
    ["ELLIPSIS", "NORMALIZE_WHITESPACE", "IGNORE_EXCEPTION_DETAIL", "DONT_ACCEPT_TRUE_FOR_1"];

/// One docstring or file of examples, which share their variables.
pub struct Examples<'a> {
    /// Of the function or class that has it. Empty for a module's own, or a text file's.
    pub path: String,
    /// In a source, with its quotes.
    pub text: &'a str,
    pub start: usize,
    pub line: usize,
}

pub fn has_examples(text: &str) -> bool {
    let is_one =
        |line: &str| line.trim_start_matches([' ', '\t', 'r', '"', '\'']).starts_with(">>> ");
    text.lines().any(is_one)
}

pub fn is_text(path: &str) -> bool {
    TEXT_ENDINGS.contains(&&*paths::ending(path))
}

/// `source` is that of the file at `path`.
pub fn examples_in<'a>(path: &str, source: &'a str) -> Vec<Examples<'a>> {
    let mut found = Vec::new();
    if is_text(path) {
        found.push(Examples { path: String::new(), text: source, start: 0, line: 1 });
    } else {
        add_examples(source, &parse(source), String::new(), &mut found);
    }
    found.into_iter().filter(|it| has_examples(it.text)).unique_by(|it| it.path.clone()).collect()
}

fn add_examples<'a>(
    source: &'a str,
    body: &[PyStatement<'a>],
    path: String,
    found: &mut Vec<Examples<'a>>,
) {
    for statement in body {
        let Some(name) = statement.defines() else { continue };
        let path = if path.is_empty() { name.to_owned() } else { format!("{path}.{name}") };
        // As `doctest`, it does not look at the functions inside a function.
        let docstring =
            statement.body.get(..1).filter(|it| it[0].is_a_string()).unwrap_or_default();
        let seen = if statement.keyword() == "class" { &statement.body } else { docstring };
        add_examples(source, seen, path, found);
    }
    if let Some(first) = body.first().filter(|it| it.is_a_string()) {
        let (start, text) = (first.head.start, &source[first.head.clone()]);
        found.push(Examples { path, text, start, line: line_at(source, start) });
    }
}

/// The options that a source gives to `doctest` itself, outside its examples.
pub fn options_in(source: &str) -> Vec<&'static str> {
    let statements = parse(source);
    let words: HashSet<_> =
        statements.iter().flat_map(PyStatement::lines).flat_map(super::statements::words).collect();
    OPTIONS.into_iter().filter(|it| words.contains(it)).collect()
}

/// A starter without its code, which may be a solution's. Every line stays where it was.
pub fn examples_alone(source: &str) -> String {
    let mut kept = Vec::new();
    keep(source, &parse(source), true, &mut kept);
    let mut text = String::new();
    let mut end = 0;
    for place in kept {
        let gap = &source[end..place.start];
        let lead = gap.rsplit('\n').next().filter(|it| it.trim().is_empty()).unwrap_or(" ");
        text.extend([&line_breaks(gap), lead, &source[place.clone()]]);
        end = place.end;
    }
    let options = options_in(source);
    match options.is_empty() {
        true => text + "\n",
        false => {
            format!("{text}{}\nOPTIONS = {}\n", line_breaks(&source[end..]), options.join(" | "))
        }
    }
}

fn keep(source: &str, body: &[PyStatement<'_>], has_members: bool, kept: &mut Vec<Range<usize>>) {
    for (at, statement) in body.iter().enumerate() {
        if at == 0 && statement.is_a_string() && has_examples(&source[statement.head.clone()]) {
            kept.push(statement.head.clone());
        } else if has_members && statement.defines().is_some() {
            kept.push(statement.head.clone());
            let before = kept.len();
            keep(source, &statement.body, statement.keyword() == "class", kept);
            if kept.len() == before {
                kept.pop();
            }
        }
    }
}

/// The edits that take out the docstrings which begin at `starts`.
pub fn removals(source: &str, starts: &[usize]) -> Vec<(Range<usize>, String)> {
    let hidden = examples_in("", source).into_iter().filter(|it| starts.contains(&it.start));
    hidden.map(|it| (it.start..it.start + it.text.len(), "pass".to_owned())).collect()
}

/// Whether a module's examples are about its own functions and classes, which students then write.
pub fn is_a_starter(names: &SuiteNames<'_>, module: usize) -> bool {
    let own = &names.modules[module];
    let defines = names.items_of(module).any(|item| item.statement.defines().is_some());
    let examples = examples_in(own.path.as_str(), own.source);
    // A starter whose only examples are its module's has lost its functions, if it was listed before.
    let stands_alone =
        examples.iter().any(|it| it.text.contains(">>> import ") || it.text.contains(">>> from "))
            || names.items_of(module).any(|item| item.import.is_some());
    !examples.is_empty() && (defines || !stands_alone)
}
