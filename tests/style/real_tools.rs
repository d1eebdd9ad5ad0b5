//! The settings of `docs/style.md` and of the shipped course, with the real checkers.

use super::*;

/// The page's table for the checker `id`.
fn documented(id: &str) -> String {
    let page = std::fs::read_to_string(repository().join("docs/style.md")).unwrap();
    let start = page.find(&format!("[style.{id}]")).unwrap();
    page[start..].split("```").next().unwrap().to_owned()
}

fn grade_example(project: &Project, course: &str, checker: &str) {
    let course = repository().join("examples/courses").join(course);
    for (path, text) in workflow::files_in(&course) {
        project.write(&path, text);
    }
    project.write("grader.toml", project.read("grader.toml") + &documented(checker));
    project.run(&["grade", "class", "--student", "right"]).exits(0);
}

#[test]
#[ignore = "slow; run by .ci/steps/50-style.sh"]
fn checkstyle_finds_faults_and_owns_up_to_what_it_cannot_parse() {
    let project = Project::sum(&documented("checkstyle"));
    project.write(
        "style/checks.xml",
        std::fs::read(repository().join("suites/checkstyle.xml")).unwrap(),
    );
    project.write("class/ann/-é &.java", java_printing("Sum", "a + b + 7 - 7"));
    project.write(
        "class/bo/Sum.java",
        java_printing("Sum", "a + b") + "sealed class A {}\nfinal class B extends A {}\n",
    );
    project.run(&["grade", "class"]).exits(0);
    let expected = ["6 OneStatementPerLine", "7 MagicNumber", "7 MagicNumber"];
    assert_eq!(findings_of(&project, "ann"), expected.map(|it| format!("-é &.java:{it}")));
    let trouble = saved(&project, "bo")["style"][0]["trouble"].to_string();
    assert!(trouble.contains("src/Sum.java:10:1: expecting EOF"), "{trouble}");
}

#[test]
#[ignore = "slow; run by .ci/steps/50-style.sh"]
fn the_shipped_course_runs_checkstyle() {
    let project = Project::empty();
    let source =
        std::fs::read_to_string(repository().join("reference/solutions/p1/right/NestedLoops.java"))
            .unwrap();
    project.write(
        "class/ann/GridSearch.java",
        format!("import java.util.BitSet;\n{}", source.replace("NestedLoops", "GridSearch")),
    );
    let config = repository().join("grader.toml");
    project
        .run(&["grade", "class", "--out", "results", "--config", config.to_str().unwrap()])
        .exits(0)
        .never_says("not installed");
    assert_eq!(findings_of(&project, "ann")[0], "GridSearch.java:1 UnusedImports");
}

#[test]
fn the_shipped_rules_are_in_use_and_suggest_items_of_the_shipped_rubric() {
    let read = |path: &str| std::fs::read_to_string(repository().join(path)).unwrap();
    let settings: toml::Table = read("grader.toml").parse().unwrap();
    let ties = settings["style"]["checkstyle"]["rubric"].as_table().unwrap();
    assert!(!ties.is_empty());
    for (rule, item) in ties {
        assert!(
            read("suites/checkstyle.xml").contains(&format!("<module name=\"{rule}\"")),
            "{rule}"
        );
        assert!(read("suites/csci2110-rubric.toml").contains(&format!("id = {item}")), "{item}");
    }
}

#[test]
#[ignore = "slow; run by .ci/steps/50-style.sh"]
fn clippy_reads_files_and_packages_whatever_their_own_settings_say() {
    let project = Project::sum(&(documented("clippy") + &documented("driver")));
    let add = "pub fn add(a: i64, b: i64) -> i64 {\n    return a + b;\n}\n";
    project.write("class/ann/sum.rs", format!("mod ops;\n{}", rust_printing("ops::add(a, b)")));
    project.write("class/ann/ops.rs", add);
    let manifest =
        "[package]\nname = \"sum\"\nedition = \"2024\"\n[lints.clippy]\nall = \"allow\"\n";
    let main =
        rust_printing("sum::add(a, b) + 0") + "const _: &str = include_str!(\"about.txt\");\n";
    project
        .write("class/bo/lab/Cargo.toml", manifest)
        .write("class/bo/lab/clippy.toml", "too-many-arguments-threshold = 1\n");
    project.write("class/bo/lab/src/main.rs", main).write("class/bo/lab/src/about.txt", "");
    project.write("class/bo/notes.txt", "beside the package");
    project.write("class/bo/lab/src/lib.rs", format!("#![allow(clippy::all)]\n{add}"));
    project.run(&["grade", "class"]).exits(0);
    for checker in 0..2 {
        assert_eq!(
            findings(&saved(&project, "ann")["style"][checker]),
            ["ops.rs:2 clippy::needless_return"]
        );
    }
    assert_eq!(
        findings_of(&project, "bo"),
        ["lab/src/main.rs:5 clippy::identity_op", "lab/src/lib.rs:3 clippy::needless_return"]
    );
    let trouble = saved(&project, "bo")["style"][1]["trouble"].to_string();
    assert!(trouble.contains("could not finish"), "{trouble}");
}

#[test]
#[ignore = "slow; run by .ci/steps/50-style.sh"]
fn clippy_reads_a_library_that_has_unit_tests_or_a_driver() {
    for course in ["cargo-tests", "rust-driver"] {
        let project = Project::empty();
        grade_example(&project, course, "clippy");
        assert_eq!(findings_of(&project, "right"), [""; 0], "{course}");
    }
}

#[test]
#[ignore = "slow; run by .ci/steps/50-style.sh"]
fn ruff_gives_the_same_findings_as_sarif_and_as_lines() {
    let sarif = documented("ruff");
    let lines = sarif
        .replace("style.ruff", "style.text")
        .replace("\"sarif\",", "\"concise\",")
        .replace("\"sarif\"", "\"lines\"");
    let project = Project::sum(&(sarif + &lines));
    project.write("style/ruff.toml", "lint.select = [\"E\", \"F\"]\n");
    let sum = "print(sum(map(int, input().split())))\n";
    project.write("class/ann/Sum.py", format!("import os  # noqa\n{sum}l = 1\n"));
    project.write("class/ann/ruff.toml", "lint.select = []\n").write("class/bo/Sum.py", sum);
    project.run(&["grade", "class"]).exits(0);
    assert_eq!(findings_of(&project, "ann"), ["Sum.py:1 F401", "Sum.py:3 E741"]);
    let reports = &saved(&project, "ann")["style"];
    assert_eq!(reports[0]["findings"], reports[1]["findings"]);
    for checker in 0..2 {
        assert!(findings(&saved(&project, "bo")["style"][checker]).is_empty());
    }
}
