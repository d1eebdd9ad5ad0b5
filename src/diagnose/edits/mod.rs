//! The small edits that might mend a source. They come from its language's lexical table alone, so
//! many will not compile; trying them tells.

mod additions;
mod declarations;
mod expressions;
mod literals;
mod names;
mod repairs;
mod scopes;
mod source;
mod statements;
mod values;

use std::ops::Range;

use scopes::Scopes;
use source::EditableSource;

use crate::lang;
use crate::prelude::*;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Edit {
    pub kind: EditKind,
    /// In bytes.
    pub place: Range<usize>,
    pub text: String,
}

impl Edit {
    pub fn applied_to(&self, source: &str) -> String {
        [&source[..self.place.start], &self.text, &source[self.place.end..]].concat()
    }
}

/// What went wrong with the program as it is.
#[derive(Default)]
pub struct Clues<'a> {
    pub compiles: bool,
    /// What the compiler said, or the runtime.
    pub complaint: String,
    /// Pairs of lines: what was printed, and what was expected.
    pub differences: Vec<(&'a str, &'a str)>,
}

/// By kind, and each result once. `text` has LF line endings.
pub fn candidates(path: &RelPath, text: &str, clues: &Clues<'_>) -> Vec<Edit> {
    let Some(language) = lang::of_source(path.as_str()) else { return Vec::new() };
    let source = &EditableSource::new(text, &language.profile().syntax);
    let scopes = &Scopes::new(source);
    let mut edits = [expressions::all(source), statements::all(source)].concat();
    edits
        .extend([values::all, additions::all, names::swapped].iter().flat_map(|kind| kind(scopes)));
    edits.extend(literals::all(source, &clues.differences));
    if !clues.compiles {
        let named = repairs::named_lines(&clues.complaint, path.file_name());
        let line_of = |edit: &Edit| 1 + text[..edit.place.start].matches('\n').count();
        let suspects = repairs::suspects(source, &named);
        // What is added before a line is added to the end of the line above.
        let lines = |edit: &Edit| if edit.text.starts_with('\n') { &suspects } else { &named };
        edits.retain(|edit| lines(edit).contains(&line_of(edit)));
        edits.extend(repairs::marks(source, &suspects));
        edits.extend(repairs::comments(source, &named));
        edits.extend(declarations::all(scopes, &named));
    }
    edits.extend(repairs::imports(source, &language.missing_imports(&clues.complaint)));
    edits.extend(names::respelt(source, &clues.complaint));
    edits.extend(names::renamed(scopes, &clues.complaint));
    edits.extend(additions::line_ends(scopes).filter(|_| !clues.differences.is_empty()));
    edits.sort_by_key(|edit| edit.kind);
    let mut seen = HashSet::from([Digest::of(text)]);
    edits.retain(|edit| seen.insert(Digest::of(edit.applied_to(text))));
    edits
}

#[cfg(test)]
mod tests;
