//! Declarations that a strict compiler refuses: in the wrong place, or of something unused.

use super::Edit;
use super::EditKind::Declaration;
use super::scopes::{Scopes, is_declared};
use super::source::{EditableSource, TokenSpan};
use crate::prelude::*;

/// Such as `int i = 0, j;`.
struct DeclarationSpan {
    of_type: TokenSpan,
    /// Each name with any size and first value.
    parts: Vec<TokenSpan>,
    semicolon: usize,
}

/// For those on the `named` lines.
pub fn all(scopes: &Scopes<'_, '_>, named: &[usize]) -> Vec<Edit> {
    let source = scopes.source;
    let firsts =
        scopes.variables.iter().filter(|&&at| source.has_braces && is_declared(source, at));
    let (on_named, others): (Vec<_>, Vec<_>) = firsts
        .filter_map(|&at| DeclarationSpan::at(source, at))
        .partition(|it| named.contains(&source.tokens[it.semicolon].line));
    let mut edits = Vec::new();
    for declared in &on_named {
        edits.extend(declared.without_unused(scopes));
        edits.extend(declared.moved_up(scopes, &[]));
        // Several loops often declare one counter.
        let function = scopes.function_at(declared.semicolon);
        let alike = on_named.iter().chain(&others).filter(|it| {
            it.semicolon > declared.semicolon
                && function.is_some_and(|function| function.body.contains(&it.semicolon))
                && it.bare(source) == declared.bare(source)
        });
        edits.extend(
            declared.moved_up(scopes, &alike.sorted_by_key(|it| it.semicolon).collect_vec()),
        );
    }
    edits
}

impl DeclarationSpan {
    /// `first` is its first name.
    fn at(source: &EditableSource<'_>, first: usize) -> Option<Self> {
        let is_of_type = |&it: &usize| source.at(it).starts_with(char::is_alphabetic);
        let start = (0..first).rev().take_while(is_of_type).last()?;
        let (mut parts, mut from, mut at) = (Vec::new(), first, first);
        loop {
            match source.at(at) {
                "" | ")" | "}" => return None,
                "," | ";" if at == from => return None,
                "," | ";" => parts.push(std::mem::replace(&mut from, at + 1)..at),
                _ => {}
            }
            if source.at(at) == ";" {
                return Some(Self { of_type: start..first, parts, semicolon: at });
            }
            at = source.skip(at);
        }
    }

    fn whole(&self) -> TokenSpan {
        self.of_type.start..self.semicolon + 1
    }

    /// Without its first values.
    fn bare(&self, source: &EditableSource<'_>) -> String {
        let names = self
            .parts
            .iter()
            .map(|it| source.text_of(it).split('=').next().unwrap_or_default().trim_end());
        format!("{} {}", source.text_of(&self.of_type), names.format(", "))
    }

    /// Leaves only the setting of its first values.
    fn as_assignment(&self, source: &EditableSource<'_>) -> Edit {
        let set =
            self.parts.iter().map(|it| source.text_of(it)).filter(|it| it.contains('=')).join(", ");
        match set.is_empty() && !source.is_bracketed(self.semicolon) {
            true => source.remove(Declaration, self.whole()),
            false => source.replace(Declaration, self.whole(), format!("{set};")),
        }
    }

    /// To the start of its block; or of its function, where it stands for `later` ones too.
    fn moved_up(&self, scopes: &Scopes<'_, '_>, later: &[&Self]) -> Option<Edit> {
        let source = scopes.source;
        let mut around = std::iter::successors(source.tokens[self.semicolon].inside, |&it| {
            source.tokens[it].inside
        });
        let open = match later {
            [] => around.find(|&it| source.at(it) == "{")?,
            _ => scopes.function_at(self.semicolon)?.body.start - 1,
        };
        let top = source.add_line(Declaration, open, open + 1, &self.bare(source));
        let rest =
            [self].into_iter().chain(later.iter().copied()).map(|it| it.as_assignment(source));
        source.together([top].into_iter().chain(rest))
    }

    fn without_unused(&self, scopes: &Scopes<'_, '_>) -> Option<Edit> {
        let source = scopes.source;
        // A call in a first value may do something, such as read input.
        let is_needed = |part: &&TokenSpan| {
            scopes.uses(part.start).count() != 1 || source.text_of(part).contains('(')
        };
        let kept = self.parts.iter().filter(is_needed).map(|it| source.text_of(it)).collect_vec();
        match kept.len() {
            0 => Some(source.remove(Declaration, self.whole())),
            all if all == self.parts.len() => None,
            _ => {
                Some(source.replace(Declaration, self.of_type.end..self.semicolon, kept.join(", ")))
            }
        }
    }
}
