//! A Python source as a tree of statements, which is as far as listing and hiding need to parse it.

use std::iter::Peekable;
use std::ops::Range;

use crate::lang::indented::{self, IndentedLine};
use crate::lang::lexer::Token::{self, Mark, Text, Word};
use crate::lang::python::profile::PROFILE;
use crate::prelude::*;

/// As in Python itself.
const DEEPEST: usize = 100;

#[derive(Debug, Clone)]
pub struct PyStatement<'a> {
    /// Up to the colon, if it has a body.
    pub tokens: Vec<Token<'a>>,
    /// Each without its `@`.
    pub decorators: Vec<Vec<Token<'a>>>,
    pub body: Vec<PyStatement<'a>>,
    /// The bytes of `tokens`.
    pub head: Range<usize>,
    /// With its decorators and its body.
    pub span: Range<usize>,
}

impl<'a> PyStatement<'a> {
    /// Its first word, after any `async`.
    pub fn keyword(&self) -> &'a str {
        match self.tokens[..] {
            [Word("async"), Word(word), ..] | [Word(word), ..] => word,
            _ => "",
        }
    }

    /// The name of the function or class that it defines.
    pub fn defines(&self) -> Option<&'a str> {
        match self.tokens[..] {
            [Word("def" | "class"), Word(name), ..] | [_, Word("def"), Word(name), ..] => {
                Some(name)
            }
            _ => None,
        }
    }

    /// A function's parameters, or a class's bases.
    pub fn arguments(&self) -> Vec<&[Token<'a>]> {
        let open = self.tokens.iter().position(|it| *it == Mark('('));
        open.map_or_else(Vec::new, |open| items_in(&self.tokens[open..]))
    }

    /// Statement by statement, with its decorators and all that is inside it.
    pub fn lines(&self) -> Vec<&[Token<'a>]> {
        let own = self.decorators.iter().chain([&self.tokens]).map(Vec::as_slice);
        own.chain(self.body.iter().flat_map(Self::lines)).collect()
    }

    pub fn is_a_string(&self) -> bool {
        matches!(self.tokens[..], [Text(_)] | [Word("r" | "R" | "u"), Text(_)])
    }

    /// The names that it binds, if it is a `with` that opens a file only to assign them.
    pub fn read_from_file(&self) -> Option<Vec<&'a str>> {
        let opens = self.keyword() == "with" && self.tokens.contains(&Word("open"));
        let bound =
            self.body.iter().map(|it| assignment(&it.tokens).filter(|_| it.body.is_empty()));
        let bound: Vec<_> = opens.then(|| bound.map(|it| Some(it?.0)).collect::<Option<_>>())??;
        Some(bound.concat())
    }

    pub fn is_main_guard(&self) -> bool {
        self.keyword() == "if" && self.tokens.contains(&Text("__main__"))
    }
}

pub fn parse(source: &str) -> Vec<PyStatement<'_>> {
    let mut lines = indented::statements(&PROFILE.syntax, source).into_iter().peekable();
    let mut statements = Vec::new();
    while lines.peek().is_some() {
        statements.extend(block(&mut lines, 0));
    }
    statements
}

pub fn line_at(source: &str, byte: usize) -> usize {
    source[..byte].matches('\n').count() + 1
}

/// The line of a bracket that has no partner, which would make the rest of the source misread.
pub fn stray_bracket(source: &str) -> Option<usize> {
    let mut open = Vec::new();
    for (token, place) in PROFILE.syntax.placed_tokens(source) {
        match token {
            Mark('(' | '[' | '{') => open.push(place.start),
            Mark(')' | ']' | '}') if open.pop().is_none() => {
                return Some(line_at(source, place.start));
            }
            _ => {}
        }
    }
    open.first().map(|at| line_at(source, *at))
}

fn block<'a>(
    lines: &mut Peekable<impl Iterator<Item = IndentedLine<'a>>>,
    depth: usize,
) -> Vec<PyStatement<'a>> {
    let (mut statements, mut decorators) = (Vec::new(), Vec::new());
    let own = lines.peek().map_or(0, |line| line.indent);
    while let Some(line) = lines.next_if(|line| line.indent >= own) {
        if line.tokens[0] == Mark('@') {
            decorators.push(line);
            continue;
        }
        let has_body =
            depth < DEEPEST && lines.peek().is_some_and(|next| next.indent > line.indent);
        let body = if has_body { block(lines, depth + 1) } else { Vec::new() };
        let end = body.last().map_or(line.place.end, |last| last.span.end);
        let span = decorators.first().unwrap_or(&line).place.start..end;
        let decorators = decorators.drain(..).map(|it| it.tokens[1..].to_vec()).collect();
        statements.push(PyStatement {
            tokens: line.tokens,
            decorators,
            body,
            head: line.place,
            span,
        });
    }
    statements
}

/// Each token, and how many brackets are around it. A bracket is outside itself.
pub fn with_depths<'a>(tokens: &[Token<'a>]) -> impl Iterator<Item = (Token<'a>, usize)> {
    tokens.iter().scan(0_usize, |depth, token| {
        *depth = depth.saturating_sub(usize::from(matches!(token, Mark(')' | ']' | '}'))));
        let own = *depth;
        *depth += usize::from(matches!(token, Mark('(' | '[' | '{')));
        Some((*token, own))
    })
}

/// Where the bracket that `tokens` start with is closed.
pub fn closing(tokens: &[Token<'_>]) -> usize {
    with_depths(tokens).skip(1).position(|(_, depth)| depth == 0).map_or(tokens.len(), |at| at + 1)
}

/// What is between the commas of the brackets that `tokens` start with.
pub fn items_in<'t, 'a>(tokens: &'t [Token<'a>]) -> Vec<&'t [Token<'a>]> {
    split(tokens.get(1..closing(tokens)).unwrap_or_default(), Mark(','))
}

/// At each `separator` outside brackets.
pub fn split<'t, 'a>(tokens: &'t [Token<'a>], separator: Token<'_>) -> Vec<&'t [Token<'a>]> {
    let cuts = with_depths(tokens).positions(|it| it == (separator, 0)).chain([tokens.len()]);
    let piece = |start: &mut usize, end| Some(&tokens[std::mem::replace(start, end + 1)..end]);
    cuts.scan(0, piece).filter(|it| !it.is_empty()).collect()
}

/// The name with dots that `tokens` start with, and the tokens after it.
pub fn dotted<'t, 'a>(mut tokens: &'t [Token<'a>]) -> (Vec<&'a str>, &'t [Token<'a>]) {
    let mut names = Vec::new();
    while let [Word(name), rest @ ..] = tokens {
        names.push(*name);
        match rest {
            [Mark('.'), more @ ..] => tokens = more,
            _ => return (names, rest),
        }
    }
    (names, tokens)
}

pub fn words<'a>(tokens: &[Token<'a>]) -> impl Iterator<Item = &'a str> {
    tokens.iter().filter_map(|it| if let Word(word) = it { Some(*word) } else { None })
}

pub fn strings<'a>(tokens: &[Token<'a>]) -> impl Iterator<Item = &'a str> {
    tokens.iter().filter_map(|it| if let Text(text) = it { Some(*text) } else { None })
}

/// The names that an assignment binds, and its value.
pub fn assignment<'t, 'a>(tokens: &'t [Token<'a>]) -> Option<(Vec<&'a str>, &'t [Token<'a>])> {
    let is_plain = |at: usize| {
        tokens.get(at + 1) != Some(&Mark('='))
            && !matches!(tokens[at - 1], Mark('=' | '!' | '<' | '>'))
    };
    let before_lambda = with_depths(tokens).take_while(|it| *it != (Word("lambda"), 0));
    let signs = before_lambda.positions(|it| it == (Mark('='), 0));
    let last = signs.filter(|at| *at > 0 && is_plain(*at)).last()?;
    let targets = *split(&tokens[..last], Mark(':')).first()?;
    let is_whole = with_depths(targets).all(|it| it.0 != Mark('.'))
        && !targets.windows(2).any(|it| matches!(it, [Word(_), Mark('[' | '(')]));
    is_whole.then(|| (words(targets).collect(), &tokens[last + 1..]))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn shape(statements: &[PyStatement<'_>]) -> String {
        let one = |it: &PyStatement<'_>| match it.body.is_empty() {
            true => it.keyword().to_owned(),
            false => {
                format!("{}{}({})", "@".repeat(it.decorators.len()), it.keyword(), shape(&it.body))
            }
        };
        statements.iter().map(one).join(" ")
    }

    #[test]
    fn blocks_follow_indentation_whatever_brackets_strings_and_comments_hold() {
        let source = "class A:\n\t@d(1,\n2)\n\tasync def f(a: int): x; y\n# c\n\tz = '''\ndef g():\n'''\n\
                      if n := 1:\n  a = \\\n3\nb: int = 2\n";
        assert_eq!(shape(&parse(source)), "class(@def(x y) z) if(a) b");
        assert_eq!(stray_bracket("a\nb = (\n"), Some(2));
    }

    proptest! {
        #![proptest_config(crate::seeded(256))]

        #[test]
        fn statements_of_any_text_are_in_order_and_apart(
            source in "(def f|class|if|[ \n\t:;@=#'\"é\\\\]|\\(\\)|\n  |x){0,40}",
        ) {
            fn check(statements: &[PyStatement<'_>], source: &str) -> bool {
                statements.iter().tuple_windows().all(|(a, b)| a.span.end <= b.span.start)
                    && statements.iter().all(|it| {
                        assignment(&it.tokens);
                        source.get(it.span.clone()).is_some() && check(&it.body, source)
                    })
            }
            prop_assert!(check(&parse(&source), &source));
        }
    }
}
