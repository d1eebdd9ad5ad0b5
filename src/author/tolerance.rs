//! Warns when a tolerance meant for decimals would accept a wrong whole number.

use crate::config::read_all_expected;
use crate::judge::compare;
use crate::prelude::*;
use crate::workspace::Workspace;

pub fn warn<'a>(workspace: &Workspace, problems: impl IntoIterator<Item = &'a Problem>) {
    problems.into_iter().filter_map(warning).for_each(|text| workspace.warn(text));
}

pub fn warning(problem: &Problem) -> Option<String> {
    problem.comparison.float_tolerance?;
    let blurred = problem.output_tests().filter_map(|test| {
        // An output that cannot be read is reported when its suite is loaded.
        let Expected { output, files, .. } = read_all_expected(problem, test).ok()?;
        let mut texts = output.into_iter().chain(files.into_values().filter_map(|file| file.text));
        Some((&test.name, texts.find_map(|it| compare::blurred_integer(&it, problem.comparison))?))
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
