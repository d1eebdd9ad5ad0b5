//! Hides a student's name and ids from the marker, wherever the code and its output repeat them.

use std::borrow::Cow;

use crate::prelude::*;
use crate::report::pages::highlight::Colour;

const COVER: &str = "▒▒▒";
/// Shorter words turn up everywhere by chance.
const SHORTEST_WORD: usize = 2;
/// In code itself a short name such as Max is more likely a variable.
const SHORTEST_IN_CODE: usize = 4;
/// A longer word is hidden even inside another, as in `adalovelace_a1`.
const SHORTEST_INNER_WORD: usize = 5;
/// A word with this many digits in a comment is taken for a student number.
const STUDENT_NUMBER_DIGITS: usize = 6;

pub struct Mask {
    /// In lower case; `None` when names are shown.
    words: Option<Vec<String>>,
}

impl Mask {
    pub fn new(identity: &Identity, hide: bool) -> Self {
        let members = identity.members.iter();
        let texts = [Some(&identity.id.0), identity.name.as_ref(), identity.username.as_ref()]
            .into_iter()
            .chain(members.flat_map(|member| [Some(&member.id.0), member.name.as_ref()]));
        let words = (texts.flatten().flat_map(|text| words_of(text)))
            .filter(|word| word.chars().count() >= SHORTEST_WORD)
            .map(str::to_lowercase);
        Self { words: hide.then(|| words.collect()) }
    }

    /// Folders are often named after their owner, so only the file's own name is left.
    pub fn path(&self, path: &RelPath) -> String {
        let shown = if self.words.is_some() { path.file_name() } else { path.as_str() };
        visible(&*self.text(shown))
    }

    pub fn text<'a>(&self, text: &'a str) -> Cow<'a, str> {
        self.cover(text, |word| self.is_name(word, SHORTEST_WORD))
    }

    pub fn token<'a>(&self, kind: Colour, token: &'a str) -> Cow<'a, str> {
        let is_number =
            |word: &str| word.chars().filter(char::is_ascii_digit).count() >= STUDENT_NUMBER_DIGITS;
        match kind {
            Colour::Comment => {
                self.cover(token, |word| self.is_name(word, SHORTEST_WORD) || is_number(word))
            }
            Colour::Text => self.text(token),
            Colour::Plain | Colour::Type => {
                self.cover(token, |word| self.is_name(word, SHORTEST_IN_CODE))
            }
            Colour::Keyword | Colour::Number => token.into(),
        }
    }

    fn is_name(&self, word: &str, shortest: usize) -> bool {
        let word = word.to_lowercase();
        self.words.iter().flatten().any(|name| match name.chars().count() {
            SHORTEST_INNER_WORD.. => word.contains(name),
            length => length >= shortest && word == *name,
        })
    }

    fn cover<'a>(&self, text: &'a str, hides: impl Fn(&str) -> bool) -> Cow<'a, str> {
        if self.words.is_none() {
            return text.into();
        }
        let is_gap = |c: char| !c.is_alphanumeric();
        let covered = text.split_inclusive(is_gap).flat_map(|piece| {
            let (word, gap) = piece.split_at(piece.trim_end_matches(is_gap).len());
            [if hides(word) { COVER } else { word }, gap]
        });
        covered.collect::<String>().into()
    }
}
