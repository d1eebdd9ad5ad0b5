//! Courses that mark with `cargo test` suites, and courses that supply crates.

mod crates;
mod differential;
mod hidden;
mod mistakes;
mod quick;
mod set_up;
mod starters;
mod tricks;

use serde_json::Value;

use crate::common::{Files, Project, student};

const MANIFEST: &str = "[package]\nname = \"tally\"\nversion = \"0.1.0\"\nedition = \"2021\"\n";

/// One problem with these settings.
fn course(settings: &str, files: Files<'_>) -> Project {
    let project = Project::empty();
    project.write("grader.toml", format!("[problems.tally]\n{settings}\n"));
    files.iter().for_each(|(path, text)| _ = project.write(path, text));
    project
}

fn cases<'a>(results: &'a Value, id: &str) -> &'a [Value] {
    student(results, id)["problems"][0]["cases"].as_array().unwrap()
}

#[track_caller]
fn case<'a>(results: &'a Value, id: &str, name: &str) -> &'a Value {
    cases(results, id).iter().find(|case| case["name"] == name).unwrap()
}

/// Each case that did not pass, as `name:verdict`.
fn failures(results: &Value, id: &str) -> String {
    let failed = cases(results, id).iter().filter(|case| case["verdict"] != "passed");
    let told = failed.map(|case| format!("{}:{}", case["name"], case["verdict"]).replace('"', ""));
    told.collect::<Vec<_>>().join(" ")
}
