//! Checks a problem's `timed`.

use wildmatch::WildMatch;

use super::Table;
use super::groups::no_case_matches;
use crate::prelude::*;

/// The names of the cases that it picks. A pattern that picks none only warns, since it moves no mark.
pub fn check(
    at: &Table<'_>,
    patterns: &[String],
    (cases, steps): (&[Case], &[Step]),
    warnings: &mut Vec<String>,
) -> BTreeSet<String> {
    let outputs: HashSet<_> =
        steps.iter().filter_map(Step::output_test).map(|it| &it.name).collect();
    let mut timed = BTreeSet::new();
    for pattern in patterns {
        let wanted = WildMatch::new(pattern);
        let names = cases.iter().filter(|case| case.matches(&wanted)).map(|case| case.name.clone());
        let (own, units): (Vec<_>, Vec<_>) = names.partition(|name| outputs.contains(name));
        if own.is_empty() {
            let message = match units.is_empty() {
                true => no_case_matches(at, pattern, cases),
                false => format!("`{pattern}` matches only unit tests, which cannot be timed"),
            };
            warnings.push(at.source.describe(&at.keys(&["timed"]), message));
        }
        timed.extend(own);
    }
    timed
}
