//! The release's pack, in a student's hands and in the instructor's.

use std::fs;

use serde_json::json;

use crate::common::verdicts;
use crate::{course, files, pinned, read_json, run};

#[test]
fn it_checks_a_submission() {
    let project = course();
    let line = "check downloads/lab/extended --config pack/grader.toml --json";
    let checked = run(&project, line).exits(1).json();
    let problems = &checked["students"][0]["problems"];
    assert_eq!(verdicts(&problems[0]), ["crashed", "passed"]);
    assert_eq!(verdicts(&problems[1]), ["wrong-output"]);
    assert_eq!([&problems[0]["marks"], &problems[1]["marks"]], [&json!(5), &json!(0)]);
}

#[test]
fn packing_over_it_replaces_its_own_files_and_no_others() {
    let project = course();
    project.write("pack/notes.txt", "The instructor's own");
    for ending in ["in", "out"] {
        fs::remove_file(project.path(&format!("suites/sum/small.{ending}"))).unwrap();
    }
    run(&project, "pack --output pack").exits(0);

    for path in files(&pinned("fixtures/pack")).keys() {
        let is_wanted = !path.starts_with("suites/sum/small.");
        assert_eq!(project.path("pack").join(path).exists(), is_wanted, "{path}");
    }
    assert_eq!(project.read("pack/notes.txt"), "The instructor's own");
    assert_eq!(read_json(&project, "pack/.grader-pack.json")["format"], 1);
}
