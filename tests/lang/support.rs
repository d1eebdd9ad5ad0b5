//! What these tests share.

use std::path::PathBuf;
use std::process::Command;

use serde_json::Value;

use crate::common::{Project, student};

/// `main` with one case for each input. No program prints the expected output, so that the
/// results show what each did print.
pub fn showing(main: &str, settings: &str, inputs: &[&str]) -> Project {
    let project = Project::empty();
    let config = format!("[problems.p]\nmain = \"{main}\"\nsuite = \"suite\"\n{settings}");
    project.write("grader.toml", config);
    for (number, input) in inputs.iter().enumerate() {
        project.write(&format!("suite/{number:02}.in"), format!("{input}\n"));
        project.write(&format!("suite/{number:02}.out"), "?\n");
    }
    project
}

/// With one job, so that the number of JVMs does not depend on how the work was shared out.
pub fn grade(project: &Project, flags: &[&str]) -> Value {
    project.run(&[&["grade", "class", "--json", "--jobs=1"], flags].concat()).exits(0).json()
}

pub fn problem<'a>(results: &'a Value, id: &str) -> &'a Value {
    &student(results, id)["problems"][0]
}

/// The first line that a case of [`showing`] printed.
#[track_caller]
pub fn printed(case: &Value) -> &str {
    let line = case["difference"]["actual"].as_str();
    line.unwrap_or_else(|| panic!("nothing printed in {case:#}"))
}

#[track_caller]
pub fn assert_has(text: &Value, part: &str) {
    assert!(text.as_str().is_some_and(|text| text.contains(part)), "no {part:?} in {text:#}");
}

#[track_caller]
pub fn counter(results: &Value, name: &str) -> u64 {
    results["stats"]["java"][name].as_u64().unwrap()
}

/// Asserts that two runs differ in nothing but time and memory.
#[track_caller]
pub fn assert_same(one: &Value, other: &Value) {
    let outcomes = |results: &Value| {
        let mut found = Vec::new();
        for student in results["students"].as_array().unwrap() {
            for problem in student["problems"].as_array().unwrap() {
                found.push(format!(
                    "{} {} {}",
                    student["id"], problem["status"], problem["message"]
                ));
                let outcome = |case: &Value| {
                    let mut case = case.clone();
                    for measured in ["cpu_ms", "peak_memory_kib"] {
                        case[measured].take();
                    }
                    format!("{} {case:#}", student["id"])
                };
                found.extend(problem["cases"].as_array().unwrap().iter().map(outcome));
            }
        }
        found
    };
    let (one, other) = (outcomes(one), outcomes(other));
    for (one, other) in one.iter().zip(&other) {
        assert!(one == other, "{one}\ndiffers from\n{other}");
    }
    assert_eq!(one.len(), other.len());
}

/// A program of the JDK that the grader will use.
pub fn jdk_tool(name: &str) -> Command {
    let home = std::env::var_os("JAVA_HOME").map(PathBuf::from);
    Command::new(home.map_or(name.into(), |home| home.join("bin").join(name)))
}

pub fn jdk_release() -> u32 {
    let version = String::from_utf8(jdk_tool("javac").arg("-version").output().unwrap().stdout);
    version.unwrap().split([' ', '.', '-', '\n']).nth(1).unwrap().parse().unwrap()
}
