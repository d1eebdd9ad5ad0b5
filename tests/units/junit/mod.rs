//! JUnit courses, and every way in which marking them is known to go wrong.

mod as_written;
mod hidden;
mod listing;
mod misbehaving;
mod missing;
mod plain;
mod set_up;

use serde_json::Value;

use crate::common::{Files, Project, student};

const JUPITER: &str = "import org.junit.jupiter.api.*; import org.junit.jupiter.params.*; \
    import org.junit.jupiter.params.provider.*; import java.util.*; import java.util.stream.*; \
    import static org.junit.jupiter.api.Assertions.*;";

const JUNIT_4: &str = "import org.junit.*; import org.junit.runner.*; import org.junit.runners.*; \
    import java.util.*; import static org.junit.Assert.*;";

fn course(settings: &str, files: Files<'_>) -> Project {
    let project = Project::empty();
    project.write("grader.toml", format!("[problems.p]\nunit_tests = \"test\"\n{settings}\n"));
    files.iter().for_each(|(path, text)| _ = project.write(path, text));
    project
}

/// Gives each student one file, and grades them all.
fn grade(project: &Project, file: &str, class: &[(&str, &str)]) -> Value {
    class.iter().for_each(|(id, code)| _ = project.write(&format!("class/{id}/{file}"), code));
    project.run(&["grade", "class", "--json"]).json()
}

#[track_caller]
fn cases<'a>(results: &'a Value, id: &str) -> &'a [Value] {
    let problem = &student(results, id)["problems"][0];
    assert_eq!(problem["status"], "graded", "{id}: {}", problem["message"]);
    problem["cases"].as_array().unwrap()
}

/// As `sums=crashed`, by the ends of their names and in their order.
#[track_caller]
fn failures(results: &Value, id: &str) -> String {
    let failed = cases(results, id).iter().filter(|case| case["verdict"] != "passed");
    let short = |case: &Value| {
        let name = case["name"].as_str().unwrap().rsplit('.').next().unwrap();
        format!("{name}={}", case["verdict"].as_str().unwrap())
    };
    failed.map(short).collect::<Vec<_>>().join(" ")
}

/// Each student's id, [`failures`], and texts between `|` that must be said of them.
#[track_caller]
fn assert_failures(results: &Value, expected: &[(&str, &str, &str)]) {
    let is_wrong = |(id, failed, texts): &&(&str, &str, &str)| {
        let said = student(results, id).to_string();
        failures(results, id) != *failed || !texts.split('|').all(|text| said.contains(text))
    };
    let account = |(id, failed, texts): &(&str, &str, &str)| {
        let told = cases(results, id).iter().filter(|case| case["verdict"] != "passed");
        let told: Vec<_> = told.map(Value::to_string).collect();
        format!("{id}: {}, not {failed}, {texts}\n{}", failures(results, id), told.join("\n"))
    };
    let wrong: Vec<_> = expected.iter().filter(is_wrong).map(account).collect();
    assert!(wrong.is_empty(), "{}", wrong.join("\n\n"));
}
