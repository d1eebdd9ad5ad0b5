use crate::common::*;

/// Prints its input, so that each case chooses the output to be judged.
const ECHO: &str = "System.in.transferTo(System.out); System.out.flush();";

#[test]
fn every_comparison_setting_reaches_the_verdict() {
    let settings = [
        ("compare = \"exact\"", "a\n", "a\n", "a \n"),
        ("compare = \"tokens\"", "a b\n", "a\n b", "ab\n"),
        ("ignore_case = true", "Yes\n", "YES\n", "no\n"),
        ("ignore_punctuation = true", "Done.\n", "Done\n", "done.\n"),
        ("ignore_punctuation = true", "*\n**\nDone.\n", "*\n**\nDone\n", "\n\nDone.\n"),
        ("float_tolerance = 1e-3", "x=0.5, ok\n", "x=0.5004, ok\n", "x=0.51, ok\n"),
        ("float_tolerance = 1e-3", "0.5\n", "0.5004\n", "0.51\n"),
        ("any_order = true", "a\nb\n", "b\na\n", "a\na\n"),
    ];
    let project = Project::empty();
    let mut config = String::new();
    for (index, (setting, expected, right, wrong)) in settings.iter().enumerate() {
        config += &format!("[problems.p{index}]\nmain = \"Echo\"\n{setting}\n");
        for (name, output) in [("right", right), ("wrong", wrong)] {
            project.write(&format!("suites/p{index}/{name}.in"), output);
            project.write(&format!("suites/p{index}/{name}.expected"), expected);
        }
    }
    project.write("grader.toml", config).write("class/echo/Echo.java", java("Echo", ECHO));
    let results = project.grade("class");
    for (index, (setting, ..)) in settings.iter().enumerate() {
        let problem = &student(&results, "echo")["problems"][index];
        assert_eq!(verdicts(problem), ["passed", "wrong-output"], "{setting}");
    }
}

#[test]
#[ignore = "slow; run by .ci/steps/25-slow-tests.sh"]
fn the_author_is_warned_when_the_tolerance_would_accept_a_wrong_integer() {
    const WARNING: &str = "in sum, `float_tolerance` would accept a wrong integer";
    let project = Project::sum("float_tolerance = 1e-3\nreference = 'right'\n");
    let right = java_printing("Sum", "a + b");
    project.write("right/Sum.java", &right).write("class/right/Sum.java", &right);
    for command in [&["grade", "class"][..], &["check", "class/right"], &["regen"], &["audit"]] {
        project.run(command).exits(0).says(WARNING).says("1 away from 3000").says("1 test: big");
    }
    project.run(&["pack", "--output", "pack"]).exits(0);
    let as_student = ["check", "class/right", "--config", "pack/grader.toml"];
    project.run(&as_student).exits(0).never_says(WARNING);

    let settings = project.read("grader.toml");
    project.write("grader.toml", format!("{settings}cases.big.hidden = true\n"));
    project.run(&["check", "class/right"]).says(WARNING).never_says("3000");
    project.write("grader.toml", settings.replace("1e-3", "1e-6"));
    project.run(&["check", "class/right"]).exits(0).never_says(WARNING);
}

/// Accepts an answer within one of the expected one, and breaks on the input `5 0`.
const CHECKER: &str = r#"
        if (new Scanner(new File(args[0])).nextInt() == 5 && args[3].equals("fragile")) System.exit(0);
        int gap = new Scanner(new File(args[1])).nextInt() - new Scanner(System.in).nextInt();
        if (Math.abs(gap) <= 1) System.exit(42);
        try (Writer message = new FileWriter(args[2] + "teammessage.txt")) { message.write("Out by " + gap); }
        System.exit(43);"#;

fn checked(argument: &str) -> Project {
    let project =
        Project::sum(&format!("checker = {{ path = \"checker\", args = [\"{argument}\"] }}\n"));
    project.write("checker/Near.java", java("Near", CHECKER));
    project.write("class/near/Sum.java", java_printing("Sum", "a == 1000 ? 0 : a + b + 1"));
    project
}

#[test]
fn a_checker_decides_and_its_reason_reaches_the_student() {
    let project = checked("sound");
    let results = project.grade("class");
    let problem = &student(&results, "near")["problems"][0];
    assert_eq!(verdicts(problem), ["wrong-output", "passed", "passed", "passed"]);
    assert!(project.read("results/feedback/near.txt").contains("Out by 3000"));
}

#[test]
fn a_checker_that_fails_withholds_the_mark() {
    let project = checked("fragile");
    let withheld = || {
        let results = project.run(&["grade", "class", "--json"]).exits(3).json();
        let near = student(&results, "near");
        assert_eq!(near["problems"][0]["status"], "grader-fault");
        assert!(near["problems"][0]["marks"].is_null() && near["automatic"].is_null());
        near["problems"][0].clone()
    };
    assert_eq!(verdicts(&withheld())[3], "grader-fault");
    project.run(&["report"]).says("it must exit 42 to accept or 43 to reject");

    project.write("checker/Near.java", java("Near", "not Java"));
    assert_eq!(verdicts(&withheld()), ["grader-fault"; 4]);
    project.run(&["report"]).says("the checker of sum does not compile");
}
