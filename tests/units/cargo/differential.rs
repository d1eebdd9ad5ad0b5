//! Against Cargo itself, and marks worked out by hand.

use std::collections::BTreeMap;
use std::process::Command;

use super::{MANIFEST, case, cases, course, failures};
use crate::common::{Project, Ran, assert_class, student};
use crate::workflows::example;

const TESTS: &str = r#"#[macro_use]
mod common;
use tally::*;

#[test] fn plain() { assert_eq!(double(2), 4); }
#[test] fn reversed() { let expected = 6; assert_eq!(expected, double(3), "of three"); }
#[test] fn untold() { let (a, b) = (double(3), 2 * 3); assert_eq!(a, b); }
#[test] fn condition() { assert!(matches!(double(3), 6)); }
#[test] fn remark() { assert!(double(3) == 6, "not \x1b[1msix"); }
#[test] fn unwraps() { assert_eq!(half(double(3)).unwrap(), 3); }
#[test] fn returns() -> Result<(), String> { half(double(3)).map(drop).ok_or("odd".into()) }
#[test] #[should_panic] fn overflows() { double(u8::MAX); }
#[test] #[should_panic(expected = "thirteen")] fn checks() { half(13); }
#[test] #[ignore = "later"] fn ignored() { assert_eq!(double(3), 6); }
#[test] #[cfg(feature = "on")] fn featured() { assert_eq!(double(0), 0); }
#[test] #[cfg(any(feature = "off", not(test)))] fn absent() {}
#[test] fn r#match() { std::thread::spawn(|| half(double(3)).unwrap()).join().unwrap(); }
#[test] fn reads() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/three.txt");
    assert_eq!(std::fs::read_to_string(path).unwrap(), include_str!("data/three.txt"));
    assert_eq!(std::fs::read("tests/data/three.txt").unwrap(), b"3");
    assert_eq!(include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/three.txt")), "3");
}
mod outer { mod inner { #[test] fn nested() { crate::common::doubles(3); } } }
table! { one: 1 => 2, three: 3 => 6, }
"#;
const COMMON: &str = "pub fn doubles(n: u8) { assert_eq!(tally::double(n), n + n); }
macro_rules! table {
    ($($name:ident: $n:expr => $twice:expr),* $(,)?) => {
        mod table { $(#[test] fn $name() { assert_eq!(tally::double($n), $twice); })* }
    };
}";
const PROGRAM: &str = r#"#[global_allocator]
static ALLOCATOR: std::alloc::System = std::alloc::System;
#[test] fn prints() {
    let output = std::process::Command::new(env!("CARGO_BIN_EXE_tally")).output().unwrap();
    assert_eq!(output.stdout, b"6\n");
}"#;
const RIGHT: &str = "pub fn double(n: u8) -> u8 { n * 2 }
pub fn half(n: u8) -> Option<u8> { debug_assert!(n != 13, \"thirteen\"); (n % 2 == 0).then(|| n / 2) }";
const WRONG: &str = "pub fn double(n: u8) -> u8 { println!(\"doubling\"); if n == 3 { 7 } else { n.wrapping_mul(2) } }
pub fn half(n: u8) -> Option<u8> { let _ = [0; 13][n as usize]; (n % 2 == 0).then(|| n / 2) }";

/// Whether each test passed, by its case's name.
fn cargo_test(project: &Project) -> BTreeMap<String, bool> {
    let mut passes = BTreeMap::new();
    for target in ["tally", "program"] {
        let mut cargo = Command::new(env!("CARGO"));
        cargo.args(["test", "--offline", "--target-dir=target", "--test", target]);
        let ran = Ran::of(cargo.args(["--", "--include-ignored"]).current_dir(project.root()));
        let lines =
            ran.stdout.lines().filter_map(|it| it.strip_prefix("test ")?.split_once(" ... "));
        passes.extend(lines.map(|(name, result)| {
            (format!("{target}.{}", name.trim_end_matches(" - should panic")), result == "ok")
        }));
    }
    passes
}

#[test]
#[ignore = "slow; run by .ci/steps/35-units.sh"]
fn every_verdict_agrees_with_cargo_test() {
    let manifest =
        format!("{MANIFEST}[features]\ndefault = [\"on\"]\non = []\noff = []\n[workspace]");
    let main = "fn main() { println!(\"{}\", tally::double(3)) }";
    let project = course(
        "unit_tests = \"tests\"\nrun_disabled = true",
        &[
            ("Cargo.toml", &manifest),
            ("tests/tally.rs", TESTS),
            ("tests/common/mod.rs", COMMON),
            ("tests/program/main.rs", PROGRAM),
            ("tests/data/three.txt", "3"),
            ("src/main.rs", main),
        ],
    );
    let results = assert_class(
        &project,
        &[
            ("right", &[("lib.rs", RIGHT), ("main.rs", main)], "17", ""),
            ("wrong", &[("lib.rs", WRONG), ("main.rs", main)], "4", "doubling|!std_|!/rustc/"),
        ],
    );
    for (id, library) in [("right", RIGHT), ("wrong", WRONG)] {
        let passed = |it: &serde_json::Value| {
            (it["name"].as_str().unwrap().into(), it["verdict"] == "passed")
        };
        let ours: BTreeMap<String, bool> = cases(&results, id).iter().map(passed).collect();
        assert_eq!(ours, cargo_test(project.write("src/lib.rs", library)), "{id}");
    }
    for (name, verdict, said) in [
        ("reversed", "wrong-output", "of three: expected 6, but got 7"),
        ("table::three", "wrong-output", "left: 7"),
        ("untold", "wrong-output", r"left: 7\nright: 6"),
        ("condition", "wrong-output", "matches!(double(3), 6)"),
        ("remark", "wrong-output", "not six"),
        ("ignored", "wrong-output", "tally.rs"),
        ("unwraps", "crashed", "on a `None` value"),
        ("returns", "crashed", r#"returned the error \"odd\""#),
        ("overflows", "wrong-output", "expects a panic, and there was none"),
        ("checks", "wrong-output", "let _ = [0; 13]"),
    ] {
        let case = case(&results, "wrong", &format!("tally.{name}"));
        assert!(case["verdict"] == verdict && case.to_string().contains(said), "{case:#}");
    }
}

#[test]
fn the_example_gives_its_marks() {
    let ran = example("cargo-tests").run(&["grade", "class", "--json"]);
    let results = ran.exits(0).never_says("warning").json();
    // Three tests of 2 marks, and three of the median that are worth 4.
    for (id, marks, failed) in [
        ("right", 18.0, ""),
        ("no-mode", 16.0, "tally.the_mode_of_a_tie_is_the_smaller:crashed"),
        (
            "upper-middle",
            10.0,
            "tally.median::of_an_even_count:wrong-output tally.median::of_nothing:wrong-output",
        ),
    ] {
        assert_eq!(student(&results, id)["automatic"].as_f64(), Some(marks), "{id}");
        assert_eq!(failures(&results, id), failed);
    }
}
