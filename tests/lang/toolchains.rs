//! A toolchain that is missing or unusable withholds marks and says what to install.

use std::os::unix::fs::symlink;
use std::path::PathBuf;

use serde_json::Value;

use crate::common::{Project, Ran, java_printing, rust_printing};
use crate::support::{assert_has, problem};

/// Grades with only `tools/bin` on the path, and gives why the mark was withheld.
fn fault(project: &Project, id: &str) -> Value {
    let mut command = project.command(&["grade", "class", "--json"]);
    command.env("PATH", project.path("tools/bin")).env_remove("JAVA_HOME");
    let results = Ran::of(&mut command).exits(3).json();
    let problem = problem(&results, id);
    assert_eq!((&problem["status"], &problem["marks"]), (&"grader-fault".into(), &Value::Null));
    problem["message"].clone()
}

#[test]
fn java_that_is_missing_old_or_only_a_runtime() {
    let project = Project::sum("");
    project.write("class/right/Sum.java", java_printing("Sum", "a + b"));
    assert_has(&fault(&project, "right"), "install a JDK");

    project.write("tools/bin/java", "").write("tools/release", "JAVA_VERSION=\"17.0.1\"\n");
    assert_has(&fault(&project, "right"), "only a runtime");

    project.write("tools/bin/javac", "").write("tools/release", "JAVA_VERSION=\"1.8.0_412\"\n");
    assert_has(&fault(&project, "right"), "1.8.0_412, which is too old");

    project.write("tools/release", "JAVA_VERSION=\"17.0.1\"\n");
    assert_has(&fault(&project, "right"), "javac");
}

#[test]
fn rust_that_is_missing_or_has_no_linker() {
    let project = Project::sum("");
    project.write("class/right/sum.rs", rust_printing("a + b"));
    assert_has(&fault(&project, "right"), "install Rust");

    project.write("tools/bin/.keep", "");
    symlink(PathBuf::from(env!("CARGO")).with_file_name("rustc"), project.path("tools/bin/rustc"))
        .unwrap();
    assert_has(&fault(&project, "right"), "needs a linker");
}
