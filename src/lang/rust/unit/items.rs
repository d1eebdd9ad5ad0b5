//! Splits Rust into its items, with their places. It accepts any text, since code that does not
//! compile must be read too.

use std::ops::Range;

use crate::lang::lexer::Lexeme;
use crate::lang::provided::edited;
use crate::lang::rust::profile::PROFILE;
use crate::prelude::*;

/// The kind of an item that calls a macro.
pub const CALL: &str = "!";
/// The kind of an attribute of the module around it.
pub const INNER_ATTRIBUTE: &str = "#!";

const ENDS_WITH_BRACES: [&str; 8] =
    ["fn", "mod", "impl", "trait", "struct", "enum", "union", "macro_rules"];
const ENDS_WITH_SEMICOLON: [&str; 5] = ["use", "const", "static", "type", "crate"];

/// A word, literal or mark.
#[derive(Debug, Clone, Copy)]
pub struct Atom<'a> {
    pub kind: Lexeme,
    pub text: &'a str,
    pub start: usize,
    /// Where the comments before it start, and where one after it on its line ends.
    lead: usize,
    trail: usize,
    /// How many atoms it spans: for an opening bracket, all up to its partner.
    length: usize,
}

pub type Atoms<'a> = &'a [Atom<'a>];

impl<'a> Atom<'a> {
    pub fn end(&self) -> usize {
        self.start + self.text.len()
    }

    pub fn word(&self) -> Option<&'a str> {
        (self.kind == Lexeme::Word).then_some(self.text)
    }

    /// The inside of a literal.
    pub fn string(&self) -> Option<&'a str> {
        let quoted = self.text.trim_start_matches(char::is_alphabetic).trim_matches('#');
        (self.kind == Lexeme::Literal).then(|| quoted.trim_matches('"'))
    }
}

/// Empty for a file that is absent, or no text.
pub fn text_of<'a>(files: &'a FileSet, path: &RelPath) -> &'a str {
    files.get(path).and_then(|bytes| str::from_utf8(bytes).ok()).unwrap_or_default()
}

pub fn atoms(source: &str) -> Vec<Atom<'_>> {
    atoms_in(source, 0..source.len())
}

pub fn atoms_in(source: &str, range: Range<usize>) -> Vec<Atom<'_>> {
    let (mut all, mut open) = (Vec::<Atom<'_>>::new(), Vec::<usize>::new());
    let (mut end, mut is_on_its_line) = (range.start, false);
    for (kind, text) in PROFILE.syntax.lex(&source[range.clone()]) {
        let start = end;
        end += text.len();
        if matches!(kind, Lexeme::Space | Lexeme::Comment) {
            let is_a_remark = text.starts_with("//") && !text.starts_with("///");
            if let Some(last) = all.last_mut().filter(|_| is_on_its_line && is_a_remark) {
                last.trail = end;
            }
            is_on_its_line &= !text.contains('\n');
            continue;
        }
        is_on_its_line = true;
        if let [.., prefix, fence] = &mut all[..]
            && (kind, prefix.text, fence.text, prefix.start + 2) == (Lexeme::Word, "r", "#", start)
        {
            (prefix.text, prefix.trail) = (&source[prefix.start..end], end);
            all.pop();
            continue;
        }
        // A brace closes whatever was left open inside it, so that one slip stays in its block.
        while let Some(&at) = open.last().filter(|_| matches!(text, ")" | "]" | "}")) {
            let is_partner = closer(all[at].text) == Some(text);
            if is_partner || text == "}" {
                all[at].length = all.len() - at + usize::from(is_partner);
                open.pop();
            }
            if is_partner || text != "}" {
                break;
            }
        }
        open.extend(closer(text).map(|_| all.len()));
        let lead = all.last().map_or(range.start, |last| last.trail);
        all.push(Atom { kind, text, start, lead, trail: end, length: 1 });
    }
    open.into_iter().for_each(|at| all[at].length = all.len() - at);
    all
}

fn closer(opening: &str) -> Option<&'static str> {
    [("(", ")"), ("[", "]"), ("{", "}")].into_iter().find(|it| it.0 == opening).map(|it| it.1)
}

/// The first atom, with all that it encloses; and the rest.
pub fn first_tree<'a>(atoms: Atoms<'a>) -> Option<(Atoms<'a>, Atoms<'a>)> {
    Some(atoms.split_at(atoms.first()?.length.min(atoms.len())))
}

pub fn trees<'a>(mut atoms: Atoms<'a>) -> impl Iterator<Item = Atoms<'a>> {
    std::iter::from_fn(move || {
        let (tree, rest) = first_tree(atoms)?;
        atoms = rest;
        Some(tree)
    })
}

/// What is between the brackets that `atoms` start with.
pub fn inside<'a>(atoms: Atoms<'a>) -> Atoms<'a> {
    match first_tree(atoms) {
        Some(([first, inner @ .., last], _)) if closer(first.text) == Some(last.text) => inner,
        Some(([_, unclosed @ ..], _)) => unclosed,
        _ => &[],
    }
}

/// The parts between commas that no bracket encloses.
pub fn arguments<'a>(atoms: Atoms<'a>) -> Vec<Atoms<'a>> {
    let (mut parts, mut start, mut at) = (Vec::new(), 0, 0);
    for tree in trees(atoms) {
        at += tree.len();
        if tree[0].text == "," {
            parts.push(&atoms[start..at - 1]);
            start = at;
        }
    }
    parts.push(&atoms[start..]);
    parts.retain(|part| !part.is_empty());
    parts
}

pub fn starts_with(atoms: Atoms<'_>, texts: &[&str]) -> bool {
    atoms.iter().map(|atom| atom.text).take(texts.len()).eq(texts.iter().copied())
}

pub fn words<'a>(atoms: Atoms<'a>) -> impl Iterator<Item = &'a str> {
    atoms.iter().filter_map(Atom::word)
}

/// With their comments.
pub fn range_of(atoms: Atoms<'_>) -> Range<usize> {
    atoms.first().zip(atoms.last()).map_or(0..0, |(first, last)| first.lead..last.trail)
}

pub struct RustItem<'a> {
    /// What each has between its brackets.
    pub attributes: Vec<Atoms<'a>>,
    /// Its keyword, [`CALL`] or [`INNER_ATTRIBUTE`]; empty if it is no item.
    pub kind: &'a str,
    /// Empty if it has none.
    pub name: &'a str,
    /// From after its attributes up to its body.
    pub heading: Atoms<'a>,
    /// With its brackets; empty if it has none.
    pub body: Atoms<'a>,
    pub atoms: Atoms<'a>,
}

impl<'a> RustItem<'a> {
    pub fn range(&self) -> Range<usize> {
        range_of(self.atoms)
    }

    pub fn start(&self) -> usize {
        self.atoms[0].start
    }

    pub fn members(&self) -> Vec<Self> {
        items(inside(self.body))
    }

    pub fn implements_a_trait(&self) -> bool {
        self.kind == "impl" && words(self.heading).contains(&"for")
    }

    fn first_of(all: Atoms<'a>) -> Self {
        let (mut attributes, mut rest) = (Vec::new(), all);
        if starts_with(all, &["#", "!", "["]) {
            let (atoms, attributes) = (&all[..2 + all[2].length], vec![inside(&all[2..])]);
            let (kind, name) = (INNER_ATTRIBUTE, "");
            return Self { attributes, kind, name, heading: &[], body: &[], atoms };
        }
        while starts_with(rest, &["#", "["]) {
            attributes.push(inside(&rest[1..]));
            rest = &rest[1 + rest[1].length..];
        }
        let (mut kind, mut name, mut at, mut body) = ("", "", 0, &rest[..0]);
        for tree in trees(rest) {
            let (text, before) = (tree[0].text, &rest[..at]);
            at += tree.len();
            let next = words(&rest[at..rest.len().min(at + 2)]).find(|it| *it != "mut");
            let is_a_qualifier =
                text == "const" && matches!(next, Some("fn" | "unsafe" | "async" | "extern"));
            let is_a_keyword =
                ENDS_WITH_BRACES.contains(&text) || ENDS_WITH_SEMICOLON.contains(&text);
            if kind.is_empty() && text == "!" {
                (kind, name) = (CALL, before.last().map_or("", |it| it.text));
            } else if kind.is_empty() && is_a_keyword && !is_a_qualifier {
                let is_a_path = text == "crate" && !words(before).contains(&"extern");
                kind = if is_a_path { "" } else { text };
                name = next.filter(|_| !matches!(kind, "impl" | "use" | "")).unwrap_or_default();
            } else if closer(text).is_some() && matches!(kind, CALL | "macro_rules") {
                body = tree;
            }
            if text == "{" && !ENDS_WITH_SEMICOLON.contains(&kind) {
                body = tree;
                break;
            } else if text == ";" {
                break;
            }
        }
        let heading =
            rest[..at].iter().take_while(|it| body.first().is_none_or(|b| it.start < b.start));
        let (heading, atoms) = (&rest[..heading.count()], &all[..all.len() - rest.len() + at]);
        Self { attributes, kind, name, heading, body, atoms }
    }
}

pub fn items<'a>(mut atoms: Atoms<'a>) -> Vec<RustItem<'a>> {
    let mut items = Vec::new();
    while !atoms.is_empty() {
        let item = RustItem::first_of(atoms);
        atoms = &atoms[item.atoms.len()..];
        items.push(item);
    }
    items
}

/// Each name that a `use` brings in, or `*`, with the part of the item that is for it alone.
pub fn imports<'a>(item: &RustItem<'a>) -> Vec<(&'a str, Range<usize>)> {
    let mut found = Vec::new();
    let mut waiting = vec![(item.heading, item.range(), "")];
    while let Some((path, range, outer)) = waiting.pop() {
        let Some(list) = trees(path).find(|tree| tree[0].text == "{") else {
            let last = path.iter().map(|it| it.text).rfind(|it| *it != ";").unwrap_or_default();
            found.push((if last == "self" { outer } else { last }, range));
            continue;
        };
        let outer = trees(path).filter_map(|tree| tree[0].word()).last().unwrap_or(outer);
        for part in arguments(inside(list)) {
            let Range { start, end } = range_of(part);
            let comma = list.iter().find(|it| it.start >= end).filter(|it| it.text == ",");
            waiting.push((part, start..comma.map_or(end, |it| it.trail), outer));
        }
    }
    found
}

pub fn blanked(text: &str, ranges: impl IntoIterator<Item = Range<usize>>) -> String {
    edited(text, ranges.into_iter().map(|range| (range, String::new())))
}
