//! One mistake costs only the tests that need what is wrong.

use super::{MANIFEST, case, course, failures};
use crate::common::assert_class;

const TESTS: &str = r#"use tally::{shapes::{area, Side}, Box, Tally, Visitor, LIMIT};

const TWICE: i64 = 2 * LIMIT;
struct Counter(i64);
impl Visitor for Counter {
    fn visit(&mut self, n: i64) { self.0 += n }
}
fn filled() -> Tally { let mut tally = Tally::new(); tally.add(3); tally }
fn mean_of(tally: &Tally) -> i64 { tally.mean() }
macro_rules! check { ($name:ident, $value:expr) => { #[test] fn $name() { assert_eq!($value, 3); } }; }

#[test] fn sums() { let total = filled().sum(); assert_eq!(total, 3); }
#[test] fn mean() { assert_eq!(mean_of(&filled()), 3); }
#[test] #[should_panic] fn mean_of_nothing() { mean_of(&Tally::new()); }
#[test] fn mean_is_caught() { assert!(std::panic::catch_unwind(|| mean_of(&Tally::new())).is_err()); }
#[test] fn limit() { assert_eq!(TWICE, 10); }
#[test] fn visits() { let mut counter = Counter(0); counter.visit(3); assert_eq!(counter.0, 3); }
#[test] fn boxes() { Box::new(1); }
#[test] fn shapes() { assert_eq!(area(Side(2)), 4); }
#[test] fn has_its_own_names() { let area = 1; assert_eq!(area, 1); }
check!(by_macro, filled().last());

fn all(tally: &Tally) -> impl Iterator<Item = i64> { tally.all().into_iter() }
#[test] fn lists() { assert_eq!(all(&filled()).count(), 1); }
mod opened {
    use {tally::*, helpers::*};
    mod helpers { pub fn require(holds: bool) { assert!(holds) } }
    #[test] fn is_small() { require(matches!(Tally::new().sum(), ZERO)); }
    #[test] fn enters() { assert_eq!(Entry::ONE, 1); }
    #[test] fn extends() { assert_eq!(2u8.halved(), 1); }
}
"#;

const RIGHT: &str = "pub const LIMIT: i64 = 5;
pub struct Box; impl Box { pub fn new(_: u8) -> Self { Self } }
pub trait Visitor { fn visit(&mut self, n: i64); }
pub mod shapes { pub struct Side(pub i64); pub fn area(side: Side) -> i64 { side.0 * side.0 } }
pub struct Tally(Vec<i64>);
impl Tally {
    pub fn new() -> Self { Self(Vec::new()) }
    pub fn add(&mut self, n: i64) { self.0.push(n) }
    pub fn sum(&self) -> i64 { self.0.iter().sum() }
    pub fn mean(&self) -> i64 { self.0.iter().sum::<i64>() / self.0.len() as i64 }
    pub fn last(&self) -> i64 { self.0[self.0.len() - 1] }
    pub fn all(&self) -> Vec<i64> { self.0.clone() }
}
pub const ZERO: i64 = 0;
pub struct Entry; impl Entry { pub const ONE: u8 = 1; }
pub trait Half { fn halved(self) -> u8; } impl Half for u8 { fn halved(self) -> u8 { self / 2 } }
";

#[test]
#[ignore = "slow; run by .ci/steps/35-units.sh"]
fn what_does_not_compile_fails_alone_and_says_what_is_missing() {
    let project =
        course("unit_tests = \"tests\"", &[("Cargo.toml", MANIFEST), ("tests/t.rs", TESTS)]);
    let with = |from: &str, to: &str| RIGHT.replace(from, to);
    let other_type =
        with("sum(&self) -> i64 { self.0.iter().sum() }", "sum(&self) -> Option<i64> { None }");
    let unopened = ["ZERO", "Entry", "halved", "fn all"]
        .iter()
        .fold(RIGHT.to_owned(), |text, name| text.replace(name, &format!("{name}2")));
    let namesake = with("ZERO: i64 = 0;", "ZERO: i64 = 1; pub fn require(_: bool) {}");
    let own_tests =
        format!("#![deny(warnings)]\n{RIGHT}#[cfg(test)] mod tests {{ fn a( {{ let; }} }}");
    let results = assert_class(
        &project,
        &[
            (
                "own-tests",
                &[
                    ("work/Cargo.toml", &MANIFEST.replace("tally", "mine")),
                    ("work/src/lib.rs", &own_tests),
                    ("work/tests/t.rs", "fn ("),
                ],
                "14",
                "!Left out|!edited",
            ),
            ("lone", &[("Homework 3.rs", RIGHT)], "14", ""),
            (
                "method",
                &[("lib.rs", &with("mean", "average"))],
                "11",
                "your Tally has no method mean()",
            ),
            ("constant", &[("lib.rs", &with("LIMIT", "MOST"))], "13", "no public `LIMIT`"),
            ("trait", &[("lib.rs", &with("Visitor", "Guest"))], "13", "no public `Visitor`"),
            ("prelude", &[("lib.rs", &with("Box", "Crate"))], "13", "no public `Box`"),
            ("module", &[("lib.rs", &with("shapes", "forms"))], "13", "no public `shapes`"),
            ("private", &[("lib.rs", &with("pub fn last", "fn last"))], "13", "last() is private"),
            ("type", &[("lib.rs", &other_type)], "12", "your sum()|Option<i64>"),
            ("struct", &[("lib.rs", &with("Tally", "Count"))], "7", "no public `Tally`"),
            (
                "opened",
                &[("lib.rs", &unopened)],
                "10",
                "no public `ZERO`|no public `Entry`|named `halved`|no method all()",
            ),
            ("namesake", &[("lib.rs", &namesake)], "13", ""),
            ("broken", &[("lib.rs", &with("push(n)", "push()"))], "compile-error", "lib.rs:8"),
            ("nothing", &[("tests/t.rs", TESTS)], "missing", ""),
        ],
    );
    let means = "t.mean:crashed t.mean_is_caught:crashed t.mean_of_nothing:crashed";
    assert_eq!(failures(&results, "method"), means);
    assert_eq!(failures(&results, "namesake"), "t.opened::is_small:wrong-output");
    assert_eq!(failures(&results, "prelude"), "t.boxes:crashed");
    assert_eq!(failures(&results, "private"), "t.by_macro:crashed");
}

#[test]
#[ignore = "slow; run by .ci/steps/35-units.sh"]
fn a_test_that_reaches_a_limit_fails_alone() {
    let tests = "use tally::f;\n#[test] fn a() { f(false) }\n#[test] fn b() { f(true) }\n#[test] fn c() { f(false) }";
    let settings =
        "unit_tests = \"tests\"\ntime_limit = 0.5\nmemory_limit = 64\noutput_limit = 0.1";
    let project = course(settings, &[("tests/t.rs", tests)]);
    let doing = |what: &str| format!("pub fn f(now: bool) {{ if now {{ {what} }} }}");
    let class = [
        ("loops", "loop {}", "t.b:time-limit"),
        ("aborts", "std::process::abort()", "t.b:crashed"),
        ("recurses", "f(now); f(now)", "t.b:crashed"),
        ("hogs", "std::hint::black_box(vec![1u8; 200 << 20]);", "t.b:memory-limit"),
        ("floods", "loop { println!(\"{now:200}\") }", "t.b:output-limit"),
        // Seconds without optimising, and no time with it.
        ("counts", "assert!((0..900_000_000u64).fold(0, u64::wrapping_add) > 0)", ""),
    ];
    class
        .iter()
        .for_each(|(id, what, _)| _ = project.write(&format!("class/{id}/lib.rs"), doing(what)));
    let results = project.grade("class");
    class.iter().for_each(|(id, _, failed)| assert_eq!(failures(&results, id), *failed, "{id}"));
    assert!(results.to_string().contains("A recursion went too deep"));
}

#[test]
#[ignore = "slow; run by .ci/steps/35-units.sh"]
fn a_panic_or_a_misfit_is_traced_to_the_students_line() {
    let tests = "#[test] fn adds() { tally::sum(&[200, 100]); }
        #[test] fn takes() { tally::first::<u8>(&[]); }
        #[test] fn pairs() { tally::pair!(1, 2); }";
    let library = "pub fn sum(all: &[u8]) -> u8 {\n    all.iter().sum()\n}
pub fn first<T>(all: &[T]) -> &T {\n    &all[0]\n}
#[macro_export] macro_rules! pair { () => {} }";
    let manifest = MANIFEST.replace("2021", "2015");
    let project = course(
        "unit_tests = \"tests\"",
        &[("Cargo.toml", &manifest), ("tests/t.rs", &format!("extern crate tally; {tests}"))],
    );
    let results =
        assert_class(&project, &[("a", &[("mine.rs", library)], "0", "no rules expected")]);
    for (name, line) in [("t.adds", 2), ("t.takes", 5)] {
        let own = &case(&results, "a", name)["unit"]["own_line"];
        assert_eq!(
            (own["file"].as_str(), own["line"].as_u64()),
            (Some("mine.rs"), Some(line)),
            "{name}"
        );
    }
}

#[test]
#[ignore = "slow; run by .ci/steps/35-units.sh"]
fn state_is_shared_only_where_that_is_asked_for() {
    let tests = "fn last() -> u8 { tally::last() }
        #[test] fn a() { assert_eq!(tally::next(), 0) }
        #[test] fn b() { tally::stop() }
        #[test] fn c() { last(); }
        #[test] fn d() { assert_eq!(tally::next(), 1) }
        #[test] fn e() { assert_eq!(tally::next(), 0) }";
    let library = "use std::sync::atomic::*; static N: AtomicU8 = AtomicU8::new(0);
        pub fn next() -> u8 { N.fetch_add(1, Ordering::Relaxed) }
        pub fn stop() { std::process::exit(0) }";
    for (shared, failed) in [(false, "d"), (true, "e")] {
        let settings = format!("unit_tests = \"tests\"\nshared_state = {shared}");
        let project = course(&settings, &[("tests/t.rs", tests)]);
        let results = assert_class(&project, &[("a", &[("lib.rs", library)], "2", "`last`")]);
        assert_eq!(
            failures(&results, "a"),
            format!("t.b:crashed t.c:crashed t.{failed}:wrong-output")
        );
    }
}
