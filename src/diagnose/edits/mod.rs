//! The small edits that might mend a source. They come from its language's lexical table alone, so
//! many will not compile; trying them tells.

mod expressions;
mod literals;
mod names;
mod repairs;
mod source;
mod statements;

use std::ops::Range;

use source::EditableSource;

use crate::lang;
use crate::prelude::*;

/// In the order in which they are tried: the smallest and likeliest first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum EditKind {
    Import,
    Punctuation,
    Spelling,
    Literal,
    Operator,
    Bound,
    Constant,
    Condition,
    Moved,
    Returned,
    Removed,
    Call,
    Order,
    Variable,
}

impl EditKind {
    /// It makes a source say what its writer meant, whether or not that is right.
    pub fn is_a_repair(self) -> bool {
        self <= Self::Spelling
    }

    pub fn in_words(self) -> &'static str {
        match self {
            Self::Import => "an import is missing",
            Self::Punctuation => "a mark is missing or misplaced",
            Self::Spelling => "a name is misspelt",
            Self::Literal => "the text differs from what is expected",
            Self::Operator => "another operator or word is needed",
            Self::Bound => "a value is off by one",
            Self::Constant => "another number is needed",
            Self::Condition => "the condition has a part too many",
            Self::Moved => "a statement is in the wrong block",
            Self::Returned => "a value is not returned",
            Self::Removed => "a statement is one too many",
            Self::Call => "a call is one too many",
            Self::Order => "two things are the wrong way round",
            Self::Variable => "another variable is needed",
        }
    }
}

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
    let mut edits = [expressions::all, statements::all, names::swapped]
        .iter()
        .flat_map(|kind| kind(source))
        .collect_vec();
    edits.extend(literals::all(source, &clues.differences));
    if !clues.compiles {
        let named = repairs::named_lines(&clues.complaint, path.file_name());
        let line_of = |edit: &Edit| 1 + text[..edit.place.start].matches('\n').count();
        edits.retain(|edit| named.contains(&line_of(edit)));
        edits.extend(repairs::marks(source, &repairs::suspects(source, &named)));
    }
    edits.extend(repairs::imports(source, &language.missing_imports(&clues.complaint)));
    edits.extend(names::respelt(source, &clues.complaint));
    edits.sort_by_key(|edit| edit.kind);
    let mut seen = HashSet::from([Digest::of(text)]);
    edits.retain(|edit| seen.insert(Digest::of(edit.applied_to(text))));
    edits
}

#[cfg(test)]
mod tests;
