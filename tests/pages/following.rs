//! A comment's place after a resubmission, in everything that shows it.

use std::fs;

use serde_json::{Value, json};

use crate::client::Server;
use crate::common::workflow::files_in;
use crate::common::{Project, student};
use crate::{assert_in_order, feedback_of};

const CODE: &str = "import sys\n\ndef main():\n    a, b = map(int, input().split())\n    \
                    total = a - b\n    print(total)\n\nmain()\n";
const LINE: &str = "total = a - b";
const ABOVE: &str = "# one\n# two\n# three\n";

/// A marks file with a comment that has no anchor.
const RELEASED: &str = r#"format = 1
student = "ada"
[marks."sum.quality"]
done = true
code = "CODE"
comment = [{ text = "Wrong sign", deduct = 2, file = "sum.py", line = 5, by = "sam" }]
"#;

fn commented() -> Project {
    let project = Project::empty();
    let settings = "[problems.sum]\nsuite = \"suite\"\nmarks = 10\nmanual = { quality = 10 }\n";
    project.write("grader.toml", settings).write("suite/a.in", "5 0\n").write("suite/a.out", "5\n");
    resubmit(&project, &[("sum.py", CODE)]);
    comment(&project, "Wrong sign", "5");
    project
}

fn comment(project: &Project, text: &str, line: &str) {
    let place = ["--part=sum.quality", "--deduct=2", "--file=sum.py", "--line", line];
    project.run(&[&["marks", "comment", "ada", text], &place[..]].concat()).exits(0);
}

fn with_a_released_comment() -> Project {
    let project = commented();
    let file: toml::Table = project.read("results/marks/students/ada.toml").parse().unwrap();
    let code = file["marks"]["sum.quality"]["code"].as_str().unwrap();
    fs::remove_dir_all(project.path("results/marks")).unwrap();
    project.write("results/marks/students/ada.toml", RELEASED.replace("CODE", code));
    project
}

fn resubmit(project: &Project, files: &[(&str, &str)]) {
    let _ = fs::remove_dir_all(project.path("class"));
    for (path, text) in files {
        project.write(&format!("class/ada/{path}"), text);
    }
    project.grade("class");
}

fn confirm(project: &Project) {
    project.run(&["marks", "confirm", "ada"]).exits(0);
}

fn part(project: &Project) -> Value {
    let results = serde_json::from_str(&project.read("results/results.json")).unwrap();
    student(&results, "ada")["manual"][0].clone()
}

fn on_the_page(project: &Project) -> Value {
    Server::start(project).work("ada")["parts"][0]["comments"][0].clone()
}

#[track_caller]
fn assert_at(project: &Project, file: &str, line: u32) {
    let expected = json!({ "text": "Wrong sign", "deduct": 2, "file": file, "line": line });
    assert_eq!(part(project)["comments"][0], expected);
    let [html, text] = feedback_of(project, "ada");
    assert!(html.contains(&format!("{file}, line {line}")), "{html}");
    assert_in_order(&text, &[&format!("{line} |     {LINE}\n      ^ [-2] Wrong sign")]);
    assert!(!text.contains("may have moved"), "{text}");
    project.run(&["explain", "ada"]).says(&format!("({file}:{line})"));
    project.run(&["marks", "comments", "ada"]).says(&format!("{file}, line {line}"));
    assert_eq!(on_the_page(project)["line"], line);
}

/// Everything warns, the deduction stands, and no excerpt has the comment under a line.
#[track_caller]
fn assert_warns(project: &Project, kind: &str, warning: &str) {
    let part = part(project);
    assert_eq!((&part["marks"], &part["comments"][0]["adrift"]["kind"]), (&json!(8), &json!(kind)));
    let [html, text] = feedback_of(project, "ada");
    assert!(!text.contains("^ [-2]"), "{text}");
    let explained = project.run(&["explain", "ada"]).stdout;
    for shown in [html, text, explained, on_the_page(project)["adrift"].to_string()] {
        let shown = shown.split_whitespace().collect::<Vec<_>>().join(" ");
        assert!(shown.contains(warning), "{shown}");
    }
}

#[test]
#[ignore = "slow; run by .ci/steps/25-slow-tests.sh"]
fn a_comment_follows_its_line_through_every_resubmission_and_no_regrade_rewrites_it() {
    let project = commented();
    let (marks, longer) = (files_in(&project.path("results/marks")), format!("{ABOVE}{CODE}"));
    assert!(marks["students/ada.toml"].starts_with("format = 1\n"));
    resubmit(&project, &[("sum.py", &longer)]);
    assert_at(&project, "sum.py", 8);
    resubmit(&project, &[("lab/sum.py", &longer), ("README", "Notes")]);
    assert_at(&project, "lab/sum.py", 8);
    assert_eq!(files_in(&project.path("results/marks")), marks);
    confirm(&project);
    assert_at(&project, "lab/sum.py", 8);

    fs::remove_dir_all(project.path("results/sources")).unwrap();
    resubmit(&project, &[("adder.py", &format!("{ABOVE}{longer}").replace('\n', "\r\n"))]);
    assert_at(&project, "adder.py", 11);
}

#[test]
#[ignore = "slow; run by .ci/steps/25-slow-tests.sh"]
fn a_comment_whose_line_is_edited_or_deleted_quotes_it_and_keeps_its_deduction() {
    let project = commented();
    for code in [CODE.replace("a - b", "a + b"), CODE.replace("    total = a - b\n", "")] {
        resubmit(&project, &[("sum.py", &code)]);
        confirm(&project);
        assert_warns(&project, "lost", "could not be followed to the latest version");
        assert_warns(&project, "lost", LINE);
        assert_eq!(part(&project)["comments"][0]["line"], Value::Null);
    }
    resubmit(&project, &[("sum.py", CODE)]);
    assert_at(&project, "sum.py", 5);
}

#[test]
#[ignore = "slow; run by .ci/steps/25-slow-tests.sh"]
fn the_same_comment_is_one_only_where_it_is_on_the_same_line_now() {
    let project = commented();
    resubmit(&project, &[("sum.py", &format!("{ABOVE}{CODE}"))]);
    comment(&project, "Wrong sign", "8");
    comment(&project, "Wrong sign", "5");
    let lines = |project| {
        let part = part(project);
        part["comments"].as_array().unwrap().iter().map(|it| it["line"].clone()).collect::<Value>()
    };
    assert_eq!(lines(&project), json!([8, 5]));
}

#[test]
#[ignore = "slow; run by .ci/steps/25-slow-tests.sh"]
fn a_comment_that_is_reworded_on_the_page_or_in_an_editor_still_follows() {
    let project = commented();
    resubmit(&project, &[("sum.py", &format!("{ABOVE}{CODE}"))]);
    confirm(&project);
    let file = "results/marks/students/ada.toml";
    project.write(file, project.read(file).replace("Wrong sign", "A slip"));
    assert_eq!(on_the_page(&project)["line"], 8);
    let edit = json!({ "kind": "edit-comment", "index": 0, "text": "Wrong sign", "deduct": "2" });
    Server::start(&project).change("ada", edit).is(200);
    project.run(&["report"]).exits(0);
    assert_at(&project, "sum.py", 8);
}

#[test]
#[ignore = "slow; run by .ci/steps/25-slow-tests.sh"]
fn a_released_comment_is_followed_from_the_version_that_was_marked() {
    let project = with_a_released_comment();
    resubmit(&project, &[("sum.py", &format!("# first\n{CODE}"))]);
    resubmit(&project, &[("sum.py", &format!("{ABOVE}{CODE}"))]);
    assert_at(&project, "sum.py", 8);
    confirm(&project);
    assert_at(&project, "sum.py", 8);
}

#[test]
#[ignore = "slow; run by .ci/steps/25-slow-tests.sh"]
fn a_released_comment_whose_version_is_gone_says_that_it_may_have_moved() {
    let project = with_a_released_comment();
    fs::remove_dir_all(project.path("results/sources")).unwrap();
    resubmit(&project, &[("sum.py", &format!("{ABOVE}{CODE}"))]);
    assert_warns(&project, "may-have-moved", "may have moved");
    project.write("marks.csv", "student,sum.quality\nada,8\n");
    project.run(&["marks", "import", "marks.csv"]).exits(0);
    confirm(&project);
    assert_warns(&project, "may-have-moved", "may have moved");
}
