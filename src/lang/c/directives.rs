//! Parts a source's preprocessor lines from its code, without running the preprocessor.

use std::ops::Range;

use super::profile::CPP_PROFILE;
use crate::lang::lexer::Token::{self, Mark, Text, Word};
use crate::prelude::*;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Include {
    pub name: String,
    pub is_quoted: bool,
    /// Of the name with its quotes or brackets.
    pub range: Range<usize>,
}

#[derive(Default)]
pub struct SplitSource<'a> {
    pub includes: Vec<Include>,
    pub macros: BTreeSet<&'a str>,
    /// Every word of their definitions.
    pub macro_words: BTreeSet<&'a str>,
    /// Without what `#if 0` leaves out.
    pub code: Vec<Token<'a>>,
    /// Where each token of `code` is.
    pub places: Vec<Range<usize>>,
    /// For each, whether it needs a macro that the file does not define, as under `#ifdef TEST`.
    pub is_optional: Vec<bool>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Branch {
    Taken,
    Optional,
    Skipped,
}

/// An open `#if`, and how many braces were open where it began.
type Conditional = (Branch, i32);

impl<'a> SplitSource<'a> {
    pub fn of(source: &'a str) -> Self {
        let (mut split, mut branches, mut depth) = (Self::default(), Vec::<Conditional>::new(), 0);
        let mut zeros = BTreeSet::new();
        let mut tokens = CPP_PROFILE.syntax.placed_tokens(source).peekable();
        while let Some((token, place)) = tokens.next() {
            // Nobody nests this deep, and a file that did would be slow to read.
            let is_in = |kind| branches.iter().take(64).any(|it| it.0 == kind);
            let is_skipped = is_in(Branch::Skipped);
            if token != Mark('#') {
                if !is_skipped {
                    depth += i32::from(token == Mark('{')) - i32::from(token == Mark('}'));
                    split.code.push(token);
                    split.places.push(place);
                    split.is_optional.push(is_in(Branch::Optional));
                }
                continue;
            }
            let end = line_end(source, place.start);
            let line = tokens.peeking_take_while(|(_, place)| place.start < end);
            let (words, places): (Vec<_>, Vec<_>) = line.unzip();
            match words[..] {
                [Word("if"), Word("0")] => branches.push((Branch::Skipped, depth)),
                [Word("if"), Word(name)]
                    if zeros.contains(name)
                        || !(split.macros.contains(name) || is_number(name)) =>
                {
                    branches.push((Branch::Optional, depth));
                }
                [Word("ifdef"), Word(name)]
                | [Word("if"), Word("defined"), Word(name)]
                | [Word("if"), Word("defined"), Mark('('), Word(name), Mark(')')]
                    if !split.macros.contains(name) =>
                {
                    branches.push((Branch::Optional, depth));
                }
                [Word("if" | "ifdef" | "ifndef"), ..] => branches.push((Branch::Taken, depth)),
                [Word("else" | "elif"), ..] => {
                    // Where each branch opens the same block, only one can be read.
                    if let Some((branch, before)) = branches.last_mut() {
                        *branch = if *before == depth { Branch::Taken } else { Branch::Skipped };
                    }
                }
                [Word("endif"), ..] => drop(branches.pop()),
                _ if is_skipped => {}
                [Word("include"), Text(_) | Mark('<'), ..] => {
                    split.includes.extend(include_at(&source[..end], places[1].start));
                }
                [Word("define"), Word(name), ..] => {
                    split.macros.insert(name);
                    zeros.extend(matches!(words[2..], [Word("0" | "false")]).then_some(name));
                    split.macro_words.extend(words[2..].iter().filter_map(word));
                }
                _ => {}
            }
        }
        split
    }
}

pub fn word<'a>(token: &Token<'a>) -> Option<&'a str> {
    if let Word(word) = token { Some(word) } else { None }
}

/// A backslash carries a line on.
fn line_end(source: &str, from: usize) -> usize {
    let ends = source[from..].match_indices(['\n', '\r']).map(|(at, _)| from + at);
    let is_carried_on = |at: &usize| ["\\", "\\\r"].iter().any(|it| source[..*at].ends_with(it));
    ends.into_iter().find(|at| !is_carried_on(at)).unwrap_or(source.len())
}

fn include_at(source: &str, start: usize) -> Option<Include> {
    let is_quoted = source[start..].starts_with('"');
    let inside = source[start..].strip_prefix(['"', '<'])?;
    let name = inside.split_once(if is_quoted { '"' } else { '>' })?.0;
    Some(Include { name: name.to_owned(), is_quoted, range: start..start + name.len() + 2 })
}

/// The `<headers>` that a source includes before it has anything else but comments.
pub fn leading_includes(source: &str) -> Vec<&str> {
    let (mut names, mut rest) = (Vec::new(), source);
    while let Some(line) = after_comments(rest).and_then(|it| it.strip_prefix('#')) {
        let opened = line.trim_start_matches([' ', '\t']).strip_prefix("include");
        let opened = opened.and_then(|it| it.trim_start_matches([' ', '\t']).strip_prefix('<'));
        let Some((name, after)) = opened.and_then(|it| it.split_once('>')) else { break };
        let tail = after.trim_start_matches([' ', '\t']);
        if !["\n", "\r\n", "//"].iter().any(|it| tail.starts_with(it)) {
            break;
        }
        names.push(name);
        rest = tail;
    }
    names
}

/// `None` where a backslash or a trigraph might move a comment's end.
fn after_comments(mut rest: &str) -> Option<&str> {
    loop {
        rest = rest.trim_start_matches([' ', '\t', '\r', '\n']);
        let (comment, after) = match rest.get(..2) {
            Some("//") => rest.split_once(['\n', '\r'])?,
            Some("/*") => rest[2..].split_once("*/")?,
            _ => return Some(rest),
        };
        if comment.contains('\\') || comment.contains("??/") {
            return None;
        }
        rest = after;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_includes_with_nothing_before_them_lead() {
        for (source, expected) in [
            (
                "/* a */ // b\n#include <map> // c\r\n # include<set>\nint a;\n#include <list>\n",
                "map set",
            ),
            ("#define NDEBUG\n#include <cassert>\n", ""),
            ("#include <map>\n#include \"a.h\"\n#include <set>\n", "map"),
            ("// a \\\n#include <map>\n", ""),
            ("// a ??/\n#include <map>\n", ""),
            ("#include <map> // a \\\n#include <set>\n", "map"),
            ("/*/ #include <map>\n*/", ""),
            ("#include <map> #include <set>\n", ""),
            ("#if 0\n#include <map>\n#endif\n", ""),
        ] {
            assert_eq!(leading_includes(source).join(" "), expected, "{source}");
        }
    }
}
