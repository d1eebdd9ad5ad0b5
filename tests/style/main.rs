//! Style checkers: their settings, running them, and taking them along.
#![cfg(unix)]

#[path = "../common/mod.rs"]
mod common;

mod deploying;
mod real_tools;
mod running;
mod scoring;
mod settings;

use common::*;
use serde_json::Value;

/// Programs are shell scripts, which cost nothing to build.
const COURSE: &str = r#"
[languages.shell]
extensions = ["sh"]
run = ["sh", "{entry}"]

[style.lint]
command = ["tools/lint", "{sources}"]
language = "shell"
format = "lines"
files = ["rules/words.txt"]
"#;

/// Finds each line that has one of the course's words.
const LINT: &str =
    "#!/bin/sh\n! grep -Hnof words.txt \"$@\" | sed 's/$/ is left in [Leftover]/' | grep .\n";

const SUM: &str = "read a b\necho $((a + b))\n";

/// With `more` in the checker's table, and `ann`, who has one finding.
fn course(more: &str) -> Project {
    let project = Project::sum(&format!("{COURSE}{more}"));
    project.write("tools/lint", LINT).write("rules/words.txt", "TODO\n");
    project.write("class/ann/Sum.sh", format!("{SUM}# TODO\n"));
    project
}

fn edit(project: &Project, old: &str, new: &str) {
    let settings = project.read("grader.toml");
    assert!(settings.contains(old), "{old}");
    project.write("grader.toml", settings.replace(old, new));
}

/// A student's first problem, as it was saved.
fn saved(project: &Project, id: &str) -> Value {
    let record: Value = serde_json::from_str(&project.read("results/run.json")).unwrap();
    let mut students = record["students"].as_array().unwrap().iter();
    students.find(|it| it["identity"]["id"] == id).unwrap()["problems"][0].clone()
}

/// Those of a report that has no trouble, each as `FILE:LINE RULE`.
#[track_caller]
fn findings(report: &Value) -> Vec<String> {
    assert!(report.is_object() && report["trouble"].is_null(), "{report}");
    let each = report["findings"].as_array().into_iter().flatten();
    each.map(|it| {
        format!("{}:{} {}", it["file"].as_str().unwrap(), it["line"], it["rule"].as_str().unwrap())
    })
    .collect()
}

fn findings_of(project: &Project, id: &str) -> Vec<String> {
    findings(&saved(project, id)["style"][0])
}
