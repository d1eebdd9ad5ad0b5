use crate::common::*;

#[test]
fn check_shows_the_input_and_the_first_difference() {
    let project = Project::sum("[problems.sum.cases.big]\nhidden = true\n");
    let output = "a == 1 ? \"3\\u00a0\" : a == 1000 ? \"\" + (7 * a + 654) : \"\" + 15 * (a + b) / (a == 5 ? b : 15)";
    project.write("work/Sum.java", java_printing("Sum", output));
    project
        .run(&["check", "work"])
        .exits(1)
        .says("sum small: wrong-output")
        .says("Input: 1 2")
        .says(r#"expected "3" printed "3\u{a0}""#)
        .says("sum zero: crashed")
        .says("ArithmeticException")
        .says("Sum.java:7")
        .says("sum big: wrong-output (hidden test)")
        .never_says("7654")
        .never_says("2000")
        .says("passed 1 of 4 tests; 2.5 of 10 marks");
    project.run(&["check", "work", "--json"]).exits(1).never_says("7654");
    project.run(&["check", "work", "--case", "negative"]).exits(0).says("passed 1 of 1 test");
    project.run(&["check", "work", "--case", "negativ"]).exits(2).says("did you mean `negative`?");
    assert!(!project.path("results").exists());
}

#[test]
#[ignore = "slow; run by .ci/steps/25-slow-tests.sh"]
fn a_problem_not_attempted_fails_unless_another_is_named() {
    let project = Project::sum("[problems.twice]\nmain = \"Twice\"\nsuite = \"suite\"\n");
    project.write("Sum.java", java_printing("Sum", "a + b"));
    project.run(&["check"]).exits(1).says("twice not attempted");
    project.run(&["check", "--problem", "sum"]).exits(0).never_says("twice");
    project.run(&["check", "--problem", "thrice"]).exits(2).says("the choices are sum, twice");

    project.write("Twice.java", java_printing("Twice", "a + c"));
    let shown = project.run(&["check", "--problem", "twice"]).exits(1);
    shown.says("Twice.java:7: error: cannot find symbol").never_says("/tmp");
}

#[test]
#[ignore = "slow; run by .ci/steps/25-slow-tests.sh"]
fn failures_with_one_cause_are_gathered_under_the_smallest() {
    let project = Project::sum("[problems.sum.cases.\"secret*\"]\nhidden = true\n");
    for (name, input, output) in [
        ("secret", "7 7", "14"),
        ("by-zero", "60 0", "60"),
        ("nothing", "0 1000", "1000"),
        ("off", "9 99", "108"),
    ] {
        project.write(&format!("suite/{name}.in"), format!("{input}\n"));
        project.write(&format!("suite/{name}.out"), format!("{output}\n"));
    }
    // The same exception, from two lines.
    let output =
        "a == 9 ? \"1\" : Math.floorDiv(a, b) * 0 +\n Math.floorDiv(b, a) * 0 + a + b + \"!\"";
    project.write("work/Sum.java", java_printing("Sum", output));
    for clutter in [".idea/misc.xml", ".classpath", ".project", "Sum.class", ".DS_Store", "a.iml"] {
        project.write(&format!("work/{clutter}"), "x");
    }
    let shown = project.run(&["check", "work"]).exits(1);
    let shown =
        shown.says("2 more tests fail in the same way; --case NAME shows one: negative, big");
    let shown = shown.says("--case NAME shows it: by-zero").never_says("2000").never_says("14");
    let headings: Vec<_> = shown.stdout.lines().filter(|line| line.starts_with("sum ")).collect();
    assert_eq!(
        headings,
        [
            "sum small: wrong-output",
            "sum zero: crashed",
            "sum off: wrong-output",
            "sum nothing: crashed",
            "sum secret: wrong-output (hidden test)",
            "sum  passed 0 of 8 tests; 0 of 10 marks",
        ]
    );
    let ending = "Notes on your files\n  \
        - Left out IDE files and other clutter: .DS_Store, .classpath and 4 more\n\n\
        sum  passed 0 of 8 tests; 0 of 10 marks\n";
    assert!(shown.stdout.ends_with(ending), "{}", shown.stdout);
    project.run(&["check", "work", "--json"]).says("Left out IDE and project files: .classpath");
}
