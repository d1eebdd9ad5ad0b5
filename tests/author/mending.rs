//! `grader diagnose` on the shipped course's known solutions.

use std::fs;

use serde::Deserialize;
use serde_json::Value;

use crate::common::*;

/// Each with the names that its program is handed in under.
const PROBLEMS: [(&str, &str, &str); 4] = [
    ("p1", "GridSearch", "grid_search"),
    ("p2", "GridEquiv", "grid_equiv"),
    ("p3", "GridChain", "grid_chain"),
    ("brock", "Puzzle", "puzzle"),
];
/// Every other bug must be mended.
const MORE_THAN_ONE_EDIT: [(&str, &str); 6] = [
    // Four rows of a table are gone.
    ("p1", "misses-diagonals"),
    ("p2", "misses-diagonals"),
    ("p3", "misses-diagonals"),
    // Two statements are wrong.
    ("p1", "wraps-around-edges"),
    ("brock", "wraps-around-edges"),
    // A whole condition must be written anew.
    ("p3", "intersects-by-letter-not-cell"),
];

#[derive(Deserialize)]
struct Bugs {
    bug: Vec<Bug>,
}

#[derive(Deserialize)]
struct Bug {
    name: String,
    base: String,
    edits: Vec<Replacement>,
}

#[derive(Deserialize)]
struct Replacement {
    find: String,
    replace: String,
}

fn read(problem: &str, path: &str) -> String {
    fs::read_to_string(repository().join("reference/solutions").join(problem).join(path)).unwrap()
}

fn bugs(problem: &str) -> Vec<Bug> {
    toml::from_str::<Bugs>(&read(problem, "wrong/bugs.toml")).unwrap().bug
}

/// `source` is made from the right solution `base`.
fn diagnose(project: &Project, problem: &str, base: &str, source: &str) -> Value {
    let (_, class, binary) = PROBLEMS.into_iter().find(|it| it.0 == problem).unwrap();
    let (path, source) = &match base.strip_suffix(".java") {
        Some(own) => (format!("{class}.java"), source.replace(own, class)),
        None => (format!("{binary}.rs"), source.to_owned()),
    };
    project.write(path, source);
    let config = repository().join("grader.toml");
    let options = ["--json", "--give-up-after=900", "--config", config.to_str().unwrap()];
    project.run(&[&["diagnose", path, "--problem", problem], &options[..]].concat()).exits(0).json()
}

/// Whether an edit passes every test and the hunt.
fn is_mended(project: &Project, problem: &str, bug: &Bug) -> bool {
    let edited = |source: String, edit: &Replacement| source.replace(&edit.find, &edit.replace);
    let source = bug.edits.iter().fold(read(problem, &format!("right/{}", bug.base)), edited);
    let report = diagnose(project, problem, &bug.base, &source);
    println!("{problem} {}: {report}", bug.name);
    assert_ne!(report["unedited"]["passed"], report["tests"]);
    report["passed"] == report["tests"] && report["hunt"]["failing_input"].is_null()
}

#[test]
#[ignore = "slow; run by .ci/steps/70-audit.sh"]
fn a_shipped_bug_is_mended() {
    let bug = bugs("p2").into_iter().find(|it| it.name == "no-full-stop").unwrap();
    assert!(is_mended(&Project::empty(), "p2", &bug));
}

#[test]
#[ignore = "too slow for CI: cargo test --release --test author every_shipped -- --ignored --nocapture"]
fn every_shipped_bug_of_one_edit_is_mended_and_no_right_solution_is() {
    let (project, mut unmended) = (Project::empty(), Vec::new());
    for (problem, ..) in PROBLEMS {
        for base in ["NestedLoops.java", "line_scan.rs"] {
            let report =
                diagnose(&project, problem, base, &read(problem, &format!("right/{base}")));
            assert!(report["edit"].is_null() && report["passed"] == report["tests"], "{report}");
        }
        for bug in bugs(problem) {
            let is_excused = MORE_THAN_ONE_EDIT.contains(&(problem, &bug.name));
            if !is_mended(&project, problem, &bug) && !is_excused {
                unmended.push((problem, bug.name));
            }
        }
    }
    assert_eq!(unmended, []);
}
