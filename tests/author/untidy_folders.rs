//! `init` on folders that hold more than an exercise.

use crate::common::workflow::files_in;
use crate::own_folders::{MAX, SUM, folder_of};

#[test]
fn students_work_is_neither_a_test_nor_the_solution() {
    for class in ["download", "submissions (1)", "hw1"] {
        let project = folder_of(&[("a.in", "1 2\n"), ("a.out", "3\n")]);
        for student in ["ada", "bob", "cy"] {
            project.write(&format!("{class}/{student}/total.py"), MAX);
        }
        project.write(&format!("{class}/bob/mine.in"), "1 2\n");
        project.write(&format!("{class}/bob/mine.out"), "2\n");
        let ran = project.run(&["init"]).exits(0).says("1 test (a.in with a.out) and no solution");
        ran.says(&format!("left out {class}/ as students' work"));
    }
}

#[test]
fn a_folder_of_tests_may_be_called_anything() {
    let project = folder_of(&[]);
    for test in ["tests/a", "tests/class/a", "tests/build/a"] {
        project.write(&format!("{test}.in"), "1\n").write(&format!("{test}.out"), "1\n");
    }
    project.run(&["init"]).exits(0).says("3 tests in tests/");
}

#[test]
fn a_stray_output_answers_no_input_that_merely_lacks_one() {
    let project = folder_of(&[("a.in", "1\n"), ("b.in", "2\n"), ("b.out", "2\n"), ("old.out", "")]);
    project.run(&["init"]).exits(2).says("no solution to answer them (a.in)");
}

#[test]
fn a_list_of_the_class_is_no_input() {
    let project = folder_of(&[("roster.csv", "id\nada\n"), ("expected_output.txt", "hello\n")]);
    project.run(&["init"]).exits(0).says("1 test (expected_output.txt)").says("left out roster");
    let project = folder_of(&[("grades.csv", "70\n80\n"), ("expected_output.txt", "75\n")]);
    project.run(&["init"]).exits(0).says("grades.csv with expected_output.txt");
}

#[test]
fn a_test_that_is_called_hidden_stays_out_of_a_pack() {
    for (input, output, shown, hidden) in [
        ("tests/#.in", "tests/#.out", "a", "hidden/a"),
        ("#.in", "#.out", "sample1", "secret1"),
        ("#/input.txt", "#/output.txt", "public/1", "private/1"),
    ] {
        let project = folder_of(&[]);
        for (name, text) in [(shown, "seen\n"), (hidden, "unseen\n")] {
            project.write(&input.replace('#', name), text).write(&output.replace('#', name), text);
        }
        project.run(&["init"]).exits(0).says("is hidden from students");
        project.run(&["pack", "--output", "pack"]).exits(0);
        let packed = files_in(&project.path("pack"));
        assert!(packed.values().any(|it| it == "seen\n"), "{hidden}");
        assert!(!packed.values().any(|it| it == "unseen\n"), "{hidden}");
    }
    let project = folder_of(&[("secret_code.in", "1\n"), ("secret_code.out", "1\n")]);
    project.run(&["init"]).exits(0);
    assert!(!project.read("grader.toml").contains("hidden"));
}

#[test]
#[ignore = "needs Python; run by .ci/steps/70-audit.sh"]
fn a_wrong_solution_never_quietly_stands_in_for_an_output() {
    let project = folder_of(&[("total.py", MAX), ("t1.txt", "1 2\n"), ("t1_correct.txt", "3\n")]);
    project.run(&["init"]).exits(0).says("passes only 0 of 1 test");
    let project = folder_of(&[("total.py", MAX), ("a.in", "1 2\n"), ("a.log", "3\n")]);
    project.run(&["init"]).exits(0).says("left out a.log; if one is an expected output");
}

#[test]
#[ignore = "needs Python; run by .ci/steps/70-audit.sh"]
fn the_solution_is_no_folder_that_holds_students_work() {
    let project = folder_of(&[
        ("lab/total.py", "from adding import add\nprint(add(input()))\n"),
        ("lab/adding.py", "def add(line):\n    return sum(map(int, line.split()))\n"),
        ("lab/a.in", "1 2\n"),
        ("lab/a.out", "3\n"),
        ("lab/submissions/ada/total.py", MAX),
    ]);
    project.run(&["init"]).exits(0).says("The solution passes 1 of 1 test");
}

#[test]
#[ignore = "needs Python; run by .ci/steps/70-audit.sh"]
fn a_folder_names_a_program_only_where_nothing_casts_doubt() {
    let project = folder_of(&[
        ("total/a.in", "1 2\n"),
        ("total/a.out", "3\n"),
        ("total/b.in", "1 1\n"),
        ("total/b.out", "2\n"),
        ("largest/a.in", "1 2\n"),
        ("largest/a.out", "2\n"),
        ("largest/b.in", "1 1\n"),
        ("largest/b.out", "1\n"),
    ]);
    project.run(&["init"]).exits(0);
    let scrap = "print('hello')\n";
    project.write("class/ada/total/main.py", scrap).write("class/ada/total/largest.py", MAX);
    project.write("class/bob/total/main.py", scrap).write("class/bob/totall.py", SUM);
    project.write("class/cy/total/main.py", SUM).write("class/cy/largest.py", MAX);
    let results = project.grade("class");
    let totals = results["students"].as_array().unwrap().iter().map(|it| it["total"].as_f64());
    assert_eq!(totals.collect::<Vec<_>>(), [None, None, Some(200.0)]);
}
