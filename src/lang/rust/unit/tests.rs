use proptest::prelude::*;

use super::hiding::without;
use super::items::{atoms, blanked, items};
use super::listing::list;
use super::patterns::ends_of_constants;
use super::protocol::{ErrorStream, HarnessReport, printed_by};
use crate::prelude::*;

/// Pieces of Rust in any order.
const SOUP: &str = "(#\\[test\\]|#\\[cfg\\(test\\)\\]|#!|mod a|fn b|use c::|impl|const|pub|r#|macro_rules! m|m!|match |let |Ab|\
                    \\$\\(|\\$x:expr|\\$x|\\)\\*|=>|[{}()\\[\\];,#!\"'<>|]|//|/\\*|é| |\n){0,40}";

fn files(all: &[(&str, &str)]) -> FileSet {
    all.iter().map(|(path, text)| (RelPath::new(path).unwrap(), text.as_bytes().into())).collect()
}

fn names(files: FileSet) -> Vec<String> {
    list(files).unwrap().tests.into_iter().map(|test| test.name).sorted().collect()
}

/// The suite without the tests whose names have `hidden` in them.
fn visible(files: FileSet) -> FileSet {
    let listing = list(files).unwrap();
    let hidden = listing.tests.iter().filter(|test| test.name.contains("hidden"));
    without(&listing.files, &hidden.map(|test| &test.code).collect())
}

fn whole(files: &FileSet) -> String {
    files.iter().map(|(path, text)| format!("{path}\n{}", String::from_utf8_lossy(text))).join("\n")
}

#[test]
fn a_macros_tests_are_listed_under_their_names() {
    for (source, expected) in [
        (
            "macro_rules! m { ($($n:ident: $t:ty = $v:expr;)+) => { $(#[test] fn $n() {})+ } } m!(a: Map<u8, u8> = f::<A, B>(); b: u8 = |x, y| 1;);",
            "a b",
        ),
        (
            "macro_rules! m { ($($g:ident { $($n:ident),* })*) => { $(mod $g { $(#[test] fn $n() {})* })* } } m! { g { a, b } h { c } }",
            "g::a g::b h::c",
        ),
        (
            "macro_rules! m { () => {}; ($(#[$a:meta])* $n:ident $($r:tt)*) => { $(#[$a])* #[test] fn $n() {} m!($($r)*); } } m!(a #[cfg(any())] b c);",
            "a c",
        ),
        (
            "macro_rules! m { ($x:literal) => {}; ($n:ident, $x:literal) => { #[test] fn $n() {} } } m!(-1.5); m!(a, \"x\");",
            "a",
        ),
        (
            "proptest! { #![config(1)] #[test] fn a(n in 0..3) {} } #[tokio::test] async fn b() {}",
            "a b",
        ),
        (
            "// #[test] fn a() {}\nconst S: &str = \"#[test] fn b() {}\"; #[cfg_attr(test, test)] fn c() {}",
            "c",
        ),
    ] {
        assert_eq!(names(files(&[("tests/t.rs", source)])).join(" ").replace("t.", ""), expected);
    }
    let endless = "macro_rules! m { () => { m!(); m!(); } } m!();";
    assert!(list(files(&[("tests/t.rs", endless)])).is_err_and(|why| why.contains("`m!`")));
}

#[test]
fn what_only_hidden_tests_use_goes_with_them() {
    let tests = "mod common; use common::{shown, secret, Secret}; use tally::Shape;
        fn tally() {} enum Unused { Shape }
        struct Pair(u8); impl Pair { fn new() -> Self { Pair(1) } fn secret() {} }
        impl Shape for Secret { fn area() { \"secret\"; } }
        mod open { const N: u8 = 1; #[test] fn a() { shown(); format!(\"{N}\"); super::Pair::new(); } }
        mod secret_module { const N: &str = \"secret\"; #[test] fn hidden() { Secret; N; secret(); } }";
    let common = "pub fn shown() { deep() } fn deep() {} pub fn secret() { \"secret.txt\" } pub struct Secret;";
    let left = whole(&visible(files(&[
        ("tests/t.rs", tests),
        ("tests/common/mod.rs", common),
        ("tests/secret.rs", "#[test] fn hidden() {}"),
        ("tests/secret.txt", ""),
    ])));
    assert!(!left.to_lowercase().contains("secret"), "{left}");
    for kept in ["fn deep", "const N: u8", "fn new", "use tally::Shape", "{shown,"] {
        assert!(left.contains(kept), "{kept} in {left}");
    }
}

#[test]
fn a_word_that_means_something_else_keeps_no_helper() {
    let tests = r#"use tally::*; mod common; mod model; mod opened; use opened::*; use common as c;
        fn expected() { "secret" } fn len() { "secret" } fn as_value() {}
        struct Oracle; impl Oracle { fn new() -> Oracle { "secret" } }
        trait Solve { fn total(&self) { "secret" } }
        #[test] fn a() {
            let expected = Tally::new().len().max(total(), tally::mean(), expected);
            c::by_alias(); by_star(); all.map(as_value);
        }
        #[test] fn hidden() { expected(); len(); Oracle::new(); model::total(); common::max(); }
        // secret"#;
    let left = whole(&visible(files(&[
        ("tests/t.rs", tests),
        ("tests/common/mod.rs", r#"pub fn by_alias() {} pub fn max() { "secret" }"#),
        ("tests/model/mod.rs", r#"pub fn total() { "secret" } pub fn mean() { "secret" }"#),
        ("tests/opened/mod.rs", "pub fn by_star() {}"),
    ])));
    assert!(!left.contains("secret"), "{left}");
    for kept in ["fn as_value", "fn by_alias", "fn by_star"] {
        assert!(left.contains(kept), "{kept} in {left}");
    }
}

#[test]
fn constants_are_found_in_patterns_and_nowhere_else() {
    let text =
        "match f(No) { Aa | Bb if No => {} Some(Cc) => No, No { x: Dd, N } => No, No::No => No }
        matches!(No, Ee); if let Ff = No {} let Some(Gg) = No else {}; let NO = if No {} else {};
        m! { No => No }";
    let found = ends_of_constants(&atoms(text)).into_iter().map(|end| &text[end - 2..end]);
    assert_eq!(found.collect_vec(), ["Aa", "Bb", "Cc", "Dd", "Ee", "Ff", "Gg"]);
}

#[test]
fn a_report_counts_only_after_the_token_and_with_its_status() {
    let passed = "\ntest a ... ok\ntest end ... TOKENok\n\ntest result: ok. 3 passed; 0 failed;";
    let failed =
        "TOKENok\n\nfailures:\n\nfailures:\n    a\n\ntest result: FAILED. 2 passed; 1 failed;";
    let read = |stdout: &str, count, status| {
        HarnessReport::read(stdout, "TOKEN", count, Ending::Exited(status))
            .map(|it| it.has_failed("a"))
    };
    assert_eq!([read(passed, 1, 0), read(failed, 1, 101)], [Some(false), Some(true)]);
    assert_eq!([read(passed, 2, 0), read(passed, 1, 101), read(failed, 1, 0)], [None; 3]);
    assert_eq!(read(&passed.replace("TOKEN", ""), 1, 0), None);
    assert_eq!(read(&format!("{failed}{passed}"), 1, 0), None);
}

proptest! {
    #![proptest_config(crate::seeded(256))]

    #[test]
    fn any_text_is_split_into_items_that_hold_all_of_it(text in SOUP) {
        let atoms = atoms(&text);
        let items = items(&atoms);
        prop_assert!(ends_of_constants(&atoms).iter().all(|end| text.is_char_boundary(*end)));
        prop_assert_eq!(items.iter().map(|it| it.atoms.len()).sum::<usize>(), atoms.len());
        let rest = blanked(&text, items.iter().map(|it| it.range()));
        prop_assert_eq!(rest.matches('\n').count(), text.matches('\n').count());
        prop_assert!(super::items::atoms(&rest).is_empty());
    }

    #[test]
    fn any_text_is_listed_or_refused_by_its_files_name(text in SOUP, path in "(tests/t|src/lib|flat)\\.rs") {
        match list(files(&[(&path, &text)])) {
            Ok(listing) => {
                let left = without(&listing.files, &listing.tests.iter().map(|it| &it.code).collect());
                prop_assert!(list(left).ok().is_none_or(|it| it.tests.is_empty()));
            }
            Err(why) => prop_assert!(why.starts_with(&path), "{why}"),
        }
    }

    #[test]
    fn hiding_leaves_the_other_tests_with_their_names_and_lines(
        tests in prop::collection::vec((any::<bool>(), 0..3_usize), 1..8),
        is_a_starter: bool,
    ) {
        let test = |(at, (is_hidden, depth)): (usize, &(bool, usize))| {
            let name = format!("{}{at}", if *is_hidden { "hidden" } else { "shown" });
            let code = format!("/// {name}\n#[test]\nfn {name}() {{ of_{name}(\"}}\") }} // {name}\nfn of_{name}() {{}}\n");
            format!("{}{code}{}", format!("mod m{at} {{\n").repeat(*depth), "}\n".repeat(*depth))
        };
        let text = format!("fn own() {{}}\n#[cfg(test)] mod tests {{\n{}}}", tests.iter().enumerate().map(test).join(""));
        let all = files(&[(if is_a_starter { "src/lib.rs" } else { "tests/t.rs" }, &text)]);
        let (mut expected, left) = (names(all.clone()), visible(all));
        prop_assert_eq!(expected.len(), tests.len());
        expected.retain(|name| !name.contains("hidden"));
        prop_assert!(!whole(&left).contains("hidden") && !whole(&left).contains("fn own"));
        for bytes in left.values() {
            let mut lines = str::from_utf8(bytes).unwrap().lines().zip(text.lines());
            prop_assert!(lines.all(|(now, before)| before.contains(now)));
        }
        prop_assert_eq!(names(left), expected);
    }

    #[test]
    fn any_output_can_be_read(text in "(\x01|\x02|\x1f|panic|unbuilt|1|é|\ntest a \\.\\.\\. |ok|\n){0,24}") {
        prop_assert!(ErrorStream::read(&text).plain.len() <= text.len());
        prop_assert!(printed_by(&text, &["a"]).iter().all(|(_, printed)| text.contains(printed)));
        prop_assert!(HarnessReport::read(&text, "1", 1, Ending::Exited(0)).is_none());
    }
}
