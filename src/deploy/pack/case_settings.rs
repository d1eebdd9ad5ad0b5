//! The `cases` table of a pack's settings, which names only the cases that are in the pack.

use toml::{Table, Value};

use super::Packed;
use crate::prelude::*;

/// By pattern, in the order in which they must be written.
pub fn of(packed: &Packed<'_>) -> Vec<(String, Table)> {
    let problem = packed.problem;
    let tests: HashMap<_, _> =
        problem.unit_tests.iter().flat_map(|it| &it.tests).map(|it| (&it.name, it)).collect();
    // Samples often weigh nothing, and a suite of them alone would have no mark to give.
    let has_weights = packed.cases.iter().any(|case| !case.weight.is_zero());
    let packed_cases: HashMap<_, _> = packed.cases.iter().map(|it| (&it.name, it)).collect();
    let (mut for_steps, mut for_cases) = (Vec::new(), Vec::new());
    for step in problem.steps.iter().filter(|it| packed_cases.contains_key(&it.cases()[0])) {
        let sets_its_own = |name| tests.get(name).is_some_and(|it| it.own_limit_ms.is_some());
        let mut limits =
            limits(step.limits(), problem.limits, step.cases().iter().any(sets_its_own));
        if let Some(pattern) = pattern_for(step, packed) {
            for_steps.push((pattern, std::mem::take(&mut limits)));
        }
        for case in step.cases().iter().filter_map(|name| packed_cases.get(name)) {
            let (test, one) = (tests.get(&case.name), Marks::from(1_u32));
            let weight = if has_weights { case.weight.clone() } else { one.clone() };
            // What a test says of its own weight can depend on others, which may be left out.
            let is_weighed = weight != one || test.is_some_and(|it| it.weight.is_some());
            let mut settings = limits.clone();
            settings.extend(step.output_test().into_iter().flat_map(arguments));
            settings.extend(special([
                ("weight", is_weighed, weight.to_f64().into()),
                ("hidden", case.hidden || test.is_some_and(|it| it.is_hidden), case.hidden.into()),
            ]));
            for_cases.push((case.name.clone(), settings));
        }
    }
    for_cases.sort_by(|a, b| a.0.cmp(&b.0));
    for_steps.into_iter().chain(for_cases).filter(|(_, settings)| !settings.is_empty()).collect()
}

fn limits(own: Limits, usual: Limits, has_own_time: bool) -> Table {
    special([
        (
            "time_limit",
            has_own_time || own.cpu_ms != usual.cpu_ms,
            (own.cpu_ms as f64 / 1000.0).into(),
        ),
        ("memory_limit", own.memory_mib != usual.memory_mib, own.memory_mib.cast_signed().into()),
    ])
}

fn arguments(test: &OutputTest) -> Table {
    let CaseChecking { args, full_score } = &test.checking;
    special([
        ("args", !test.args.is_empty() && !test.has(CaseFile::Args), test.args.clone().into()),
        ("checker_args", !args.is_empty(), args.clone().into()),
        ("full_score", full_score.is_some(), full_score.unwrap_or(1.0).into()),
    ])
}

fn special<const N: usize>(settings: [(&str, bool, Value); N]) -> Table {
    let special = settings.into_iter().filter(|(_, is_special, _)| *is_special);
    special.map(|(key, _, value)| (key.to_owned(), value)).collect()
}

/// Tests that run together get lower limits only from one pattern that matches them all.
fn pattern_for(step: &Step, packed: &Packed<'_>) -> Option<String> {
    let (first, others) = step.cases().split_first().filter(|(_, others)| !others.is_empty())?;
    let mut starts = first.char_indices().rev().map(|(at, _)| &first[..at]);
    let start = starts.find(|start| others.iter().all(|name| name.starts_with(start)))?;
    let matched = packed.cases.iter().filter(|case| case.name.starts_with(start));
    (matched.count() == step.cases().len()).then(|| format!("{start}*"))
}
