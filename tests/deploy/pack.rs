use std::fs;

use crate::common::{Project, Ran, java, java_printing, repository, verdicts};
use crate::files_in;

const CHECKER: &str = r#"
    String expected = java.nio.file.Files.readString(java.nio.file.Path.of(args[1]));
    System.exit(Same.text(expected, new String(System.in.readAllBytes())) ? 42 : 43);"#;
const SAME: &str =
    "class Same { static boolean text(String a, String b) { return a.trim().equals(b.trim()); } }";

/// Everything that students must not get has SECRET in its name or its contents.
fn course_with_secrets() -> Project {
    let project = Project::empty();
    project.write(
        "course/grader.toml",
        r#"
        # SECRET: the trap is overflow
        [problems.sum]
        main = "Sum"
        suite = "tests"
        marks = 10
        manual = { SECRET-style = 5 }
        reference = "staff"
        checker = { path = "staff", main = "Judge" }
        generator = { path = "staff", main = "SECRETGenerator" }
        validator = "SECRET-validator"
        solutions = "SECRET-solutions"
        libraries = ["../elsewhere/adder"]
        cases."*" = { time_limit = 20 }
        cases."SECRET*" = { hidden = true, weight = 3 }
        cases."sample*" = { weight = 0 }

        [assignments.lab]
        rubric = "tests/SECRET-rubric.toml"
        marks_folder = "SECRET-marks"
    "#,
    );
    for (path, text) in [
        ("course/tests/sample.in", "1 2\n"),
        ("course/tests/sample.ans", "3\n"),
        ("course/tests/SECRET/overflow.in", "987654 1\n"),
        ("course/tests/SECRET/overflow.out", "987655\n"),
        ("course/tests/notes.txt", "SECRET"),
        ("course/tests/SECRET-rubric.toml", "# SECRET"),
        ("course/SECRET-marks/example.toml", "# SECRET"),
        ("course/SECRET-solutions/right/Sum.java", "// SECRET"),
        ("course/staff/Sum.java", &java_printing("Sum", "a + b /* SECRET */")),
        ("course/staff/Judge.java", &java("Judge", CHECKER)),
        ("course/staff/Same.java", SAME),
        (
            "elsewhere/adder/Adder.java",
            "public class Adder { static int add(int a, int b) { return a + b; } }",
        ),
        ("elsewhere/adder/plans.txt", "SECRET"),
    ] {
        project.write(path, text);
    }
    project
}

fn pack(project: &Project, output: &str) -> Ran {
    project.run(&["pack", "--config", "course/grader.toml", "--output", output])
}

#[test]
fn a_pack_holds_no_hidden_test_no_solution_and_nothing_of_the_markers() {
    let project = course_with_secrets();
    pack(&project, "out").exits(0).says("Packed 1 test into out; left out 1 hidden test");
    let files = files_in(&project.path("out"));
    assert_eq!(
        Vec::from_iter(files.keys()),
        [
            ".grader-pack.json",
            "HOW-TO.md",
            "checkers/sum/Judge.java",
            "checkers/sum/Same.java",
            "grader.toml",
            "libraries/adder/Adder.java",
            "suites/sum/sample.in",
            "suites/sum/sample.out",
        ]
    );
    for (name, text) in &files {
        for secret in ["SECRET", "overflow", "98765", "staff", project.root().to_str().unwrap()] {
            assert!(!text.contains(secret), "{secret} in {name}:\n{text}");
        }
    }
    assert!(files["grader.toml"].contains("sample = { time_limit = 20.0 }"));
}

#[cfg(unix)]
#[test]
fn java_work_is_checked_inside_a_pack_with_only_a_jdk() {
    let project = course_with_secrets();
    pack(&project, "out").exits(0);
    for gone in ["course", "elsewhere"] {
        fs::remove_dir_all(project.path(gone)).unwrap();
    }
    let path = std::env::var_os("PATH").unwrap();
    let javac = std::env::split_paths(&path).find_map(|it| it.join("javac").canonicalize().ok());
    project.write("out/Sum.java", java_printing("Sum", "Adder.add(a, b)"));
    let mut check = project.command(&["check", "--json"]);
    check.current_dir(project.path("out")).env("PATH", javac.unwrap().parent().unwrap());
    let results = Ran::of(&mut check).exits(0).never_says("warning").json();
    let student = &results["students"][0];
    assert_eq!(verdicts(&student["problems"][0]), ["passed"]);
    assert_eq!((&student["automatic"], &student["notes"]), (&10.into(), &serde_json::json!([])));
}

#[test]
fn a_checker_or_library_that_would_hand_out_the_solution_is_refused() {
    let project = course_with_secrets();
    project.write("course/staff/Sum.java", java_printing("Sum", "Solver.solve(a, b)"));
    project.write(
        "course/staff/Solver.java",
        "class Solver { static int solve(int a, int b) { return a + b; } }",
    );
    project.write("course/staff/Judge.java", java("Judge", "System.exit(Solver.solve(40, 2));"));
    pack(&project, "out").exits(2).says("Solver.java").says("part of a solution");

    let config = project.read("course/grader.toml");
    project.write("course/grader.toml", config.replace("../elsewhere/adder", "staff"));
    pack(&project, "out").exits(2).says("for staff alone");
    assert!(!project.path("out").exists());
}

#[test]
fn repacking_removes_a_newly_hidden_test_and_spares_a_students_files() {
    let project = Project::sum("");
    project.write("suite/traps/huge.in", "9 9\n").write("suite/traps/huge.out", "18\n");
    project.run(&["pack", "--output", "out"]).exits(0).says("none is hidden");
    assert!(project.path("out/suites/sum/traps/huge.in").exists());
    project.write("out/Sum.java", "mine").write("out/suites/sum/own.in", "mine");

    project.write("grader.toml", project.read("grader.toml") + "cases.'traps/*'.hidden = true\n");
    project.run(&["pack", "--output", "out"]).exits(0);
    assert!(!project.path("out/suites/sum/traps").exists());
    assert!(!format!("{:?}", files_in(&project.path("out"))).contains("huge"));

    project.write("suite/own.in", "1 1\n").write("suite/own.out", "2\n");
    project
        .run(&["pack", "--output", "out"])
        .exits(2)
        .says("own.in")
        .says("not from an earlier pack");
    assert_eq!(project.read("out/Sum.java") + &project.read("out/suites/sum/own.in"), "minemine");
}

#[test]
fn a_folder_that_is_not_a_pack_is_left_alone() {
    let project = Project::sum("");
    project.write("thesis/chapter.txt", "mine");
    project.write("newer/.grader-pack.json", r#"{"format": 99}"#);
    project.write("climbing/.grader-pack.json", r#"{"format": 1, "files": ["../grader.toml"]}"#);
    let before = files_in(project.root());
    for (output, why) in [
        (".", "is not a pack"),
        ("thesis", "is not a pack"),
        ("thesis/chapter.txt", "name a new folder"),
        ("suite/pack", "would become part of"),
        ("newer", "upgrade grader"),
        ("climbing", "damaged"),
    ] {
        project.run(&["pack", "--output", output]).exits(2).says(why);
    }
    assert_eq!(files_in(project.root()), before);
}

#[test]
fn a_test_that_any_problem_hides_stays_out_and_a_problem_with_none_left_goes() {
    let project = Project::sum(
        "cases.big.hidden = true\n\
         [problems.twin]\nsuite = 'suite'\n\
         [problems.exam]\ncases.'*'.hidden = true\n\
         [assignments.lab]\nlevels = { pass = ['sum'], top = ['sum', 'exam'] }\n",
    );
    project.write("suites/exam/only.in", "").write("suites/exam/only.out", "");
    (project.run(&["pack", "--output", "out"]).exits(0))
        .says("test big of twin is left out")
        .says("exam is left out");
    let all = format!("{:?}", files_in(&project.path("out")));
    assert!(!all.contains("big") && !all.contains("exam") && all.contains("pass = "), "{all}");
    project.run(&["check", "out", "--config", "out/grader.toml"]).exits(1).says("not attempted");
}

#[test]
fn a_test_that_any_problem_hides_is_hidden_in_feedback_and_json_too() {
    let project =
        Project::sum("cases.'*'.hidden = true\n[problems.twin]\nsuite = 'suite'\nmain = 'Sum'\n");
    project.write("suite/extra.in", "424242 0\n").write("suite/extra.out", "424242\n");
    project.write("class/wrong/Sum.java", java_printing("Sum", "0"));
    project.run(&["grade", "class"]).exits(0).says("of twin is left out of what students see");
    assert!(project.read("results/report.html").contains("424242"));
    assert!(!project.read("results/feedback/wrong.txt").contains("424242"));
    project.run(&["check", "class/wrong", "--json"]).exits(1).never_says("424242");
}

#[test]
fn the_shipped_pack_has_no_file_of_a_solution() {
    let project = Project::empty();
    let config = repository().join("grader.toml");
    project.run(&["pack", "--config", config.to_str().unwrap(), "--output", "out"]).exits(0);
    let files = files_in(&project.path("out"));
    let solutions = files_in(&repository().join("reference"));
    for (name, text) in &files {
        assert!(!name.ends_with(".rs") && !name.contains("rubric"), "{name}");
        assert!(solutions.values().all(|solution| solution != text), "{name}");
    }
    assert!(!files["grader.toml"].contains("reference"));
    assert!(files.contains_key("checkers/brock/Checker.java"));
}
