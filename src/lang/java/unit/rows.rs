//! Counts a parameterised test's rows, where its source leaves no doubt about their number.

use super::sources::{Annotated, Declared, Expression, TestTrees};
use super::tree::DeclarationKind;
use crate::lang::lexer::Token::{Mark, Text, Word};
use crate::prelude::*;

/// `classes` are those in which its factory methods may be.
pub fn of_method<'a>(
    trees: &TestTrees<'a>,
    test: Declared<'_, 'a>,
    classes: &[Declared<'_, 'a>],
) -> Option<usize> {
    let annotations = trees.annotations(test);
    annotations.iter().find(|it| it.is("ParameterizedTest"))?;
    let sources =
        annotations.iter().filter(|it| it.1.name.trim_end_matches('s').ends_with("Source"));
    let count = |source: &Annotated<'_, 'a>| match source.1.name {
        "NullSource" | "EmptySource" => Some(1),
        "NullAndEmptySource" => Some(2),
        "ValueSource" => Some(source.elements().first()?.1.items().len()),
        "CsvSource" if source.element("useHeadersInDisplayName").is_none() => source
            .element("value")
            .map(|it| it.items().len())
            .or_else(|| lines_in(source.element("textBlock")?)),
        "MethodSource" => {
            let names = source
                .element("value")
                .map(|it| it.items().iter().map(Expression::last_word).collect());
            let count = |name: &str| {
                returned_by(
                    methods(classes).filter(|it| it.get().name() == name && it.id() != test.id()),
                )
            };
            names.unwrap_or_else(|| vec![test.get().name()]).into_iter().map(count).sum()
        }
        _ => None,
    };
    sources.map(count).sum::<Option<usize>>().filter(|rows| *rows > 0)
}

/// For JUnit 4, where every test of the class has them.
pub fn of_class(lineage: &[Declared<'_, '_>]) -> Option<usize> {
    let runner = lineage.iter().find_map(|it| Some((it.tree, it.get().annotation("RunWith")?)))?;
    runner.0.words(runner.1.arguments.clone()).find(|word| *word == "Parameterized")?;
    returned_by(methods(lineage).filter(|it| it.get().annotation("Parameters").is_some()))
}

fn methods<'t, 'a>(classes: &[Declared<'t, 'a>]) -> impl Iterator<Item = Declared<'t, 'a>> {
    classes.iter().flat_map(|it| it.members()).filter(|it| it.get().kind == DeclarationKind::Method)
}

fn lines_in(Expression { tree, tokens }: Expression<'_, '_>) -> Option<usize> {
    let [Text(_)] = tree.tokens[tokens.clone()] else { return None };
    let block = tree.text[tree.bytes(&tokens)].strip_prefix("\"\"\"")?.strip_suffix("\"\"\"")?;
    // An escape or an open quote can join lines or split them.
    let is_plain =
        |line: &str| !line.contains('\\') && line.matches('\'').count().is_multiple_of(2);
    let block = textwrap::dedent(block);
    let lines = block.lines().filter(|line| !line.trim().is_empty());
    let is_clear = lines.clone().all(|line| is_plain(line) && !line.trim_start().starts_with('#'));
    is_clear.then(|| lines.count())
}

/// The length of the list, stream or array that the only one of the `factories` spells out.
fn returned_by<'t, 'a: 't>(factories: impl Iterator<Item = Declared<'t, 'a>>) -> Option<usize> {
    let factory = factories.exactly_one().ok()?;
    let (tree, body) = (factory.tree, factory.get().body.clone()?);
    let at = body.clone().filter(|at| tree.tokens[*at] == Word("return")).exactly_one().ok()?;
    let mut value = at + 1..body.end - 1;
    loop {
        let outermost = tree.outermost(value.clone()).collect_vec();
        let tokens = outermost.iter().map(|at| tree.tokens[*at]).collect_vec();
        let items = tree.split(tree.inside(*outermost.last()?));
        let has_type_arguments = |item: &std::ops::Range<usize>| {
            tree.outermost(item.clone()).any(|at| tree.tokens[at] == Mark('<'))
        };
        if items.iter().any(has_type_arguments) {
            return None;
        }
        match tokens[..] {
            [Word("new"), Word(_), Mark('['), Mark('{')]
            | [Word("new"), Word(_), Mark('['), Mark('['), Mark('{')] => {
                return Some(items.len()).filter(|rows| *rows > 0);
            }
            [
                Word("Stream" | "IntStream" | "List" | "Arrays"),
                Mark('.'),
                Word("of" | "asList" | "stream"),
                Mark('('),
            ] if tokens[2] != Word("stream") || items.len() == 1 => {}
            _ => return None,
        }
        match &items[..] {
            // One argument may be an array of them.
            [only] if tree.tokens[only.clone()].starts_with(&[Word("new"), Word("Object")]) => {
                value = only.clone()
            }
            [_] => return None,
            _ => return Some(items.len()).filter(|rows| *rows > 0),
        }
    }
}
