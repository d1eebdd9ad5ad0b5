//! What a Java file declares.

use super::names::{dotted, without_unicode_escapes};
use super::profile::PROFILE;
use crate::lang::lexer::Token;
use crate::lang::lexer::Token::{Mark, Word};
use crate::prelude::*;

/// These bound the work on a source that is long or deep without end.
const LONGEST_HEADING: usize = 100;
const DEEPEST_MAIN: usize = 9;

#[derive(Debug, Default, PartialEq, Eq)]
pub struct Outline {
    /// Empty for the default package.
    pub package: String,
    /// Top-level types, in order.
    pub types: Vec<Type>,
    pub nested_types: BTreeSet<String>,
    /// As written, such as `a.b.C` or `a.b.*`.
    pub imports: Vec<String>,
    /// Those imported whole, such as `java.base`.
    pub modules: Vec<String>,
    /// Every named type, nested or not, with what decides whether an instance of it can be run.
    pub lineages: Vec<Lineage>,
    /// It is a compact source file: all that it declares belongs to a class named for the file.
    pub is_compact: bool,
    /// It calls some class's `main` as a method.
    pub calls_main: bool,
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

#[derive(Debug, PartialEq, Eq)]
pub struct Lineage {
    /// Without its package, as in `Outer$Inner`.
    pub class: String,
    /// The place in [`Outline::types`] of itself, or of the type that holds it.
    pub outermost: usize,
    /// The simple names of what it extends or implements, among other words of its heading.
    pub parents: Vec<String>,
    /// It is not abstract, an interface, an enum or an inner class.
    pub can_be_made: bool,
    pub has_instance_main: bool,
}

impl Lineage {
    pub fn own_name(&self) -> &str {
        self.class.rsplit('$').next().unwrap_or_default()
    }
}

/// The modifiers of the declaration being read.
#[derive(Default)]
struct Modifiers {
    is_public: bool,
    is_private: bool,
    is_static: bool,
    is_abstract: bool,
}

impl Outline {
    pub fn of(source: &str) -> Self {
        let mut outline = Self::default();
        outline.read_declarations(&PROFILE.syntax.tokens(&without_unicode_escapes(source)));
        // A spare brace or a package shows that the main is outside its class by mistake.
        outline.is_compact &= !outline.is_broken && outline.package.is_empty();
        if outline.is_compact {
            outline.nested_types.extend(outline.types.drain(..).map(|each| each.name));
            outline.lineages.iter_mut().for_each(|each| each.can_be_made = false);
        } else {
            outline.is_broken |= outline.types.is_empty();
        }
        outline
    }

    pub fn is_test(&self) -> bool {
        let frameworks = ["org.junit.", "junit.", "org.testng."];
        self.imports.iter().any(|name| frameworks.iter().any(|start| name.starts_with(start)))
    }

    fn read_declarations(&mut self, tokens: &[Token<'_>]) {
        // For each open brace, the lineage of the type whose body it starts.
        let mut open: Vec<Option<usize>> = Vec::new();
        let mut heading = None;
        let mut modifiers = Modifiers::default();
        for at in 0..tokens.len() {
            match tokens[at..] {
                _ if at > 0 && tokens[at - 1] == Mark('.') && tokens[at] == Word("class") => {}
                [Word("package"), ..] if self.types.is_empty() && self.package.is_empty() => {
                    self.package = dotted(&tokens[at + 1..]);
                }
                [Word("import"), Word("module"), Word(_), ..] => {
                    self.modules.push(dotted(&tokens[at + 2..]))
                }
                [Word("import"), Word("static"), ..] => {
                    self.imports.push(dotted(&tokens[at + 2..]))
                }
                [Word("import"), ..] => self.imports.push(dotted(&tokens[at + 1..])),
                [Word("public"), ..] => modifiers.is_public = true,
                [Word("private"), ..] => modifiers.is_private = true,
                [Word("static"), ..] => modifiers.is_static = true,
                [Word("abstract"), ..] => modifiers.is_abstract = true,
                [Word("class" | "interface" | "enum"), Word(name), ..]
                | [Word("record"), Word(name), Mark('(' | '<'), ..] => {
                    heading = Some(self.lineages.len());
                    self.add_type(name, &tokens[at..], &modifiers, &open);
                }
                [Word("void"), Word("main"), Mark('('), ..] => {
                    self.add_main(&tokens[at + 3..], &modifiers, &open)
                }
                [Mark('.' | ':'), Word("main"), Mark('(' | ')' | ';'), ..] => {
                    self.calls_main |= tokens[at] == Mark(':') || tokens[at + 2] == Mark('(');
                }
                // An annotation's array, as in `public @Uses({A, B}) class`, ends no declaration.
                [Mark('{'), ..] if at > 0 && matches!(tokens[at - 1], Mark('(' | '=')) => {
                    open.push(None);
                }
                [Mark('}'), Mark(')' | ','), ..] => self.is_broken |= open.pop().is_none(),
                [Mark(mark @ ('{' | '}' | ';')), ..] => {
                    modifiers = Modifiers::default();
                    match mark {
                        '{' => open.push(heading.take()),
                        '}' => self.is_broken |= open.pop().is_none(),
                        _ => {}
                    }
                }
                _ => {}
            }
        }
        self.is_broken |= !open.is_empty();
    }

    /// `heading` starts with the keyword.
    fn add_type(
        &mut self,
        name: &str,
        heading: &[Token<'_>],
        modifiers: &Modifiers,
        open: &[Option<usize>],
    ) {
        let Modifiers { is_public, is_static, is_abstract, .. } = *modifiers;
        match open.is_empty() {
            true => self.types.push(Type { name: name.into(), is_public, main: None }),
            false => drop(self.nested_types.insert(name.into())),
        }
        let outer = self.innermost(open).filter(|_| open.len() <= DEEPEST_MAIN);
        let is_free =
            open.is_empty() || (is_static && open.iter().take(DEEPEST_MAIN).all(Option::is_some));
        self.lineages.push(Lineage {
            class: outer.map_or(name.into(), |outer| format!("{}${name}", outer.class)),
            outermost: self.types.len().saturating_sub(1),
            parents: parents(&heading[2..]),
            can_be_made: match heading[0] {
                Word("class") => is_free && !is_abstract,
                keyword => keyword == Word("record"),
            },
            has_instance_main: false,
        });
    }

    fn innermost(&self, open: &[Option<usize>]) -> Option<&Lineage> {
        open.iter().take(DEEPEST_MAIN).flatten().last().map(|&at| &self.lineages[at])
    }

    /// `rest` starts with the parameters.
    fn add_main(&mut self, rest: &[Token<'_>], modifiers: &Modifiers, open: &[Option<usize>]) {
        let is_launchable = !modifiers.is_private && launcher_can_call(rest);
        self.is_compact |= is_launchable && open.is_empty();
        if modifiers.is_static {
            let class = self.innermost(open).map(|each| each.class.clone());
            if let Some(outer) = self.types.last_mut() {
                let class = class.unwrap_or_else(|| outer.name.clone());
                if outer.main.as_ref().is_none_or(|known| class.len() < known.len()) {
                    outer.main = Some(class);
                }
            }
        } else if let Some(&Some(at)) = open.last() {
            self.lineages[at].has_instance_main |= is_launchable;
        }
    }
}

/// Whether a method takes nothing or one array of strings, and has a body.
fn launcher_can_call(rest: &[Token<'_>]) -> bool {
    let heading = up_to_body(rest);
    let parameters = heading.rsplitn(2, |token| *token == Mark(')')).nth(1).unwrap_or(heading);
    let is_array = |pair: &[Token<'_>]| matches!(pair, [Mark('['), _] | [Mark('.'), Mark('.')]);
    let takes_strings = parameters.contains(&Word("String"))
        && parameters.windows(2).any(is_array)
        && !parameters.contains(&Mark(','));
    (parameters.is_empty() || takes_strings) && rest.get(heading.len()) == Some(&Mark('{'))
}

/// The words of a type's heading, after its name, that are outside any brackets.
fn parents(rest: &[Token<'_>]) -> Vec<String> {
    let (mut depth, mut words) = (0, Vec::new());
    for token in up_to_body(rest).iter().take_while(|token| **token != Word("permits")) {
        match *token {
            Mark('<' | '(') => depth += 1,
            Mark('>' | ')') => depth -= 1,
            Word(word) if depth == 0 => words.push(word.to_owned()),
            _ => {}
        }
    }
    words
}

fn up_to_body<'t, 'a>(tokens: &'t [Token<'a>]) -> &'t [Token<'a>] {
    let near = &tokens[..tokens.len().min(LONGEST_HEADING)];
    near.split(|token| matches!(token, Mark('{' | ';'))).next().unwrap_or(near)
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
