use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use crate::common::*;

fn contents(folder: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let entries = walkdir::WalkDir::new(folder).into_iter().map(Result::unwrap);
    let files = entries.filter(|entry| entry.file_type().is_file()).map(|entry| entry.into_path());
    files
        .map(|path| (path.strip_prefix(folder).unwrap().to_owned(), fs::read(&path).unwrap()))
        .collect()
}

#[test]
fn loose_files_become_a_course_and_stay_as_they_were() {
    let project = Project::empty();
    project
        .write("lab/Sum.java", java_printing("Sum", "a + b"))
        .write("lab/a.in", "\u{FEFF}1 2\r\n")
        .write("lab/input2.txt", "2 2\n")
        .write("lab/output2.txt", "5\n")
        .write("lab/ideas.txt", "ask about overflow\n")
        .write("lab/reference/handout.md", "Add them.\n");
    let before = contents(&project.path("lab"));
    project
        .run(&["init", "lab"])
        .exits(0)
        .says("2 tests")
        .says("left out ideas.txt")
        .says("passes only 1 of 2 tests; it fails input2");
    let after = contents(&project.path("lab"));
    assert!(before.iter().all(|(path, bytes)| after[path] == *bytes));
    assert_eq!(project.read("lab/suites/p1/a.out"), "3\n");
    assert_eq!(project.read("lab/suites/p1/input2.out"), "5\n");
    assert!(project.read("lab/grader.toml").lines().count() < 15);

    let config = ["--config", "lab/grader.toml"];
    project.run(&[&["regen"], &config[..]].concat()).exits(0).says("updated suites/p1/input2.out");
    project.run(&[&["check", "lab"], &config[..]].concat()).exits(0);
    project.run(&["init", "lab"]).exits(2).says("this is a course already");
}

#[test]
#[ignore = "slow; run by .ci/steps/70-audit.sh"]
fn a_cargo_solution_serves_java_students() {
    let project = Project::empty();
    project
        .write(
            "Cargo.toml",
            "[package]\nname = \"add-up\"\nversion = \"0.1.0\"\nedition = \"2021\"\n",
        )
        .write("src/main.rs", rust_printing("a + b"))
        .write("tests/1.txt", "20 22\n");
    project.run(&["init"]).exits(0);
    assert_eq!(project.read("suites/p1/1.out"), "42\n");
    project.write("work/AddUp.java", java_printing("AddUp", "a + b"));
    project.run(&["check", "work"]).exits(0);
}

#[test]
fn an_empty_folder_gets_a_starter_that_works() {
    let project = Project::empty();
    project.run(&["init"]).exits(0).says("starter");
    project.run(&["regen", "--check"]).exits(0).says("2 outputs up to date");
}

#[test]
#[ignore = "slow; run by .ci/steps/70-audit.sh"]
fn nothing_is_written_for_a_folder_that_makes_no_course() {
    let project = Project::empty();
    let refused = |why: &str| {
        let before = contents(&project.path("lab"));
        project.run(&["init", "lab"]).exits(2).says(why);
        assert_eq!(contents(&project.path("lab")), before);
    };
    project.write("lab/a.in", "1 0\n");
    refused("there are inputs but no solution");
    project.write("lab/Sum.java", java_printing("Sum", "a +"));
    refused("does not compile");
    project.write("lab/Sum.java", java_printing("Sum", "a / b"));
    refused("the solution fails on a.in");
    project.write("lab/Add.java", java_printing("Add", "a + b"));
    refused("name the solution with --main");
    project.run(&["init", "lab", "--main", "Add"]).exits(0);
}

#[test]
fn the_example_is_the_shipped_course() {
    let project = Project::empty();
    project.run(&["init", "--example", "course"]).exits(0).says("grader grade examples/class");
    for part in ["grader.toml", "reference", "suites", "examples"] {
        let [written, shipped] =
            [&project.path("course"), repository()].map(|root| contents(&root.join(part)));
        assert!(written == shipped, "{part} differs");
    }
    project.write("other/grader.toml", "mine");
    project.run(&["init", "--example", "other"]).exits(2).says("nothing was written");
    assert_eq!(contents(&project.path("other")).len(), 1);
}
