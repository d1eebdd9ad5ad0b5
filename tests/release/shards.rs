//! The release's shards, merged.

use std::fs;

use crate::common::Project;
use crate::{course, fields, read_json, released_results, run, same};

/// Only the markers' work is left, so all else must come from the shards.
fn ungraded_course() -> Project {
    let project = course();
    for made in ["run.json", "results.json", "marks.csv"] {
        fs::remove_file(project.path(&format!("results/lab/{made}"))).unwrap();
    }
    fs::remove_dir_all(project.path("results/lab/sources")).unwrap();
    project
}

#[test]
fn they_merge_into_the_same_class() {
    let project = ungraded_course();
    let merged = run(&project, "merge shards --json").exits(0).json();
    same::regraded(&released_results("lab"), &merged);
    same::marks_csv(&project, "lab");
    same::bytes(&project, "results/lab/sources");
}

#[test]
fn one_merges_with_a_shard_graded_now() {
    let project = ungraded_course();
    run(&project, "grade downloads/lab --shard 1/2").exits(0);
    let new = read_json(&project, "results/lab/shards/1-of-2.json");
    assert_eq!([&new["format"], &new["record"]["format"]], [1, 1]);

    // Shards of two versions are refused by design; it is their hashes that must still agree.
    let mut old = read_json(&project, "shards/2-of-2.json");
    old["setup"]["version"] = env!("CARGO_PKG_VERSION").into();
    project.write("results/lab/shards/2-of-2.json", old.to_string());
    same::regraded(&released_results("lab"), &run(&project, "merge --json").exits(0).json());
    fields::assert_kept("shard", &[new]);
}
