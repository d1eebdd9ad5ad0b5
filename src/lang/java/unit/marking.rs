//! What courses' annotations say of a test: its weight, who may see it, and how long it may take.

use super::sources::{Annotated, Declared, Expression, TestTrees};
use super::tree::DeclarationKind;
use crate::lang::lexer::Token::{Mark, Word};
use crate::prelude::*;

const LONGEST_LIMIT_MS: f64 = 3_600_000.0;

/// A test's own annotations, then those of the classes around it, the nearest first.
pub struct TestMarking<'t, 'a> {
    pub trees: &'t TestTrees<'a>,
    pub annotations: Vec<Annotated<'t, 'a>>,
}

impl<'a> TestMarking<'_, 'a> {
    pub fn is_graded(&self) -> bool {
        self.annotations.iter().any(|it| it.is("GradedTest"))
    }

    pub fn weight(&self) -> Option<Result<Marks, String>> {
        let unreadable = |Expression { tree, tokens }: &Expression<'_, '_>| {
            format!(
                "is `{}`, which cannot be worked out from the tests",
                shown(&tree.text[tree.bytes(tokens)])
            )
        };
        self.annotations.iter().find_map(|annotation| match annotation.1.name {
            "GradedTest" => {
                let points = annotation.element("points").or(annotation.element("max_score"));
                Some(points.map_or(Ok(1_u32.into()), |it| {
                    self.trees.number(it.clone()).ok_or(unreadable(&it))
                }))
            }
            "Tag" => {
                let tag = self.trees.resolved(annotation.element("value")?);
                let points = tag.last_word().strip_prefix("points=")?.trim().parse::<Marks>();
                Some(points.ok().filter(|it| !it.is_negative()).ok_or(unreadable(&tag)))
            }
            _ => None,
        })
    }

    /// What is shown only later, or in a way that we cannot read, counts as hidden.
    pub fn is_hidden(&self) -> bool {
        let says = |annotation: &Annotated<'_, 'a>| match annotation.1.name {
            "Hidden" | "HiddenTest" => Some(true),
            "Public" | "PublicTest" => Some(false),
            "GradedTest" => {
                let visibility = self.trees.resolved(annotation.element("visibility")?);
                Some(!visibility.last_word().eq_ignore_ascii_case("visible"))
            }
            _ => None,
        };
        self.annotations.iter().find_map(says).unwrap_or(false)
    }

    /// The longest that the `test`, or a rule of one of its `classes`, allows.
    pub fn own_limit_ms(
        &self,
        test: Declared<'_, 'a>,
        classes: &[Declared<'_, 'a>],
    ) -> Option<u64> {
        let millis = |amount, unit: &str| {
            let unit = unit.trim_start_matches("of").to_lowercase();
            let scale = [("milli", 1.0), ("second", 1e3), ("minute", 6e4)]
                .into_iter()
                .find(|it| unit.starts_with(it.0));
            Some(self.trees.number(amount)?.to_f64() * scale?.1)
        };
        let annotated = self.annotations.iter().filter_map(|annotation| match annotation.1.name {
            "Test" => millis(annotation.element("timeout")?, "millis"),
            "Timeout" | "StrictTimeout" => {
                let unit = annotation.element("unit");
                millis(annotation.element("value")?, unit.map_or("seconds", |it| it.last_word()))
            }
            _ => None,
        });
        let members = classes.iter().flat_map(|class| class.members());
        let rules = members.filter(|it| {
            it.get().kind == DeclarationKind::Field && it.get().annotation("Rule").is_some()
        });
        let places =
            rules.chain([test]).flat_map(|it| it.get().whole.clone().map(move |at| (it.tree, at)));
        let called = places.filter_map(|(tree, at)| {
            let arguments = |opener| {
                tree.split(tree.inside(opener))
                    .into_iter()
                    .map(|tokens| Expression { tree, tokens })
            };
            match tree.tokens[at..] {
                [Word("Timeout"), Mark('.'), Word(unit), Mark('('), ..] => {
                    millis(arguments(at + 3).next()?, unit)
                }
                [Word("Timeout"), Mark('('), ..] => {
                    let mut arguments = arguments(at + 1);
                    millis(
                        arguments.next()?,
                        arguments.next().map_or("millis", |it| it.last_word()),
                    )
                }
                [Word("assertTimeout" | "assertTimeoutPreemptively"), Mark('('), ..] => {
                    let Expression { tree, tokens } =
                        self.trees.resolved(arguments(at + 1).next()?);
                    let opener = tree.outermost(tokens).find(|at| tree.tokens[*at] == Mark('('))?;
                    let unit = Expression { tree, tokens: opener - 1..opener }.last_word();
                    millis(Expression { tree, tokens: tree.inside(opener) }, unit)
                }
                _ => None,
            }
        });
        annotated.chain(called).map(|millis| millis.min(LONGEST_LIMIT_MS) as u64).max()
    }
}
