//! One file's lines as the page shows them: coloured, and with names covered.

use maud::Markup;

use super::mask::Mask;
use crate::lang;
use crate::prelude::*;
use crate::report::pages::highlight::{Colour, highlight, source_text};
use crate::score::ReadableFile;

/// No person reads more, and a generated file must not stall the page.
const MOST_CHARACTERS: usize = 300_000;

pub struct ShownText {
    /// With no name covered.
    pub text: String,
    pub lines: Vec<Markup>,
    /// Says so, if the file goes on.
    pub cut: Option<String>,
}

impl ShownText {
    pub fn of((path, bytes): &ReadableFile, mask: &Mask) -> Self {
        let whole = source_text(path, bytes);
        let text = clip(&whole, MOST_CHARACTERS).into_owned();
        // Prose gives a name away as a comment does.
        let is_source = lang::is_source(path.as_str());
        let lines = highlight(path, &text, |kind, token| {
            mask.token(if is_source { kind } else { Colour::Comment }, token)
        });
        let cut = (text != whole).then(|| {
            let all = count(whole.lines().count(), "line");
            format!("The file has {all}; only its first {MOST_CHARACTERS} characters are shown.")
        });
        Self { text, lines, cut }
    }
}
