//! Strings that differ from the expected text.

use similar::{DiffTag, TextDiff};

use super::Edit;
use super::EditKind::Literal;
use super::source::EditableSource;
use crate::lang::Lexeme;
use crate::prelude::*;

const NEW_LINE: &str = "\\n";
/// For each difference and string.
const PLACES_TRIED: usize = 2;
/// In a format, each with one that it is mistaken for.
const CONVERSIONS: [(&str, &str); 9] = [
    ("%d", "%f"),
    ("%d", "%ld"),
    ("%d", "%02d"),
    ("%2d", "%02d"),
    ("%f", "%d"),
    ("%f", "%lf"),
    ("%f", "%.2f"),
    ("%c", "%s"),
    ("%s", "%c"),
];

/// `differences` are pairs of lines: what was printed, and what was expected.
pub fn all(source: &EditableSource<'_>, differences: &[(&str, &str)]) -> Vec<Edit> {
    let mut edits = Vec::new();
    for at in source.logic().filter(|&at| source.tokens[at].kind == Lexeme::Literal) {
        let whole = source.at(at);
        let opened = whole.trim_start_matches(char::is_alphabetic);
        let Some(quote) = opened.chars().next().filter(|it| matches!(it, '"' | '\'')) else {
            continue;
        };
        let Some(own) = opened[1..].strip_suffix(quote) else { continue };
        let escaped = |text: &str| text.replace('\\', "\\\\").replace(quote, &format!("\\{quote}"));
        let mut texts = Vec::new();
        for (printed, expected) in differences {
            let (printed, expected) = (escaped(printed), escaped(expected));
            texts.extend(patched(own, &printed, &expected));
            texts.push(reworded(own, &printed, &expected));
        }
        if !differences.is_empty() && source.has_braces {
            texts
                .push(own.strip_suffix(NEW_LINE).map_or(format!("{own}{NEW_LINE}"), str::to_owned));
            texts.extend(own.strip_prefix(NEW_LINE).map(str::to_owned));
            texts.extend(own.strip_suffix(' ').map(|it| format!("{it}{NEW_LINE}")));
        }
        if source.has_braces {
            texts.extend(CONVERSIONS.map(|(old, new)| own.replace(old, new)));
        }
        let lead = &whole[..whole.len() - opened.len()];
        let literal = |text: String| {
            source.replace(Literal, at..at + 1, format!("{lead}{quote}{text}{quote}"))
        };
        edits.extend(texts.into_iter().filter(|text| text != own).map(literal));
    }
    edits
}

/// With the one stretch that differs replaced, where most of what surrounds it fits.
fn patched(own: &str, printed: &str, expected: &str) -> Vec<String> {
    let start = shared(printed.chars(), expected.chars());
    let end = shared(printed[start..].chars().rev(), expected[start..].chars().rev());
    let (old, new) = (&printed[start..printed.len() - end], &expected[start..expected.len() - end]);
    let (before, after) = (&printed[..start], &printed[printed.len() - end..]);
    let places = (0..=own.len()).filter(|&at| own.get(at..).is_some_and(|it| it.starts_with(old)));
    let fits = places.filter_map(|at| {
        let (head, tail) = (&own[..at], &own[at + old.len()..]);
        let fit =
            shared(head.chars().rev(), before.chars().rev()) + shared(tail.chars(), after.chars());
        // Beside a value that is filled in, nothing of the string need fit.
        let is_at_an_end = head.is_empty() || tail.is_empty() || tail == NEW_LINE;
        (fit + old.len() > 0 || is_at_an_end).then(|| (fit, format!("{head}{new}{tail}")))
    });
    let best = fits.sorted_by_key(|(fit, _)| std::cmp::Reverse(*fit)).take(PLACES_TRIED);
    best.map(|(_, text)| text).collect()
}

/// With every word that differs replaced.
fn reworded(own: &str, printed: &str, expected: &str) -> String {
    let diff = TextDiff::from_words(printed, expected);
    let changes = diff.ops().iter().filter(|it| it.tag() == DiffTag::Replace);
    changes.fold(own.to_owned(), |own, change| {
        let old: String = change.old_range().filter_map(|at| diff.old_slice(at)).collect();
        let new: String = change.new_range().filter_map(|at| diff.new_slice(at)).collect();
        own.replacen(&old, &new, 1)
    })
}

/// In bytes.
fn shared(one: impl Iterator<Item = char>, other: impl Iterator<Item = char>) -> usize {
    one.zip(other).take_while(|(a, b)| a == b).map(|(a, _)| a.len_utf8()).sum()
}
