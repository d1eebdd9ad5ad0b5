//! What a Java file declares and mentions.

use std::borrow::Cow;

use super::profile::PROFILE;
use crate::lang::lexer::Token;
use crate::lang::lexer::Token::{Mark, Word};
use crate::prelude::*;

/// Dotted names are followed this far, which bounds the work on a very long one.
const LONGEST_NAME: usize = 300;

#[derive(Debug, Default, PartialEq, Eq)]
pub struct Outline {
    /// Empty for the default package.
    pub package: String,
    /// Top-level types, in order.
    pub types: Vec<Type>,
    pub nested_types: BTreeSet<String>,
    /// As written, such as `a.b.C` or `a.b.*`.
    pub imports: Vec<String>,

    /// Its braces do not match, or it declares nothing.
    pub is_broken: bool,
}

#[derive(Debug, PartialEq, Eq)]
pub struct Type {
    pub name: String,
    pub is_public: bool,
    /// The class to run, without its package: this one or one nested in it.
    pub main: Option<String>,
}

impl Outline {
    pub fn of(source: &str) -> Self {
        let mut outline = Self::default();
        outline.read_declarations(&PROFILE.syntax.tokens(&without_unicode_escapes(source)));
        outline
    }

    pub fn is_test(&self) -> bool {
        let frameworks = ["org.junit.", "junit.", "org.testng."];
        self.imports.iter().any(|name| frameworks.iter().any(|start| name.starts_with(start)))
    }

    fn read_declarations(&mut self, tokens: &[Token<'_>]) {
        // For each open brace, the type whose body it starts.
        let mut open: Vec<Option<&str>> = Vec::new();
        let mut heading = None;
        let (mut is_public, mut is_static) = (false, false);
        for at in 0..tokens.len() {
            match tokens[at..] {
                _ if at > 0 && tokens[at - 1] == Mark('.') && tokens[at] == Word("class") => {}
                [Word("package"), ..] if self.types.is_empty() && self.package.is_empty() => {
                    self.package = dotted(&tokens[at + 1..]);
                }
                [Word("import"), Word("static"), ..] => {
                    self.imports.push(dotted(&tokens[at + 2..]))
                }
                [Word("import"), ..] => self.imports.push(dotted(&tokens[at + 1..])),
                [Word("public"), ..] => is_public = true,
                [Word("static"), ..] => is_static = true,
                [Word("class" | "interface" | "enum"), Word(name), ..]
                | [Word("record"), Word(name), Mark('(' | '<'), ..] => {
                    heading = Some(name);
                    match open.is_empty() {
                        true => self.types.push(Type { name: name.into(), is_public, main: None }),
                        false => drop(self.nested_types.insert(name.into())),
                    }
                }
                [Word("void"), Word("main"), Mark('('), ..] if is_static => self.add_main(&open),
                // An annotation's array, as in `public @Uses({A, B}) class`, ends no declaration.
                [Mark('{'), ..] if at > 0 && matches!(tokens[at - 1], Mark('(' | '=')) => {
                    open.push(None);
                }
                [Mark('}'), Mark(')' | ','), ..] => self.is_broken |= open.pop().is_none(),
                [Mark(mark @ ('{' | '}' | ';')), ..] => {
                    (is_public, is_static) = (false, false);
                    match mark {
                        '{' => open.push(heading.take()),
                        '}' => self.is_broken |= open.pop().is_none(),
                        _ => {}
                    }
                }
                _ => {}
            }
        }
        self.is_broken |= !open.is_empty() || self.types.is_empty();
    }

    fn add_main(&mut self, open: &[Option<&str>]) {
        let Some(outer) = self.types.last_mut() else { return };
        let nested = open.iter().skip(1).take(8).flatten();
        let class = nested.fold(outer.name.clone(), |class, inner| format!("{class}${inner}"));
        if outer.main.as_ref().is_none_or(|known| class.len() < known.len()) {
            outer.main = Some(class);
        }
    }
}

/// Every name, and every start of a dotted name: `a`, `a.b`, `a.b.C`.
pub fn mentions(source: &str) -> BTreeSet<String> {
    let source = without_unicode_escapes(source);
    let tokens = PROFILE.syntax.tokens(&source);
    let (mut name, mut mentions) = (String::new(), BTreeSet::new());
    for (at, token) in tokens.iter().enumerate() {
        let Word(word) = token else { continue };
        match tokens[..at] {
            [.., Word(_), Mark('.')] if name.len() < LONGEST_NAME => name.push('.'),
            _ => name.clear(),
        }
        name.push_str(word);
        if !mentions.contains(&name) {
            mentions.insert(name.clone());
        }
    }
    mentions
}

/// The dotted name that `tokens` start with.
fn dotted(tokens: &[Token<'_>]) -> String {
    let mut parts = Vec::new();
    for pair in tokens.chunks(2).take(64) {
        match pair[0] {
            Word(word) => parts.push(word),
            Mark('*') => parts.push("*"),
            _ => break,
        }
        if pair.get(1) != Some(&Mark('.')) {
            break;
        }
    }
    parts.join(".")
}

/// Java replaces `\u0041` with `A` before it reads anything else.
fn without_unicode_escapes(source: &str) -> Cow<'_, str> {
    if !source.contains("\\u") {
        return Cow::Borrowed(source);
    }
    let mut plain = String::with_capacity(source.len());
    let mut rest = source;
    while let Some((before, after)) = rest.split_once('\\') {
        plain.push_str(before);
        let digits = after.trim_start_matches('u');
        let code = digits.get(..4).filter(|_| digits.len() < after.len());
        let escaped = code.and_then(|code| char::from_u32(u32::from_str_radix(code, 16).ok()?));
        plain.push(escaped.unwrap_or('\\'));
        rest = match escaped {
            Some(_) => &digits[4..],
            None => after.strip_prefix('\\').inspect(|_| plain.push('\\')).unwrap_or(after),
        };
    }
    Cow::Owned(plain + rest)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    /// Each would add a package, a type or a main if it were taken for code.
    const DECOYS: [&str; 6] = [
        "",
        "// package no; } class No {\n",
        "/* ' \" } public class No { static void main( */",
        "String s = \"\\\" } class No { /* \\\\\";",
        "char a = '\"', b = '\\'', c = '{', d = '\\u007B';",
        "String t = \"\"\"\n \" } class No { \\\"\"\" // \n\"\"\";",
    ];

    proptest! {
        #![proptest_config(crate::seeded(256))]

        #[test]
        fn comments_and_strings_declare_nothing(
            package in "x[a-z]{1,4}(\\.x[a-z]{1,4}){0,2}", class in "[A-ZÉ][a-zπ0-9_$]{2,6}",
            decoys in prop::collection::vec(prop::sample::select(&DECOYS[..]), 0..6),
        ) {
            let decoys = decoys.concat();
            let outline = Outline::of(&format!(
                "package {package};\npublic @Uses({{A.class, B.class}}) class {class} {{ {decoys} \
                 enum Inner {{}} static public void m\\u0061in(String... a) {{ {decoys} }} }}"
            ));
            prop_assert_eq!(&outline.package, &package);
            let main = Some(class.clone());
            prop_assert_eq!(outline.types, [Type { name: class, is_public: true, main }]);
            prop_assert!(!outline.is_broken);
        }
    }
}
