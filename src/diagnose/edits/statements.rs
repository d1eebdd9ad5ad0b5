//! A statement too many, out of order, or on the wrong side of a block's start or end.

use super::Edit;
use super::EditKind::{Moved, Order, Removed, Returned};
use super::source::{EditableSource, ONE_LEVEL, TokenSpan};
use crate::prelude::*;

/// The first words of blocks that a program can do without.
const BRANCHES: [&str; 3] = ["if", "elif", "else"];
const LOOPS: [&str; 3] = ["for", "while", "loop"];

pub fn all(source: &EditableSource<'_>) -> Vec<Edit> {
    let logic: HashSet<usize> = source.logic().collect();
    let blocks = Blocks { source, spans: source.statements() };
    let mut edits = Vec::new();
    for index in (0..blocks.spans.len()).filter(|&it| logic.contains(&blocks.spans[it].start)) {
        if blocks.is_simple(index) {
            edits.extend(blocks.of_simple(index));
        } else if BRANCHES.contains(&blocks.first_word(index)) {
            edits.extend(blocks.of_branch(index));
        }
        if !source.has_braces {
            edits.extend(blocks.shifts(index));
        }
    }
    edits
}

struct Blocks<'s, 'a> {
    source: &'s EditableSource<'a>,
    spans: Vec<TokenSpan>,
}

impl<'a> Blocks<'_, 'a> {
    fn first_word(&self, index: usize) -> &'a str {
        self.spans.get(index).map_or("", |span| self.source.at(span.start))
    }

    fn last_token(&self, index: usize) -> &'a str {
        self.spans.get(index).map_or("", |span| self.source.at(span.end - 1))
    }

    fn indentation(&self, index: usize) -> &'a str {
        self.spans.get(index).map_or("", |span| self.source.indentation(span.start))
    }

    fn is_simple(&self, index: usize) -> bool {
        match self.source.has_braces {
            true => self.last_token(index) == ";" && self.spans[index].len() > 1,
            false => !matches!(self.last_token(index), ":" | ""),
        }
    }

    fn opens_a_block(&self, index: usize) -> bool {
        let word = self.first_word(index);
        !self.is_simple(index) && (word == "if" || LOOPS.contains(&word))
    }

    /// Where blocks are indented, the statement after this one and all that it holds.
    fn past_body(&self, index: usize) -> usize {
        let is_outside = |&it: &usize| self.indentation(it).len() <= self.indentation(index).len();
        (index + 1..self.spans.len()).find(is_outside).unwrap_or(self.spans.len())
    }

    fn of_simple(&self, index: usize) -> Vec<Edit> {
        let (source, span) = (self.source, self.spans[index].clone());
        let (before, after) = (index.wrapping_sub(1), index + 1);
        let is_level =
            |other| source.has_braces || self.indentation(other) == self.indentation(index);
        let mut edits = vec![self.without(index, span.clone())];
        if self.is_simple(after) && is_level(after) {
            edits.push(source.swap(Order, &span, &self.spans[after]));
        }
        if self.last_token(after) == "}" && self.first_word(after + 1) != "else" {
            edits.push(self.moved(index, after, ""));
        } else if self.opens_a_block(after) && is_level(after) {
            edits.push(self.moved(index, after, ONE_LEVEL));
        }
        if self.last_token(before) == "}" && source.has_braces {
            edits.push(self.moved(index, before, ONE_LEVEL));
        } else if self.opens_a_block(before) {
            edits.push(self.moved(index, before, ""));
        }
        if source.at(span.start) == "if" && source.at(span.start + 1) == "(" && source.has_braces {
            edits.push(source.remove(Removed, span.start..source.skip(span.start + 1)));
        }
        let is_last = self.last_token(after) == "}" || !is_level(after);
        if is_last && source.is_name(span.start) && source.syntax.is_keyword("return") {
            let (text, rest) = (source.text_of(&span), span.start + 1..span.end);
            edits.extend(match source.at(rest.start) {
                "=" | "+=" => None,
                "(" if source.at(span.start) == "print" => {
                    Some(source.replace(Returned, span.start..rest.start, "return "))
                }
                _ => (!source.has_braces)
                    .then(|| source.replace(Returned, span, format!("return {text}"))),
            });
        }
        edits
    }

    /// An indented block may not be left empty.
    fn without(&self, index: usize, span: TokenSpan) -> Edit {
        let width = |index| self.indentation(index).len();
        let is_alone = !self.source.has_braces
            && self.last_token(index.wrapping_sub(1)) == ":"
            && width(self.past_body(index)) < width(index);
        match is_alone && self.source.syntax.is_keyword("pass") {
            true => self.source.replace(Removed, span, "pass"),
            false => self.source.remove(Removed, span),
        }
    }

    /// Puts a statement on the other side of its neighbour, indented as that is and by `deeper`.
    fn moved(&self, index: usize, neighbour: usize, deeper: &str) -> Edit {
        let source = self.source;
        let (first, second) =
            (&self.spans[index.min(neighbour)], &self.spans[index.max(neighbour)]);
        if !source.starts_line(first.start) || !source.starts_line(second.start) {
            return source.swap(Moved, first, second);
        }
        let indentation = self.indentation(neighbour);
        let body = self.indentation(neighbour + 1);
        let level = match deeper.is_empty() || index > neighbour {
            false if body.len() > indentation.len() => body.to_owned(),
            _ => format!("{indentation}{deeper}"),
        };
        let mut lines = [
            format!("{level}{}", source.text_of(&self.spans[index])),
            format!("{indentation}{}", source.text_of(&self.spans[neighbour])),
        ];
        lines.rotate_left(usize::from(index < neighbour));
        let place = source.line_start(first.start)..source.bytes(second).end;
        Edit { kind: Moved, place, text: lines.join("\n") }
    }

    /// A branch that should not be there, or whose body should always run.
    fn of_branch(&self, index: usize) -> Vec<Edit> {
        let (source, heading) = (self.source, &self.spans[index]);
        if source.has_braces {
            return vec![source.remove(Removed, heading.start..source.skip(heading.end - 1))];
        }
        let end = self.past_body(index);
        let mut edits = vec![self.without(index, heading.start..self.spans[end - 1].end)];
        // An `else` that closes the body of a loop is most often meant for after the loop.
        let levels = [self.indentation(index)].into_iter().chain(self.outer_levels(index));
        edits.extend(levels.filter(|_| end > index + 1).map(|level| {
            let mut edit = self.shifted(index + 1..end, level);
            edit.place.start = source.line_start(heading.start);
            edit
        }));
        edits
    }

    /// Where blocks are indented: out of the blocks that it ends, or into those that it follows.
    fn shifts(&self, index: usize) -> Vec<Edit> {
        let own = self.indentation(index).len();
        let inner = self.levels_at(index.wrapping_sub(1)).filter(|level| level.len() > own);
        let levels = self.outer_levels(index).chain(inner);
        let is_first = index == 0 || self.last_token(index - 1) == ":";
        let alone = levels.map(|it| self.shifted(index..self.past_body(index), it));
        // Or with the rest of its block, where a closing `return` may be in its right place.
        let is_outside = |&it: &usize| self.indentation(it).len() < own;
        let end = (index..self.spans.len()).find(is_outside).unwrap_or(self.spans.len());
        let outer = self.levels_at(index).nth(1).map(|it| self.shifted(index..end, it));
        let is_returned = self.first_word(end - 1) == "return" && end > index + 1;
        let inner = self.levels_at(index.wrapping_sub(1)).filter(|level| level.len() > own).last();
        let inner = inner.map(|it| self.shifted(index..end - usize::from(is_returned), it));
        let is_nested = self.levels_at(index).nth(2).is_some();
        alone.chain(outer.filter(|_| is_nested)).chain(inner).filter(|_| !is_first).collect()
    }

    /// Those of the blocks that end with this statement.
    fn outer_levels(&self, index: usize) -> impl Iterator<Item = &'a str> {
        let next = self.indentation(self.past_body(index)).len();
        self.levels_at(index).skip(1).filter(move |level| level.len() >= next)
    }

    /// The indentation of a statement, and of each heading around it.
    fn levels_at(&self, index: usize) -> impl Iterator<Item = &'a str> {
        let mut narrowest = usize::MAX;
        let above = (0..self.spans.len().min(index.wrapping_add(1))).rev();
        above.map(|it| self.indentation(it)).filter(move |level| {
            let is_outer = level.len() < narrowest;
            narrowest = narrowest.min(level.len());
            is_outer
        })
    }

    fn shifted(&self, statements: TokenSpan, level: &str) -> Edit {
        let (first, last) = (&self.spans[statements.start], &self.spans[statements.end - 1]);
        let place = self.source.line_start(first.start)..self.source.bytes(last).end;
        let old = self.indentation(statements.start);
        let shift = |line: &str| {
            line.strip_prefix(old).map_or(line.to_owned(), |it| format!("{level}{it}"))
        };
        let text = self.source.text[place.clone()].split('\n').map(shift).join("\n");
        Edit { kind: Moved, place, text }
    }
}
