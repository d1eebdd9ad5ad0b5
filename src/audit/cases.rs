//! What can be said of a suite without running a solution.

use std::collections::{BTreeMap, HashMap};

use serde::Serialize;

use super::{Finding, marks_for};
use crate::error::Result;
use crate::hunt::{Validator, digest_of_words};
use crate::model::Marks;
use crate::runner::{Engine, Suite};
use crate::text::excerpt;

/// A program that ignores its input and prints the commonest output.
#[derive(Debug, Serialize)]
pub struct Guess {
    /// Its first line.
    pub output: String,
    pub passed: usize,
    pub marks: Marks,
}

pub fn duplicates(suite: &Suite<'_>) -> Vec<Finding> {
    let mut by_words: HashMap<_, Vec<(&str, &[u8])>> = HashMap::new();
    let mut findings = Vec::new();
    for test in &suite.tests {
        let name = test.case.name.as_str();
        let alike = by_words.entry(digest_of_words(&test.input)).or_default();
        let same = alike.iter().find(|(_, input)| **input == test.input);
        findings.extend(match (same, alike.first()) {
            (Some((other, _)), _) => {
                Some(Finding::failure(format!("{other} and {name} have the same input")))
            }
            (None, Some((other, _))) => Some(Finding::warning(format!(
                "the inputs of {other} and {name} differ only in spacing"
            ))),
            (None, None) => None,
        });
        alike.push((name, &test.input));
    }
    findings
}

pub fn invalid_inputs(
    engine: &Engine,
    suite: &Suite<'_>,
    validator: &Validator<'_>,
) -> Result<Vec<Finding>> {
    let refusals =
        engine.map(&suite.tests, |session, test| validator.refusal(session, &test.input));
    let mut findings = Vec::new();
    for (test, refusal) in suite.tests.iter().zip(refusals) {
        let name = &test.case.name;
        let refusal = super::input_error_as_text(refusal)?.unwrap_or_else(Some);
        findings.extend(
            refusal.map(|why| Finding::failure(format!("the input of {name} is not valid: {why}"))),
        );
    }
    Ok(findings)
}

/// Judged like any output, so a loose comparison or checker shows in its score.
pub fn commonest_output(engine: &Engine, suite: &Suite<'_>) -> Result<Option<Guess>> {
    let mut groups: BTreeMap<_, (Marks, &[u8])> = BTreeMap::new();
    for test in &suite.tests {
        let (weight, _) = groups
            .entry(digest_of_words(&test.expected))
            .or_insert((Marks::zero(), &test.expected));
        *weight = &*weight + &test.case.weight;
    }
    let shortest_first = |output: &[u8]| std::cmp::Reverse(output.len());
    let commonest = groups
        .into_values()
        .max_by_key(|(weight, output)| (weight.clone(), shortest_first(output)));
    let Some((_, output)) = commonest else { return Ok(None) };

    let objections = engine.map(&suite.tests, |session, test| {
        suite.judge.objection(session, &test.input, &test.expected, output)
    });
    let passes: Vec<bool> =
        objections.into_iter().map(|objection| Ok(objection?.is_none())).collect::<Result<_>>()?;
    Ok(Some(Guess {
        output: excerpt(output, 1, 40).replace('\n', " "),
        passed: passes.iter().filter(|passed| **passed).count(),
        marks: marks_for(suite.problem, &passes),
    }))
}
