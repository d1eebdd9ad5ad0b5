//! The names that a Java file uses.

use std::borrow::Cow;

use super::profile::PROFILE;
use crate::lang::lexer::Token;
use crate::lang::lexer::Token::{Mark, Word};
use crate::prelude::*;

/// Dotted names are followed this far, which bounds the work on a very long one.
const LONGEST_NAME: usize = 300;

/// Every name, and every start of a dotted name: `a`, `a.b`, `a.b.C`.
pub fn mentions(source: &str) -> BTreeSet<String> {
    let source = without_unicode_escapes(source);
    let tokens = PROFILE.syntax.tokens(&source);
    let (mut name, mut mentions) = (String::new(), BTreeSet::new());
    for (at, token) in tokens.iter().enumerate() {
        let Word(word) = token else { continue };
        match tokens[..at] {
            [.., Word(_), Mark('.')] if name.len() < LONGEST_NAME => name.push('.'),
            _ => name.clear(),
        }
        name.push_str(word);
        if !mentions.contains(&name) {
            mentions.insert(name.clone());
        }
    }
    mentions
}

/// The dotted name that `tokens` start with.
pub fn dotted(tokens: &[Token<'_>]) -> String {
    let mut parts = Vec::new();
    for pair in tokens.chunks(2).take(64) {
        match pair[0] {
            Word(word) => parts.push(word),
            Mark('*') => parts.push("*"),
            _ => break,
        }
        if pair.get(1) != Some(&Mark('.')) {
            break;
        }
    }
    parts.join(".")
}

/// Java replaces `\u0041` with `A` before it reads anything else.
pub fn without_unicode_escapes(source: &str) -> Cow<'_, str> {
    if !source.contains("\\u") {
        return Cow::Borrowed(source);
    }
    let mut plain = String::with_capacity(source.len());
    let mut rest = source;
    while let Some((before, after)) = rest.split_once('\\') {
        plain.push_str(before);
        let digits = after.trim_start_matches('u');
        let code = digits.get(..4).filter(|_| digits.len() < after.len());
        let escaped = code.and_then(|code| char::from_u32(u32::from_str_radix(code, 16).ok()?));
        plain.push(escaped.unwrap_or('\\'));
        rest = match escaped {
            Some(_) => &digits[4..],
            None => after.strip_prefix('\\').inspect(|_| plain.push('\\')).unwrap_or(after),
        };
    }
    Cow::Owned(plain + rest)
}
