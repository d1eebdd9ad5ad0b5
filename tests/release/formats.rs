//! Format numbers: a higher one is refused, and ours stay at 1 for all that the release could do.

use std::fs;

use serde_json::json;

use crate::client::Server;
use crate::common::Project;
use crate::{course, files, run};

/// Far enough ahead that no real format will reach it.
const FUTURE: &str = "987";

fn raise_format(project: &Project, path: &str) -> String {
    let old = project.read(path);
    let key = ["format = ", "\"format\":"].into_iter().find(|key| old.contains(key)).unwrap();
    let (before, after) = old.split_once(key).unwrap();
    let new = format!("{before}{key}{FUTURE}{}", after.trim_start().strip_prefix('1').unwrap());
    project.write(path, &new);
    new
}

#[test]
fn a_higher_format_is_refused_by_name_and_left_alone() {
    for (path, line) in [
        ("grader.toml", "report"),
        ("results/lab/run.json", "report"),
        ("results/lab/run.json", "grade downloads/lab"),
        ("results/lab/marks/students/late.toml", "report"),
        ("results/lab/marks/students/late.toml", "marks set late clarity 1"),
        ("results/lab/marks/rubric.toml", "report"),
        ("results/lab/marks/roster.toml", "report"),
        ("results/lab/marks/overrides/twice.toml", "settle twice --missing parts"),
        ("results/lab/marks/.pending.json", "report"),
        ("shards/1-of-2.json", "merge shards"),
        ("pack/.grader-pack.json", "pack --output pack"),
        ("solutions/wrong/bugs.toml", "audit --problem sum"),
    ] {
        let project = course();
        // An empty journal, which only a killed command would leave.
        project.write("results/lab/marks/.pending.json", r#"{"format":1,"writes":[]}"#);
        let raised = raise_format(&project, path);
        run(&project, line).exits(2).says(path.rsplit('/').next().unwrap()).says(FUTURE);
        assert_eq!(project.read(path), raised, "{line}");
    }
}

#[test]
fn a_higher_format_of_the_split_is_refused() {
    let project = course();
    let server = Server::start(&project);
    raise_format(&project, "results/lab/marks/split.toml");
    let reply = server.raw(&server.request("GET", "/api/class", "", ""));
    assert_ne!(reply.status, 200);
    assert!(reply.body.contains("split.toml") && reply.body.contains(FUTURE), "{}", reply.body);
}

#[test]
fn markers_files_are_still_written_in_format_1() {
    let project = course();
    fs::remove_dir_all(project.path("results/lab/marks")).unwrap();
    for line in [
        "settle twice --main sum=final/Sum.java",
        "marks roster rosters/lab.csv --zeros",
        "marks members pair first second",
        "marks rubric add clarity Tangled --deduct 2 --id tangled",
        "marks deduct late clarity tangled",
        "marks set right sum.quality 4",
        "marks comment late Cast --part sum.quality --deduct 1 --file Sum.java --line 7",
        "marks extend late 2026-02-03",
        "marks excuse late",
        "marks override late 3 --reason Appeal",
    ] {
        run(&project, line).exits(0);
    }
    let server = Server::start(&project);
    let revision = &server.get("class", "")["split_revision"];
    server.post("split", &json!({ "revision": revision, "markers": ["marker"] })).is(200);

    let written = files(&project.path("results/lab/marks"));
    for name in ["overrides/twice", "roster", "rubric", "split", "students/late", "students/pair"] {
        let file: toml::Table = toml::from_slice(&written[&format!("{name}.toml")]).unwrap();
        assert_eq!(file["format"].as_integer(), Some(1), "{name}");
    }
}
