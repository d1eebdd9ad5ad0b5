//! Colours source code.

use std::borrow::Cow;

use maud::{Markup, html};

use crate::lang::{self, Lexeme, Syntax};
use crate::prelude::*;
use crate::score::shown_text;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Colour {
    Plain,
    Keyword,
    Type,
    Number,
    Text,
    Comment,
}

impl Colour {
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

/// A file as it is shown, with its lines counted as a compiler counts them.
pub fn source_text(path: &RelPath, bytes: &[u8]) -> String {
    shown_text(path, &decode_lines(bytes))
}

/// Each line of `source`, coloured. `reword` may change a token's text, but not its line breaks.
pub fn highlight(
    path: &RelPath,
    source: &str,
    reword: impl Fn(Colour, &str) -> Cow<'_, str>,
) -> Vec<Markup> {
    let source = source.strip_suffix('\n').unwrap_or(source);
    let pieces = lang::of_source(path.as_str()).map_or(vec![(Colour::Plain, source)], |language| {
        coloured(source, &language.profile().syntax)
    });
    let mut lines = Vec::new();
    let mut line = html! {};
    for (kind, token) in pieces {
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

fn coloured<'a>(source: &'a str, syntax: &Syntax) -> Vec<(Colour, &'a str)> {
    let colour = |kind, text: &str| match kind {
        Lexeme::Comment => Colour::Comment,
        Lexeme::Literal => Colour::Text,
        Lexeme::Word if text.starts_with(|c: char| c.is_ascii_digit()) => Colour::Number,
        Lexeme::Word if syntax.is_keyword(text) => Colour::Keyword,
        Lexeme::Word if text.starts_with(char::is_uppercase) => Colour::Type,
        _ => Colour::Plain,
    };
    syntax.lex(source).map(|(kind, text)| (colour(kind, text), text)).collect()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::lang;

    fn of_kind<'a>(wanted: Colour, source: &'a str, language: &'static str) -> Vec<&'a str> {
        coloured(source, &lang::with_id(language).profile().syntax)
            .into_iter()
            .filter(|(kind, _)| *kind == wanted)
            .map(|(_, text)| text)
            .collect()
    }

    #[test]
    fn literals_end_where_the_language_ends_them() {
        let java = "s = \"a\\\"//\" + '\"' + \"\"\"\n\"x\"\n\"\"\"; t = \"open\nint";
        assert_eq!(
            of_kind(Colour::Text, java, "java"),
            ["\"a\\\"//\"", "'\"'", "\"\"\"\n\"x\"\n\"\"\"", "\"open"]
        );
        let rust = "fn f<'a>(x: &'a str) { ('x', '\\n', r#\"a\"b\"#) }";
        assert_eq!(of_kind(Colour::Text, rust, "rust"), ["'x'", "'\\n'", "r#\"a\"b\"#"]);
    }

    #[test]
    fn only_rust_nests_comments() {
        let source = "/* a /* b */ c */";
        assert_eq!(of_kind(Colour::Comment, source, "rust"), [source]);
        assert_eq!(of_kind(Colour::Comment, source, "java"), ["/* a /* b */"]);
    }

    proptest! {
        #![proptest_config(crate::seeded(256))]

        #[test]
        fn no_text_is_lost_or_becomes_markup(source in "[rb#\"'\\\\/*<é1 \n]{0,40}x") {
            for (name, language) in [("a.java", "java"), ("a.rs", "rust")] {
                let rejoined: String = lang::with_id(language).profile().syntax.lex(&source).map(|(_, text)| text).collect();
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
