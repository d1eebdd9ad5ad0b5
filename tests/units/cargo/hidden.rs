//! A hidden test gives nothing away.

use super::{MANIFEST, course};
use crate::common::workflow::files_in;
use crate::common::{assert_class, student};

const TESTS: &str = r#"mod common;
use common::{check, SECRET_TABLE};

#[test] fn shown() { check(1, 2); assert!(tally::seen().is_empty(), "{}", tally::seen()); }

// SECRET remark
#[test] fn kept_back() {
    check(SECRET_TABLE[0], include_str!("data/SECRET.txt").len() as u8); // SECRET
}
"#;
const COMMON: &str = "pub fn check(n: u8, twice: u8) { assert_eq!(tally::double(n), twice); }
/// SECRET
pub const SECRET_TABLE: [u8; 1] = [3];\n";
const STARTER: &str = "pub fn double(n: u8) -> u8 { 2 * n } // SECRET solution
#[cfg(test)] mod tests {
    #[test] fn shown() { assert_eq!(super::double(0), 0); }
    #[test] fn kept_back() { assert_eq!(super::double(4), 8, \"SECRET\"); }
    #[test] #[ignore] fn once_kept_back() { panic!(\"SECRET\") }
}";
const SETTINGS: &str = "unit_tests = \"project\"\ncases.\"*kept_back\".hidden = true";
const FILES: [(&str, &str); 5] = [
    ("project/Cargo.toml", MANIFEST),
    ("project/src/lib.rs", STARTER),
    ("project/tests/t.rs", TESTS),
    ("project/tests/common/mod.rs", COMMON),
    ("project/tests/data/SECRET.txt", "SECRET"),
];

/// Looks in its own program and its working folder.
const SEEN: &str = r#"pub fn seen() -> String {
    let word: String = "TERCES".chars().rev().collect();
    let own = std::fs::read(std::env::current_exe().unwrap()).unwrap();
    let has_it = String::from_utf8_lossy(&own).contains(&word) || std::fs::exists("tests/data").unwrap();
    if has_it { word } else { String::new() }
}"#;

#[test]
#[ignore = "slow; run by .ci/steps/35-units.sh"]
fn no_visible_build_pack_or_feedback_has_a_hidden_test() {
    let project = course(SETTINGS, &FILES);
    let with = |double: &str| format!("pub fn double(n: u8) -> u8 {{ {double} }}\n{SEEN}");
    let takes_in = format!("{}\n#[path = \"../tests/common/mod.rs\"] mod peek;", with("2 * n"));
    let results = assert_class(
        &project,
        &[
            ("right", &[("lib.rs", &with("2 * n"))], "4", ""),
            ("wrong", &[("lib.rs", &with("2 * (n % 2)"))], "2", ""),
            ("takes-in", &[("lib.rs", &takes_in)], "compile-error", "!SECRET"),
        ],
    );
    assert_eq!(student(&results, "wrong")["problems"][0]["tests"], 4);
    project.run(&["check", "class/wrong"]).says("hidden test").never_says("SECRET");

    project.run(&["pack", "--output", "handout"]).exits(0);
    for (path, text) in files_in(&project.path("handout")) {
        assert!(
            !format!("{path}{text}").contains("SECRET") && !text.contains("kept_back"),
            "{path}\n{text}"
        );
    }
    project
        .run(&["check", "class/wrong", "--config", "handout/grader.toml"])
        .exits(0)
        .says("passed 2 of 2");
}

#[test]
fn a_hidden_test_in_a_provided_file_is_refused() {
    let project = course(&format!("{SETTINGS}\nprovided = [\"project/src/lib.rs\"]"), &FILES);
    project.write("class/a/main.rs", "fn main() {}");
    for command in [&["grade", "class"][..], &["pack", "--output", "handout"]] {
        project.run(command).exits(2).says("lib.rs, which holds the hidden test tests::kept_back");
    }
}
