//! What an item's attributes say, in a build of tests on this machine.

use std::env::consts::{ARCH, FAMILY, OS};

use super::items::{Atoms, RustItem, arguments, inside, starts_with, words};
use crate::prelude::*;

/// Deeper conditions are not read, since a student's could use up the stack.
const DEEPEST: usize = 16;

/// Attributes that make tests under names which only their crates know.
const TEST_MAKERS: [&str; 7] = [
    "rstest",
    "test_case",
    "test_matrix",
    "quickcheck",
    "parameterized",
    "test_resources",
    "apply",
];

/// The features that are on.
#[derive(Clone, Copy)]
pub struct Conditions<'a>(pub &'a BTreeSet<String>);

impl Conditions<'_> {
    /// With each `cfg_attr` resolved.
    fn attributes<'i>(self, item: &RustItem<'i>) -> Vec<Atoms<'i>> {
        let (mut waiting, mut all) = (item.attributes.clone(), Vec::new());
        while let Some(attribute) = waiting.pop() {
            if !starts_with(attribute, &["cfg_attr", "("]) {
                all.push(attribute);
            } else if let [condition, rest @ ..] = &arguments(inside(&attribute[1..]))[..]
                && self.holds(condition, true, 0)
            {
                waiting.extend(rest);
            }
        }
        all
    }

    /// What follows the name of the item's attribute.
    pub fn attribute<'i>(self, item: &RustItem<'i>, name: &str) -> Option<Atoms<'i>> {
        self.attributes(item).into_iter().find(|it| starts_with(it, &[name])).map(|it| &it[1..])
    }

    pub fn is_built(self, item: &RustItem<'_>) -> bool {
        self.allow(item, true)
    }

    /// It is built for tests and for nothing else, or would be with some feature.
    pub fn is_only_for_tests(self, item: &RustItem<'_>) -> bool {
        let names_tests = |it: &Atoms<'_>| starts_with(it, &["cfg"]) && words(it).contains(&"test");
        item.attributes.iter().any(names_tests) && !self.allow(item, false)
    }

    /// `#[test]`, or a crate's form of it such as `#[tokio::test]`.
    pub fn is_a_test(self, item: &RustItem<'_>) -> bool {
        item.kind == "fn" && self.attributes(item).into_iter().any(|it| name_of(it) == "test")
    }

    /// The attribute by which it makes tests that cannot be listed.
    pub fn test_maker<'i>(self, item: &RustItem<'i>) -> Option<&'i str> {
        self.attributes(item).into_iter().map(name_of).find(|name| TEST_MAKERS.contains(name))
    }

    fn allow(self, item: &RustItem<'_>, is_testing: bool) -> bool {
        let conditions =
            self.attributes(item).into_iter().filter(|it| starts_with(it, &["cfg", "("]));
        conditions.into_iter().all(|it| self.holds(inside(&it[1..]), is_testing, 0))
    }

    fn holds(self, condition: Atoms<'_>, is_testing: bool, depth: usize) -> bool {
        let Some((name, rest)) = condition.split_first().filter(|_| depth < DEEPEST) else {
            return false;
        };
        let mut each =
            arguments(inside(rest)).into_iter().map(|it| self.holds(it, is_testing, depth + 1));
        match (name.text, rest.get(1).and_then(|it| it.string())) {
            ("all", _) => each.all(|holds| holds),
            ("any", _) => each.any(|holds| holds),
            ("not", _) => !each.any(|holds| holds),
            ("test", None) => is_testing,
            ("true" | "debug_assertions", None) | ("panic", Some("unwind")) => true,
            ("feature", Some(feature)) => self.0.contains(feature),
            ("target_os", Some(system)) => system == OS,
            ("target_arch", Some(processor)) => processor == ARCH,
            ("target_pointer_width", Some(bits)) => bits.parse() == Ok(usize::BITS),
            ("target_endian", Some(end)) => (end == "little") == cfg!(target_endian = "little"),
            ("target_family", Some(family)) | (family, None) => family == FAMILY,
            _ => false,
        }
    }
}

/// The last part of its path.
fn name_of<'i>(attribute: Atoms<'i>) -> &'i str {
    let path = attribute.iter().take_while(|it| it.word().is_some() || it.text == ":");
    path.last().map_or("", |it| it.text)
}
