//! The sources of a program that did not compile, for looking into its errors.

use std::borrow::Cow;

use super::diagnostics::{JavacError, Unresolved};
use super::outline::Outline;
use super::profile::PROFILE;
use crate::lang::lexer::Token::{Mark, Word};
use crate::prelude::*;

pub struct ParsedSources<'a>(pub Vec<ParsedSource<'a>>);

pub struct ParsedSource<'a> {
    pub path: &'a RelPath,
    pub name: &'a str,
    pub text: Cow<'a, str>,
    pub outline: Outline,
}

impl ParsedSource<'_> {
    /// The name of the first method that is declared on or after a line.
    pub fn method_from(&self, line: usize) -> Option<String> {
        let rest = self.text.lines().skip(line.saturating_sub(1)).take(8).join("\n");
        PROFILE.syntax.tokens(&rest).windows(3).find_map(|tokens| match *tokens {
            [before, Word(name), Mark('(')] if before != Mark('@') => Some(name.to_owned()),
            _ => None,
        })
    }
}

impl<'a> ParsedSources<'a> {
    pub fn of(sources: &'a FileSet) -> Self {
        let parse = |(path, bytes): (&'a RelPath, &'a Arc<[u8]>)| ParsedSource {
            path,
            name: path.file_name(),
            text: String::from_utf8_lossy(bytes),
            outline: Outline::of(&String::from_utf8_lossy(bytes)),
        };
        Self(sources.iter().map(parse).collect())
    }

    pub fn outlines(&self) -> impl Iterator<Item = &Outline> {
        self.0.iter().map(|source| &source.outline)
    }

    /// An error names no folder, so this may be several.
    pub fn at(&self, error: &JavacError) -> impl Iterator<Item = &ParsedSource<'a>> {
        self.0.iter().filter(|source| source.name == error.file)
    }

    pub fn imports_at(&self, error: &JavacError) -> impl Iterator<Item = &String> {
        self.at(error).flat_map(|source| &source.outline.imports)
    }

    /// `javac` takes the class in `Window.open()` for a variable.
    pub fn means_a_class(&self, unresolved: &Unresolved, error: &JavacError) -> bool {
        let Unresolved { kind, name, .. } = unresolved;
        let qualifies = |source: &ParsedSource<'_>| {
            let line = source.text.lines().nth(error.line.saturating_sub(1));
            line.is_some_and(|line| line.contains(&format!("{name}.")))
        };
        kind == "class"
            || (kind == "variable"
                && name.starts_with(char::is_uppercase)
                && name.contains(char::is_lowercase)
                && self.at(error).any(qualifies))
    }
}
