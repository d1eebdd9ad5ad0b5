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
