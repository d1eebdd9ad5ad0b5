//! The quick and the optimised build give the same results, on programs written to tell them apart.

use std::process::Command;

use serde_json::Value;

use crate::common::{Project, rust_printing};
use crate::support::{assert_same, grade, printed, problem, showing};

const START: &str = "let text = std::io::read_to_string(std::io::stdin()).unwrap();
    let n: u64 = text.trim().parse().unwrap();";

/// What the quick build settles by itself, with what it prints for 1, if it does.
const SETTLED: [(&str, &str, &str); 10] = [
    ("wraps", r#"print!("{} {}", u64::MAX + n, (i32::MIN / n as i32).abs());"#, "0 -2147483648"),
    ("shifts", r#"print!("{}", 1_u8 << (n + 8));"#, "2"),
    ("asserts", r#"debug_assert!(n > 9); print!("{}", cfg!(debug_assertions));"#, "false"),
    ("divides", r#"print!("{}", 7 / (n - 1));"#, ""),
    ("indexes", r#"print!("{}", [1, 2][n as usize]);"#, "2"),
    ("exits", r#"print!("unflushed"); std::process::exit(n as i32 - 1);"#, "unflushed"),
    (
        "arguments",
        r#"print!("{:?}", std::env::args().skip(1).collect::<Vec<_>>());"#,
        r#"["a b", ""]"#,
    ),
    ("floats", r#"print!("{}", (n as f64 + 0.1).sqrt() * 3.0);"#, "3.146426544510455"),
    (
        "counts",
        r#"use std::sync::atomic::*; static RUNS: AtomicU8 = AtomicU8::new(0);
        print!("{}", RUNS.fetch_add(1, Ordering::SeqCst));"#,
        "0",
    ),
    (
        "files",
        r#"print!("{}", std::fs::read("seen").is_ok()); std::fs::write("seen", "").unwrap();"#,
        "false",
    ),
];

/// What it must hand on once it has tried.
const HANDED_ON: [(&str, &str); 7] = [
    ("slow", r#"print!("{}", (0..n * 90_000_000_000).fold(0, u64::wrapping_add));"#),
    (
        "deep",
        r#"fn down(n: u64, sum: u64) -> u64 { if n == 0 { sum } else { down(n - 1, sum + 1) } }
        print!("{}", down(n * 50_000_000, 0));"#,
    ),
    ("unused-allocation", r#"drop(Vec::<u8>::with_capacity((n as usize) << 40)); print!("fits");"#),
    ("large", r#"print!("{}", std::hint::black_box(vec![n as u8; 40 << 20]).len());"#),
    ("aborts", "std::process::abort();"),
    ("floods", r#"loop { println!("{n:900}") }"#),
    ("like-the-loader", "std::process::exit(127);"),
];

/// What it must never be tried on. Each prints something else without optimising.
const NOTICING: [(&str, &str); 7] = [
    ("unsafe", r#"if n < 5 { unsafe { std::hint::unreachable_unchecked() } } print!("past");"#),
    ("included", r#"include!("part.txt");"#),
    (
        "frames",
        r#"fn place() -> usize { let x = [0_u8; 9]; &x as *const _ as usize }
        let here = 0; print!("{}", (&here as *const i32 as usize).abs_diff(place()));"#,
    ),
    (
        "pointer-text",
        r#"fn read(text: String) -> i64 { i64::from_str_radix(&text[2..], 16).unwrap() }
        fn place() -> i64 { let x = [0_u8; 9]; read(format!("{:p}", &x)) }
        print!("{}", read(format!("{:p}", &n)) - place());"#,
    ),
    (
        "same-function",
        r#"fn a(n: u64) -> u64 { n * 3 } fn b(n: u64) -> u64 { n * 3 }
        let [a, b] = std::hint::black_box([a as fn(u64) -> u64, b]); print!("{}", a == b);"#,
    ),
    ("power", r#"print!("{}", 1.1_f64.powi(31));"#),
    (
        "clock",
        r#"let start = std::time::Instant::now(); (0..n * 20_000_000).for_each(drop);
        print!("{}", start.elapsed().as_millis() < 20);"#,
    ),
];

fn class_of(programs: impl Iterator<Item = (&'static str, &'static str)>) -> Project {
    let project = showing("Main", "args = [\"a b\", \"\"]\n", &["1", "2", "3"]);
    for (name, body) in programs {
        project.write(&format!("class/{name}/main.rs"), format!("fn main() {{ {START}\n{body} }}"));
    }
    project
}

/// Quick builds, and optimised ones after them.
fn builds(results: &Value) -> [u64; 2] {
    ["built_quickly", "built_again"].map(|name| results["stats"][name].as_u64().unwrap())
}

/// Gives the quick run.
fn both_ways(project: &Project, flags: &[&str]) -> Value {
    let [quick, cached] = [(); 2].map(|()| grade(project, flags));
    let optimised = grade(project, &[flags, &["--fresh-jvm", "--out", "fresh"]].concat());
    assert_same(&quick, &optimised);
    assert_same(&cached, &optimised);
    assert_eq!((builds(&cached), builds(&optimised)), ([0, 0], [0, 0]));
    quick
}

#[test]
#[ignore = "slow; run by .ci/steps/40-lang.sh"]
fn light_tests_end_alike_and_need_no_optimised_build() {
    let project = class_of(SETTLED.iter().map(|(name, body, _)| (*name, *body)));
    project.write("class/package/Cargo.toml", "[package]\nname = \"main\"\nedition = \"2021\"");
    project
        .write("class/package/src/main.rs", "fn main() { print!(\"{}\", cfg!(debug_assertions)) }");
    project.write("class/broken/main.rs", "fn main() { [1][2]; }");
    let results = both_ways(&project, &[]);
    assert_eq!(builds(&results), [SETTLED.len() as u64 + 1, 0]);
    assert_eq!(problem(&results, "broken")["status"], "compile-error");
    for (name, _, expected) in SETTLED.iter().filter(|(.., expected)| !expected.is_empty()) {
        assert_eq!(printed(&problem(&results, name)["cases"][0]), *expected, "{name}");
    }

    project.write("suite/00.in", "4\n");
    let again = grade(&project, &[]);
    assert_eq!((builds(&again), &again["stats"]["compiled"]), ([0, 0], &0.into()));
}

#[test]
#[ignore = "slow; run by .ci/steps/40-lang.sh"]
fn the_optimised_build_decides_what_is_slow_deep_large_or_fatal() {
    let project = class_of(HANDED_ON.into_iter());
    for (name, _) in HANDED_ON {
        assert_eq!(builds(&both_ways(&project, &["--student", name])), [1, 1], "{name}");
    }
    let results = grade(&project, &[]);
    assert_eq!(printed(&problem(&results, "deep")["cases"][0]), "50000000");
    assert_eq!(printed(&problem(&results, "unused-allocation")["cases"][0]), "fits");
}

#[test]
#[ignore = "slow; run by .ci/steps/40-lang.sh"]
fn a_program_that_could_notice_is_only_ever_optimised() {
    let project = class_of(NOTICING.into_iter());
    project.write("class/included/part.txt", format!("{{ {} }}", NOTICING[0].1));
    let results = grade(&project, &[]);
    assert_eq!(builds(&results), [0, 0]);
    for (name, _) in NOTICING {
        let (source, plain) =
            (project.path(&format!("class/{name}/main.rs")), project.path("plain"));
        let mut rustc = Command::new("rustc");
        rustc.args(["--edition=2021", "-Awarnings", "-Cdebug-assertions=off", "-o"]);
        assert!(rustc.args([&plain, &source]).status().unwrap().success());
        let input = std::fs::File::open(project.path("suite/00.in")).unwrap();
        let unoptimised = Command::new(plain).stdin(input).output().unwrap().stdout;
        let optimised = printed(&problem(&results, name)["cases"][0]);
        assert_ne!(String::from_utf8_lossy(&unoptimised), optimised, "{name}");
    }
}

#[test]
#[ignore = "slow; run by .ci/steps/40-lang.sh"]
fn a_problem_that_is_timed_or_has_a_large_input_is_optimised_at_once() {
    for (settings, padding, quick) in [("", 0, 1), ("timed = [\"big\"]", 0, 0), ("", 300_000, 0)] {
        let project = Project::sum(settings);
        project.write("suite/big.in", format!("1000 2000{}\n", " ".repeat(padding)));
        project.write("class/right/sum.rs", rust_printing("a + b"));
        assert_eq!(builds(&grade(&project, &[])), [quick, 0], "{settings} {padding}");
    }
}

#[test]
#[ignore = "slow; run by .ci/steps/40-lang.sh"]
fn an_optimised_build_is_forked_and_ends_as_a_new_process_does() {
    let project = class_of(SETTLED.iter().map(|(name, body, _)| (*name, *body)).chain(HANDED_ON));
    project.write("suite/02.in", format!("3{}", " ".repeat(300_000)));
    assert_eq!(builds(&both_ways(&project, &[])), [0, 0]);

    let tell = r#"print!("{}", std::env::var("GRADER_FORKS").is_ok());"#;
    let linux = cfg!(target_os = "linux").to_string();
    let manifest = "[package]\nname = \"main\"\n[lib]\ncrate-type = [\"cdylib\", \"rlib\"]";
    project.write("class/shared/Cargo.toml", manifest);
    project.write("class/shared/src/lib.rs", "");
    for (name, more, is_forked) in
        [("plain", "", &*linux), ("risky", "unsafe {}", "false"), ("shared", "", "false")]
    {
        let source = format!("fn main() {{ {more} {tell} }}");
        project.write(&format!("class/{name}/src/main.rs"), source);
        let results = grade(&project, &["--student", name]);
        assert_eq!(printed(&problem(&results, name)["cases"][0]), is_forked, "{name}");
    }
}
