//! Writes a course that marks a Rust library with `cargo test`, and runs Cargo itself on it.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, Instant};

use crate::course::{Course, Passes, Problem, Test, name_of};
use crate::generated::{Random, TESTS, put};
use crate::peers::on_all_cores;

const MANIFEST: &str = "[package]\nname = \"stock\"\nedition = \"2021\"\n[workspace]\n";
/// The grader is built with both, so they are on this machine.
const CRATES: &str =
    "[dependencies]\nitertools = \"*\"\nserde = { version = \"1\", features = [\"derive\"] }\n";

const LIBRARY: &str = "use std::collections::BTreeMap;

#[derive(Default)]
pub struct Stock { counts: BTreeMap<String, u32> }

impl Stock {
    pub fn add(&mut self, name: &str, count: u32) {
        *self.counts.entry(name.to_owned()).or_default() += count;
    }

    pub fn total(&self) -> u32 { self.counts.values().sum() }

    pub fn at_most(&self, most: u32) -> String {
        let few = self.counts.iter().filter(|(_, count)| **count <= most);
        few.map(|(name, _)| name.as_str()).collect::<Vec<_>>().join(\" \")
    }
}
";

/// Every second student has a bug. No two sources are the same. `None` if the crates cannot be had.
pub fn write(root: &Path, students: usize, with_crates: bool) -> Option<Course> {
    assert!(!root.exists(), "{} exists already; remove it or name another", root.display());
    let (config, class) = (root.join("grader.toml"), root.join("class"));
    let (crates, setting) = if with_crates { (CRATES, "crates = \"vendor\"") } else { ("", "") };
    put(&config, &format!("[problems.stock]\nunit_tests = \"starter/tests\"\n{setting}\n"));
    let tests: String = (0..TESTS).map(test).collect();
    let package = |folder: PathBuf, library: &str| {
        put(&folder.join("Cargo.toml"), &format!("{MANIFEST}{crates}"));
        put(&folder.join("tests/stock.rs"), &tests);
        put(&folder.join("src/lib.rs"), library);
        folder
    };
    let starter = package(root.join("starter"), "");
    if with_crates {
        let mut vendor = Command::new(env!("CARGO"));
        vendor.args(["vendor", "--offline", "--respect-source-config", "../vendor"]);
        vendor.current_dir(&starter).output().unwrap().status.success().then_some(())?;
    }
    let student =
        |number| package(class.join(format!("example-{number:04}")), &library(number, with_crates));
    let students = (0..students).map(student).collect();
    let tests =
        (0..TESTS).map(|it| Test { name: format!("stock.case_{it:02}"), ..Test::default() });
    let problem = Problem { id: "stock".to_owned(), tests: tests.collect(), ..Problem::default() };
    Some(Course { config, class, problems: vec![problem], students })
}

fn test(number: u64) -> String {
    let random = &mut Random(number);
    let counts: Vec<usize> = (0..2 + random.below(6)).map(|_| 1 + random.below(9)).collect();
    let (total, most) = (counts.iter().sum::<usize>(), counts[0] + random.below(2));
    let adds: String = counts
        .iter()
        .enumerate()
        .map(|(at, count)| format!("stock.add(\"n{at}\", {count});"))
        .collect();
    let few = (0..counts.len()).filter(|at| counts[*at] <= most).map(|at| format!("n{at}"));
    let few = few.collect::<Vec<_>>().join(" ");
    format!(
        "#[test]\nfn case_{number:02}() {{\n    let mut stock = stock::Stock::default();\n    {adds}
    assert_eq!(stock.total(), {total});\n    assert_eq!(stock.at_most({most}), {few:?});\n}}\n"
    )
}

fn library(student: usize, with_crates: bool) -> String {
    let mut source = format!("{LIBRARY}pub const AUTHOR: &str = \"example {student}\";\n");
    if with_crates {
        source = source
            .replace("Default)", "Default, serde::Serialize)")
            .replace(".collect::<Vec<_>>()", "");
        source += "use itertools::Itertools;\n";
    }
    if student % 2 == 1 { source.replace("<= most", "< most") } else { source }
}

/// One `cargo test` a student, with a student on each core. It builds only the course's tests,
/// which spares it the library's own harness and the documentation's.
pub fn cargo_test(course: &Course, students: &[PathBuf]) -> (Duration, Passes) {
    let (scratch, vendor) = (tempfile::tempdir().unwrap(), course.config.with_file_name("vendor"));
    let start = Instant::now();
    let passes = on_all_cores(students, |student| {
        let mut cargo = Command::new(env!("CARGO"));
        cargo.args(["test", "--offline", "--test", "stock", "--target-dir"]);
        cargo.arg(scratch.path().join(name_of(student))).current_dir(student);
        if vendor.exists() {
            cargo.arg("--config=source.crates-io.replace-with='course'");
            cargo.arg(format!("--config=source.course.directory='{}'", vendor.display()));
        }
        let report =
            String::from_utf8(cargo.env_remove("RUST_BACKTRACE").output().unwrap().stdout).unwrap();
        let passed = |number| report.contains(&format!("test case_{number:02} ... ok"));
        (name_of(student), (0..TESTS).map(passed).collect())
    });
    (start.elapsed(), passes.into_iter().collect())
}
