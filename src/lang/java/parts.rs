//! The classes that provided code uses and does not have, which are left to students.

use super::junit_jars::is_frameworks;
use super::names::without_unicode_escapes;
use super::profile::PROFILE;
use super::source_file::JavaFile;
use crate::lang::lexer::Token::{self, Mark, Text, Word};
use crate::lang::lexer::is_in_word;
use crate::lang::simple_name;
use crate::prelude::*;

/// Classes of the JDK that courses have students write again.
const REWRITTEN: &str = "ArrayDeque ArrayList BitSet Calendar Character Currency Date Deque \
    Dictionary HashMap HashSet Hashtable LinkedList List Map Module Package PriorityQueue Process \
    Queue Record Set Stack Timer TreeMap TreeSet Vector";

/// By their simple names, in the order of their first use.
#[derive(Default)]
pub struct Parts {
    pub certain: Vec<String>,
    /// The JDK has these too.
    pub possible: Vec<String>,
}

impl Parts {
    /// `known` are the simple names of the provided classes and the libraries'.
    pub fn of(source: &JavaFile<'_>, known: &BTreeSet<&str>) -> Self {
        let imports = &source.outline.imports;
        let from_jdk =
            imports.iter().filter(|name| name.starts_with("java") || is_frameworks(name));
        let is_open = |package: &str| {
            package == "java.lang"
                || !source.outline.modules.is_empty()
                || imports.iter().any(|name| name.strip_suffix(".*") == Some(package))
        };
        let loaded = Self::loaded_by_name(source);
        let mut parts = Self::default();
        let text = source.text();
        let text = without_unicode_escapes(&text);
        let tokens = PROFILE.syntax.tokens(&text);
        let used = used_types(&tokens).into_iter().chain(made_or_called(&tokens));
        for name in used.chain(loaded.iter().map(|it| simple_name(it))).unique() {
            if known.contains(name) || from_jdk.clone().any(|it| simple_name(it) == name) {
                continue;
            }
            if !jdk_packages_with(name).any(is_open) {
                parts.certain.push(name.to_owned());
            } else if REWRITTEN.split(' ').contains(&name) {
                parts.possible.push(name.to_owned());
            }
        }
        if is_reflective(source) && parts.certain.is_empty() {
            // The names may come from the input, or from a class that is given as `args[0]`.
            parts.possible.push("class".to_owned());
        }
        parts
    }

    /// The qualified names of the classes that it may load by reflection.
    pub fn loaded_by_name(source: &JavaFile<'_>) -> Vec<String> {
        if !is_reflective(source) {
            return Vec::new();
        }
        let is_a_class = |name: &str| {
            name.chars().all(|c| is_in_word(c) || c == '.')
                && !name.starts_with("java.")
                && simple_name(name).starts_with(char::is_uppercase)
        };
        let text = source.text();
        let literals = PROFILE.syntax.tokens(&text).into_iter().filter_map(|token| match token {
            Text(name) if is_a_class(name) => Some(name.to_owned()),
            _ => None,
        });
        literals.collect()
    }

    /// The simple names of the classes that a test may load. It may leave the loading to a helper
    /// among `all`, and take the names from rows or `data`. A factory of rows is `"shop.Data#rows"`.
    pub fn named_in_tests<'d>(
        source: &JavaFile<'_>,
        all: &[JavaFile<'_>],
        data: impl Iterator<Item = &'d [u8]>,
    ) -> BTreeSet<String> {
        let loads = all.iter().any(|it| it.is_provided() && is_reflective(it));
        let text = source.text();
        let strings = PROFILE.syntax.tokens(&text).into_iter().filter_map(|token| match token {
            Text(text) if loads || text.contains('#') => Some(text),
            _ => None,
        });
        let data = data.filter(|_| loads).filter_map(|bytes| str::from_utf8(bytes).ok());
        let words =
            strings.chain(data.collect_vec()).flat_map(|text| text.split(|c| !is_in_word(c)));
        words.filter(|word| word.starts_with(char::is_uppercase)).map(str::to_owned).collect()
    }
}

pub fn is_reflective(source: &JavaFile<'_>) -> bool {
    source.mentions().iter().any(|name| matches!(simple_name(name), "forName" | "loadClass"))
        && source.mentions().contains("Class")
}

/// Those of the JDK's everyday packages that have a class of this name.
pub fn jdk_packages_with(name: &str) -> impl Iterator<Item = &'static str> {
    let lines = include_str!("jdk_names.txt").lines().skip(1).filter_map(|it| it.split_once(' '));
    lines.filter(move |(_, classes)| classes.split(' ').contains(&name)).map(|(package, _)| package)
}

/// Capitalised names that stand where only a type can, or that qualify something and are no variable.
fn used_types<'a>(tokens: &[Token<'a>]) -> Vec<&'a str> {
    let (mut types, mut variables) = (Vec::new(), BTreeSet::new());
    for (at, token) in tokens.iter().enumerate() {
        let Word(name) = *token else { continue };
        let is_a_type_variable = name.trim_end_matches(char::is_numeric).chars().count() == 1;
        if !name.starts_with(char::is_uppercase) || is_a_type_variable {
            continue;
        }
        let has_lower_case = name.contains(char::is_lowercase);
        match (&tokens[..at], &tokens[at + 1..]) {
            ([.., Word(before), Mark('.')], _) if before.starts_with(char::is_uppercase) => {}
            ([.., Mark('.')], _) if is_in_the_jdk_or_a_member(&tokens[..at], has_lower_case) => {}
            ([.., Word("new" | "extends" | "implements" | "throws" | "instanceof")], _) => {
                types.push(name);
            }
            (_, [Mark('='), next, ..]) if *next != Mark('=') => drop(variables.insert(name)),
            (_, [Word(next), ..]) if !PROFILE.syntax.is_keyword(next) => types.push(name),
            (_, [Mark('.'), ..] | [Mark('['), Mark(']'), ..] | [Mark(':'), Mark(':'), ..]) => {
                types.push(name);
            }
            (_, [Mark('<' | '>'), ..]) if has_lower_case => types.push(name),
            _ => {}
        }
    }
    types.retain(|name| !variables.contains(name));
    types
}

/// Classes whose names look like a variable's or a type parameter's, as `lab1` and `Q1` do, where
/// their use leaves no doubt.
fn made_or_called<'a>(tokens: &[Token<'a>]) -> Vec<&'a str> {
    // A variable may then be declared in another file.
    let inherits = tokens.iter().any(|it| matches!(it, Word("extends" | "implements")))
        || tokens.windows(2).any(|pair| pair == [Word("import"), Word("static")]);
    let (mut made, mut called, mut variables) = (Vec::new(), Vec::new(), BTreeSet::new());
    for (at, token) in tokens.iter().enumerate() {
        let Word(name) = *token else { continue };
        if !name.starts_with(char::is_alphabetic) || PROFILE.syntax.is_keyword(name) {
            continue;
        }
        let (before, after) = (&tokens[..at], &tokens[at + 1..]);
        let packages = qualifiers(before).collect_vec();
        let is_a_students =
            |it: &&str| it.starts_with(char::is_lowercase) && !it.starts_with("java");
        let lead = at.checked_sub(2 * packages.len() + 1).map(|at| tokens[at]);
        match (before, after) {
            (_, [Mark('(' | '<'), ..]) if lead == Some(Word("new")) => {
                let is_inner = before.ends_with(&[Mark('.'), Word("new")]);
                let is_own = packages.last().is_none_or(is_a_students);
                made.extend((is_own && !is_inner).then_some(name));
            }
            ([.., Mark('.')], _) | (_, [Word(_), ..])
                if !after.starts_with(&[Word("instanceof")]) => {}
            (_, [Mark('.'), Word(_), Mark('('), ..]) if lead != Some(Word("new")) => {
                called.push(name)
            }
            (_, [Mark('.'), ..]) => {}
            _ => drop(variables.insert(name)),
        }
    }
    called.retain(|name| !inherits && !variables.contains(name));
    [made, called].concat()
}

/// The `b` and `a` of `a.b.`, with which `before` ends.
fn qualifiers<'a>(before: &[Token<'a>]) -> impl Iterator<Item = &'a str> {
    before.rchunks(2).take(16).map_while(|pair| match *pair {
        [Word(word), Mark('.')] => Some(word),
        _ => None,
    })
}

/// For a name that follows `before`, which ends in a dot: it is not a class in a student's package.
fn is_in_the_jdk_or_a_member(before: &[Token<'_>], has_lower_case: bool) -> bool {
    !has_lower_case || qualifiers(before).last().is_none_or(|first| first.starts_with("java"))
}

#[cfg(test)]
mod tests {
    use super::super::source_file::Author;
    use super::*;

    #[test]
    fn a_part_is_a_type_that_nothing_declares() {
        for (code, certain, possible) in [
            ("Shelf s = new Shelf(); BST.of(String.valueOf(MAX < 3));", "Shelf BST", ""),
            ("Scanner IN = new Scanner(System.in); IN.next(); Known k; T t;", "", ""),
            (
                "Stack<Item> s; Map.Entry<K, V> e; java.io.File f; Color.RED.name();",
                "Item Color",
                "Stack Map",
            ),
            ("shop.Shelf s; File f; switch (x) { case RED: break; }", "Shelf File", ""),
            (
                "Q1.f(); A a = new A(); lab1.f(); new calc(); new a1.Foo();",
                "A calc Foo Q1 lab1",
                "",
            ),
            (
                "int[] A = new int[2]; A.clone(); f(x -> x.g()); System.out.println(\"\".length());",
                "",
                "",
            ),
            (
                "new java.io.File(s); new Known.Inner(); this.f(); new Character(1);",
                "",
                "Character",
            ),
            ("class D extends Known { void f() { out.println(); } }", "", ""),
            ("Class.forName(\"Shelf\").getMethod(\"size\");", "Shelf", ""),
        ] {
            let (path, text) = (RelPath::new("A").unwrap(), format!("import java.util.*; {code}"));
            let source = JavaFile::new(&path, text.as_bytes().into(), Author::Instructor);
            let parts = Parts::of(&source, &["Known"].into());
            assert_eq!([parts.certain.join(" "), parts.possible.join(" ")], [certain, possible]);
        }
    }
}
