//! Feedback, the class report, similarity trees and the marking server, without a browser.

#[path = "../common/mod.rs"]
mod common;

mod agreement;
mod causes;
mod client;
mod edits;
mod feedback;
mod following;
mod guards;
mod hand_in;
mod head_start;
mod marking;
mod parity;
mod report;
mod secrets;
mod similarity;

use std::fs;
use std::sync::OnceLock;

use common::{Project, java, java_printing, rust_printing};
use serde_json::Value;

const SETTINGS: &str = r#"manual = { quality = 10 }
[problems.sum.cases.big]
hidden = true
"#;

const RUBRIC: &str = r#"format = 1
[[item]]
id = "names"
component = "quality"
text = "Unclear names"
deduct = 2
"#;

/// An id, an output and a comment that would all be markup if they were not escaped.
const MARKUP_ID: &str = "<img src=x onerror=alert(1)>";
const MARKUP: &str = "</script><!--<script>alert(1)</script>";

/// A graded class. It is compiled once, and each test gets its own copy.
fn graded() -> Project {
    static FILES: OnceLock<Vec<(String, Vec<u8>)>> = OnceLock::new();
    let project = Project::empty();
    for (path, bytes) in FILES.get_or_init(grade_once) {
        project.write(path, bytes);
    }
    project
}

fn grade_once() -> Vec<(String, Vec<u8>)> {
    let subtracts = java(
        "Sum",
        "Scanner in = new Scanner(System.in); int a = in.nextInt(), b = in.nextInt();\n        \
         System.err.println(\"read \" + a);\n        System.out.println(a - b);",
    );
    let markup = format!("// {MARKUP}\n{}", java_printing("Sum", &format!("\"{MARKUP}\"")));
    let project = Project::sum(SETTINGS);
    (project.write("class/right/sum.rs", rust_printing("a + b")))
        .write("class/right-copy/sum.rs", rust_printing("a + b"))
        .write("class/subtracts/Sum.java", &subtracts)
        .write(
            "class/quillon/quillon_a1/Sum.java",
            format!("// By Quillon, B00123456\n{subtracts}"),
        )
        .write("class/broken/Sum.java", java("Sum", "int unfinished = ;"))
        .write(&format!("class/{MARKUP_ID}/Sum.java"), markup)
        .write("results/marks/rubric.toml", RUBRIC)
        .grade("class");
    let entries = walkdir::WalkDir::new(project.root()).into_iter().map(Result::unwrap);
    (entries.filter(|entry| entry.file_type().is_file()))
        .map(|entry| {
            let inside = entry.path().strip_prefix(project.root()).unwrap();
            (inside.to_str().unwrap().to_owned(), fs::read(entry.path()).unwrap())
        })
        // Compiled programs would lose their permissions on the way.
        .filter(|(path, _)| !path.contains("cache"))
        .collect()
}

/// Changes the saved results, as a run with other findings would have.
fn alter_record(project: &Project, change: impl FnOnce(&mut Vec<Value>)) {
    let mut record: Value = serde_json::from_str(&project.read("results/run.json")).unwrap();
    change(record["students"].as_array_mut().unwrap());
    project.write("results/run.new", record.to_string());
    fs::rename(project.path("results/run.new"), project.path("results/run.json")).unwrap();
}

fn result_of<'a>(students: &'a mut [Value], id: &str) -> &'a mut Value {
    let student = students.iter_mut().find(|student| student["identity"]["id"] == id).unwrap();
    &mut student["problems"][0]
}

/// Both forms of one student's feedback.
fn feedback_of(project: &Project, id: &str) -> [String; 2] {
    ["html", "txt"].map(|form| project.read(&format!("results/feedback/{id}.{form}")))
}

/// Asserts that `text` holds each of `parts`, in that order.
#[track_caller]
fn assert_in_order(text: &str, parts: &[&str]) {
    let mut rest = text;
    for part in parts {
        let at = rest.find(part).unwrap_or_else(|| panic!("no {part:?} in its place in\n{text}"));
        rest = &rest[at + part.len()..];
    }
}
