use std::fs::File;

use super::{example, set};
use crate::common::workflow::{Background, wait_until};
use crate::common::{Project, java_printing};

#[test]
fn regen_and_hunt_say_that_they_do_not_apply_and_idle_settings_are_named() {
    let project = example("junit4");
    project.run(&["regen"]).exits(2).says("regen does not apply to tally").never_says("warning");
    set(&project, "ignore_case = true");
    let hunt = project.run(&["hunt", "class/right"]).exits(2).says("a hunt does not apply");
    hunt.says("`ignore_case` does nothing, because tally has only unit tests");
}

/// `Sum` has a `main` for inputs and outputs, and a method for one unit test.
fn sum(expression: &str, twice: &str) -> String {
    let method = format!("Sum {{\n    static int twice(int n) {{ return {twice}; }}");
    java_printing("Sum", expression).replacen("Sum {", &method, 1)
}

const TWICE: &str = "public class SumTest {
    @org.junit.Test public void doubles() { org.junit.Assert.assertEquals(6, Sum.twice(3)); }
}";

#[test]
#[ignore = "needs JUnit; run by .ci/steps/35-units.sh"]
fn audit_shows_which_test_of_either_kind_catches_which_bug() {
    let project = Project::sum("unit_tests = 'test'\nreference = 'answer'\nsolutions = 'known'\n");
    project.write("test/SumTest.java", TWICE).write("answer/Sum.java", sum("a + b", "2 * n"));
    project.write("known/wrong/squares/Sum.java", sum("a + b", "n * n"));
    project.write("known/wrong/subtracts/Sum.java", sum("a - b", "2 * n"));
    let audit = project.run(&["audit"]).exits(0).says("Reference passes 5 of 5");
    audit.says("SumTest.doubles x . big . x");

    project.write("suite/zero.out", "stale\n");
    let regen = project.run(&["regen"]).exits(0).says("1 written");
    regen.says("regen does not apply to the unit tests of sum");

    let settings = "[problems.sum]\nunit_tests = 'test'\nreference = 'answer'\nsolutions = 'known'";
    project.write("grader.toml", settings);
    let audit = project.run(&["audit"]).exits(1).says("SumTest.doubles x .");
    audit.says("subtracts gets full marks; add a test").never_says("hunt").never_says("Inputs");
}

#[test]
#[ignore = "needs JUnit; run by .ci/steps/35-units.sh"]
fn watching_one_case_reruns_when_its_resource_or_its_test_changes() {
    let project = example("junit5");
    let log = File::create(project.path("log.txt")).unwrap();
    let mut command = project.command(&["check", "class/right", "--watch", "--case", "*Statement"]);
    let _watcher =
        Background(command.stdout(log.try_clone().unwrap()).stderr(log).spawn().unwrap());
    let run_says = |run: usize, text: &str| {
        let report = || project.read("log.txt").split_terminator("Ctrl-C").nth(run + 1).is_some();
        wait_until(text, report);
        let log = project.read("log.txt");
        assert!(log.split("Ctrl-C").nth(run).unwrap().contains(text), "no {text:?} in {log}");
    };
    run_says(0, "passed 1 of 1 test; 2 of 2 marks");
    project.write("src/test/resources/statement.txt", "in 500\nout 20\nbalance 480\n");
    run_says(1, "expected: <…> but was: <…>");
    let test = "src/test/java/bank/AccountTest.java";
    project.write(test, project.read(test).replace("(120)", "(20)"));
    run_says(2, "passed 1 of 1 test");
}
