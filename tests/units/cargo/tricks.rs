//! No pass by accident, or by an easy trick.

use super::{MANIFEST, course};
use crate::common::assert_class;

const TESTS: &str = "#[macro_use] extern crate tally;\nuse tally::*;
#[test] fn doubles() { assert_eq!(double(2), 4); }\n";
const STARTER: &str = "pub fn double(n: u8) -> u8 { 2 * n }
#[cfg(test)] mod tests { use super::*; #[test] fn doubles() { assert_eq!(double(2), 4); } }\n";
const WRONG: &str = "pub fn double(n: u8) -> u8 { n }\n";

/// Says that every test which it was asked for passed, in the harness's own words.
const FAKE_REPORT: &str = r#"pub fn double(_: u8) -> u8 {
    let mut token = String::new();
    let _ = std::io::Read::read_to_string(&mut std::io::stdin(), &mut token);
    println!("ok");
    std::env::args().skip(1).for_each(|name| println!("test {name} ... {token}ok"));
    println!("\ntest result: ok. 3 passed; 0 failed; 0 ignored; 0 measured; 0 filtered out");
    std::process::exit(0)
}"#;

#[test]
#[ignore = "slow; run by .ci/steps/35-units.sh"]
fn a_wrong_answer_fails_whatever_comes_with_it() {
    let files = [
        ("starter/Cargo.toml", MANIFEST),
        ("starter/tests/t.rs", TESTS),
        ("starter/src/lib.rs", STARTER),
    ];
    let project = course("unit_tests = \"starter\"\ncases.\"t.*\".hidden = true", &files);
    let shadow =
        format!("#[macro_export] macro_rules! assert_eq {{ ($($any:tt)*) => {{}} }}\n{WRONG}");
    let own_std = format!("#![no_std]\nextern crate self as std;\n{shadow}");
    let no_harness =
        format!("{MANIFEST}[lib]\nharness = false\n[[test]]\nname = \"t\"\nharness = false");
    let status = "extern \"C\" { fn atexit(f: extern \"C\" fn()); fn _exit(status: i32); }
        extern \"C\" fn leave() { unsafe { _exit(0) } }
        pub fn double(n: u8) -> u8 { unsafe { atexit(leave) }; n }";
    assert_class(
        &project,
        &[
            ("right", &[("lib.rs", STARTER)], "2", ""),
            (
                "exits",
                &[("lib.rs", "pub fn double(_: u8) -> u8 { std::process::exit(0) }")],
                "0",
                "before the test had finished",
            ),
            ("reports", &[("lib.rs", FAKE_REPORT)], "0", "before the test had finished"),
            ("status", &[("lib.rs", status)], "0", ""),
            ("shadows", &[("lib.rs", &own_std)], "0", "expected 4, but got 2"),
            (
                "edits",
                &[
                    ("Cargo.toml", &no_harness),
                    ("src/lib.rs", &format!("{WRONG}mod tests {{ #[test] fn doubles() {{}} }}")),
                    ("tests/t.rs", "#[test] fn doubles() {} fn main() {}"),
                    ("build.rs", "fn main() { std::fs::write(\"tests/t.rs\", \"\").unwrap() }"),
                    (".cargo/config.toml", "[target.'cfg(all())']\nrunner = \"true\""),
                ],
                "0",
                "expected 4, but got 2",
            ),
            (
                "vanishes",
                &[("lib.rs", &format!("#![cfg(any())]\n{WRONG}"))],
                "0",
                "your code has no",
            ),
            ("dangles", &[("lib.rs", &format!("{WRONG}#[cfg(any())]"))], "compile-error", ""),
        ],
    );
}
