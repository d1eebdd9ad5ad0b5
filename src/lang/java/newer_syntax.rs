//! The language features since Java 11, by their shape: an older `javac` sees only stray marks.

use super::diagnostics::JavacError;
use super::launcher::ANY_MAIN_SINCE;
use super::parsed::ParsedSource;
use super::profile::PROFILE;
use crate::lang::lexer::Token::{Mark, Text, Word};
use crate::lang::lexer::{Lexeme, Token};

/// Bounds the work on a type or a label that never ends.
const LOOK_AHEAD: usize = 64;

/// The release in which it became standard, and what it is.
pub type Feature = (u32, &'static str);

/// The newest feature that a source uses.
pub fn newest(source: &ParsedSource<'_>, errors: &[JavacError]) -> Option<Feature> {
    let tokens = PROFILE.syntax.tokens(&source.text);
    let from = |at: usize| &tokens[at..tokens.len().min(at + LOOK_AHEAD)];
    let has_text_block = PROFILE.syntax.lex(&source.text).any(|(kind, piece)| {
        let rest = piece.strip_prefix("\"\"\"").filter(|_| kind == Lexeme::Literal);
        rest.is_some_and(|rest| rest.trim_start_matches([' ', '\t']).starts_with(['\n', '\r']))
    });
    // The same shape is an old way to name a constant, and the same error may be a misspelling.
    let qualifies_enum_label = errors.iter().any(|it| it.diagnostic.code.starts_with("enum.label"))
        && tokens.windows(3).any(|it| matches!(it, [Word("case"), Word(_), Mark('.')]));
    let whole_file = [
        (has_text_block, (15, "a text block")),
        (qualifies_enum_label, (21, "an enum's name in a `case`")),
        (!source.outline.modules.is_empty(), (25, "`import module`")),
        (source.outline.is_compact, (ANY_MAIN_SINCE, "a main outside any class")),
    ];
    let whole_file = whole_file.into_iter().filter_map(|(is_used, it)| is_used.then_some(it));
    (0..tokens.len()).filter_map(|at| starting(from(at))).chain(whole_file).max()
}

fn starting(tokens: &[Token<'_>]) -> Option<Feature> {
    Some(match tokens {
        [Word("case"), Word("null"), ..] => (21, "`case null`"),
        [Word("case"), label @ ..] if is_pattern_label(label) => (21, "a pattern in a `switch`"),
        [Word("case" | "default"), label @ ..] if ends_in_arrow(label) => {
            (14, "`->` in a `switch`")
        }
        [Word("return") | Mark('=' | '(' | ','), Word("switch"), Mark('('), ..] => {
            (14, "a `switch` expression")
        }
        [Text(text), ..] if text.replace("\\\\", "").contains("\\s") => (15, "the escape `\\s`"),
        [Word("record"), Word(_), Mark('(' | '<'), ..] => (16, "a record"),
        [Word("instanceof"), pattern @ ..] => match after_type(pattern)? {
            [Mark('('), ..] => (21, "a record pattern"),
            [Word(_), ..] => (16, "a pattern after `instanceof`"),
            _ => return None,
        },
        [Word("sealed"), Word("class" | "interface" | "abstract" | "static" | "public"), ..] => {
            (17, "a sealed class")
        }
        [Word("_"), ..] => (22, "`_` as a name"),
        [Mark(';' | '}'), Word("super" | "this"), Mark('('), ..] => {
            (25, "a statement before `super(…)` or `this(…)`")
        }
        _ => return None,
    })
}

fn ends_in_arrow(label: &[Token<'_>]) -> bool {
    let mut label = label.windows(2).take_while(|it| !matches!(it[0], Mark(':' | ';' | '{' | '(')));
    label.any(|pair| pair == [Mark('-'), Mark('>')])
}

fn is_pattern_label(label: &[Token<'_>]) -> bool {
    matches!(
        after_type(label),
        Some([Mark('('), ..] | [Word(_), Word("when") | Mark(':' | '-' | ','), ..])
    )
}

/// What follows the class or array type that `tokens` start with.
fn after_type<'t, 'a>(tokens: &'t [Token<'a>]) -> Option<&'t [Token<'a>]> {
    let mut rest = tokens.strip_prefix(&[Word("final")]).unwrap_or(tokens);
    let (mut is_type, mut depth) = (false, 0);
    while let [Word(_), Mark('.'), after @ ..] = rest {
        rest = after;
    }
    if let [Word(name), after @ ..] = rest {
        (is_type, rest) = (name.starts_with(char::is_uppercase), after);
    }
    while let [first, after @ ..] = rest {
        match first {
            Mark('<' | '[') => (is_type, depth) = (is_type || *first == Mark('['), depth + 1),
            Mark('>' | ']') if depth > 0 => depth -= 1,
            _ if depth == 0 => break,
            _ => {}
        }
        rest = after;
    }
    is_type.then_some(rest)
}

#[cfg(test)]
mod tests {
    use super::super::outline::Outline;
    use super::*;

    #[test]
    fn features_are_dated_and_older_code_and_its_slips_are_not() {
        let class = [
            (14, "switch (n) { case 1, -2 -> f(); }"),
            (14, "int m = switch (n) { case 1: yield 2; };"),
            (15, "String s = \"\"\" \n a\"\"\";"),
            (15, r#"s.split("\s+");"#),
            (16, "record Pair<T>(T a) {}"),
            (16, "if (o instanceof final java.util.List<? extends A> all) {}"),
            (16, "if (o instanceof int[] all) {}"),
            (17, "sealed interface Shape permits Box {}"),
            (21, "switch (o) { case Box b when b.big() -> f(); }"),
            (21, "switch (o) { case Pair(int a, var b): }"),
            (21, "switch (o) { case null: }"),
            (21, "if (o instanceof Pair(int a, int b)) {}"),
            (22, "for (var _ : all) {}"),
            (25, "Box(int n) { check(n); super(n); }"),
            (25, "import module java.base;"),
            (0, "switch (n) { case A: f(x -> 1); case Limits.MOST: default: g(); case f(): }"),
            (0, "switch (n) { case A break; case 1 + 2: case -1: }"),
            (0, "interface A { default Runnable f() { return () -> {}; } }"),
            (0, r#"s.split("\\s+"); t = """; // record Pair(int a) {}"#),
            (0, "Box() { super(); this.n = 1; } int record = 1, sealed = 2, a_b = 1_000;"),
            (0, "if (o instanceof Box && a instanceof int[] || b instanceof int n) {}"),
        ];
        for (release, text) in class {
            let (path, outline) = (&crate::model::RelPath::new("A").unwrap(), Outline::of(text));
            let source = ParsedSource { path, name: "", text: text.into(), outline };
            assert_eq!(newest(&source, &[]).map_or(0, |(since, _)| since), release, "{text}");
        }
    }
}
