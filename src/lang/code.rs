//! Just enough reading of a student's source to support a hint.

use std::borrow::Cow;

use super::lexer::{Lexeme, Syntax, is_in_word};
use crate::prelude::*;

/// One source without comments, the insides of literals, or spacing that separates no words.
pub struct Code {
    name: String,
    pub text: String,
    /// Where each line starts in `text`.
    line_starts: Vec<usize>,
}

impl Code {
    pub fn all(program: &Program, syntax: &Syntax) -> Vec<Self> {
        program.texts().map(|(path, source)| Self::new(path, source, syntax)).collect()
    }

    fn new(path: &RelPath, source: &[u8], syntax: &Syntax) -> Self {
        let (mut text, mut line_starts) = (String::new(), vec![0]);
        for (kind, piece) in syntax.lex(&String::from_utf8_lossy(source)) {
            match kind {
                Lexeme::Word if text.ends_with(is_in_word) => text.extend([" ", piece]),
                Lexeme::Word | Lexeme::Mark => text.push_str(piece),
                _ => line_starts.extend(piece.matches('\n').map(|_| text.len())),
            }
        }
        Self { name: visible(path.file_name()), text, line_starts }
    }

    /// Where `pattern` occurs, other than as the end of a longer name.
    pub fn find<'a>(&'a self, pattern: &'a str) -> impl Iterator<Item = usize> + 'a {
        let places = self.text.match_indices(pattern).map(|(at, _)| at);
        places.filter(|at| !self.text[..*at].ends_with(is_in_word))
    }

    /// As in `Main.java:12`.
    pub fn place(&self, at: usize) -> String {
        format!("{}:{}", self.name, self.line_starts.partition_point(|start| *start <= at))
    }

    /// The part of the statement at `at` that comes before it.
    pub fn lead(&self, at: usize) -> &str {
        self.text[..at].rsplit([';', '{', '}']).next().unwrap_or_default()
    }

    /// Where each block that holds `at` opens, the innermost last.
    pub fn blocks_around(&self, at: usize) -> Vec<usize> {
        let mut open = Vec::new();
        for (place, brace) in self.text[..at].match_indices(['{', '}']) {
            match brace {
                "{" => open.push(place),
                _ => drop(open.pop()),
            }
        }
        open
    }
}

/// The text of each source that `program` is built from, the provided ones too.
pub fn sources_in(program: &Program) -> impl Iterator<Item = (&RelPath, Cow<'_, str>)> {
    let profile = super::with_id(program.language).profile();
    (program.files.iter().filter(|(path, _)| profile.is_source(path.as_str())))
        .map(|(path, bytes)| (path, String::from_utf8_lossy(bytes)))
}

/// The name with which `text` ends.
pub fn last_word(text: &str) -> &str {
    &text[text.trim_end_matches(is_in_word).len()..]
}

/// As in ``Main.java:12, `x = 1;` ``.
pub fn quote(file: &str, source: &[u8], number: &str) -> Option<String> {
    let number: usize = number.parse().ok()?;
    let line = source.split(|byte| *byte == b'\n').nth(number.checked_sub(1)?)?;
    Some(format!("{}:{number}, `{}`", visible(file), snippet(line)))
}

/// As much of a stack trace that starts at `at` as is worth reading.
pub fn trace_from(stderr: &[u8], at: usize) -> Cow<'_, str> {
    String::from_utf8_lossy(&stderr[at..stderr.len().min(at + (64 << 10))])
}
