//! One source as its language's lexical table shows it: tokens, brackets and statements.

use std::ops::Range;

use super::{Edit, EditKind};
use crate::lang::{Lexeme, Syntax};

pub const ONE_LEVEL: &str = "    ";
/// Longest first.
const OPERATORS: &str =
    "..= <<= >>= <= >= == != && || ++ -- += -= *= /= %= // .. -> => :: << >> **";
/// The first words of lines that hold no logic.
const PREAMBLE: [&str; 7] = ["import", "from", "package", "use", "using", "#", "@"];

/// Places among a source's tokens.
pub type TokenSpan = Range<usize>;

pub struct PlacedToken<'a> {
    pub kind: Lexeme,
    pub text: &'a str,
    /// In bytes.
    pub place: Range<usize>,
    /// From 1.
    pub line: usize,
    /// For a bracket, the one that matches it.
    pub partner: Option<usize>,
    /// The innermost bracket around it.
    pub inside: Option<usize>,
}

pub struct EditableSource<'a> {
    pub text: &'a str,
    pub syntax: &'a Syntax,
    pub tokens: Vec<PlacedToken<'a>>,
    /// Otherwise blocks are shown by indentation, and lines end statements.
    pub has_braces: bool,
}

pub fn is_type(word: &str) -> bool {
    word.starts_with(char::is_uppercase) && word.contains(char::is_lowercase)
}

impl<'a> EditableSource<'a> {
    pub fn new(text: &'a str, syntax: &'a Syntax) -> Self {
        let (mut tokens, mut open) = (Vec::<PlacedToken<'a>>::new(), Vec::<usize>::new());
        let (mut end, mut line) = (0, 1);
        for (kind, piece) in syntax.lex(text) {
            let (start, own_line) = (end, line);
            (end, line) = (end + piece.len(), line + piece.matches('\n').count());
            let is_taken = tokens.last().is_some_and(|last| last.place.end > start);
            if is_taken || matches!(kind, Lexeme::Space | Lexeme::Comment) {
                continue;
            }
            let operator = OPERATORS.split(' ').find(|it| text[start..].starts_with(it));
            let piece = operator.map_or(piece, |it| &text[start..start + it.len()]);
            let closes = |opening: &mut usize| {
                matches!((tokens[*opening].text, piece), ("(", ")") | ("[", "]") | ("{", "}"))
            };
            let (partner, index) = (open.pop_if(closes), tokens.len());
            partner.iter().for_each(|&opening| tokens[opening].partner = Some(index));
            let (place, inside) = (start..start + piece.len(), open.last().copied());
            tokens.push(PlacedToken { kind, text: piece, place, line: own_line, partner, inside });
            open.extend(matches!(piece, "(" | "[" | "{").then_some(index));
        }
        let mut source = Self { text, syntax, tokens, has_braces: true };
        let ends_a_line =
            |mark| source.all().any(|at| source.at(at) == mark && source.ends_line(at));
        source.has_braces =
            syntax.block_comment.is_some() || (ends_a_line(";") && ends_a_line("{"));
        source
    }

    pub fn all(&self) -> TokenSpan {
        0..self.tokens.len()
    }

    /// All but imports and the like.
    pub fn logic(&self) -> impl Iterator<Item = usize> {
        let mut is_preamble = false;
        self.all().filter(move |&at| {
            if self.starts_line(at) {
                is_preamble = PREAMBLE.contains(&self.at(at)) && self.at(at + 1) != "define";
            }
            !is_preamble
        })
    }

    /// Empty past the end.
    pub fn at(&self, index: usize) -> &'a str {
        self.tokens.get(index).map_or("", |token| token.text)
    }

    pub fn before(&self, index: usize) -> &'a str {
        index.checked_sub(1).map_or("", |index| self.at(index))
    }

    pub fn starts_line(&self, index: usize) -> bool {
        index == 0 || self.ends_line(index - 1)
    }

    pub fn ends_line(&self, index: usize) -> bool {
        index + 1 >= self.tokens.len() || self.gap_before(index + 1).contains('\n')
    }

    pub fn gap_before(&self, index: usize) -> &'a str {
        let start = index.checked_sub(1).map_or(0, |before| self.tokens[before].place.end);
        &self.text[start..self.tokens[index].place.start]
    }

    /// Of the line that the token is on.
    pub fn indentation(&self, index: usize) -> &'a str {
        let line = &self.text[self.line_start(index)..];
        &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
    }

    pub fn line_start(&self, index: usize) -> usize {
        self.text[..self.tokens[index].place.start].rfind('\n').map_or(0, |at| at + 1)
    }

    /// A word that is neither a keyword nor a number.
    pub fn is_name(&self, index: usize) -> bool {
        let is_word = self.tokens.get(index).is_some_and(|token| token.kind == Lexeme::Word);
        is_word && !self.is_number(index) && !self.syntax.is_keyword(self.at(index))
    }

    pub fn is_number(&self, index: usize) -> bool {
        self.at(index).starts_with(|c: char| c.is_ascii_digit())
    }

    /// Whether a value may end with this token.
    pub fn ends_value(&self, index: usize) -> bool {
        let is_literal = self.tokens.get(index).is_some_and(|it| it.kind == Lexeme::Literal);
        is_literal
            || self.is_name(index)
            || self.is_number(index)
            || matches!(self.at(index), ")" | "]")
    }

    /// Whether it stands in round or square brackets, or in the braces of a value.
    pub fn is_bracketed(&self, index: usize) -> bool {
        self.tokens[index].inside.is_some_and(|open| !self.has_braces || self.at(open) != "{")
    }

    /// The token after this one, and after all that it opens.
    pub fn skip(&self, index: usize) -> usize {
        let partner = self.tokens.get(index).and_then(|it| it.partner);
        partner.map_or(index, |partner| partner.max(index)) + 1
    }

    /// The span must hold a token.
    pub fn bytes(&self, span: &TokenSpan) -> Range<usize> {
        self.tokens[span.start].place.start..self.tokens[span.end - 1].place.end
    }

    pub fn text_of(&self, span: &TokenSpan) -> &'a str {
        &self.text[self.bytes(span)]
    }

    pub fn replace(&self, kind: EditKind, span: TokenSpan, text: impl Into<String>) -> Edit {
        Edit { kind, place: self.bytes(&span), text: text.into() }
    }

    pub fn append(&self, kind: EditKind, after: usize, text: impl Into<String>) -> Edit {
        let end = self.tokens[after].place.end;
        Edit { kind, place: end..end, text: text.into() }
    }

    /// A statement after this token, indented as the line of the token `like`.
    pub fn add_line(&self, kind: EditKind, after: usize, like: usize, statement: &str) -> Edit {
        let text = format!("\n{}{statement}{}", self.indentation(like), self.statement_end());
        let mut end = self.tokens[after].place.end;
        let rest = self.text[end..].split('\n').next().unwrap_or_default();
        // A comment stays with its own line.
        if self.ends_line(after) && rest.trim_start().starts_with(self.syntax.line_comment) {
            end += rest.len();
        }
        Edit { kind, place: end..end, text }
    }

    pub fn statement_end(&self) -> &'static str {
        if self.has_braces { ";" } else { "" }
    }

    /// Its words for true and false.
    pub fn truth_values(&self) -> [&'static str; 2] {
        if self.syntax.is_keyword("True") { ["True", "False"] } else { ["true", "false"] }
    }

    /// As one edit, if they are in order and apart.
    pub fn together(&self, edits: impl IntoIterator<Item = Edit>) -> Option<Edit> {
        let mut edits = edits.into_iter();
        let first = edits.next()?;
        edits.try_fold(first, |so_far, next| {
            let between = self.text.get(so_far.place.end..next.place.start)?;
            let text = [&so_far.text, between, &next.text].concat();
            Some(Edit { kind: so_far.kind, place: so_far.place.start..next.place.end, text })
        })
    }

    /// With the space that would be left over, and with its lines if it fills them.
    pub fn remove(&self, kind: EditKind, span: TokenSpan) -> Edit {
        let Range { start, end } = self.bytes(&span);
        let place = match (self.starts_line(span.start), self.ends_line(span.end - 1)) {
            (true, true) => {
                let rest = self.text[end..].find('\n').map_or(self.text.len(), |at| end + at + 1);
                self.line_start(span.start)..rest
            }
            (false, is_last) if is_last || self.gap_before(span.end).is_empty() => {
                start - self.gap_before(span.start).len()..end
            }
            _ => start..self.tokens[span.end].place.start,
        };
        Edit { kind, place, text: String::new() }
    }

    /// `first` comes before `second`.
    pub fn swap(&self, kind: EditKind, first: &TokenSpan, second: &TokenSpan) -> Edit {
        let between = &self.text[self.bytes(first).end..self.bytes(second).start];
        let text = [self.text_of(second), between, self.text_of(first)].concat();
        self.replace(kind, first.start..second.end, text)
    }

    /// The whole source as simple statements, the headings of blocks, and closing braces.
    pub fn statements(&self) -> Vec<TokenSpan> {
        let is_last = |&at: &usize| match self.has_braces {
            true if self.at(at) == "}" || self.at(at + 1) == "}" => true,
            true => matches!(self.at(at), ";" | "{") && !self.is_bracketed(at),
            false => {
                let is_open =
                    self.is_bracketed(at) || matches!(self.at(at), "(" | "[" | "{" | "\\");
                self.ends_line(at) && !is_open
            }
        };
        let mut start = 0;
        self.all().filter(is_last).map(|at| std::mem::replace(&mut start, at + 1)..at + 1).collect()
    }
}
