//! Rust's editions, profile and stack, alone and under Cargo.

use crate::common::{Project, rust_printing, verdicts};
use crate::support::{assert_has, grade, printed, problem, showing};

const PACKAGE: &str = "[package]\nname = \"sum\"\nversion = \"0.1.0\"\nedition = \"2021\"\n";

#[test]
fn either_edition_compiles_and_errors_name_the_file() {
    let project = Project::sum("");
    project.write("class/older/sum.rs", rust_printing("{ let gen = a + b; gen }"));
    let chain = "if let Some(c) = Some(a) && c == a { c + b } else { 0 }";
    project.write("class/newer/sum.rs", rust_printing(chain));
    project.write("class/broken/work/sum.rs", rust_printing("a + c"));
    project.write("class/broken/notes.txt", "");
    let results = grade(&project, &[]);
    assert_eq!(verdicts(problem(&results, "older")), ["passed"; 4]);
    assert_eq!(verdicts(problem(&results, "newer")), ["passed"; 4]);
    assert_has(&problem(&results, "broken")["message"], "--> work/sum.rs:5:");
}

#[test]
fn deep_recursion_passes_and_each_failure_has_its_verdict() {
    let project = showing("Deep", "time_limit = 10\n", &["100000", "-1", "0", "1"]);
    let source = r#"
        use std::hint::black_box;
        fn down(n: i64) -> i64 { if n == 0 { 0 } else { let kept = black_box([1; 4]); down(n - 1) + black_box(kept)[0] } }
        fn main() {
            let n: i64 = std::io::read_to_string(std::io::stdin()).unwrap().trim().parse().unwrap();
            assert!(n != 0);
            if n == 1 { black_box(vec![1u8; 1 << 40]); }
            println!("{} {}", down(n), std::thread::spawn(|| down(100_000)).join().unwrap());
        }"#;
    project.write("class/deep/deep.rs", source);
    let results = grade(&project, &[]);
    let deep = problem(&results, "deep");
    assert_eq!(verdicts(deep), ["wrong-output", "crashed", "crashed", "memory-limit"]);
    assert_eq!(printed(&deep["cases"][0]), "100000 100000");
    assert_has(&deep["cases"][2]["stderr"], "thread 'main' panicked at deep.rs:6:");
}

#[test]
fn a_package_cannot_choose_its_profile_and_a_missing_crate_needs_attention() {
    let project = Project::sum("");
    let settings = "[profile.release]\noverflow-checks = true\ndebug-assertions = true\n\
                    [dev-dependencies]\nabsent = \"1\"\n";
    let wraps = "if cfg!(debug_assertions) { 0 } else { a + i64::MAX + b - i64::MAX }";
    project.write("class/profile/Cargo.toml", format!("{PACKAGE}{settings}"));
    project.write("class/profile/src/main.rs", rust_printing(wraps));
    project.write("class/profile/rust-toolchain.toml", "[toolchain]\nchannel = \"1.0.0\"\n");
    project.write("class/profile/.cargo/config.toml", "[build]\ntarget = \"absent\"\n");
    project.write("class/crate/Cargo.toml", format!("{PACKAGE}[dependencies]\nabsent = \"1\"\n"));
    project.write("class/crate/src/main.rs", rust_printing("a + b"));
    project.write("class/broken/sum/Cargo.toml", PACKAGE);
    project.write("class/broken/sum/src/main.rs", rust_printing("a + c"));
    project.write("class/broken/notes.txt", "");
    let results = grade(&project, &[]);
    assert_eq!(verdicts(problem(&results, "profile")), ["passed"; 4]);
    assert_eq!(problem(&results, "crate")["status"], "needs-attention");
    assert_has(&problem(&results, "crate")["message"], "`absent`");
    assert_eq!(problem(&results, "broken")["status"], "compile-error");
    assert_has(&problem(&results, "broken")["message"], "--> sum/src/main.rs:5:");
}

#[test]
fn a_killed_program_is_rerun_alone_and_a_killed_compiler_withholds_the_mark() {
    let project = showing("Sum", "", &["1"]);
    let killing = |who: &str| {
        format!(
            "unsafe extern \"C\" {{ fn kill(process: u32, signal: i32) -> i32; }}\n\
             fn main() {{ unsafe {{ kill({who}, 9); }} }}"
        )
    };
    project.write("class/itself/sum.rs", killing("std::process::id()"));
    let results = grade(&project, &[]);
    assert_eq!(verdicts(problem(&results, "itself")), ["crashed"]);
    assert_eq!(results["stats"]["rerun_alone"], 1);

    // Cargo reports a build script's death as it does that of rustc.
    project.write("class/building/Cargo.toml", PACKAGE);
    project.write("class/building/build.rs", killing("std::process::id()"));
    project.write("class/building/src/main.rs", rust_printing("a + b"));
    let results = project.run(&["grade", "class", "--json"]).exits(3).json();
    assert_eq!(problem(&results, "building")["status"], "grader-fault");
}

#[test]
fn an_edition_that_our_cargo_does_not_know_withholds_the_mark() {
    let project = Project::sum("");
    project.write("class/later/Cargo.toml", PACKAGE.replace("2021", "2048"));
    project.write("class/later/src/main.rs", rust_printing("a + b"));
    let results = project.run(&["grade", "class", "--json"]).exits(3).json();
    assert_has(&problem(&results, "later")["message"], "Cargo is older");
}

#[test]
fn no_warning_fails_a_build_but_what_rustc_denies_unasked_does() {
    let project = showing("Sum", "", &["1"]);
    let with = |attribute: &str, body: &str| {
        format!("#![{attribute}]\nuse std::fmt;\nfn main() {{ {body} print!(\"ran\"); }}")
    };
    let overflow = "let _: u8 = 256;";
    project.write("class/warnings/sum.rs", with("deny(warnings)", ""));
    let overruled = "#[allow(unsafe_code)] unsafe {}";
    project.write("class/forbid/sum.rs", with("forbid(unsafe_code)", overruled));
    project.write("class/table/Cargo.toml", format!("{PACKAGE}[lints.rust]\nunused = \"deny\"\n"));
    project.write("class/table/.cargo/config.toml", "[build]\nrustflags = [\"-Dwarnings\"]\n");
    project.write("class/table/src/main.rs", with("warn(overflowing_literals)", ""));
    project.write("class/lowered/sum.rs", with("warn(overflowing_literals)", overflow));
    project.write("class/denied/sum.rs", with("deny(unused)", overflow));
    let results = grade(&project, &[]);
    for id in ["warnings", "forbid", "table", "lowered"] {
        assert_eq!(printed(&problem(&results, id)["cases"][0]), "ran", "{id}");
    }
    let denied = problem(&results, "denied");
    assert_eq!(denied["status"], "compile-error");
    let message = denied["message"].as_str().unwrap();
    assert!(message.starts_with("error: literal out of range"), "{message}");
    assert!(!message.contains("unused"), "{message}");
}
