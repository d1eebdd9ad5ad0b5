use std::fs;

use crate::common::*;

fn course(expression: &str) -> Project {
    let project = Project::sum("reference = \"answer\"\n");
    project.write("answer/Sum.java", java_printing("Sum", expression));
    project
}

#[test]
#[ignore = "slow; run by .ci/steps/25-slow-tests.sh"]
fn regen_finds_and_mends_stale_and_missing_outputs() {
    let project = course("a + b");
    project
        .write("suite/new.in", "20 22\n")
        .write("suite/small.out", "4\n")
        .write("suite/zero.out", "\u{FEFF}5\r\n");
    project
        .run(&["regen", "--check"])
        .exits(1)
        .says("missing suite/new.out")
        .says("stale suite/small.out")
        .never_says("zero");
    assert_eq!(project.read("suite/small.out"), "4\n");

    project.run(&["regen"]).exits(0).says("created suite/new.out").says("updated suite/small.out");
    assert_eq!([project.read("suite/new.out"), project.read("suite/small.out")], ["42\n", "3\n"]);
    project.run(&["regen", "--check"]).exits(0).says("5 outputs up to date");
}

#[test]
#[ignore = "slow; run by .ci/steps/25-slow-tests.sh"]
fn regen_writes_nothing_when_the_reference_fails_or_a_sample_disagrees() {
    let project = course("a + b + 0 / b");
    project.write("suite/new.in", "20 22\n");
    project.run(&["regen"]).exits(2).says("the reference failed on suite/zero.in").says("by zero");

    fs::remove_file(project.path("suite/zero.in")).unwrap();
    project.write("suite/sample-1.in", "1 1\n").write("suite/sample-1.out", "11\n");
    project.run(&["regen"]).exits(2).says("disagrees with the sample suite/sample-1.out");
    project.run(&["regen", "--check"]).exits(1);
    assert_eq!(project.read("suite/sample-1.out"), "11\n");

    project.write("answer/Sum.java", java_printing("Sum", "a +"));
    project.run(&["regen"]).exits(2).says("the reference of sum does not compile");
    assert!(!project.path("suite/new.out").exists());
}
