//! `init --add`.

use std::fs;

use crate::common::workflow::files_in;
use crate::common::*;
use crate::own_folders::folder_of;

fn course(settings: impl AsRef<[u8]>) -> Project {
    let project = folder_of(&[
        ("suites/sum/a.in", "1 2\n"),
        ("suites/sum/a.out", "3\n"),
        ("Lab 2/input1.txt", "1 2\n"),
        ("Lab 2/output1.txt", "2\n"),
        ("bonus/tests/a.in", "1 2\n"),
        ("bonus/tests/a.out", "1\n"),
    ]);
    project.write("grader.toml", settings);
    project
}

#[test]
fn a_new_assignment_leaves_the_file_and_the_first_as_they_were() {
    let old = "# Autumn\n[problems.sum]   # café\nmarks = 20\n# compare = \"tokens\"\n";
    let new = "\n[assignments.default]\nproblems = [\"sum\"]\n\n[assignments.Lab-2]\nproblems = [\"Lab-2\"]\n\n\
        [problems.Lab-2]\nsuite = \"Lab 2\"\nnames = { in = \"input*.txt\", out = \"output*.txt\" }\n";
    let savings: [fn(&str) -> Vec<u8>; 3] = [
        |text| text.into(),
        |text| format!("\u{FEFF}{}", text.replace('\n', "\r\n")).into(),
        |text| format!("\u{FEFF}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
    ];
    for saved in savings {
        let project = course(saved(old));
        let ran = project.run(&["init", "--add", "Lab 2"]).exits(0);
        ran.says("Added the assignment Lab-2").says("grade DOWNLOAD --assignment Lab-2");
        assert_eq!(fs::read(project.path("grader.toml")).unwrap(), saved(&format!("{old}{new}")));
    }
}

#[test]
fn a_problem_joins_the_assignment_that_is_named() {
    for (before, after) in [
        ("[assignments.a1]\n# due soon\n", "[assignments.a1]\nproblems = [\"sum\", \"least\"]\n"),
        ("assignments = { a1 = { problems = [\"sum\"] } }\n", "[\"sum\", \"least\"] } }\n"),
        (
            "[assignments.a1]\nproblems = [\n  \"sum\", # easy\n]\n",
            "[\n  \"sum\", # easy\n  \"least\",\n]\n",
        ),
    ] {
        let project = course(format!("{before}[problems.sum]\nmain = \"Sum\"\nmarks = 20\n"));
        let args = ["init", "--add", "bonus", "--assignment", "a1", "--problem", "least"];
        project.run(&args).exits(0).says("from 20 to 120");
        let written = project.read("grader.toml");
        assert!(written.contains(after) && written.contains("main = \"least\""), "{written}");
    }
}

#[test]
fn what_cannot_be_added_changes_nothing() {
    let project = course("[problems.sum]\n");
    project.run(&["init", "--add", "bonus"]).exits(0);
    project
        .write("empty/README.md", "Soon.")
        .write("broken/a.args", "'open")
        .write("broken/a.out", "1");
    let before = files_in(project.root());
    for (args, cause) in [
        (&["init"][..], "grader init --add FOLDER"),
        (&["init", "--add"], "this is the course itself"),
        (&["init", "--add", "absent"], "no such folder"),
        (&["init", "--add", "empty"], "no solution or test"),
        (&["init", "--add", "broken"], "a quote is never closed"),
        (&["init", "--add", "bonus"], "there is an assignment bonus already"),
        (&["init", "--add", "bonus", "--assignment", "again"], "has its tests already"),
        (&["init", "--add", "Lab 2", "--problem", "sum"], "there is a problem sum already"),
        (&["init", "--add", "Lab 2", "--assignment", "a/b"], "use letters and digits"),
    ] {
        project.run(args).exits(2).says(cause);
        assert_eq!(files_in(project.root()), before, "{args:?}");
    }
}

#[test]
fn a_folder_in_a_course_is_a_course_of_its_own_unless_it_is_added() {
    let project = course("[problems.sum]\n");
    project.run(&["init", "bonus", "--assignment", "week3"]).exits(0).says("--add");
    assert!(project.read("bonus/grader.toml").contains("[assignments.week3]\nproblems = [\"p1\"]"));
    assert_eq!(project.read("grader.toml"), "[problems.sum]\n");
}

#[test]
fn nothing_is_added_that_another_problem_would_take_for_its_own() {
    let project = course("[problems.sum]\n");
    project.write("suites/sum/lab2/b.in", "1 2\n").write("suites/sum/lab2/b.out", "2\n");
    project.run(&["init", "--add", "suites/sum/lab2"]).exits(2).says("for a test of its own");
    assert_eq!(project.read("grader.toml"), "[problems.sum]\n");

    // No one pattern fits these, so they would be copied into the first problem's suite.
    let project = course("[problems.sum]\nsuite = \"suites\"\n");
    project.write("Lab 2/b.in", "1 2\n").write("Lab 2/b.ans", "2\n");
    let before = files_in(project.root());
    project.run(&["init", "--add", "Lab 2"]).exits(2).says("give sum a folder within it");
    assert_eq!(files_in(project.root()), before);
}
