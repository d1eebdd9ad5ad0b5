use serde_json::json;

use crate::common::{Project, java, java_printing, student, verdicts};

/// A course whose every problem runs `Echo`, so that a case's input is what gets printed.
fn echoing(problems: &[(&str, &str)], cases: &[(&str, &str, &str)]) -> Project {
    let project = Project::empty();
    let table = |(id, settings): &(&str, &str)| {
        format!("[problems.{id}]\nmain = 'Echo'\nmarks = 12\n{settings}\n")
    };
    project.write("grader.toml", problems.iter().map(table).collect::<String>());
    for (name, printed, expected) in cases {
        project.write(&format!("suites/{name}.in"), printed);
        project.write(&format!("suites/{name}.out"), expected);
    }
    let body = "String all = new String(System.in.readAllBytes()); System.out.print(all);
        if (all.contains(\"crash\")) throw new IllegalStateException();";
    project.write("class/ada/Echo.java", java("Echo", body));
    project
}

#[test]
fn each_comparison_passes_fails_and_gives_partial_credit() {
    let problems = [
        ("words", "compare = 'contains'\nignore_case = true\npartial_credit = true"),
        ("values", "compare = 'numbers'\npartial_credit = true"),
        ("shape", "compare = 'regex'"),
        ("lines", "partial_credit = true\ncases.c.hidden = true"),
    ];
    let project = echoing(
        &problems,
        &[
            ("words/a", "Number? VALID, total: 5.\n", "valid\r\n5\r\n"),
            ("words/b", "invalid, total: 5.\n", "valid\n5\n"),
            ("values/a", "mean 1.50 of 1,000\n", "1.5\n1000\n"),
            ("values/b", "1, 2 and 4\n", "1 2 3\n"),
            ("shape/a", "Took 12 ms\nyes\n", "\u{FEFF}Took \\d+ ms\r\nyes|no\r\n"),
            ("shape/b", "Took 12 ms\nyes|no\n", "Took \\d+ ms\nyes|no\n"),
            ("lines/a", "b\nc\nd\n", "a\nb\nc\nd\n"),
            ("lines/b", "a\nb\ncrash\n", "a\nb\nc\nd\n"),
            ("lines/c", "a\n", "a\nb\nc\nd\n"),
        ],
    );
    let results = project.grade("class");
    let problems = student(&results, "ada")["problems"].as_array().unwrap();
    let each = |field: &str| problems.iter().map(|it| it[field].clone()).collect::<Vec<_>>();
    assert_eq!(each("marks"), [9, 10, 6, 4]);
    assert_eq!(each("passed"), [1, 1, 1, 0]);
    assert_eq!(problems[3]["cases"][0]["credit"], json!({ "earned": 3, "out_of": 4 }));
    assert_eq!(problems[3]["reason"], "passed 0 of 3 tests, counted as 1 with partial credit");
    let feedback = project.read("results/feedback/ada.txt");
    for told in
        ["does not contain \"valid\"", "is 4 and should be 3", "Line 2 does not match", "75%"]
    {
        assert!(feedback.contains(told), "{told} in {feedback}");
    }
    assert!(!feedback.contains("25%"), "{feedback}");
    project.run(&["explain", "ada"]).says("a: wrong-output, 75% credit").never_says("25%");
}

#[test]
fn settings_and_expected_files_that_cannot_work_stop_the_run() {
    for (settings, expected, message) in [
        ("compare = 'contains'", "\n", "a.out: it is blank"),
        ("compare = 'regex'", "a\n[b\n", "a.out:2: it is not a valid pattern"),
        ("compare = 'contains'\necho_input = true", "Max\n9\n", "a.out:2: the test's input has"),
        ("compare = 'regex'\necho_input = true", "(?s).*9.*", "a.out:1: the test's input has"),
        ("compare = 'regex'\nany_order = true", "a", "toml:5:1: `any_order` does not work with"),
        (
            "compare = 'contains'\nfloat_tolerance = 0.1",
            "a",
            "toml:5:1: `float_tolerance` does not",
        ),
    ] {
        let project = echoing(&[("p", settings)], &[("p/a", "3 9 4", expected)]);
        project.run(&["grade", "class"]).exits(2).says(message);
        project.run(&["pack", "--output", "pack"]).exits(2).says(message);
    }
}

#[test]
fn a_test_that_expects_no_number_wants_none_but_a_whole_suite_of_them_is_a_mistake() {
    let wordy = [("p/a", "Nothing to add\n", "none in x1\n"), ("p/b", "Sum: 0\n", "none\n")];
    let project = echoing(&[("p", "compare = 'numbers'")], &wordy);
    project.run(&["grade", "class"]).exits(2).says("no expected output has a number");

    project.write("suites/p/c.in", "Sum: 5\n").write("suites/p/c.out", "5\n");
    let ran = project.run(&["grade", "class", "--json"]).says("no number is expected in 2 files");
    let verdicts = verdicts(&student(&ran.json(), "ada")["problems"][0]).join(" ");
    assert_eq!(verdicts, "passed wrong-output passed");
}

#[test]
fn every_expected_file_without_a_number_of_its_own_is_named() {
    let settings = "compare = 'numbers'\ncheck_stderr = true\necho_input = true";
    let project = echoing(&[("p", settings)], &[("p/typed", "3 9\n", "9\n")]);
    project.run(&["audit"]).says("no expected output has a number but those that are typed");

    for (path, text) in [
        ("a.in", "1\n"),
        ("a.out", "1\n1\n"),
        ("a.err", "done\n"),
        ("a.outputs/x", "none\n"),
        ("b.in", ""),
        ("b.out", "bad\n"),
        ("b.rc", "2"),
    ] {
        project.write(&format!("suites/p/{path}"), text);
    }
    let x = std::path::Path::new("a.outputs").join("x");
    project.run(&["audit"]).says(&format!("4 files (a.err, {}, b.out and typed.out)", x.display()));
}

#[test]
#[ignore = "slow; run by .ci/steps/25-slow-tests.sh"]
fn a_checkers_score_counts_only_with_the_setting_and_a_bad_one_withholds_the_mark() {
    let project = Project::sum("checker = 'checker'\n");
    let checker = "String score = new Scanner(System.in).next();
        try (Writer file = new FileWriter(args[2] + \"score.txt\")) { file.write(score); }
        System.exit(score.equals(\"0.1\") ? 43 : 42);";
    project.write("checker/Check.java", java("Check", checker));
    project.write("class/ada/Sum.java", java_printing("Sum", "a < 0 ? 0.1 : b == 0 ? 0.5 : 1"));
    project.write("class/bo/Sum.java", java_printing("Sum", "75"));
    let results = project.grade("class");
    assert_eq!(
        ["ada", "bo"].map(|id| student(&results, id)["automatic"].as_f64()),
        [Some(7.5), Some(10.0)]
    );

    project.write("grader.toml", project.read("grader.toml") + "partial_credit = true\n");
    let results = project.run(&["grade", "class", "--json"]).json();
    let [ada, bo] = ["ada", "bo"].map(|id| &student(&results, id)["problems"][0]);
    assert_eq!(verdicts(ada), ["passed", "wrong-output", "passed", "wrong-output"]);
    assert_eq!([&ada["marks"], &bo["marks"]], [&json!(6.5), &json!(null)]);
    assert!(bo["message"].as_str().unwrap().contains("from 0 to 1 in score.txt"), "{bo}");
}
