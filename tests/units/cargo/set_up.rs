//! A mistake in the course withholds the mark, and what cannot be run is never passed over in silence.

use super::{MANIFEST, course};
use crate::common::assert_class;

const LIBRARY: &str = "pub fn one() -> u8 { 1 }";
const SOUND: &str = "#[test] fn is_one() { assert_eq!(tally::one(), 1); }\n";

#[test]
#[ignore = "slow; run by .ci/steps/35-units.sh"]
fn an_error_in_the_tests_withholds_the_mark() {
    for (more, status, said) in [
        (
            "#[test] fn typo() { let n: u8 = \"1\"; tally::one(); }",
            "needs-attention",
            "mismatched types",
        ),
        (
            "use tally::*;\n#[test] fn slip() { let expected = 1; assert_eq!(one(), expcted); }",
            "needs-attention",
            "expcted",
        ),
        (
            "#[test] fn import() { HashMap::from([(tally::one(), 1)]); }",
            "needs-attention",
            "HashMap",
        ),
        ("#[test] fn syntax() { tally::one( ; }", "needs-attention", "set-up"),
        (
            "use std::prelude::v1::test as check;\n#[check] fn unseen() {}",
            "needs-attention",
            "cannot be listed|unseen",
        ),
        (
            "#[cfg(not(target_has_atomic = \"8\"))] #[test] fn gone() {}",
            "needs-attention",
            "not built|gone",
        ),
        ("#[test] fn newer() { if let Some(n) = Some(1) && n == tally::one() {} }", "2", ""),
    ] {
        let project =
            course("unit_tests = \"tests\"", &[("tests/t.rs", &format!("{SOUND}{more}"))]);
        assert_class(&project, &[("a", &[("lib.rs", LIBRARY)], status, said)]);
    }
}

#[test]
fn what_cannot_be_listed_is_told() {
    let no_harness = format!("{MANIFEST}[[test]]\nname = \"own\"\nharness = false");
    for (path, text, status, said) in [
        (
            "tests/more.rs",
            "\n#[rstest]\nfn f() {}",
            2,
            "tests/more.rs:2: the tests that `#[rstest]` makes",
        ),
        ("tests/more.rs", "mod absent;\n#[test] fn f() {}", 2, "needs tests/absent.rs"),
        ("Cargo.toml", "[package", 2, "Cargo.toml cannot be read"),
        ("Cargo.toml", &no_harness, 0, "tests/own.rs has `harness = false`"),
        ("tests/deep/er.rs", "#[test] fn f() {}", 0, "tests/deep/er.rs has tests that are not run"),
        ("tests/more.rs", "#[cfg(feature = \"x\")] #[test] fn f() {}", 0, "a `cfg` leaves out (f)"),
        ("tests/more.rs", "#[test] #[ignore] fn f() {}", 0, "ignored tests (more.f)"),
        (
            "src/lib.rs",
            "/// ```\n/// f();\n/// ```\npub fn f() {}",
            0,
            "examples in its documentation",
        ),
    ] {
        let files = [
            ("p/tests/t.rs", SOUND),
            ("p/tests/own.rs", "fn main() {}"),
            (&format!("p/{path}"), text),
        ];
        course("unit_tests = \"p\"", &files)
            .run(&["pack", "--output", "handout"])
            .exits(status)
            .says(said);
    }
}
