//! What can be said of a suite without running a solution.

use super::Finding;
use crate::author::hunt::{Validator, digest_of_words};
use crate::paths;
use crate::prelude::*;
use crate::runner::{Engine, Stimulus, Suite};
use crate::score::{marks_for, weigh};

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
    for test in suite.output_tests() {
        let name = test.test.name.as_str();
        let Stimulus { io, input, data, .. } = &test.given;
        let files = data.iter().map(|(name, file)| (name, file.digest)).collect_vec();
        // A Kattis package repeats a case in each group that it belongs to.
        let group = (suite.problem.layout == SuiteLayout::Kattis).then(|| paths::folder(name));
        let alike = by_words.entry((digest_of_words(input), &io.args, files, group)).or_default();
        let same = alike.iter().find(|(_, other)| other == input);
        findings.extend(match (same, alike.first()) {
            (Some((other, _)), _) => {
                let more = if test.test.has_only_input() { "" } else { ", arguments and files" };
                Some(Finding::failure(format!("{other} and {name} have the same input{more}")))
            }
            (None, Some((other, _))) => Some(Finding::warning(format!(
                "the inputs of {other} and {name} differ only in spacing"
            ))),
            (None, None) => None,
        });
        alike.push((name, input));
    }
    findings
}

pub fn invalid_inputs(
    engine: &Engine,
    suite: &Suite<'_>,
    validator: &Validator<'_>,
) -> Result<Vec<Finding>> {
    let tests: Vec<_> = suite.output_tests().filter(|it| it.test.has(CaseFile::Input)).collect();
    let refusals =
        engine.map(&tests, |session, test| validator.refusal_of(session, test.test, &test.given));
    let mut findings = Vec::new();
    for (test, refusal) in tests.iter().zip(refusals) {
        let name = &test.test.name;
        let refusal = super::input_error_as_text(refusal)?.unwrap_or_else(Some);
        findings.extend(
            refusal.map(|why| Finding::failure(format!("the input of {name} is not valid: {why}"))),
        );
    }
    Ok(findings)
}

/// Judged like any output, so a loose comparison or checker shows in its score.
pub fn commonest_output(engine: &Engine, suite: &Suite<'_>) -> Result<Option<Guess>> {
    if suite.problem.comparison.mode == CompareMode::Regex {
        // A pattern is not an output that anyone would print.
        return Ok(None);
    }
    // Printing alone passes no test that asks for a file, a status or an error message.
    let only_print = suite.output_tests().filter(|test| {
        let Expected { files, status, stderr, .. } = &test.expected;
        files.is_empty() && *status == 0 && stderr.as_ref().is_none_or(Vec::is_empty)
    });
    let tests: Vec<_> =
        only_print.filter_map(|test| Some((test, test.expected.output.as_deref()?))).collect();
    let mut groups: BTreeMap<_, (Marks, &[u8])> = BTreeMap::new();
    for (test, expected) in &tests {
        let (weight, _) =
            groups.entry(digest_of_words(expected)).or_insert((Marks::zero(), expected));
        *weight = &*weight + &weigh(suite.problem, [&*test.test.name]);
    }
    let shortest_first = |output: &[u8]| std::cmp::Reverse(output.len());
    let commonest = groups
        .into_values()
        .max_by_key(|(weight, output)| (weight.clone(), shortest_first(output)));
    let Some((_, output)) = commonest else { return Ok(None) };

    let objections = engine.map(&tests, |session, (test, expected)| {
        suite.judge.objection(session, test.given.question(), expected, output)
    });
    let names = tests.iter().map(|(test, _)| &test.test.name);
    let objections: HashMap<_, _> =
        names.zip(objections.into_iter().collect::<Result<Vec<_>, _>>()?).collect();
    let record = |Case { name, .. }: &Case| {
        let wrong = |failure| CaseRecord::failed(name, Verdict::WrongOutput, failure);
        match objections.get(name) {
            Some(None) => {
                CaseRecord { verdict: Verdict::Passed, failure: None, ..wrong(Failure::default()) }
            }
            objection => wrong(objection.cloned().flatten().unwrap_or_default()),
        }
    };
    let records = suite.problem.cases.iter().map(record).collect_vec();
    Ok(Some(Guess {
        output: excerpt(output, 1, 40).replace('\n', " "),
        passed: objections.values().filter(|objection| objection.is_none()).count(),
        marks: marks_for(suite.problem, &records).rounded(2),
    }))
}
