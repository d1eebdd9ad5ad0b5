//! All of a suite's sources together: which class extends which, and what their constants are.

use std::ops::Range;

use super::tree::{Annotation, DeclarationKind, JavaDeclaration, SourceTree};
use crate::lang::java::profile::PROFILE;
use crate::lang::lexer::Token::{Mark, Text, Word};
use crate::prelude::*;

/// Bounds constants that are defined by one another.
const LONGEST_CHAIN: usize = 8;

pub struct TestTrees<'a>(pub Vec<(&'a RelPath, SourceTree<'a>)>);

/// One declaration among them.
#[derive(Clone, Copy)]
pub struct Declared<'t, 'a> {
    pub path: &'a RelPath,
    pub tree: &'t SourceTree<'a>,
    pub index: usize,
}

pub type Id<'a> = (&'a RelPath, usize);

/// Some tokens of one file.
#[derive(Clone)]
pub struct Expression<'t, 'a> {
    pub tree: &'t SourceTree<'a>,
    pub tokens: Range<usize>,
}

/// An annotation, with the file that it is written in.
#[derive(Clone, Copy)]
pub struct Annotated<'t, 'a>(pub &'t SourceTree<'a>, pub &'t Annotation<'a>);

impl<'a> TestTrees<'a> {
    /// The error starts with a file's name.
    pub fn of(files: &'a FileSet) -> Result<Self, String> {
        let sources = files.iter().filter(|(path, _)| PROFILE.is_source(path.as_str()));
        let read = |(path, bytes): (&'a RelPath, &'a Arc<[u8]>)| {
            let tree = SourceTree::of(str::from_utf8(bytes).unwrap_or_default());
            let unmatched =
                |line| format!("{path}:{line}: this bracket has no partner; mend the test");
            Ok((path, tree.map_err(unmatched)?))
        };
        sources.map(read).try_collect().map(Self)
    }

    pub fn all(&self) -> impl Iterator<Item = Declared<'_, 'a>> {
        self.0.iter().flat_map(|(path, tree)| {
            (0..tree.declarations.len()).map(move |index| Declared { path, tree, index })
        })
    }

    /// Of those of a kind and name, the one that code in `near` most likely means.
    pub fn named(
        &self,
        kind: DeclarationKind,
        name: &str,
        near: &SourceTree<'_>,
    ) -> Option<Declared<'_, 'a>> {
        let namesakes =
            self.all().filter(|it| it.get().kind == kind && it.get().names.contains(&name));
        namesakes.min_by_key(|it| {
            (!std::ptr::eq(it.tree.text, near.text), it.tree.package != near.package)
        })
    }

    /// The type, and then all that it inherits from among the sources.
    pub fn lineage<'t>(&'t self, class: Declared<'t, 'a>) -> Vec<Declared<'t, 'a>> {
        let (mut lineage, mut next) = (vec![class], 0);
        while let Some(&heir) = lineage.get(next) {
            next += 1;
            let parents = heir.parents().into_iter();
            for parent in
                parents.filter_map(|name| self.named(DeclarationKind::Type, name, heir.tree))
            {
                if lineage.iter().all(|known| known.id() != parent.id()) {
                    lineage.push(parent);
                }
            }
        }
        lineage
    }

    /// Its own, and those that the course's own annotations among them carry.
    pub fn annotations<'t>(&'t self, of: Declared<'t, 'a>) -> Vec<Annotated<'t, 'a>> {
        let own = |of: Declared<'t, 'a>| {
            of.get().annotations.iter().map(move |it| Annotated(of.tree, it))
        };
        let (mut all, mut next) = (own(of).collect_vec(), 0);
        while let Some(&Annotated(tree, annotation)) = all.get(next) {
            next += 1;
            let carried =
                self.named(DeclarationKind::Type, annotation.name, tree).into_iter().flat_map(own);
            let new = carried.filter(|it| all.iter().all(|known| !std::ptr::eq(known.1, it.1)));
            all.extend(new.collect_vec());
        }
        all
    }

    /// What a constant among the sources stands for, or else the expression itself.
    pub fn resolved<'t>(&'t self, expression: Expression<'t, 'a>) -> Expression<'t, 'a> {
        let definition = |Expression { tree, tokens }: &Expression<'t, 'a>| {
            let (owner, name) = match tree.tokens[tokens.clone()] {
                [Word(name)] => (None, name),
                [.., Word(owner), Mark('.'), Word(name)] if tokens.len() == 3 => {
                    (Some(owner), name)
                }
                _ => return None,
            };
            let fields = self.all().filter(|it| {
                it.get().kind == DeclarationKind::Field
                    && it.get().names == [name]
                    && owner
                        .is_none_or(|owner| it.parent().is_some_and(|it| it.get().name() == owner))
            });
            // The nearest one before its use, as where nested classes each have their own.
            let distance = |it: &Declared<'_, '_>| match std::ptr::eq(it.tree.text, tree.text) {
                true => it
                    .tree
                    .declarations
                    .get(it.get().parent?)
                    .filter(|class| class.whole.contains(&tokens.start))
                    .map(|class| class.whole.len()),
                false => None,
            };
            let nearest = fields.min_set_by_key(|it| distance(it).unwrap_or(usize::MAX));
            let field = nearest.into_iter().exactly_one().ok()?;
            let tokens = field.get().heading.end + 1..field.get().whole.end - 1;
            (tokens.start < tokens.end).then_some(Expression { tree: field.tree, tokens })
        };
        let chain = std::iter::successors(Some(expression.clone()), definition);
        chain.take(LONGEST_CHAIN).last().unwrap_or(expression)
    }

    /// Reads literals and constants, and their products and quotients.
    pub fn number(&self, expression: Expression<'_, 'a>) -> Option<Marks> {
        self.number_within(expression, LONGEST_CHAIN).map(|(number, _)| number)
    }

    /// With whether it is an integer, since Java divides those without a remainder.
    fn number_within(&self, expression: Expression<'_, 'a>, depth: usize) -> Option<(Marks, bool)> {
        let Expression { tree, tokens } = self.resolved(expression);
        let is_operator = |at: &usize| matches!(tree.tokens[*at], Mark('*' | '/'));
        let Some(at) = tree.outermost(tokens.clone()).filter(is_operator).last() else {
            let text = tree.text[tree.bytes(&tokens)].replace('_', "");
            let value: f64 = text.trim_end_matches(['d', 'D', 'f', 'F', 'l', 'L']).parse().ok()?;
            let is_integer = is_number(text.trim_end_matches(['l', 'L']));
            return Some((value.to_string().parse().ok().filter(|_| value >= 0.0)?, is_integer));
        };
        let side = |tokens| self.number_within(Expression { tree, tokens }, depth.checked_sub(1)?);
        let ((left, a), (right, b)) = (side(tokens.start..at)?, side(at + 1..tokens.end)?);
        if tree.tokens[at] == Mark('*') {
            return Some((left * right, a && b));
        }
        let quotient = (!right.is_zero()).then(|| left / right)?;
        (!(a && b) || quotient.rounded(0) == quotient).then_some((quotient, a && b))
    }
}

impl<'t, 'a> Declared<'t, 'a> {
    pub fn get(self) -> &'t JavaDeclaration<'a> {
        &self.tree.declarations[self.index]
    }

    pub fn id(self) -> Id<'a> {
        (self.path, self.index)
    }

    pub fn says(self, word: &str) -> bool {
        self.tree.says(self.get(), word)
    }

    pub fn parent(self) -> Option<Self> {
        self.get().parent.map(|index| Self { index, ..self })
    }

    pub fn members(self) -> impl Iterator<Item = Self> {
        self.tree.members(self.index).map(move |(index, _)| Self { index, ..self })
    }

    /// Those that are not its members'.
    pub fn own_tokens(self) -> impl Iterator<Item = usize> {
        let members = self.members().map(|it| it.get().whole.clone()).collect_vec();
        self.get().whole.clone().filter(move |at| members.iter().all(|it| !it.contains(at)))
    }

    pub fn is_constructor(self) -> bool {
        self.parent().is_some_and(|class| class.get().name() == self.get().name())
    }

    /// But for what only the compiler reads.
    pub fn is_unannotated(self) -> bool {
        self.get()
            .annotations
            .iter()
            .all(|it| ["SuppressWarnings", "SafeVarargs"].contains(&it.name))
    }

    pub fn place(self) -> CodePlace {
        CodePlace::new(self.path, self.tree.bytes(&self.get().whole).start)
    }

    /// As `Tests.java:12`.
    pub fn line(self) -> String {
        let heading = &self.get().heading;
        format!("{}:{}", self.path, self.tree.line(heading.start.min(self.get().whole.end - 1)))
    }

    /// The simple names of what a type extends or implements.
    pub fn parents(self) -> Vec<&'a str> {
        let (mut angles, mut is_listing, mut parents) = (0, false, Vec::new());
        for at in self.tree.outermost(self.get().heading.clone()) {
            match self.tree.tokens[at..] {
                [Mark('<'), ..] => angles += 1,
                [Mark('>'), ..] => angles -= 1,
                _ if angles > 0 => {}
                [Word("extends" | "implements"), ..] => is_listing = true,
                [Word("permits"), ..] => break,
                [Word(_), Mark('.'), ..] => {}
                [Word(name), ..] if is_listing => parents.push(name),
                _ => {}
            }
        }
        parents
    }

    /// The simple names of a method's parameters' types, between commas.
    pub fn parameters(self) -> String {
        let (mut angles, mut types, mut words, mut arrays) = (0, Vec::new(), Vec::new(), 0);
        let places = self.tree.outermost(self.get().parameters.clone());
        for tokens in places.map(|at| &self.tree.tokens[at..]).chain([&[Mark(',')][..]]) {
            match *tokens {
                [Mark('<'), ..] => angles += 1,
                [Mark('>'), ..] => angles -= 1,
                _ if angles > 0 => {}
                [Word(word), ..] => words.push(word),
                [Mark('['), ..] | [Mark('.'), Mark('.'), Mark('.'), ..] => arrays += 1,
                [Mark(','), ..] => {
                    types.extend(
                        words.iter().nth_back(1).map(|it| it.to_string() + &"[]".repeat(arrays)),
                    );
                    (words, arrays) = (Vec::new(), 0);
                }
                _ => {}
            }
        }
        types.join(",")
    }
}

impl<'t, 'a> Annotated<'t, 'a> {
    pub fn is(self, name: &str) -> bool {
        self.1.name == name
    }

    /// Each with its name, which is `value` where none is written.
    pub fn elements(self) -> Vec<(&'a str, Expression<'t, 'a>)> {
        let Self(tree, annotation) = self;
        let element = |tokens: Range<usize>| match tree.tokens[tokens.clone()] {
            [Word(name), Mark('='), ..] => {
                (name, Expression { tree, tokens: tokens.start + 2..tokens.end })
            }
            _ => ("value", Expression { tree, tokens }),
        };
        tree.split(annotation.arguments.clone()).into_iter().map(element).collect()
    }

    pub fn element(self, name: &str) -> Option<Expression<'t, 'a>> {
        self.elements().into_iter().find(|(own, _)| *own == name).map(|(_, value)| value)
    }
}

impl<'t, 'a> Expression<'t, 'a> {
    /// A string literal's inside, or a constant's own name.
    pub fn last_word(&self) -> &'a str {
        match self.tree.tokens[self.tokens.clone()] {
            [.., Word(word) | Text(word)] => word,
            _ => "",
        }
    }

    /// Those of an array in braces, or else itself.
    pub fn items(&self) -> Vec<Self> {
        let Self { tree, tokens } = self;
        let is_array = tree.tokens.get(tokens.start) == Some(&Mark('{'));
        let items =
            if is_array { tree.split(tree.inside(tokens.start)) } else { vec![tokens.clone()] };
        items.into_iter().map(|tokens| Self { tree, tokens }).collect()
    }
}
