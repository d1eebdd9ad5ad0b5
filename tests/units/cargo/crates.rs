//! Crates that the course supplies.

use super::{MANIFEST, course};
use crate::common::{Project, assert_class};

const SCRIPT: &str = r#"fn main() {
    let now = std::time::UNIX_EPOCH.elapsed().unwrap().as_nanos();
    std::fs::write(std::env::var("OUT_DIR").unwrap() + "/built", now.to_string()).unwrap();
}"#;
const TWICE: &str = r#"pub const BUILT: &str = include_str!(concat!(env!("OUT_DIR"), "/built"));
pub const FOLDER: &str = env!("OUT_DIR");
pub fn of(n: u8) -> u8 { two::two!() * n }
#[cfg(feature = "more")] pub fn more(n: u8) -> u8 { of(n) }"#;
const TWO: &str = "use proc_macro::TokenStream;
#[proc_macro] pub fn two(_: TokenStream) -> TokenStream { \"2\".parse().unwrap() }";

/// `twice-over` has a build script and a feature, and uses the macro `two`.
fn with_crates(project: Project) -> Project {
    let twice = "[dependencies]\ntwo = \"0.1\"\n[features]\nmore = []";
    for (name, more, code) in
        [("twice-over", twice, TWICE), ("two", "[lib]\nproc-macro = true", TWO)]
    {
        project.write(&format!("vendor/{name}/Cargo.toml"), MANIFEST.replace("tally", name) + more);
        project.write(&format!("vendor/{name}/src/lib.rs"), code);
    }
    project.write("vendor/twice-over/build.rs", SCRIPT);
    project
}

fn needing(dependency: &str) -> String {
    format!("{MANIFEST}[dependencies]\n{dependency}\n")
}

#[test]
#[ignore = "slow; run by .ci/steps/35-units.sh"]
fn tests_and_students_use_crates_that_are_built_once() {
    let tests = "#[test] fn doubles() { assert_eq!(tally::double(3), 3 * two::two!()); }
        #[test] fn tells() { panic!(\"built at {}.\", twice_over::BUILT) }";
    let manifest = format!("{MANIFEST}[dev-dependencies]\ntwo = \"0.1\"\nfor-benchmarks = \"1\"");
    let files = [("Cargo.toml", &*manifest), ("tests/t.rs", tests)];
    let project = with_crates(course("unit_tests = \"tests\"\ncrates = \"vendor\"", &files));
    let using = |path: &str| format!("pub fn double(n: u8) -> u8 {{ {path}(n) }}");
    let (plain, feature) =
        (using("twice_over::of"), "twice-over = { version = \"0.1\", features = [\"more\"] }");
    let results = assert_class(
        &project,
        &[
            ("flat", &[("lib.rs", &plain)], "1", ""),
            ("undeclared", &[("lib.rs", &using("rand::of"))], "needs-attention", "crate rand"),
            (
                "declared",
                &[
                    ("src/lib.rs", &plain),
                    ("Cargo.toml", &needing("twice-over = \"0.1\"\nunused = \"1\"")),
                ],
                "1",
                "",
            ),
            (
                "feature",
                &[("src/lib.rs", &using("twice_over::more")), ("Cargo.toml", &needing(feature))],
                "1",
                "",
            ),
            (
                "other",
                &[("src/lib.rs", &using("rand::of")), ("Cargo.toml", &needing("rand = \"0.8\""))],
                "needs-attention",
                "crate rand, which the course does not supply",
            ),
            (
                "version",
                &[("src/lib.rs", &plain), ("Cargo.toml", &needing("twice-over = \"2\""))],
                "needs-attention",
                "twice-over 2",
            ),
        ],
    );
    let built = |id| super::case(&results, id, "t.tells")["message"].to_string();
    assert!(
        built("flat").contains("built at 1") && built("flat") == built("declared"),
        "{}",
        built("flat")
    );

    project.run(&["check", "class/flat"]).says("passed 1 of 2");
    project.run(&["pack", "--output", "handout"]).exits(0);
    #[cfg(target_os = "linux")]
    {
        project.write("stand-in", b"\x7fELF");
        project.run(&["gradescope", "--output", "a.zip", "--binary", "stand-in"]).exits(0);
        let zip = std::fs::File::open(project.path("a.zip")).unwrap();
        zip::ZipArchive::new(zip).unwrap().extract(project.path("source")).unwrap();
    }
    project.write("vendor/twice-over/src/lib.rs", TWICE.replace("* n", "+ n"));
    assert_eq!(
        super::failures(&project.run(&["check", "class/flat", "--json"]).json(), "flat"),
        "t.doubles:wrong-output t.tells:crashed"
    );
    project.run(&["check", "class/flat", "--config", "handout/grader.toml"]).says("passed 1 of 2");
    #[cfg(target_os = "linux")]
    project
        .run(&["check", "class/flat", "--config", "source/course/grader.toml"])
        .says("passed 1 of 2");
}

#[test]
#[ignore = "slow; run by .ci/steps/35-units.sh"]
fn programs_use_crates_and_cannot_change_them() {
    let files = [("suite/a.in", ""), ("suite/a.out", "6\n")];
    let project = with_crates(course("suite = \"suite\"\ncrates = \"vendor\"", &files));
    let main = "fn main() { println!(\"{}\", twice_over::of(3)) }";
    project.write("ann/main.rs", main);
    let beside = project.run(&["grade", ".", "--json", "--out", "beside"]).json();
    let ids = beside["students"].as_array().unwrap().iter().map(|it| &it["id"]);
    assert_eq!(Vec::from_iter(ids), ["ann"], "the crates are no student's work");
    let script = "fn main() { assert!(std::fs::write(format!(\"{}/built\", twice_over::FOLDER), \"\").is_err()) }";
    let manifest = needing("twice-over = \"0.1\"\n[build-dependencies]\ntwice-over = \"0.1\"");
    assert_class(
        &project,
        &[
            ("flat", &[("main.rs", main)], "1", ""),
            (
                "script",
                &[("src/main.rs", main), ("build.rs", script), ("Cargo.toml", &manifest)],
                "1",
                "",
            ),
            (
                "other",
                &[
                    ("src/main.rs", "use rand::Rng; fn main() {}"),
                    ("Cargo.toml", &needing("rand = \"0.8\"")),
                ],
                "needs-attention",
                "does not supply",
            ),
        ],
    );
}

#[test]
fn a_folder_without_crates_is_refused() {
    let project =
        course("suite = \"suite\"\ncrates = \"suite\"", &[("suite/a.in", ""), ("suite/a.out", "")]);
    project.run(&["grade", "suite"]).exits(2).says("`suite` is no folder of vendored crates");
}
