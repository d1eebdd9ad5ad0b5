//! Warns where a comparison would accept more than its author may expect.

use crate::config::read_all_expected;
use crate::judge::compare;
use crate::prelude::*;
use crate::workspace::Workspace;

pub fn warn<'a>(workspace: &Workspace, problems: impl IntoIterator<Item = &'a Problem>) {
    problems.into_iter().flat_map(warnings).for_each(|text| workspace.warn(text));
}

pub fn warnings(problem: &Problem) -> impl Iterator<Item = String> {
    blurred_integers(problem).into_iter().chain(only_words(problem))
}

/// An output that cannot be read is reported when its suite is loaded.
fn each_expected(problem: &Problem) -> impl Iterator<Item = (&String, Expected)> {
    (problem.output_tests())
        .filter_map(|test| Some((&test.name, read_all_expected(problem, test).ok()?)))
}

fn only_words(problem: &Problem) -> Option<String> {
    if problem.comparison.mode != CompareMode::Numbers {
        return None;
    }
    let wordy = each_expected(problem)
        .filter(|(_, it)| it.status == 0 && !it.texts().any(compare::has_a_number));
    let names = wordy.map(|(name, _)| name).collect_vec();
    (!names.is_empty()).then(|| {
        format!(
            "in {}, no number is expected in {} ({}), so with `compare = \"numbers\"` any words \
             pass there, and so does printing nothing",
            problem.id,
            count(names.len(), "test"),
            listed(&names),
        )
    })
}

fn blurred_integers(problem: &Problem) -> Option<String> {
    problem.comparison.float_tolerance?;
    let blurred = each_expected(problem).filter_map(|(name, expected)| {
        let mut texts = expected.texts();
        Some((name, texts.find_map(|it| compare::blurred_integer(it, problem.comparison))?))
    });
    let blurred = blurred.collect_vec();
    let (first, number) = blurred.first()?;
    let example = match problem.hides(first) {
        true => String::new(),
        false => format!(", such as one that is 1 away from {number}"),
    };
    Some(format!(
        "in {}, `float_tolerance` would accept a wrong integer{example}, because it grows with \
         the expected number (see {}: {}); lower it, or use a checker",
        problem.id,
        count(blurred.len(), "test"),
        listed(blurred.iter().map(|(name, _)| name)),
    ))
}
