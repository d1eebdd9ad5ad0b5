//! The fields that scripts read. Those of the class's own documents are checked where it is graded.

use std::collections::BTreeSet;
use std::fs;

use serde_json::Value;

use crate::common::{Project, Ran};
use crate::{course, pinned, read_json, run};

/// Objects whose keys are problems, cases, students or files.
const MAPS: [&str; 4] = [".suites", ".inputs", ".sources", ".sources.*"];

/// Between them, `documents` have each field of `fields/LIST.txt`, and never with another type.
#[track_caller]
pub fn assert_kept(list: &str, documents: &[Value]) {
    let mut found = BTreeSet::new();
    documents.iter().for_each(|document| add_fields(document, "", &mut found));
    let mut broken = Vec::new();
    for line in read_list(list).lines() {
        let (path, kind) = line.split_once(' ').unwrap();
        let kinds = found.iter().filter(|(at, _)| at == path).map(|(_, kind)| *kind);
        let kinds: Vec<&str> = kinds.filter(|it| kind == "any" || *it != "null").collect();
        if kinds.is_empty() || (kind != "any" && kinds != [kind]) {
            broken.push(format!("{line}: found {kinds:?}"));
        }
    }
    assert!(broken.is_empty(), "of fields/{list}.txt:\n{}", broken.join("\n"));
}

fn read_list(list: &str) -> String {
    fs::read_to_string(pinned(&format!("fields/{list}.txt"))).unwrap()
}

fn add_fields(value: &Value, path: &str, found: &mut BTreeSet<(String, &str)>) {
    let kind = match value {
        Value::Null => "null",
        Value::Bool(_) => "boolean",
        Value::Number(_) => "number",
        Value::String(_) => "string",
        Value::Array(items) => {
            items.iter().for_each(|item| add_fields(item, &format!("{path}[]"), found));
            "array"
        }
        Value::Object(fields) => {
            let is_map = MAPS.iter().any(|map| path.ends_with(map));
            for (key, field) in fields {
                add_fields(field, &format!("{path}.{}", if is_map { "*" } else { key }), found);
            }
            "object"
        }
    };
    found.insert((path.to_owned(), kind));
}

#[test]
fn of_check_and_gradescope() {
    let project = course();
    project.write("downloads/lab/late/work/Parts.java", "class Parts {");
    let checked = run(&project, "check downloads/lab/late --json").exits(1).json();
    let hidden = &checked["students"][0]["problems"][0]["cases"][0];
    assert_eq!(
        *hidden,
        serde_json::json!({"name": "big", "verdict": "wrong-output", "hidden": true})
    );
    let crashed = run(&project, "check downloads/lab/extended --json").exits(1).json();
    assert_kept("check", &[checked, crashed]);

    // What the released `run_autograder` calls, though no help page shows it.
    let options = "--results out.json --hidden-tests after-published";
    run(&project, &format!("gradescope run downloads/lab/late {options}")).exits(0);
    let results = read_json(&project, "out.json");
    assert_eq!(results["score"], 3.33);
    assert_eq!(results["tests"][0]["visibility"], "after_published");
    assert_kept("gradescope", &[results]);
}

#[test]
#[ignore = "slow; run by .ci/steps/25-slow-tests.sh"]
fn of_audit_and_the_hunts() {
    let project = course();
    // A second copy of a test gives the audit something to find.
    project.write("suites/sum/twin.in", "1 2\n").write("suites/sum/twin.out", "3\n");
    let audit = run(&project, "audit --problem sum --hunt --budget 2 --json").exits(1).json();
    let line = "hunt downloads/lab/extended --problem sum --budget 2 --json";
    let hunt = run(&project, line).exits(1).json();
    assert_eq!([&audit["format"], &hunt["format"]], [1, 1]);
    assert_kept("audit", &[audit]);
    assert_kept("hunt", &[hunt]);
}

#[test]
#[ignore = "slow; run by .ci/steps/25-slow-tests.sh"]
fn of_a_hunt_through_the_class() {
    let line = "grade downloads/lab --student extended --hunt --budget 2 --json";
    assert_kept("grade-hunt", &[run(&course(), line).exits(0).json()]);
}

#[test]
fn of_doctor() {
    let project = Project::empty();
    let well = run(&project, "doctor --json").exits(0).json();
    assert_eq!(well["format"], 1);
    let mut lost = project.command(&["doctor", "--json"]);
    lost.env("PATH", project.root()).env("JAVA_HOME", project.root());
    assert_kept("doctor", &[well, Ran::of(&mut lost).exits(3).json()]);
}

#[test]
fn of_grader_toml() {
    let schema = run(&Project::empty(), "generate schema").exits(0).json();
    let mut found = BTreeSet::new();
    add_settings(&schema, &schema, "", &mut found);
    let list = read_list("settings");
    let gone: Vec<&str> = list.lines().filter(|line| !found.contains(*line)).collect();
    assert!(gone.is_empty(), "not in the schema:\n{}", gone.join("\n"));
}

/// A line for each type, named value and default of each key. A key may come to take more.
fn add_settings(schema: &Value, node: &Value, path: &str, found: &mut BTreeSet<String>) {
    let each = |key: &str| match &node[key] {
        Value::Null => &[],
        Value::Array(items) => &items[..],
        one => std::slice::from_ref(one),
    };
    let kinds = each("type").iter().filter_map(Value::as_str).filter(|kind| *kind != "null");
    found.extend(kinds.map(|kind| format!("{path} {kind}")));
    found.extend(each("enum").iter().chain(each("const")).map(|it| format!("{path} = {it}")));
    found.extend(each("default").iter().map(|it| format!("{path} default {it}")));

    let target = node["$ref"].as_str().and_then(|pointer| schema.pointer(&pointer[1..]));
    for choice in ["anyOf", "oneOf", "allOf"].into_iter().flat_map(each).chain(target) {
        add_settings(schema, choice, path, found);
    }
    for (key, step) in [("items", "[]"), ("additionalProperties", ".*")] {
        if node[key].is_object() {
            add_settings(schema, &node[key], &format!("{path}{step}"), found);
        }
    }
    for (key, setting) in node["properties"].as_object().into_iter().flatten() {
        add_settings(schema, setting, &format!("{path}.{key}"), found);
    }
}
