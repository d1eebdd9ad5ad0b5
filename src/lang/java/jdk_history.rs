//! Reads `jdk_history.txt`: which releases of Java have a package, class or member.

use std::ops::RangeInclusive;
use std::sync::LazyLock;

use crate::prelude::*;

/// One line of the table. It has every package, but only the classes and members that vary.
pub struct ApiEntry {
    pub name: &'static str,
    pub releases: RangeInclusive<u32>,
    /// If there are any, the releases are theirs.
    members: Vec<&'static str>,
}

static ENTRIES: LazyLock<Vec<ApiEntry>> = LazyLock::new(|| {
    let entry = |line: &'static str| {
        let mut words = line.split(' ');
        let (name, (first, last)) = (words.next()?, words.next()?.split_once('-')?);
        let releases = first.parse().ok()?..=last.parse().unwrap_or(u32::MAX);
        Some(ApiEntry { name, releases, members: words.collect() })
    };
    include_str!("jdk_history.txt").lines().filter_map(entry).collect()
});

/// Of every release.
pub fn packages<'a>() -> impl Iterator<Item = &'a str> {
    ENTRIES.iter().map(|entry| entry.name).filter(|name| !name.contains(char::is_uppercase))
}

/// A package or class, by its full name.
pub fn named(name: &str) -> Option<&'static ApiEntry> {
    ENTRIES.iter().find(|entry| entry.name == name && entry.members.is_empty())
}

/// The lines with such a member of `class`, whose name may be full or simple.
pub fn members(
    class: &str,
    name: &str,
    arguments: Option<usize>,
) -> impl Iterator<Item = &'static ApiEntry> {
    let fits = move |member: &&str| {
        let (own, count) = member.split_once('/').unwrap_or((member, ""));
        own == name && arguments.is_none_or(|given| count == "*" || count.parse() == Ok(given))
    };
    ENTRIES.iter().filter(move |entry| {
        let is_its = entry.name == class || entry.name.rsplit('.').next() == Some(class);
        is_its && entry.members.iter().any(fits)
    })
}

/// For a `feature` of a later release than `ours`.
pub fn needs(feature: &str, since: u32, ours: u32) -> Explanation {
    let what =
        format!("The program uses {feature}, which needs Java {since}; this is Java {ours}.");
    Explanation::new(what, &format!("grade with JDK {since} or later, {OR_MEND}"))
}

pub const OR_MEND: &str = "by setting JAVA_HOME, or mend a copy and give it to `grader settle`";
