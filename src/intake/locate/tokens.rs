//! Just enough of Java's and Rust's syntax to tell code from comments and strings.
//! It accepts any text, since it runs before the compiler has had its say.

use crate::model::Language;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Token<'a> {
    /// A name, keyword or number.
    Word(&'a str),
    /// The inside of a string, escapes and all.
    Text(&'a str),
    Mark(char),
}

pub fn tokens(source: &str, language: Language) -> impl Iterator<Item = Token<'_>> {
    Tokens { rest: source, is_rust: language == Language::Rust }
}

struct Tokens<'a> {
    rest: &'a str,
    is_rust: bool,
}

impl<'a> Iterator for Tokens<'a> {
    type Item = Token<'a>;

    fn next(&mut self) -> Option<Token<'a>> {
        loop {
            self.rest = self.rest.trim_start();
            let first = self.rest.chars().next()?;
            match self.rest.as_bytes() {
                [b'/', b'/', ..] => drop(self.take(self.rest.find(['\n', '\r']))),
                [b'/', b'*', ..] => self.skip_comment(),
                [b'"', b'"', b'"', ..] if !self.is_rust => {
                    return Some(self.quoted("\"\"\"", true));
                }
                [b'"', ..] => return Some(self.quoted("\"", self.is_rust)),
                [b'\'', ..] => self.skip_character(),
                _ if is_in_word(first) => return Some(self.word()),
                _ => {
                    self.take(Some(first.len_utf8()));
                    return Some(Token::Mark(first));
                }
            }
        }
    }
}

impl<'a> Tokens<'a> {
    /// That many bytes, or all that are left.
    fn take(&mut self, length: Option<usize>) -> &'a str {
        let (taken, rest) = self.rest.split_at(length.unwrap_or(self.rest.len()));
        self.rest = rest;
        taken
    }

    fn word(&mut self) -> Token<'a> {
        let word = self.take(self.rest.find(|c| !is_in_word(c)));
        if !self.is_rust || !matches!(word, "r" | "br" | "cr") {
            return Token::Word(word);
        }
        let hashes = self.rest.bytes().take_while(|&byte| byte == b'#').count();
        if !self.rest[hashes..].starts_with('"') {
            return Token::Word(word);
        }
        let close = format!("\"{}", &self.take(Some(hashes + 1))[..hashes]);
        let text = self.take(self.rest.find(&close));
        self.rest = self.rest.strip_prefix(&close).unwrap_or(self.rest);
        Token::Text(text)
    }

    fn quoted(&mut self, quote: &str, spans_lines: bool) -> Token<'a> {
        self.take(Some(quote.len()));
        let mut is_escaped = false;
        let end = self.rest.char_indices().find(|&(at, c)| {
            let closes = !is_escaped && self.rest[at..].starts_with(quote);
            is_escaped = !is_escaped && c == '\\';
            closes || (c == '\n' && !spans_lines)
        });
        let text = self.take(end.map(|(at, _)| at));
        self.rest = self.rest.strip_prefix(quote).unwrap_or(self.rest);
        Token::Text(text)
    }

    /// A quote that closes nowhere near is a lifetime or a slip, and only it is skipped.
    fn skip_character(&mut self) {
        self.take(Some(1));
        let is_escape = self.rest.starts_with('\\');
        let mut near = self.rest.char_indices().skip(1 + usize::from(is_escape));
        let close = near.by_ref().take(if is_escape { 10 } else { 1 }).find(|(_, c)| *c == '\'');
        self.take(Some(close.map_or(0, |(at, _)| at + 1)));
    }

    fn skip_comment(&mut self) {
        let bytes = self.rest.as_bytes();
        let (mut at, mut depth) = (2, 1);
        while depth > 0 && at < bytes.len() {
            match &bytes[at..] {
                [b'*', b'/', ..] => (at, depth) = (at + 2, depth - 1),
                [b'/', b'*', ..] if self.is_rust => (at, depth) = (at + 2, depth + 1),
                _ => at += 1,
            }
        }
        self.take(Some(at));
    }
}

pub fn is_in_word(c: char) -> bool {
    c.is_alphanumeric() || c == '_' || c == '$' || unicode_normalization::char::is_combining_mark(c)
}
