//! The statements of a language whose blocks are told by their indentation.

use std::ops::Range;

use super::lexer::Syntax;
use super::lexer::Token::{self, Mark, Word};

/// Words that start a statement which ends in a colon.
const OPENERS: [&str; 12] = [
    "if", "elif", "else", "for", "while", "try", "except", "finally", "with", "def", "class",
    "async",
];

/// A simple statement, or the heading of a block without its colon. It is never empty.
#[derive(Debug)]
pub struct IndentedLine<'a> {
    pub tokens: Vec<Token<'a>>,
    /// Where it starts, from 1.
    pub number: usize,
    /// Its bytes, with a heading's colon.
    pub place: Range<usize>,
    /// In columns. What follows a colon on the same line is one further in.
    pub indent: usize,
    /// Among the source's statements, the heading of the block that holds it.
    pub parent: Option<usize>,
}

impl<'a> IndentedLine<'a> {
    pub fn starts_with(&self, word: &str) -> bool {
        matches!(self.tokens[0], Word(first) if first == word)
    }

    pub fn has(&self, word: &str) -> bool {
        self.tokens.iter().any(|token| matches!(token, Word(own) if *own == word))
    }

    /// The function whose heading it is.
    pub fn function(&self) -> Option<&'a str> {
        match self.tokens[..] {
            [Word("def"), Word(name), ..] | [Word("async"), Word("def"), Word(name), ..] => {
                Some(name)
            }
            _ => None,
        }
    }
}

/// Accepts any text, since code that cannot be parsed must be read too.
pub fn statements<'a>(syntax: &Syntax, source: &'a str) -> Vec<IndentedLine<'a>> {
    let mut lines: Vec<IndentedLine<'a>> = Vec::new();
    let (mut depth, mut number, mut indent, mut counted, mut end) = (0_usize, 1, 0, 0, 0);
    let (mut is_open, mut is_joined) = (false, false);
    for (token, place) in syntax.placed_tokens(source) {
        let gap = &source[end..place.start];
        // No bracket holds these, so one that was left open does not swallow the file.
        if matches!(token, Word("def" | "class" | "import" | "while" | "try")) {
            depth = 0;
        }
        if end == 0 || (gap.contains('\n') && depth == 0 && !is_joined) {
            let margin = gap.rsplit('\n').next().unwrap_or_default();
            let widen = |width: usize, c| if c == '\t' { width / 8 * 8 + 8 } else { width + 1 };
            (is_open, indent) = (false, margin.chars().fold(0, widen));
        }
        (end, is_joined) = (place.end, token == Mark('\\'));
        let is_a_heading =
            |line: &IndentedLine<'_>| OPENERS.iter().any(|word| line.starts_with(word));
        let ends_heading = depth == 0 && is_open && lines.last().is_some_and(is_a_heading);
        match token {
            Mark('\\') => continue,
            Mark(';') if depth == 0 => {
                is_open = false;
                continue;
            }
            Mark(':') if ends_heading && !source[end..].starts_with('=') => {
                lines.last_mut().into_iter().for_each(|line| line.place.end = end);
                (is_open, indent) = (false, indent + 1);
                continue;
            }
            Mark('(' | '[' | '{') => depth += 1,
            Mark(')' | ']' | '}') => depth = depth.saturating_sub(1),
            _ => {}
        }
        match lines.last_mut().filter(|_| is_open) {
            Some(line) => {
                line.tokens.push(token);
                line.place.end = end;
            }
            None => {
                number += source[counted..place.start].matches('\n').count();
                let mut above =
                    std::iter::successors(lines.len().checked_sub(1), |at| lines[*at].parent);
                let parent = above.find(|at| lines[*at].indent < indent);
                (is_open, counted) = (true, place.start);
                lines.push(IndentedLine { tokens: vec![token], number, place, indent, parent });
            }
        }
    }
    lines
}

/// The places of the headings around the statement at `at`, the innermost first.
pub fn headings_of(lines: &[IndentedLine<'_>], at: usize) -> impl Iterator<Item = usize> {
    std::iter::successors(lines[at].parent, |at| lines[*at].parent)
}

/// All that the heading at `at` holds.
pub fn block_of<'l, 'a>(lines: &'l [IndentedLine<'a>], at: usize) -> &'l [IndentedLine<'a>] {
    let after = &lines[at + 1..];
    &after[..after.iter().take_while(|line| line.indent > lines[at].indent).count()]
}
