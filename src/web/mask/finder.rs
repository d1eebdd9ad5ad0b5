//! Where one line of text names a student. The shorter a name, the more must point to it.

use std::ops::Range;

use unicode_normalization::char::is_combining_mark;

use super::spellings::{Spellings, plain, stripped};
use super::vocabulary::Vocabulary;
use crate::prelude::*;

/// From this length a word is a name wherever it stands.
const TELLING: usize = 5;
/// From this length a name is one even inside a longer word, as in `adalovelace`.
const TELLING_INSIDE: usize = 6;
/// From this length, the start or end of `haddadpriya` is taken for a word of it.
const TELLING_END: usize = 4;
const STUDENT_NUMBER_DIGITS: usize = 6;
/// As in "Jean-Luc O'Neil, Jr".
const MOST_PIECES: usize = 6;
/// A comment of so few words may be a signature, however it is written.
const BRIEF_WORDS: usize = 3;
const WIDEST_GAP: usize = 3;
const SIGNING_WORDS: [&str; 8] =
    ["author", "authors", "by", "name", "student", "copyright", "login", "id"];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum TextKind {
    Code,
    /// A string in the code.
    Literal,
    Comment,
    /// Output, a message or a written answer.
    Prose,
    FileName,
}

pub struct Finder {
    pub spellings: Spellings,
    pub vocabulary: Arc<Vocabulary>,
}

/// A run of letters or of digits.
struct NamePiece {
    place: Range<usize>,
    plain: String,
    stripped: String,
}

impl Finder {
    /// In order of their starts. They may overlap.
    pub fn names_in(&self, line: &str, kind: TextKind) -> Vec<Range<usize>> {
        let piece = |place: Range<usize>| {
            let text = &line[place.clone()];
            let end = line.len() - line[place.end..].trim_start_matches(is_combining_mark).len();
            NamePiece { plain: plain(text), stripped: stripped(text), place: place.start..end }
        };
        let pieces = word_places(line).into_iter().map(piece).collect_vec();
        let is_signed = kind == TextKind::FileName
            || (kind != TextKind::Code
                && pieces.iter().any(|it| SIGNING_WORDS.contains(&&*it.plain)));
        let is_brief = kind == TextKind::Comment && pieces.len() <= BRIEF_WORDS;
        let mut found = Vec::new();
        for (index, first) in pieces.iter().enumerate() {
            let rest = &pieces[index..pieces.len().min(index + MOST_PIECES)];
            let is_near =
                |pair: &[NamePiece]| pair[1].place.start <= pair[0].place.end + WIDEST_GAP;
            let near = 1 + rest.windows(2).take_while(|pair| is_near(pair)).count();
            let run = (2..=near).rev().map(|length| &rest[..length]).find(|run| self.spells(run));
            let last = run.and_then(<[NamePiece]>::last);
            let is_name = || self.is_name(line, first, kind, is_signed, is_brief);
            let last = last.or_else(|| is_name().then_some(first));
            found.extend(last.map(|last| first.place.start..last.place.end));
        }
        if kind == TextKind::Comment || is_signed {
            found.extend(addresses(line));
        }
        found.sort_by_key(|place| place.start);
        found
    }

    /// Whether the pieces together are a name or an id, whichever of its words comes first.
    fn spells(&self, run: &[NamePiece]) -> bool {
        let Spellings { wholes, words, .. } = &self.spellings;
        let forms: [fn(&NamePiece) -> &str; 2] = [|it| &it.plain, |it| &it.stripped];
        forms.iter().any(|form| {
            let length: usize = run.iter().map(|it| form(it).len()).sum();
            let turned = |at: usize| run[at..].iter().chain(&run[..at]).map(form).join("");
            (wholes.iter().chain(words)).filter(|name| name.len() == length && length >= 3).any(
                |name| {
                    (0..if length < TELLING { 1 } else { run.len() }).any(|at| turned(at) == *name)
                },
            )
        })
    }

    fn is_name(
        &self,
        line: &str,
        piece: &NamePiece,
        kind: TextKind,
        is_signed: bool,
        is_brief: bool,
    ) -> bool {
        let Spellings { wholes, words, initialled, id_words, unspaced } = &self.spellings;
        let (text, word) = (&line[piece.place.clone()], &piece.plain);
        let is_word =
            words.contains(word) || (word.len() >= TELLING && words.contains(&piece.stripped));
        if wholes.contains(word) || (is_word && is_signed) {
            return true;
        }
        if is_number(word) {
            let is_long = word.len() >= STUDENT_NUMBER_DIGITS;
            return id_words.contains(word)
                || (is_long && (is_signed || kind == TextKind::Comment));
        }
        if word.is_empty() || self.vocabulary.contains(word) {
            return false;
        }
        let is_capitalised =
            text.starts_with(char::is_uppercase) && text.contains(char::is_lowercase);
        let starts_a_name = !line[..piece.place.start].ends_with(|c: char| c.is_alphanumeric());
        let looks_like_one = match kind {
            TextKind::Code => is_capitalised && starts_a_name,
            _ => {
                is_brief
                    || is_capitalised
                    || (word.len() > 1 && text.starts_with(char::is_uppercase))
            }
        };
        let is_login =
            line[piece.place.end..].starts_with(|c: char| c == '@' || c.is_ascii_digit());
        let is_an_end = |whole: &String, end: &str| {
            whole.strip_prefix(end).is_some_and(|rest| rest.len() > 1)
                || whole.strip_suffix(end).is_some_and(|rest| !rest.is_empty())
        };
        let ends_one = |shortest: usize| {
            let ends = [word, &piece.stripped].into_iter().filter(|it| it.len() >= shortest);
            ends.cartesian_product(unspaced).any(|(end, whole)| is_an_end(whole, end))
        };
        // Some scripts put no spaces between words.
        let inside = if text.is_ascii() { TELLING_INSIDE } else { TELLING_END };
        let is_written = matches!(kind, TextKind::Comment | TextKind::Prose) && is_capitalised;
        (is_word && (word.len() >= TELLING || looks_like_one))
            || (initialled.contains(word)
                && (word.len() >= TELLING
                    || is_login
                    || (is_signed || looks_like_one) && word.len() > 2))
            || wholes.iter().any(|whole| whole.len() >= inside && word.contains(whole))
            || words.iter().any(|own| own.len() >= TELLING_INSIDE && is_an_end(word, own))
            || (id_words.contains(word) && (is_signed || is_written))
            || (looks_like_one && ends_one(if is_signed { 2 } else { TELLING_END }))
            || (is_signed && ends_one(TELLING_END))
    }
}

/// Anybody's email address.
fn addresses(line: &str) -> impl Iterator<Item = Range<usize>> {
    let is_in_one = |c: char| c.is_alphanumeric() || matches!(c, '.' | '_' | '-' | '+');
    line.match_indices('@').filter_map(move |(at, _)| {
        let start = line[..at].trim_end_matches(is_in_one).len();
        let end = line.len() - line[at + 1..].trim_start_matches(is_in_one).len();
        (start < at && line[at..end].contains('.')).then_some(start..end)
    })
}
