//! What the first release wrote still opens, and what it accepted and printed is still there.
//! See README.md before changing a fixture or a list.

#[path = "../common/mod.rs"]
mod common;

#[allow(dead_code)]
#[path = "../pages/client.rs"]
mod client;

mod fields;
mod flags;
mod formats;
mod pack;
mod results;
mod routes;
mod same;
mod shards;
mod statuses;

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use common::{Project, Ran, repository};
use serde_json::Value;
use walkdir::WalkDir;

/// Each has its download in `downloads/NAME` and its results in `results/NAME`.
const ASSIGNMENTS: [&str; 3] = ["lab", "canvas", "brightspace"];

fn pinned(path: &str) -> PathBuf {
    repository().join("tests/release").join(path)
}

fn fixture(path: &str) -> String {
    fs::read_to_string(pinned("fixtures").join(path)).unwrap()
}

fn released_results(assignment: &str) -> Value {
    let text = fixture(&format!("results/{assignment}/results.json"));
    let mut results: Value = serde_json::from_str(&text).unwrap();
    let absent = results["absent"].as_array_mut().unwrap().iter_mut();
    let (released, corrected) = SHARED_ID;
    absent.filter(|it| it["id"] == released).for_each(|it| it["id"] = corrected.into());
    results
}

/// The release gave an absentee the id of another student's Brightspace upload.
const SHARED_ID: (&str, &str) = ("201", "201 (roster)");

/// A copy of all the fixtures.
fn course() -> Project {
    let project = Project::empty();
    for (path, bytes) in files(&pinned("fixtures")) {
        // Cargo would leave a folder with a `Cargo.toml` out of our package.
        project.write(&path.replace("Cargo.toml.in", "Cargo.toml"), bytes);
    }
    project
}

/// The files below `folder`, by their paths within it.
fn files(folder: &Path) -> BTreeMap<String, Vec<u8>> {
    let entries = WalkDir::new(folder).into_iter().map(Result::unwrap);
    (entries.filter(|entry| entry.file_type().is_file()))
        .map(|entry| {
            let path = entry.path().strip_prefix(folder).unwrap().to_string_lossy();
            (path.replace('\\', "/"), fs::read(entry.path()).unwrap())
        })
        .collect()
}

/// Runs a command line, quoted as in a shell.
fn run(project: &Project, line: &str) -> Ran {
    let words = shlex::split(line).unwrap();
    project.run(&words.iter().map(String::as_str).collect::<Vec<_>>())
}

fn read_json(project: &Project, path: &str) -> Value {
    serde_json::from_str(&project.read(path)).unwrap()
}
