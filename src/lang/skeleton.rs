//! Tells finished code from a starter file that students are meant to finish.

use super::lexer::Token::{self, Mark, Text, Word};
use super::lexer::{Lexeme, Syntax};
use crate::prelude::*;

/// A driver's comments speak of "your code" and of what to "implement" too, so those do not count.
const MARKERS: [&str; 7] =
    ["write this", "complete this", "todo", "fixme", "code here", "goes here", "fill in"];

/// Words that a body may hold and still do nothing.
const FILLERS: &str = "return null false true new int long double boolean let mut None Some Ok Self \
                       String Vec vec List ArrayList HashMap Optional Default default empty of";
/// Words that start a body's refusal to do anything.
const REFUSALS: [&str; 4] = ["throw", "todo", "unimplemented", "panic"];
/// In tokens.
const LONGEST_STUB: usize = 30;
const ITEMS: [&str; 7] = ["class", "record", "enum", "struct", "trait", "impl", "mod"];
const NOT_FUNCTIONS: [&str; 7] = ["if", "for", "while", "switch", "catch", "match", "try"];

/// Whether a comment has any of the `phrases`, which are in lower case.
pub fn comments_say(syntax: &Syntax, source: &str, phrases: &[&str]) -> bool {
    let comments = syntax.lex(source).filter(|(kind, _)| *kind == Lexeme::Comment);
    let mut comments = comments.map(|(_, text)| text.to_lowercase());
    comments.any(|text| phrases.iter().any(|words| text.contains(words)))
}

/// Whether `copy` does work that `original` leaves undone, rather than merely differs from it.
pub fn fills_in(syntax: &Syntax, original: &str, copy: &str) -> bool {
    let (theirs, own) = (syntax.tokens(original), syntax.tokens(copy));
    let (their_logic, finished) = (logic(&theirs), bodies(&own));
    let is_invited = their_logic == 0 || comments_say(syntax, original, &MARKERS);
    let stubs = |bodies: &[(&str, &[Token<'_>])], name: &str| {
        bodies.iter().filter(|(own, body)| *own == name && is_stub(body)).count()
    };
    let unfinished = bodies(&theirs);
    (is_invited && logic(&own) > their_logic)
        || finished
            .iter()
            .any(|(name, body)| !is_stub(body) && stubs(&unfinished, name) > stubs(&finished, name))
}

/// Whether its main does nothing yet.
pub fn has_blank_main(syntax: &Syntax, source: &str) -> bool {
    let tokens = syntax.tokens(source);
    let mains = bodies(&tokens).into_iter().filter(|(name, _)| *name == "main");
    mains.map(|(_, body)| is_stub(body)).all_equal_value() == Ok(true)
}

/// Whether it has a function that does nothing yet, and says that it is to be written.
pub fn is_unfinished(syntax: &Syntax, source: &str) -> bool {
    let tokens = syntax.tokens(source);
    let is_marked = comments_say(syntax, source, &MARKERS);
    let is_blank = |body: &[Token<'_>]| {
        matches!(body, [Word("todo" | "unimplemented"), ..]) || (is_marked && is_stub(body))
    };
    bodies(&tokens).into_iter().any(|(_, body)| is_blank(body))
}

/// Each function's name and body, but for those inside another.
fn bodies<'t, 'a>(tokens: &'t [Token<'a>]) -> Vec<(&'a str, &'t [Token<'a>])> {
    let (mut found, mut heading, mut at) = (Vec::new(), 0, 0);
    while let Some(token) = tokens.get(at) {
        at += 1;
        if *token == Mark('{')
            && let Some(name) = function_in(&tokens[heading..at])
        {
            let body = &tokens[at..][..block_length(&tokens[at..])];
            found.push((name, body));
            at += body.len();
        }
        if matches!(token, Mark('{' | '}' | ';')) {
            heading = at;
        }
    }
    found
}

fn function_in<'a>(heading: &[Token<'a>]) -> Option<&'a str> {
    let keyword = heading.windows(2).find_map(|pair| match *pair {
        [Word("fn"), Word(name)] => Some(name),
        _ => None,
    });
    let called = heading.windows(2).rev().find_map(|pair| match *pair {
        [Word(name), Mark('(')] if !NOT_FUNCTIONS.contains(&name) => Some(name),
        _ => None,
    });
    let is_another_item = |token: &Token<'_>| matches!(token, Word(word) if ITEMS.contains(word));
    keyword.or(called.filter(|_| !heading.iter().any(is_another_item)))
}

/// How many of the tokens after a `{` come before its `}`.
fn block_length(tokens: &[Token<'_>]) -> usize {
    let mut depth = 1;
    let closes = |token: &Token<'_>| {
        depth += i32::from(*token == Mark('{')) - i32::from(*token == Mark('}'));
        depth == 0
    };
    tokens.iter().position(closes).unwrap_or(tokens.len())
}

/// It holds only what the compiler insists on.
fn is_stub(body: &[Token<'_>]) -> bool {
    let is_local = |word: &str| {
        body.windows(3).any(|it| matches!(it, [Word(_), Word(name), Mark('=')] if *name == word))
    };
    let is_filler = |token: &Token<'_>| match token {
        Word(word) => {
            word.starts_with(char::is_numeric)
                || is_local(word)
                || FILLERS.split(' ').contains(word)
        }
        _ => true,
    };
    (body.len() <= LONGEST_STUB && body.iter().all(is_filler))
        || matches!(body[0], Word(first) if REFUSALS.contains(&first))
}

/// How many operators, calls and assignments there are. A skeleton has fewer than finished work,
/// if the `throw` and the `-1` that fill its gaps are not counted.
pub fn logic(tokens: &[Token<'_>]) -> usize {
    let of_statement = |statement: &[Token<'_>]| {
        let counted = statement.split(|token| *token == Word("throw")).next().unwrap_or_default();
        let is_logic = |pair: &&[Token<'_>]| match pair {
            [Word("return") | Mark('='), Mark('-')] => false,
            [_, Mark(mark)] => "+-*/%<>=!&|^?([".contains(*mark),
            _ => false,
        };
        // A variable that is given a constant holds nothing of the answer yet.
        let is_constant = matches!(counted, [.., Mark('='), Word(_) | Text(_)]);
        counted.windows(2).filter(is_logic).count().saturating_sub(usize::from(is_constant))
    };
    tokens.split(|token| *token == Mark(';')).map(of_statement).sum()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lang::profiles;

    #[test]
    fn a_copy_fills_in_only_what_the_original_leaves_undone() {
        for (original, copy, expected) in [
            ("class A { int f() { return 0; } }", "class A { int f() { return n; } }", true),
            ("class A { void f(int a) {} }", "class A { void f(int a) { n = a; } }", true),
            ("impl A { fn f() -> u8 { todo!() } }", "impl A { fn f() -> u8 { N } }", true),
            ("int f() { int sum = 0; return sum; }", "int f() { return n; }", true),
            ("class A { }", "class A { int f() { return n; } }", true),
            ("void f() { g(); /* TODO */ }", "void f() { g(); h(); }", true),
            ("void f() { g(); /* Tests your code */ }", "void f() { g(); h(); }", false),
            ("int f() { return n; }", "int f() { return n + 1; } int g() { return n; }", false),
            (
                "class A { A() {} A(int a) { n = a; } }",
                "class A { A() {} A(int a) { n = -a; } }",
                false,
            ),
        ] {
            for profile in profiles().filter(|it| it.syntax.block_comment.is_some()) {
                assert_eq!(fills_in(&profile.syntax, original, copy), expected, "{original}");
            }
        }
    }
}
