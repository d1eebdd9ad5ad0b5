//! pytest, unittest and doctest courses, and every way in which marking them is known to go wrong.

mod as_written;
mod differential;
mod examples;
mod hidden;
mod listing;
mod misbehaving;
mod missing;
mod set_up;

use serde_json::Value;

use crate::common::{Files, Project, student};

const CALC: &str = "def add(a, b):\n    return a + b\n\ndef sub(a, b):\n    return a - b\n";

/// `settings` are the problem's, whose tests are in `tests`.
fn course(settings: &str, files: Files<'_>) -> Project {
    let project = Project::empty();
    project.write("grader.toml", format!("[problems.p]\nunit_tests = \"tests\"\n{settings}\n"));
    files.iter().for_each(|(path, text)| _ = project.write(path, text));
    project
}

fn grade(project: &Project, class: &[(&str, Files<'_>)], options: &[&str]) -> Value {
    for (id, files) in class {
        files
            .iter()
            .for_each(|(path, text)| _ = project.write(&format!("class/{id}/{path}"), text));
    }
    project.run(&[&["grade", "class", "--json"], options].concat()).json()
}

#[track_caller]
fn cases<'a>(results: &'a Value, id: &str) -> &'a [Value] {
    let problem = &student(results, id)["problems"][0];
    assert_eq!(problem["status"], "graded", "{id}: {}", problem["message"]);
    problem["cases"].as_array().unwrap()
}

fn name_of(case: &Value) -> &str {
    case["name"].as_str().unwrap()
}

/// As `sub=missing-code`, by the ends of their names: the cause, or the limit that ended the test.
#[track_caller]
fn failures(results: &Value, id: &str) -> String {
    let short = |case: &Value| {
        let name = name_of(case).rsplit('.').next().unwrap().trim_start_matches("test_");
        let cause = &case["unit"]["cause"];
        let word = if cause == "unfinished" { &case["verdict"] } else { cause };
        format!("{name}={}", word.as_str().unwrap())
    };
    let failed = cases(results, id).iter().filter(|case| case["verdict"] != "passed");
    failed.map(short).collect::<Vec<_>>().join(" ")
}

/// Each student's id, files, [`failures`], and texts between `|` that must be said of them.
type Expected<'a> = (&'a str, Files<'a>, &'a str, &'a str);

#[track_caller]
fn assert_failures(project: &Project, class: &[Expected<'_>]) -> Value {
    let results = grade(project, &class.iter().map(|it| (it.0, it.1)).collect::<Vec<_>>(), &[]);
    let mut wrong = Vec::new();
    for (id, _, failed, texts) in class {
        let (said, found) = (student(&results, id).to_string(), failures(&results, id));
        if found != *failed || !texts.split('|').all(|text| said.contains(text)) {
            let told = cases(&results, id).iter().filter(|case| case["verdict"] != "passed");
            let told: Vec<_> =
                told.map(|it| format!("{} {} {}", it["name"], it["message"], it["unit"])).collect();
            wrong.push(format!("{id}: {found}, not {failed}, {texts}\n{}", told.join("\n")));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n\n"));
    results
}
