//! `init` on folders of inputs and outputs, as instructors keep them.

use crate::common::workflow::files_in;
use crate::common::*;

pub const SUM: &str = "print(sum(map(int, input().split())))\n";
pub const MAX: &str = "print(max(map(int, input().split())))\n";

pub fn folder_of(files: &[(&str, &str)]) -> Project {
    let project = Project::empty();
    files.iter().for_each(|(path, text)| _ = project.write(path, text));
    project
}

/// Each student's marks from tests, by id.
fn marks(project: &Project) -> Vec<f64> {
    let results = project.grade("class");
    let students = results["students"].as_array().unwrap().iter();
    students.map(|student| student["total"].as_f64().unwrap()).collect()
}

#[test]
fn tests_under_any_usual_name_are_read_where_they_lie() {
    for (input, output, setting) in [
        ("tests/#.in", "tests/#.gold", "suite = \"tests\"\n"),
        ("#.in", "#.expected", r#"{ in = "*.in", out = "*.expected" }"#),
        ("input#.txt", "output#.txt", r#"{ in = "input*.txt", out = "output*.txt" }"#),
        ("t/in/#.txt", "t/out/#.txt", r#"{ in = "in/*.txt", out = "out/*.txt" }"#),
        ("t #.txt", "t #_expected.txt", r#"{ in = "*.txt", out = "*_expected.txt" }"#),
        ("case#/stdin", "case#/stdout", r#"{ in = "*/stdin", out = "*/stdout" }"#),
    ] {
        let project = Project::empty();
        let add = |number: &str, sum: &str| {
            project.write(&input.replace('#', number), "\u{FEFF}1 2\r\n");
            project.write(&output.replace('#', number), sum);
        };
        ["1", "2"].into_iter().for_each(|number| add(number, "3\n"));
        project.run(&["init"]).exits(0).says("2 tests").says("no solution");
        assert!(project.read("grader.toml").contains(setting), "{}", project.read("grader.toml"));
        assert!(!project.path("suites").exists(), "{input}");

        add("1", "edited\n");
        add("9", "added\n");
        project.run(&["pack", "--output", "pack"]).exits(0).says("3 tests");
        let packed = files_in(&project.path("pack"));
        let outputs = packed.iter().filter(|(path, _)| path.ends_with(".out"));
        assert_eq!(outputs.map(|it| &**it.1).collect::<String>(), "edited\n3\nadded\n");
    }
}

#[test]
fn an_output_that_fits_no_one_input_stops_it() {
    let project = folder_of(&[("a.in", "1\n"), ("b.in", "2\n"), ("expected_output.txt", "1\n")]);
    project.run(&["init"]).exits(2).says("which of a.in and b.in goes with expected_output.txt");
    assert_eq!(files_in(project.root()).len(), 3);
}

#[test]
fn an_empty_output_is_pointed_out_unless_something_else_is_judged() {
    let project = folder_of(&[
        ("tests/quiet.in", "1\n"),
        ("tests/quiet.out", "\u{FEFF}\r\n"),
        ("tests/bad.args", "--wrong\n"),
        ("tests/bad.rc", "2\n"),
        ("tests/bad.err", "no such option\n"),
    ]);
    project
        .run(&["init"])
        .exits(0)
        .says("bad.out was written empty")
        .says("is empty in quiet.out, so");
    assert!(project.read("grader.toml").contains("check_stderr = true"));
    project.write("class/ada/notes.txt", "sorry").write("class/bob/notes.txt", "sorry");
    project.run(&["grade", "class"]).says("is empty in quiet.out, so");
}

#[test]
fn names_that_cannot_work_are_refused_at_their_line() {
    for (names, cause) in [
        (r#"{ in = "../*.txt", out = "*.out" }"#, "must be a path within the suite"),
        (r#"{ in = "*/*.txt", out = "*.out" }"#, "at most one *"),
        (r#"{ in = "*.txt", out = "a.out" }"#, "only some of these have a *"),
        (r#"{ in = "*.txt", out = "*.txt" }"#, "is given twice"),
    ] {
        let project = Project::sum(&format!("names = {names}\n"));
        project.run(&["regen"]).exits(2).says("grader.toml:5").says(cause);
    }
}

#[test]
#[ignore = "needs Python; run by .ci/steps/70-audit.sh"]
fn a_lone_expected_output_wins_over_a_broken_solution() {
    let project = folder_of(&[
        ("total.py", "pass\nprint(end='')\n"),
        ("data.txt", "1 2\n"),
        ("expected_output.txt", "3\n"),
    ]);
    project.run(&["init"]).exits(0).says("passes only 0 of 1 test");
    project.run(&["regen"]).exits(2).says("nothing was written");
    assert_eq!(project.read("expected_output.txt"), "3\n");

    project.write("total.py", SUM);
    project.run(&["check"]).exits(0);
    project.write("class/ada/total.py", SUM).write("class/bob/total.py", "print(end='')\n");
    assert_eq!(marks(&project), [100.0, 0.0]);
    project.run(&["pack", "--output", "pack"]).exits(0);
    assert!(!files_in(&project.path("pack")).values().any(|text| text.contains("input().split")));
}

#[test]
#[ignore = "needs Python; run by .ci/steps/70-audit.sh"]
fn running_the_solution_shows_how_it_takes_its_input() {
    let total = |source: &str| format!("import sys\nprint(sum(map(int, {source}.split())))\n");
    for (solution, settings) in [
        (total("open(sys.argv[1]).read()"), &[r#"args = ["{input}"]"#][..]),
        (total("open('numbers.txt').read()"), &[r#"input_file = "numbers.txt""#]),
        (total("open('input.txt').read()"), &[r#"input_file = "input.txt""#]),
        (total("open((sys.argv + ['input.txt'])[1]).read()"), &[r#"args = ["{input}"]"#]),
        (total("' '.join(sys.argv[1:])"), &[r#"args = "input*.txt""#]),
        (total("(open('zero.txt').read() + input())"), &[r#"files = ["zero.txt"]"#]),
        (total("(open('data/one.csv').read() + '-1 ' + input())"), &[r#"files = ["files/p1"]"#]),
        (
            total("(open(sys.argv[1]).read() + '-1 ' + input())"),
            &[r#"args = ["one.csv"]"#, r#"files = ["data/one.csv"]"#],
        ),
        (
            "print(sum(map(int, input().split())), file=open('sum.txt', 'w'))\n".to_owned(),
            &[r#"output_file = "sum.txt""#],
        ),
    ] {
        let project = folder_of(&[
            ("total.py", &solution),
            ("zero.txt", "0\n"),
            ("data/one.csv", "1\n"),
            ("input1.txt", "1 2\n"),
            ("output1.txt", "3\n"),
            ("input2.txt", "4 5\n"),
            ("output2.txt", "9\n"),
        ]);
        project.run(&["init"]).exits(0).says("passes 2 of 2 tests").says("zero.txt");
        let written = project.read("grader.toml");
        assert!(settings.iter().all(|setting| written.contains(setting)), "{written}");
    }
}

#[test]
#[ignore = "needs Python; run by .ci/steps/70-audit.sh"]
fn exercises_in_one_folder_are_marked_apart() {
    for (solution, test) in
        [("#/main.py", "#/tests/1"), ("#.py", "#_1"), ("solutions/#/solution.py", "tests/#/1")]
    {
        let project = Project::empty();
        for (id, code, answer) in [("ex1", SUM, "3\n"), ("ex2", MAX, "2\n")] {
            let test = test.replace('#', id);
            project.write(&solution.replace('#', id), code);
            project.write(&format!("{test}.in"), "1 2\n").write(&format!("{test}.out"), answer);
        }
        let ran = project.run(&["init"]).exits(0).says("2 solutions pass 2 of 2 tests");
        let next = ran.stdout.lines().find_map(|line| line.trim().strip_prefix("grader check "));
        let next = next.unwrap().split('#').next().unwrap().split_whitespace();
        project.run(&["check"].into_iter().chain(next).collect::<Vec<_>>()).exits(0);

        project.write("class/ada/ex1.py", SUM).write("class/ada/ex2.py", MAX);
        project.write("class/bob/ex1/main.py", SUM).write("class/bob/ex2/main.py", SUM);
        project.write("class/cy/ex2/main.py", MAX);
        assert_eq!(marks(&project), [200.0, 100.0, 100.0], "{solution}");
    }
}

#[test]
fn an_exercise_that_cannot_be_read_is_left_out_by_name() {
    let project = folder_of(&[
        ("week/ex1/a.in", "1\n"),
        ("week/ex1/a.out", "1\n"),
        ("week/ex2/a.in", "1\n"),
        ("week/ex3/a.in", "1\n"),
        ("week/ex3/a.ans", "1\n"),
    ]);
    project.run(&["init", "week"]).exits(0).says("Found 2 exercises").says("left out ex2");
    assert!(project.read("week/grader.toml").contains("[problems.ex3]\nmain = \"ex3\""));
}

#[test]
fn a_missing_compiler_leaves_the_course_in_place() {
    let project = folder_of(&[("w/total.py", SUM), ("w/a.in", "1 2\n"), ("w/a.out", "3\n")]);
    let ran = Ran::of(project.command(&["init"]).env("PATH", ""));
    ran.exits(0).says("The settings are in place, but the tests could not be run").says("install");
    assert!(project.read("grader.toml").contains("reference = \"w/total.py\""));
}
