//! Tests that are written inside the code that they test.

use super::{MANIFEST, course, failures};
use crate::common::assert_class;

const LIBRARY: &str = "mod shelf;
use std::{collections::HashSet, fmt::Write};
fn double(n: u8) -> u8 { 2 * n }
#[cfg(test)] fn four() -> u8 { 4 }
mod inner {
    fn one() -> u8 { 1 }
    #[cfg(test)] mod tests { #[test] fn is_one() { assert_eq!(super::one(), 1); } }
}
#[cfg(test)]
mod tests {
    use super::*;
    #[test] fn doubles() { HashSet::from([write!(String::new(), \"\")]); assert_eq!(double(2), four()); }
}
";
const SHELF: &str = "fn size() -> u8 { 3 }\n#[cfg(test)] mod tests;\n";
const SHELF_TESTS: &str = "#[test] fn has_three() { assert_eq!(super::size(), 3); }\n";
const BARE: &str =
    "mod shelf;\nfn double(n: u8) -> u8 { n + n }\nmod inner { fn one() -> u8 { 1 } }\n";

#[test]
#[ignore = "slow; run by .ci/steps/35-units.sh"]
fn a_starters_test_modules_replace_the_students() {
    let project = course(
        "unit_tests = \"starter\"",
        &[
            ("starter/src/lib.rs", LIBRARY),
            ("starter/src/shelf.rs", SHELF),
            ("starter/src/shelf/tests.rs", SHELF_TESTS),
        ],
    );
    let shelf = ("src/shelf.rs", SHELF);
    let edited = LIBRARY.replace("2 * n", "n").replace("{ 4 }", "{ 2 }").replace("four());", "2);");
    let moved = format!("{BARE}#[cfg(test)] mod checks;\n#[cfg(test)] use checks::nothing;");
    let namesake = BARE.replace("n + n }", "n }\nfn four() -> u8 { 2 }");
    let inline = BARE.replace("mod shelf;", "mod shelf { fn size() -> u8 { 3 } }");
    let results = assert_class(
        &project,
        &[
            (
                "deleted",
                &[("src/lib.rs", BARE), ("src/shelf/mod.rs", "fn size() -> u8 { 3 } // end")],
                "3",
                "",
            ),
            (
                "edited",
                &[("src/lib.rs", &edited), shelf, ("src/shelf/tests.rs", "fn (")],
                "2",
                "left: 2",
            ),
            (
                "moved",
                &[("src/lib.rs", &moved), shelf, ("src/checks.rs", "#[test] fn a() { b }")],
                "3",
                "",
            ),
            ("namesake", &[("src/lib.rs", &namesake), shelf], "2", "right: 4"),
            ("binary", &[("main.rs", &format!("{inline}fn main() {{}}"))], "3", ""),
            (
                "no-function",
                &[("src/lib.rs", &BARE.replace("double", "twice")), shelf],
                "2",
                "no function `double`",
            ),
            ("no-module", &[("lib.rs", &BARE.replace("mod shelf;", ""))], "2", "no module shelf"),
            (
                "broken",
                &[("src/lib.rs", &BARE.replace("n + n }", "n + n")), shelf],
                "compile-error",
                "!include",
            ),
        ],
    );
    assert_eq!(failures(&results, "edited"), "tests::doubles:wrong-output");
    assert_eq!(failures(&results, "no-module"), "shelf::tests::has_three:crashed");
}

#[test]
#[ignore = "slow; run by .ci/steps/35-units.sh"]
fn one_file_may_be_the_whole_starter() {
    let starter = "fn price() -> u8 { 5 }\nfn main() {}
        #[cfg(test)] mod tests { use super::*; #[test] fn is_five() { assert_eq!(price(), 5); } }";
    for (path, name) in [
        ("starter/quiz.rs", "quiz::tests::is_five"),
        ("starter/src/main.rs", "main.tests::is_five"),
    ] {
        let project = course(&format!("unit_tests = \"{path}\""), &[(path, starter)]);
        let results = assert_class(
            &project,
            &[
                ("right", &[("answer.rs", starter)], "1", ""),
                (
                    "wrong",
                    &[(
                        "quiz (1).rs",
                        &starter.replace("{ 5 }", "{ [][0 + std::env::args().count()] }"),
                    )],
                    "0",
                    "quiz (1).rs",
                ),
            ],
        );
        assert_eq!(failures(&results, "wrong"), format!("{name}:crashed"));
    }
}

#[test]
#[ignore = "slow; run by .ci/steps/35-units.sh"]
fn the_tests_in_provided_files_run_and_tests_may_take_in_a_module() {
    let main = "mod shelf;\nfn main() { println!(\"{}\", shelf::size()) }
        #[cfg(test)] mod tests { #[test] fn has_three() { assert_eq!(crate::shelf::size(), 3); } }";
    let by_path = "#[path = \"../src/shelf.rs\"] mod shelf;\n#[test] fn is_odd() { assert!(shelf::size() % 2 == 1); }";
    let files = [
        ("shop/Cargo.toml", MANIFEST),
        ("shop/src/main.rs", main),
        ("shop/tests/t.rs", by_path),
        ("suite/a.in", ""),
        ("suite/a.out", "3\n"),
    ];
    for (tests, right, wrong) in [("shop/tests", "3", "1"), ("shop/src/main.rs", "2", "0")] {
        let settings = format!(
            "unit_tests = \"{tests}\"\nprovided = [\"shop/src/main.rs\"]\nsuite = \"suite\""
        );
        assert_class(
            &course(&settings, &files),
            &[
                (
                    "right",
                    &[("shelf.rs", "pub fn size() -> u8 { 3 }\n#[test] fn own() { panic!() }")],
                    right,
                    "",
                ),
                (
                    "wrong",
                    &[("shelf.rs", "pub fn size() -> u8 { 5 }"), ("main.rs", "fn main() {}")],
                    wrong,
                    "expected 3, but got 5",
                ),
            ],
        );
    }
}

#[test]
#[ignore = "slow; run by .ci/steps/35-units.sh"]
fn no_problem_takes_anothers_work() {
    let settings = "unit_tests = \"tally\"\n[problems.shop]\nunit_tests = \"shop\"\n[problems.quiz]\nunit_tests = \"quiz\"";
    let files = [
        ("tally/tests/t.rs", "#[test] fn t() { assert_eq!(tally::f(), 1) }"),
        ("shop/tests/t.rs", "#[test] fn t() { assert_eq!(shop::f(), 1) }"),
        ("quiz/tests/t.rs", "include!(\"../src/main.rs\");\n#[test] fn t() { assert_eq!(f(), 1) }"),
    ];
    let code = "pub fn f() -> u8 { 1 }";
    assert_class(
        &course(settings, &files),
        &[
            (
                "all",
                &[
                    ("tally/lib.rs", code),
                    ("shop/lib.rs", "pub fn f() -> u8 { 2 }"),
                    ("main.rs", code),
                ],
                "1 0 1",
                "!Left out",
            ),
            ("file", &[("shop.rs", code)], "missing 1 missing", ""),
            ("package", &[("Cargo.toml", MANIFEST), ("src/lib.rs", code)], "1 missing missing", ""),
        ],
    );
}
