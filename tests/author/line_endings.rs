//! With `crlf_input`, every way that an input reaches a program gives it CRLF.

use crate::common::*;

const READ: &str = "String text = new String(System.in.readAllBytes());";
const GENERATOR: &str = r#"System.out.print("a\nb\nc\nd\ne\nf\n");"#;

#[test]
#[ignore = "slow; run by .ci/steps/70-audit.sh"]
fn inputs_have_crlf_in_regen_the_hunt_its_shrinking_and_a_pack() {
    let counting = |count: &str| java("Main", &format!("{READ} System.out.println({count});"));
    let lines = r#"text.split("\r\n").length"#;
    let project = Project::empty();
    project
        .write(
            "grader.toml",
            "[problems.p]\ncrlf_input = true\nreference = 'right'\ngenerator = 'Make.java'\n\
             validator = 'Allow.java'\n",
        )
        .write("suites/p/saved-with-lf.in", "a\nb\n")
        .write("Make.java", java("Make", GENERATOR))
        .write("Allow.java", java("Allow", "System.exit(42);"))
        .write("right/Main.java", counting(lines))
        .write("wrong/Main.java", counting(&format!("Math.min(2, {lines})")));
    project.run(&["regen"]).exits(0);
    assert_eq!(project.read("suites/p/saved-with-lf.out"), "2\n");

    project.run(&["pack", "--output", "pack"]).exits(0);
    project.run(&["check", "wrong", "--config", "pack/grader.toml"]).exits(0);

    project.run(&["hunt", "wrong", "--budget", "1", "--add", "found"]).exits(1);
    assert_eq!(project.read("suites/p/found.in"), "a\r\nb\r\nc\r\n");

    project.write("grader.toml", project.read("grader.toml") + "raw_files = true\n");
    project.run(&["regen"]).exits(2).says("remove one setting");
}
