//! A test source's declarations, and where each of them is.

use std::ops::Range;

use crate::lang::java::names::dotted;
use crate::lang::java::profile::PROFILE;
use crate::lang::lexer::Token::{self, Mark, Word};
use crate::prelude::*;

const MODIFIERS: [&str; 13] = [
    "public",
    "protected",
    "private",
    "static",
    "abstract",
    "final",
    "default",
    "synchronized",
    "native",
    "transient",
    "volatile",
    "strictfp",
    "sealed",
];

const DEEPEST_TYPE: usize = 32;

/// Every range in it counts tokens.
pub struct SourceTree<'a> {
    pub text: &'a str,
    pub tokens: Vec<Token<'a>>,
    /// Each token's bytes.
    spans: Vec<Range<usize>>,
    /// For a bracket that opens, the one that closes it; for any other token, itself.
    closers: Vec<usize>,
    pub package: String,
    pub imports: Vec<Import>,
    /// Each comes before those that it holds.
    pub declarations: Vec<JavaDeclaration<'a>>,
}

pub struct Import {
    /// As in `a.b.C` or `a.b.*`.
    pub name: String,
    pub is_static: bool,
    pub whole: Range<usize>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum DeclarationKind {
    Type,
    /// Or a constructor.
    Method,
    Field,
    Initializer,
}

pub struct JavaDeclaration<'a> {
    pub kind: DeclarationKind,
    /// One statement can declare several fields, and an initializer has no name.
    pub names: Vec<&'a str>,
    pub parent: Option<usize>,
    pub annotations: Vec<Annotation<'a>>,
    pub whole: Range<usize>,
    /// From after the annotations to the body, the parameters or the `=`.
    pub heading: Range<usize>,
    /// Without their brackets, as is the body.
    pub parameters: Range<usize>,
    pub body: Option<Range<usize>>,
}

pub struct Annotation<'a> {
    pub name: &'a str,
    /// As written, perhaps with its package.
    pub written: String,
    pub arguments: Range<usize>,
    pub whole: Range<usize>,
}

impl<'a> JavaDeclaration<'a> {
    pub fn name(&self) -> &'a str {
        self.names.first().copied().unwrap_or_default()
    }

    pub fn annotation(&self, name: &str) -> Option<&Annotation<'a>> {
        self.annotations.iter().find(|each| each.name == name)
    }
}

impl<'a> SourceTree<'a> {
    /// The error is the line of a bracket that has no partner.
    pub fn of(text: &'a str) -> Result<Self, usize> {
        let (tokens, spans): (Vec<_>, Vec<_>) = PROFILE.syntax.placed_tokens(text).unzip();
        let (package, imports, declarations) = Default::default();
        let closers = (0..tokens.len()).collect();
        let mut tree = Self { text, tokens, spans, closers, package, imports, declarations };
        let mut open = Vec::new();
        for at in 0..tree.tokens.len() {
            match tree.tokens[at] {
                Mark(bracket @ ('(' | '[' | '{')) => open.push((at, bracket)),
                Mark(bracket @ (')' | ']' | '}')) => match open.pop() {
                    Some((start, opener))
                        if matches!((opener, bracket), ('(', ')') | ('[', ']') | ('{', '}')) =>
                    {
                        tree.closers[start] = at;
                    }
                    _ => return Err(tree.line(at)),
                },
                _ => {}
            }
        }
        if let Some((at, _)) = open.pop() {
            return Err(tree.line(at));
        }
        tree.read(0..tree.tokens.len(), None);
        Ok(tree)
    }

    pub fn line(&self, token: usize) -> usize {
        1 + self.text[..self.spans[token].start].matches('\n').count()
    }

    /// The token at a place as `javac` gives it, from 1 and with a tab stop every 8.
    pub fn token_at(&self, line: usize, column: usize) -> Option<usize> {
        let mut lines = self.text.split_inclusive('\n');
        let start: usize = lines.by_ref().take(line.checked_sub(1)?).map(str::len).sum();
        let mut reached = 0_usize;
        let (offset, _) = lines.next()?.char_indices().find(|(_, c)| {
            reached = if *c == '\t' {
                (reached + 1).next_multiple_of(8)
            } else {
                reached + c.len_utf16()
            };
            reached >= column
        })?;
        Some(self.spans.partition_point(|span| span.end <= start + offset))
    }

    pub fn bytes(&self, tokens: &Range<usize>) -> Range<usize> {
        let start = self.spans.get(tokens.start).map_or(self.text.len(), |span| span.start);
        start..if tokens.is_empty() { start } else { self.spans[tokens.end - 1].end }
    }

    /// With the comments before it, and any that follows on its last line.
    pub fn bytes_with_comments(&self, tokens: &Range<usize>) -> Range<usize> {
        let start = tokens.start.checked_sub(1).map_or(0, |before| self.spans[before].end);
        let (end, next) = (self.bytes(tokens).end, self.bytes(&(tokens.end..tokens.end)).start);
        let comment = self.text[end..next].split_once('\n').map(|(rest, _)| rest);
        start..end + comment.filter(|it| it.trim_start().starts_with("//")).map_or(0, str::len)
    }

    /// The tokens of `range` that are inside no brackets.
    pub fn outermost(&self, range: Range<usize>) -> impl Iterator<Item = usize> {
        let next = |at: &usize| self.closers.get(*at).map(|closer| closer + 1);
        std::iter::successors(Some(range.start), next).take_while(move |at| *at < range.end)
    }

    /// What the bracket at `opener` holds.
    pub fn inside(&self, opener: usize) -> Range<usize> {
        opener + 1..self.closers[opener]
    }

    /// The parts of `range` between its outermost commas. Those of type arguments count too.
    pub fn split(&self, range: Range<usize>) -> Vec<Range<usize>> {
        let commas = self.outermost(range.clone()).filter(|at| self.tokens[*at] == Mark(','));
        let mut start = range.start;
        let part = |end: usize| std::mem::replace(&mut start, end + 1)..end;
        commas.chain([range.end]).map(part).filter(|part| !part.is_empty()).collect()
    }

    pub fn words(&self, range: Range<usize>) -> impl Iterator<Item = &'a str> + Clone {
        self.tokens[range].iter().filter_map(|token| match token {
            Word(word) => Some(*word),
            _ => None,
        })
    }

    pub fn says(&self, declaration: &JavaDeclaration<'_>, word: &str) -> bool {
        self.tokens[declaration.heading.clone()].contains(&Word(word))
    }

    pub fn members(&self, of: usize) -> impl Iterator<Item = (usize, &JavaDeclaration<'a>)> {
        self.declarations.iter().enumerate().filter(move |(_, each)| each.parent == Some(of))
    }

    /// The declaration, and then each that holds it.
    pub fn outwards(&self, from: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(from), |at| self.declarations[*at].parent)
    }

    pub fn innermost_at(&self, token: usize) -> Option<usize> {
        self.declarations.iter().rposition(|each| each.whole.contains(&token))
    }

    /// As the JVM knows a type: `shop.ShelfTest$WhenEmpty`.
    pub fn binary_name(&self, of: usize) -> String {
        let names = self.outwards(of).map(|at| self.declarations[at].name()).collect_vec();
        crate::lang::java::source_file::qualify(&self.package, &names.into_iter().rev().join("$"))
    }

    fn read(&mut self, range: Range<usize>, parent: Option<usize>) {
        let mut at = range.start;
        while at < range.end {
            let end = self.find(at..range.end, ";") + 1;
            at = match self.tokens[at..] {
                [Mark(';'), ..] => at + 1,
                [Word("package"), ..] => {
                    self.package = dotted(&self.tokens[at + 1..]);
                    end
                }
                [Word("import"), next, ..] => {
                    let is_static = next == Word("static");
                    let name = dotted(&self.tokens[at + 1 + usize::from(is_static)..]);
                    self.imports.push(Import { name, is_static, whole: at..end.min(range.end) });
                    end
                }
                _ => self.read_declaration(at..range.end, parent),
            };
        }
    }

    /// The first of the `marks` that is inside no brackets, or else the end.
    fn find(&self, range: Range<usize>, marks: &str) -> usize {
        let is_one = |at: &usize| matches!(self.tokens[*at], Mark(mark) if marks.contains(mark));
        self.outermost(range.clone()).find(is_one).unwrap_or(range.end)
    }

    fn read_annotation(&self, at: usize) -> Option<Annotation<'a>> {
        let [Mark('@'), Word(first), ..] = self.tokens[at..] else { return None };
        let written = dotted(&self.tokens[at + 1..]);
        let after = at + 2 * written.split('.').count();
        let name = self.words(at..after).last().filter(|_| first != "interface")?;
        let has_arguments = self.tokens.get(after) == Some(&Mark('('));
        let arguments = if has_arguments { self.inside(after) } else { after..after };
        let whole = at..arguments.end + usize::from(has_arguments);
        Some(Annotation { name, written, arguments, whole })
    }

    /// Reads the one that `range` starts with, and gives its end.
    fn read_declaration(&mut self, range: Range<usize>, parent: Option<usize>) -> usize {
        let (mut at, mut annotations, mut modifiers) = (range.start, Vec::new(), None);
        while at < range.end {
            if let Some(annotation) = self.read_annotation(at) {
                at = annotation.whole.end;
                annotations.push(annotation);
            } else if matches!(self.tokens[at], Word(word) if MODIFIERS.contains(&word)) {
                modifiers.get_or_insert(at);
                at += 1;
            } else {
                break;
            }
        }
        let (rest, mut stop) = (at..range.end, self.find(at..range.end, "({=;"));
        let type_name = self.tokens[at..stop].windows(2).find_map(|pair| match *pair {
            [Word("class" | "interface" | "enum"), Word(name)] => Some(name),
            [Word("record"), Word(name)] if self.tokens.get(stop) == Some(&Mark('(')) => Some(name),
            _ => None,
        });
        let kind = match self.tokens[..range.end].get(stop) {
            _ if type_name.is_some() => DeclarationKind::Type,
            Some(Mark('{')) if stop == at => DeclarationKind::Initializer,
            Some(Mark('(' | '{')) => DeclarationKind::Method,
            _ => DeclarationKind::Field,
        };
        let last = self.find(rest, if kind == DeclarationKind::Field { ";" } else { "{;" });
        let body = (last < range.end && self.tokens[last] == Mark('{')).then(|| self.inside(last));
        let end = body.as_ref().map_or(last, |body| body.end).saturating_add(1).min(range.end);
        let has_parameters = stop < last && self.tokens[stop] == Mark('(');
        let parameters = if has_parameters { self.inside(stop) } else { stop..stop };
        let names = match kind {
            DeclarationKind::Field => self.field_names(at..last),
            _ => type_name.or(self.words(at..stop).last()).into_iter().collect(),
        };
        if kind == DeclarationKind::Type {
            stop = last;
        }
        let (whole, heading) = (range.start..end, modifiers.unwrap_or(at)..stop);
        let is_enum = self.tokens[heading.clone()].contains(&Word("enum"));
        let (index, members) = (self.declarations.len(), body.clone());
        self.declarations.push(JavaDeclaration {
            kind,
            names,
            parent,
            annotations,
            whole,
            heading,
            parameters,
            body,
        });
        let has_members =
            kind == DeclarationKind::Type && self.outwards(index).count() < DEEPEST_TYPE;
        if let Some(members) = members.filter(|_| has_members) {
            let start = if is_enum { self.find(members.clone(), ";") } else { members.start };
            self.read(start..members.end, Some(index));
        }
        end
    }

    /// Each name stands before an `=`, a comma or the end, and outside any type arguments.
    fn field_names(&self, range: Range<usize>) -> Vec<&'a str> {
        let (mut names, mut angles, mut is_in_value) = (Vec::new(), 0, false);
        let tokens = self.outermost(range).map(|at| self.tokens[at]);
        let tokens = tokens.filter(|it| *it != Mark('[')).chain([Mark(',')]);
        for (before, token) in tokens.tuple_windows() {
            match (before, token) {
                (Word(word), Mark('<')) if word.starts_with(char::is_uppercase) => angles += 1,
                (_, Mark('>')) if angles > 0 => angles -= 1,
                (_, Mark(mark @ ('=' | ','))) if angles == 0 => {
                    if let (Word(name), false) = (before, is_in_value) {
                        names.push(name);
                    }
                    is_in_value = mark == '=';
                }
                _ => {}
            }
        }
        names
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::lang::provided::edited;

    const MEMBERS: [(&str, &str); 8] = [
        ("@A(b = {1, 2}) @c.D public void f(int[] a) throws E { g(\"}\"); }", "f"),
        ("private final Map<String, List<B>> m = new HashMap<String, C>(), n, o[] = {};", "m n o"),
        ("static { x = 1; }", ""),
        ("enum E { A { void g() {} }, B; int v; }", "E v"),
        ("record R(int a) { R { } }", "R R"),
        ("@interface M { int[] v() default {1}; }", "M v"),
        ("Runnable r = () -> { class L {} }; // void no() {}\n", "r"),
        ("static <T extends B<T>> T[] h(T a) { return A.class; }", "h"),
    ];

    proptest! {
        #![proptest_config(crate::seeded(128))]

        #[test]
        fn every_member_is_found_whatever_is_beside_it(
            members in prop::collection::vec(prop::sample::select(&MEMBERS[..]), 0..6),
        ) {
            let text = format!("package a; import b.C; class T {{ {} }}", members.iter().map(|it| it.0).join(" "));
            let tree = SourceTree::of(&text).unwrap();
            let names = tree.declarations[1..].iter().flat_map(|each| each.names.clone());
            let expected = members.iter().flat_map(|it| it.1.split_whitespace());
            prop_assert_eq!(names.collect_vec(), expected.collect_vec());
            prop_assert_eq!(tree.members(0).count(), members.len());
        }

        #[test]
        fn any_text_is_read_or_refused_and_keeps_its_lines_when_emptied(
            text in "(class |enum |import |package |static |record |[a-c] |é|[@.,;=<>*\n]|\\(\\)|\\{\\}|[{}]){0,24}",
        ) {
            if let Ok(tree) = SourceTree::of(&text) {
                let blank = |it: &JavaDeclaration<'_>| (tree.bytes_with_comments(&it.whole), String::new());
                let emptied = edited(&text, tree.declarations.iter().map(blank));
                prop_assert_eq!(emptied.matches('\n').count(), text.matches('\n').count());
            }
        }
    }
}
