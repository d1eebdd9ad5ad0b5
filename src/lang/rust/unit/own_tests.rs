//! Tells a program from the tests that its writer keeps in the same file.

use std::ops::Range;

use super::attributes::Conditions;
use super::items::{atoms, items};
use crate::prelude::*;

/// The bytes of each item that only a build of tests has.
pub fn own_tests(source: &str) -> Vec<Range<usize>> {
    let (atoms, features) = (atoms(source), BTreeSet::new());
    let (conditions, mut waiting, mut found) = (Conditions(&features), items(&atoms), Vec::new());
    while let Some(item) = waiting.pop() {
        if conditions.is_a_test(&item) || conditions.is_only_for_tests(&item) {
            found.push(item.range());
        } else if matches!(item.kind, "mod" | "impl") {
            waiting.extend(item.members());
        }
    }
    found
}
