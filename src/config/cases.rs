//! A problem's cases: what its tests say of themselves, and then what its settings say of them.

use wildmatch::WildMatch;

use super::file::{CaseTable, ProblemTable};
use super::{Table, groups};
use crate::prelude::*;

/// One step for each unit test that is to run, or for all of those that share their state.
pub fn unit_steps(
    at: &Table<'_>,
    table: &ProblemTable,
    suite: &UnitSuite,
    limits: Limits,
    warnings: &mut Vec<String>,
) -> Result<Vec<Step>> {
    let runs = |test: &&UnitTest| !test.is_disabled || table.run_disabled == Some(true);
    let (tests, disabled): (Vec<_>, Vec<_>) = suite.tests.iter().partition(runs);
    let fix = "set `run_disabled = true` to mark them";
    if tests.is_empty() {
        return Err(at.error("unit_tests", format!("every test is disabled or ignored; {fix}")));
    }
    if !disabled.is_empty() && table.run_disabled.is_none() {
        let names = listed(disabled.iter().map(|test| &test.name));
        warnings.push(format!(
            "{} leaves out its disabled or ignored tests ({names}); {fix}, or `false` if that is meant",
            at.name
        ));
    }
    let together = grouped(tests.into_iter().map(|test| {
        let is_shared = test.shares_state || table.shared_state;
        ((is_shared, if is_shared { &test.container } else { &test.name }), test)
    }));
    let step = |tests: Vec<&UnitTest>| {
        let own_limits = tests.iter().filter_map(|test| test.own_limit_ms);
        let cpu_ms =
            own_limits.filter(|_| table.time_limit.is_none()).fold(limits.cpu_ms, u64::max);
        let (cases, selectors) =
            tests.iter().map(|it| (it.name.clone(), it.selector.clone())).unzip();
        Step::Unit(UnitStep { cases, selectors, limits: Limits { cpu_ms, ..limits } })
    };
    Ok(together.into_values().map(step).collect())
}

/// A disabled test may be no case, but a pattern that hides it still keeps it from students.
pub fn hide_disabled(suite: &mut UnitSuite, at: &Table<'_>, table: &ProblemTable) {
    for (pattern, settings) in at.in_order("cases", &table.cases) {
        let wanted = WildMatch::new(pattern);
        let matches =
            |test: &UnitTest| test.row_of.iter().chain([&test.name]).any(|it| wanted.matches(it));
        for test in suite.tests.iter_mut().filter(|it| it.is_disabled && matches(it)) {
            test.is_hidden = settings.hidden.unwrap_or(test.is_hidden);
        }
    }
}

/// The cases that `steps` decide, sorted by name. Both get the settings whose patterns match them.
pub fn decided_by(
    steps: &mut [Step],
    units: Option<&UnitSuite>,
    at: &Table<'_>,
    table: &ProblemTable,
    warnings: &mut Vec<String>,
) -> Result<Vec<Case>> {
    let tests: HashMap<_, _> =
        units.iter().flat_map(|suite| &suite.tests).map(|test| (&test.name, test)).collect();
    let mut unread = BTreeMap::new();
    let mut case = |name: &String| {
        let mut case =
            Case { name: name.clone(), row_of: None, weight: 1_u32.into(), hidden: false };
        if let Some(test) = tests.get(name) {
            (case.row_of, case.hidden) = (test.row_of.clone(), test.is_hidden);
            match test.weight.clone() {
                Some(Ok(weight)) => case.weight = weight,
                Some(Err(why)) => drop(unread.insert(name.clone(), why)),
                None => {}
            }
        }
        case
    };
    let mut cases = steps.iter().flat_map(Step::cases).map(&mut case).collect_vec();
    cases.sort_by(|a, b| a.name.cmp(&b.name));
    if let Some(name) = cases.iter().map(|case| &case.name).duplicates().next() {
        return Err(at.error("unit_tests", format!("two tests are called {name}; rename one")));
    }
    for (pattern, settings) in at.in_order("cases", &table.cases) {
        let wanted = WildMatch::new(pattern);
        let mut names = HashSet::new();
        for case in cases.iter_mut().filter(|case| case.matches(&wanted)) {
            names.insert(case.name.clone());
            case.hidden = settings.hidden.unwrap_or(case.hidden);
            if let Some(weight) = &settings.weight {
                case.weight = weight.0.clone();
                unread.remove(&case.name);
            }
        }
        if names.is_empty() {
            let message = groups::no_case_matches(at, pattern, &cases);
            warnings.push(at.source.describe(&at.keys(&["cases", pattern]), message));
        }
        for step in steps.iter_mut().filter(|it| it.cases().iter().any(|name| names.contains(name)))
        {
            // Tests that run together have one set of limits, which must be enough for each.
            let is_whole = step.cases().iter().all(|name| names.contains(name));
            let set = |limit: &mut u64, to: Option<u64>| {
                *limit = to.map_or(*limit, |to| if is_whole { to } else { to.max(*limit) });
            };
            let limits = step.limits_mut();
            set(&mut limits.cpu_ms, settings.time_limit.map(|seconds| seconds.times(1000)));
            set(&mut limits.memory_mib, settings.memory_limit.map(|mib| mib.0));
            if let Step::Output(test) = step {
                set_arguments(test, settings);
            }
        }
    }
    if let Some((name, why)) = unread.pop_first() {
        let fix = format!("write a plain number there, or set `cases.\"{name}\".weight`");
        return Err(at.error("unit_tests", format!("the weight of {name} {why}; {fix}")));
    }
    if !cases.is_empty() && cases.iter().all(|case| case.weight.is_zero()) {
        return Err(at.error("cases", "every case has weight 0; give at least one a weight"));
    }
    Ok(cases)
}

fn set_arguments(test: &mut OutputTest, settings: &CaseTable) {
    let args = settings.args.as_ref().filter(|_| !test.has(CaseFile::Args));
    for (list, given) in [
        (&mut test.args, args),
        (&mut test.checking.args, settings.checker_args.as_ref()),
        (&mut test.validator_args, settings.validator_args.as_ref()),
    ] {
        given.into_iter().for_each(|given| list.clone_from(given));
    }
    if let Some(full) = &settings.full_score {
        test.checking.full_score = Some(full.0.to_f64());
    }
}
