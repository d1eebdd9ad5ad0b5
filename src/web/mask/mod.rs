//! Hides a student's name and ids from the marker, wherever the code and its output repeat them.

mod finder;
mod spellings;
pub mod vocabulary;

use std::borrow::Cow;

use finder::{Finder, TextKind};
use spellings::Spellings;
pub use spellings::plain;
use vocabulary::Vocabulary;

use crate::prelude::*;
use crate::report::pages::highlight::Colour;
use crate::score::Person;

const COVER: &str = "▒▒▒";

/// By default it hides nothing.
#[derive(Default)]
pub struct Mask(Option<Finder>);

impl Mask {
    /// `people` are those whose submission it is.
    pub fn hiding<'a>(
        identity: &Identity,
        people: impl Iterator<Item = &'a Person>,
        vocabulary: Arc<Vocabulary>,
    ) -> Self {
        let mut spellings = Spellings::default();
        let is_group = identity.is_group || !identity.members.is_empty();
        for name in identity.name.iter() {
            // A group's name is often plain words, which say nothing one at a time.
            if is_group { spellings.add_id(name) } else { spellings.add_name(name) }
        }
        let ids = identity.username.iter().chain(&identity.aliases).chain([&identity.id.0]);
        ids.for_each(|id| spellings.add_id(id));
        for other in identity.members.iter().chain(&identity.other_readings) {
            other.name.iter().for_each(|name| spellings.add_name(name));
            spellings.add_id(other.id.as_str());
        }
        for person in people {
            person.name.iter().for_each(|name| spellings.add_name(name));
            person.keys.iter().for_each(|key| spellings.add_id(key));
        }
        Self(Some(Finder { spellings, vocabulary }))
    }

    /// Folders are often named after their owner, so only the file's own name is left.
    pub fn path(&self, path: &RelPath) -> String {
        if self.0.is_none() {
            return visible(path.as_str());
        }
        let name = path.file_name();
        let (stem, ending) = name.split_at(name.rfind('.').unwrap_or(name.len()));
        visible(&*(self.cover(stem, TextKind::FileName) + self.cover(ending, TextKind::Code)))
    }

    pub fn text<'a>(&self, text: &'a str) -> Cow<'a, str> {
        self.cover(text, TextKind::Prose)
    }

    pub fn token<'a>(&self, kind: Colour, token: &'a str) -> Cow<'a, str> {
        match kind {
            Colour::Comment => self.cover(token, TextKind::Comment),
            Colour::Text => self.cover(token, TextKind::Literal),
            Colour::Plain | Colour::Type | Colour::Number => self.cover(token, TextKind::Code),
            Colour::Keyword => token.into(),
        }
    }

    fn cover<'a>(&self, text: &'a str, kind: TextKind) -> Cow<'a, str> {
        let Some(finder) = &self.0 else { return text.into() };
        let mut covered = String::new();
        for line in text.split_inclusive('\n') {
            let mut done = 0;
            for name in finder.names_in(line, kind) {
                if name.start >= done {
                    covered.extend([&line[done..name.start], COVER]);
                }
                done = done.max(name.end);
            }
            covered.push_str(&line[done..]);
        }
        covered.into()
    }
}

#[cfg(test)]
mod tests;
