//! The instructor's code, built with each submission.

mod java;
mod rust;
mod set_up;

use serde_json::Value;

use crate::common::{Project, student};

/// A student's id, files, status with the number of tests passed, and what must be said of them.
/// Texts are between `|`, and one that starts with `!` must not be said.
type Student<'a> = (&'a str, Files<'a>, &'a str, &'a str);

/// Paths and texts.
type Files<'a> = &'a [(&'a str, &'a str)];

/// The tests of [`Project::sum`], with these settings in place of its `main`.
fn course(settings: &str, files: Files<'_>) -> Project {
    let project = Project::sum("");
    let config = format!("[problems.sum]\nsuite = \"suite\"\ntime_limit = 10\n{settings}\n");
    project.write("grader.toml", config);
    files.iter().for_each(|(path, text)| _ = project.write(path, text));
    project
}

/// Grades them all in one run.
#[track_caller]
fn assert_class(project: &Project, class: &[Student<'_>]) -> Value {
    for (id, files, ..) in class {
        files
            .iter()
            .for_each(|(path, text)| _ = project.write(&format!("class/{id}/{path}"), text));
    }
    let results = project.run(&["grade", "class", "--json"]).json();
    let mut wrong = Vec::new();
    for (id, _, expected, texts) in class {
        let student = student(&results, id);
        let outcome = |problem: &Value| match problem["status"].as_str().unwrap() {
            "graded" => problem["passed"].to_string(),
            status => status.to_owned(),
        };
        let outcomes: Vec<_> =
            student["problems"].as_array().unwrap().iter().map(outcome).collect();
        let said = student.to_string();
        let holds = |text: &str| {
            text.strip_prefix('!').map_or(said.contains(text), |it| !said.contains(it))
        };
        if outcomes.join(" ") != *expected || !texts.split('|').all(holds) {
            let (notes, problem) = (&student["notes"], &student["problems"][0]);
            wrong.push(format!(
                "{id}: {outcomes:?}, not {expected}, {texts}\n{notes}\n{}",
                problem["message"]
            ));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n\n"));
    results
}
