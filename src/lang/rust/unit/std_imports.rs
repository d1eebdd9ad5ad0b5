//! A starter's `use std::…`, on which its tests may rely though the student has deleted it.

use std::ops::Range;

use super::attributes::Conditions;
use super::items::{RustItem, imports, words};
use crate::prelude::*;

/// Tests use these without naming them.
const TRAITS: [&str; 6] = ["Read", "BufRead", "Write", "FromStr", "Hash", "Hasher"];

fn names_in<'a>(item: &RustItem<'a>, conditions: Conditions<'_>) -> Vec<(&'a str, Range<usize>)> {
    let is_standard = words(item.heading).take(2).eq(["use", "std"]);
    if is_standard && !conditions.is_only_for_tests(item) { imports(item) } else { Vec::new() }
}

/// Those among a module's `items` that its tests, which lie in `tests`, may use.
pub fn for_tests(
    items: &[RustItem<'_>],
    tests: &[Range<usize>],
    conditions: Conditions<'_>,
) -> Vec<Range<usize>> {
    let in_tests = items.iter().filter(|it| tests.contains(&it.range()));
    let used: HashSet<&str> = in_tests.flat_map(|it| words(it.atoms)).chain(TRAITS).collect();
    let is_used = |item: &&RustItem<'_>| {
        !tests.is_empty() && names_in(item, conditions).iter().any(|it| used.contains(it.0))
    };
    items.iter().filter(is_used).map(RustItem::range).collect()
}

/// The parts of those among `ours` that would change what a name means in the student's module.
pub fn in_the_way(
    ours: &[RustItem<'_>],
    theirs: &[RustItem<'_>],
    conditions: Conditions<'_>,
) -> Vec<Range<usize>> {
    let has_own = |name: &str| {
        theirs.iter().any(|item| match item.kind {
            "use" => imports(item).iter().any(|it| it.0 == name || it.0 == "*"),
            _ => item.name == name,
        })
    };
    let all = ours.iter().flat_map(|item| names_in(item, conditions));
    all.filter(|(name, _)| matches!(*name, "Result" | "*") || has_own(name))
        .map(|it| it.1)
        .collect()
}
