//! Tells finished code from a starter file that students are meant to finish.

use super::indented::{IndentedLine, block_of, headings_of, statements};
use super::lexer::Token::{self, Mark, Text, Word};
use super::lexer::{Lexeme, Syntax};
use crate::prelude::*;

/// A driver's comments speak of "your code" and of what to "implement" too, so those do not count.
const MARKERS: [&str; 7] =
    ["write this", "complete this", "todo", "fixme", "code here", "goes here", "fill in"];

/// Words that a body may hold and still do nothing.
const FILLERS: &str = "return null false true new int long double boolean let mut None Some Ok Self \
                       String Vec vec List ArrayList HashMap Optional Default default empty of \
                       True False";
/// Words that start a body's refusal to do anything.
const REFUSALS: [&str; 4] = ["throw", "todo", "unimplemented", "panic"];
/// In tokens.
const LONGEST_STUB: usize = 30;
const ITEMS: [&str; 7] = ["class", "record", "enum", "struct", "trait", "impl", "mod"];
const NOT_FUNCTIONS: [&str; 7] = ["if", "for", "while", "switch", "catch", "match", "try"];

/// Whether a comment has any of the `phrases`, which are in lower case.
pub fn comments_say(syntax: &Syntax, source: &str, phrases: &[&str]) -> bool {
    let is_a_docstring = |text: &str| ["\"\"\"", "'''"].iter().any(|it| text.starts_with(it));
    let comments = syntax.lex(source).filter(|(kind, text)| {
        *kind == Lexeme::Comment || (is_indented(syntax) && is_a_docstring(text))
    });
    let mut comments = comments.map(|(_, text)| text.to_lowercase());
    comments.any(|text| phrases.iter().any(|words| text.contains(words)))
}

/// Whether `copy` does work that `original` leaves undone, rather than merely differs from it.
pub fn fills_in(syntax: &Syntax, original: &str, copy: &str) -> bool {
    let (theirs, own) = (SourceProgress::of(syntax, original), SourceProgress::of(syntax, copy));
    let is_invited = theirs.logic == 0 || comments_say(syntax, original, &MARKERS);
    let is_filled_in =
        |it: &FunctionState<'_>| !it.is_stub && theirs.stubs(it.name) > own.stubs(it.name);
    (is_invited && own.logic > theirs.logic) || own.functions.iter().any(is_filled_in)
}

/// Whether its main does nothing yet.
pub fn has_blank_main(syntax: &Syntax, source: &str) -> bool {
    let functions = SourceProgress::of(syntax, source).functions;
    functions.iter().filter(|it| it.name == "main").map(|it| it.is_stub).all_equal_value()
        == Ok(true)
}

/// Whether it has a function that does nothing yet, and says that it is to be written.
pub fn is_unfinished(syntax: &Syntax, source: &str) -> bool {
    let is_marked = comments_say(syntax, source, &MARKERS);
    let functions = SourceProgress::of(syntax, source).functions;
    functions.iter().any(|it| it.says_so || (is_marked && it.is_stub))
}

/// How much of a source is written.
struct SourceProgress<'a> {
    /// But for those inside another.
    functions: Vec<FunctionState<'a>>,
    /// See [`logic`].
    logic: usize,
}

struct FunctionState<'a> {
    name: &'a str,
    is_stub: bool,
    /// Its code, and no mere comment, says that it is to be written.
    says_so: bool,
}

impl<'a> SourceProgress<'a> {
    fn of(syntax: &Syntax, source: &'a str) -> Self {
        if is_indented(syntax) {
            return Self::of_indented(&statements(syntax, source));
        }
        let tokens = syntax.tokens(source);
        let state = |(name, body): (&'a str, &[Token<'a>])| {
            let says_so = matches!(body, [Word("todo" | "unimplemented"), ..]);
            FunctionState { name, is_stub: is_stub(body), says_so }
        };
        Self { functions: bodies(&tokens).into_iter().map(state).collect(), logic: logic(&tokens) }
    }

    fn of_indented(lines: &[IndentedLine<'a>]) -> Self {
        let has_main = lines.iter().any(|line| line.function() == Some("main"));
        let state = |(at, line): (usize, &IndentedLine<'a>)| {
            let is_a_guard = !has_main && line.starts_with("if") && line.has("__name__");
            let name = line.function().or(is_a_guard.then_some("main"))?;
            if headings_of(lines, at).any(|it| lines[it].function().is_some()) {
                return None;
            }
            // As a language with braces would have it.
            let spelt = |it: &IndentedLine<'a>| match it.tokens[..] {
                [Text(_) | Word("pass")] => Vec::new(),
                [Word(_), Mark('='), ..] => [&[Word("let")], &it.tokens[..]].concat(),
                [Word("raise"), ref rest @ ..] => [&[Word("throw")], rest].concat(),
                _ => it.tokens.clone(),
            };
            let body = block_of(lines, at).iter().flat_map(spelt).collect_vec();
            // In a class, it may be for a subclass to write.
            let says_so = line.parent.is_none()
                && matches!(body[..], [Word("throw"), Word("NotImplementedError"), ..]);
            Some(FunctionState { name, is_stub: is_stub(&body), says_so })
        };
        let counted = lines.iter().filter(|line| !line.starts_with("raise"));
        Self {
            functions: lines.iter().enumerate().filter_map(state).collect(),
            logic: counted.map(|line| logic(&line.tokens)).sum(),
        }
    }

    fn stubs(&self, name: &str) -> usize {
        self.functions.iter().filter(|it| it.name == name && it.is_stub).count()
    }
}

/// Its blocks have no braces.
fn is_indented(syntax: &Syntax) -> bool {
    syntax.is_keyword("elif") && syntax.is_keyword("def")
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

    #[test]
    fn a_starter_without_braces_is_told_from_finished_code() {
        let syntax = &profiles().find(|it| is_indented(&it.syntax)).unwrap().syntax;
        let finished = "def f(n):\n    return n + 1\n";
        for body in [
            "pass",
            "...",
            "raise NotImplementedError()",
            "return False",
            "'''Adds.'''",
            "t = []\n    return t",
        ] {
            let starter = &format!("def f(n):\n    {body}\n");
            assert!(fills_in(syntax, starter, finished), "{body}");
            assert!(!fills_in(syntax, finished, starter), "{body}");
            assert!(is_unfinished(syntax, &format!("# TODO\n{starter}")), "{body}");
            assert_eq!(is_unfinished(syntax, starter), body.starts_with("raise"), "{body}");
            assert!(
                has_blank_main(syntax, &format!("def main():\n    {body}\nmain()\n")),
                "{body}"
            );
        }
        assert!(!fills_in(syntax, finished, "def f(n):\n    return n + 2 * n\n"));
        assert!(is_unfinished(syntax, "def f():\n    '''Your code here'''\n"));
        assert!(!is_unfinished(syntax, "class A:\n    def f(self): raise NotImplementedError\n"));
        assert!(has_blank_main(syntax, "if __name__ == '__main__': pass"));
        assert!(!has_blank_main(syntax, "def main(): run()\nif __name__ == '__main__': main()"));
    }
}
