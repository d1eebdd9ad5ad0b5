//! Tells code from comments and literals, by a language's table.
//!
//! It accepts any text and loses none, since code that does not compile must be read too.

use std::ops::Range;

use unicode_normalization::char::is_combining_mark;

pub struct Syntax {
    /// With spaces between them.
    pub keywords: &'static str,
    /// Empty if it is not known.
    pub line_comment: &'static str,
    /// How one opens and closes.
    pub block_comment: Option<(&'static str, &'static str)>,
    pub comments_nest: bool,
    /// Each mark that opens and closes a string, longest first, and whether that may span lines.
    pub quotes: &'static [(&'static str, bool)],
    /// Words that start a string with no escapes, fenced by any number of `#`; or, if the word
    /// ends in `R`, as in `R"fence(text)fence"`.
    pub raw_prefixes: &'static [&'static str],
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Lexeme {
    Space,
    Comment,
    /// A string or character literal.
    Literal,
    /// A name, keyword or number.
    Word,
    /// Any other character.
    Mark,
}

/// What is left of the code without its spacing and comments.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Token<'a> {
    Word(&'a str),
    /// The inside of a literal, escapes and all.
    Text(&'a str),
    Mark(char),
}

impl Syntax {
    /// The whole of `source`, piece by piece.
    pub fn lex<'a>(&self, mut source: &'a str) -> impl Iterator<Item = (Lexeme, &'a str)> {
        std::iter::from_fn(move || {
            let (kind, length) = self.first_piece(source)?;
            let (piece, rest) = source.split_at(length);
            source = rest;
            Some((kind, piece))
        })
    }

    pub fn tokens<'a>(&self, source: &'a str) -> Vec<Token<'a>> {
        self.placed_tokens(source).map(|(token, _)| token).collect()
    }

    /// Each with its bytes in `source`.
    pub fn placed_tokens<'a>(
        &self,
        source: &'a str,
    ) -> impl Iterator<Item = (Token<'a>, Range<usize>)> {
        let token = |(kind, piece): (Lexeme, &'a str)| match kind {
            Lexeme::Space | Lexeme::Comment => None,
            Lexeme::Word => Some(Token::Word(piece)),
            Lexeme::Mark => piece.chars().next().map(Token::Mark),
            Lexeme::Literal => {
                let quoted = piece.trim_start_matches(is_in_word).trim_matches('#');
                Some(Token::Text(quoted.trim_matches(['"', '\''])))
            }
        };
        let mut end = 0;
        self.lex(source).filter_map(move |lexeme| {
            end += lexeme.1.len();
            Some((token(lexeme)?, end - lexeme.1.len()..end))
        })
    }

    /// Each with the line, from 1, on which it starts.
    pub fn tokens_by_line<'a>(&self, source: &'a str) -> Vec<(Token<'a>, u32)> {
        let (mut line, mut counted) = (1, 0);
        let with_line = |(token, place): (Token<'a>, Range<usize>)| {
            line += source[counted..place.start].matches('\n').count() as u32;
            counted = place.start;
            (token, line)
        };
        self.placed_tokens(source).map(with_line).collect()
    }

    pub fn is_keyword(&self, word: &str) -> bool {
        self.keywords.split(' ').any(|keyword| keyword == word)
    }

    fn first_piece(&self, rest: &str) -> Option<(Lexeme, usize)> {
        let first = rest.chars().next()?;
        let until = |stop: fn(char) -> bool| rest.find(stop).unwrap_or(rest.len());
        Some(if first.is_whitespace() {
            (Lexeme::Space, until(|c| !c.is_whitespace()))
        } else if is_in_word(first) {
            let word = until(|c| !is_in_word(c));
            let read = if rest[..word].ends_with('R') { bracketed_string } else { raw_string };
            let raw = self.raw_prefixes.contains(&&rest[..word]).then(|| read(&rest[word..]));
            raw.flatten().map_or((Lexeme::Word, word), |length| (Lexeme::Literal, word + length))
        } else if !self.line_comment.is_empty() && rest.starts_with(self.line_comment) {
            (Lexeme::Comment, until(|c| matches!(c, '\n' | '\r')))
        } else if let Some(length) = self.block_comment(rest.as_bytes()) {
            (Lexeme::Comment, length)
        } else if let Some(length) = self.string(rest).or_else(|| character(rest)) {
            (Lexeme::Literal, length)
        } else {
            (Lexeme::Mark, first.len_utf8())
        })
    }

    fn block_comment(&self, rest: &[u8]) -> Option<usize> {
        let (open, close) =
            self.block_comment.filter(|(open, _)| rest.starts_with(open.as_bytes()))?;
        let (mut depth, mut at) = (1, open.len());
        while depth > 0 && at < rest.len() {
            let starts = |mark: &str| rest[at..].starts_with(mark.as_bytes());
            (depth, at) = match (starts(close), self.comments_nest && starts(open)) {
                (true, _) => (depth - 1, at + close.len()),
                (_, true) => (depth + 1, at + open.len()),
                _ => (depth, at + 1),
            };
        }
        Some(at)
    }

    /// One that is never closed ends with its line, unless it may span lines.
    fn string(&self, rest: &str) -> Option<usize> {
        let &(quote, spans_lines) =
            self.quotes.iter().find(|(quote, _)| rest.starts_with(quote))?;
        let mut is_escaped = false;
        for (at, c) in rest.char_indices().skip(quote.len()) {
            if c == '\n' && !spans_lines && !is_escaped {
                return Some(at);
            }
            if !is_escaped && rest[at..].starts_with(quote) {
                return Some(at + quote.len());
            }
            is_escaped = if is_escaped { c == '\r' } else { c == '\\' };
        }
        Some(rest.len())
    }
}

/// A quote that closes nowhere near is a lifetime or a slip, and starts no literal.
fn character(rest: &str) -> Option<usize> {
    let is_escape = rest.strip_prefix('\'')?.starts_with('\\');
    let mut near =
        rest.char_indices().skip(2 + usize::from(is_escape)).take(if is_escape { 10 } else { 1 });
    near.find(|(_, c)| *c == '\'').map(|(at, _)| at + 1)
}

fn raw_string(fenced: &str) -> Option<usize> {
    let opened = fenced.trim_start_matches('#');
    let body = opened.strip_prefix('"')?;
    let close = format!("\"{}", &fenced[..fenced.len() - opened.len()]);
    Some(body.find(&close).map_or(fenced.len(), |at| at + 2 * close.len()))
}

fn bracketed_string(quoted: &str) -> Option<usize> {
    const LONGEST_FENCE: usize = 16;
    let opened = quoted.strip_prefix('"')?;
    let fence = &opened[..opened.bytes().take(LONGEST_FENCE + 1).position(|it| it == b'(')?];
    let close = format!("){fence}\"");
    Some(quoted.find(&close).map_or(quoted.len(), |at| at + close.len()))
}

pub fn is_in_word(c: char) -> bool {
    c.is_alphanumeric() || c == '_' || c == '$' || (!c.is_ascii() && is_combining_mark(c))
}
