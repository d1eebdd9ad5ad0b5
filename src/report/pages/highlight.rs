//! Colours Java and Rust. It never fails: code that does not compile must be read too.

use std::borrow::Cow;

use maud::{Markup, html};

use crate::model::{Language, RelPath};
use crate::text::{decode_lines, printable};

const JAVA_KEYWORDS: &str = "abstract assert boolean break byte case catch char class continue \
    default do double else enum extends false final finally float for if implements import \
    instanceof int interface long native new null package permits private protected public record \
    return sealed short static super switch synchronized this throw throws transient true try var \
    void volatile while yield";

const RUST_KEYWORDS: &str = "as async await break const continue crate dyn else enum extern false \
    fn for if impl in let loop match mod move mut pub ref return self Self static struct super \
    trait true type unsafe use where while";

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Plain,
    Keyword,
    Type,
    Number,
    Text,
    Comment,
}

impl Kind {
    fn class(self) -> Option<&'static str> {
        match self {
            Self::Plain => None,
            Self::Keyword => Some("k"),
            Self::Type => Some("t"),
            Self::Number => Some("n"),
            Self::Text => Some("s"),
            Self::Comment => Some("c"),
        }
    }
}

/// A source file as it is shown: lines counted as a compiler counts them, nothing invisible.
pub fn source_text(bytes: &[u8]) -> String {
    printable(decode_lines(bytes).as_bytes())
}

/// Each line of `source`, coloured. `reword` may change a token's text, but not its line breaks.
pub fn highlight(
    path: &RelPath,
    source: &str,
    reword: impl Fn(Kind, &str) -> Cow<'_, str>,
) -> Vec<Markup> {
    let is_rust = path.file_name().to_lowercase().ends_with(".rs");
    let language = if is_rust { Language::Rust } else { Language::Java };
    let mut lines = Vec::new();
    let mut line = html! {};
    for (kind, token) in tokens(source.strip_suffix('\n').unwrap_or(source), language) {
        for (index, part) in reword(kind, token).split('\n').enumerate() {
            if index > 0 {
                lines.push(std::mem::take(&mut line));
            }
            let coloured = html! {
                @if let Some(class) = kind.class() { span class=(class) { (part) } } @else { (part) }
            };
            line.0.push_str(&coloured.0);
        }
    }
    lines.push(line);
    lines
}

fn tokens(mut rest: &str, language: Language) -> impl Iterator<Item = (Kind, &str)> {
    std::iter::from_fn(move || {
        let (kind, length) = next_token(rest, language)?;
        let (token, after) = rest.split_at(length);
        rest = after;
        Some((kind, token))
    })
}

fn next_token(rest: &str, language: Language) -> Option<(Kind, usize)> {
    let first = rest.chars().next()?;
    let is_rust = language == Language::Rust;
    let is_word = |c: char| c.is_alphanumeric() || matches!(c, '_' | '$');
    let until = |stop: &dyn Fn(char) -> bool| rest.find(stop).unwrap_or(rest.len());
    Some(if rest.starts_with("//") {
        (Kind::Comment, until(&|c| c == '\n'))
    } else if rest.starts_with("/*") {
        (Kind::Comment, block_comment(rest, is_rust))
    } else if !is_rust && rest.starts_with("\"\"\"") {
        (Kind::Text, quoted(rest, "\"\"\"", true))
    } else if first == '"' {
        (Kind::Text, quoted(rest, "\"", is_rust))
    } else if first == '\'' && !(is_rust && is_lifetime(rest)) {
        (Kind::Text, quoted(rest, "'", false))
    } else if let Some(length) = raw_string(rest).filter(|_| is_rust) {
        (Kind::Text, length)
    } else if is_word(first) {
        let length = until(&|c| !is_word(c));
        let keywords = if is_rust { RUST_KEYWORDS } else { JAVA_KEYWORDS };
        let kind = if first.is_ascii_digit() {
            Kind::Number
        } else if keywords.split(' ').any(|keyword| keyword == &rest[..length]) {
            Kind::Keyword
        } else if first.is_uppercase() {
            Kind::Type
        } else {
            Kind::Plain
        };
        (kind, length)
    } else {
        let length = until(&|c| is_word(c) || matches!(c, '/' | '"' | '\''));
        (Kind::Plain, length.max(first.len_utf8()))
    })
}

fn block_comment(rest: &str, nests: bool) -> usize {
    let (mut depth, mut at) = (1, 2);
    while depth > 0 && at < rest.len() {
        match &rest.as_bytes()[at..] {
            [b'*', b'/', ..] => (depth, at) = (depth - 1, at + 2),
            [b'/', b'*', ..] if nests => (depth, at) = (depth + 1, at + 2),
            _ => at += 1,
        }
    }
    at
}

/// A literal that is never closed ends with its line, unless it may span lines.
fn quoted(rest: &str, quote: &str, spans_lines: bool) -> usize {
    let mut escaped = false;
    for (at, c) in rest.char_indices().skip(quote.len()) {
        if c == '\n' && !spans_lines {
            return at;
        }
        if !escaped && rest[at..].starts_with(quote) {
            return at + quote.len();
        }
        escaped = !escaped && c == '\\';
    }
    rest.len()
}

fn is_lifetime(rest: &str) -> bool {
    let mut after = rest.chars().skip(1);
    after.next() != Some('\\') && after.next() != Some('\'')
}

fn raw_string(rest: &str) -> Option<usize> {
    let fenced = rest.strip_prefix("br").or_else(|| rest.strip_prefix('r'))?;
    let opened = fenced.trim_start_matches('#');
    let body = opened.strip_prefix('"')?;
    let close = format!("\"{}", &fenced[..fenced.len() - opened.len()]);
    Some(body.find(&close).map_or(rest.len(), |at| rest.len() - body.len() + at + close.len()))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};

    use super::*;

    fn of_kind(wanted: Kind, source: &str, language: Language) -> Vec<&str> {
        tokens(source, language).filter(|(kind, _)| *kind == wanted).map(|(_, text)| text).collect()
    }

    #[test]
    fn literals_end_where_the_language_ends_them() {
        let java = "s = \"a\\\"//\" + '\"' + \"\"\"\n\"x\"\n\"\"\"; t = \"open\nint";
        assert_eq!(
            of_kind(Kind::Text, java, Language::Java),
            ["\"a\\\"//\"", "'\"'", "\"\"\"\n\"x\"\n\"\"\"", "\"open"]
        );
        let rust = "fn f<'a>(x: &'a str) { ('x', '\\n', r#\"a\"b\"#) }";
        assert_eq!(of_kind(Kind::Text, rust, Language::Rust), ["'x'", "'\\n'", "r#\"a\"b\"#"]);
    }

    #[test]
    fn only_rust_nests_comments() {
        let source = "/* a /* b */ c */";
        assert_eq!(of_kind(Kind::Comment, source, Language::Rust), [source]);
        assert_eq!(of_kind(Kind::Comment, source, Language::Java), ["/* a /* b */"]);
    }

    proptest! {
        #![proptest_config(Config {
            rng_seed: RngSeed::Fixed(1),
            failure_persistence: None,
            ..Config::default()
        })]

        #[test]
        fn no_text_is_lost_or_becomes_markup(source in "[rb#\"'\\\\/*<é1 \n]{0,40}x") {
            for (name, language) in [("a.java", Language::Java), ("a.rs", Language::Rust)] {
                let rejoined: String = tokens(&source, language).map(|(_, text)| text).collect();
                prop_assert_eq!(&rejoined, &source);
                let lines = highlight(&RelPath::new(name).unwrap(), &source, |_, text| text.into());
                prop_assert_eq!(lines.len(), source.lines().count());
                for line in lines {
                    prop_assert!(!line.0.replace("<span", "").replace("</span", "").contains('<'));
                }
            }
        }
    }
}
