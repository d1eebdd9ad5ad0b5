use crate::common::*;
use crate::hunting::{course, validator};

const KNOWN: &str = "solutions = \"known\"\n";

fn bugs(edits: &[(&str, &str, &str)]) -> String {
    let bug = |(name, find, replace): &(&str, &str, &str)| {
        format!(
            "[[bug]]\nname = '{name}'\nbase = 'Add.java'\nedits = [{{ find = '{find}', replace = '{replace}' }}]\n"
        )
    };
    format!("format = 1\n{}", edits.iter().map(bug).collect::<String>())
}

#[test]
#[ignore = "slow; run by .ci/steps/70-audit.sh"]
fn a_clean_audit_shows_which_case_catches_which_bug() {
    let project = course(KNOWN);
    project
        .write("known/right/Add.java", java_printing("Add", "a + b"))
        .write("known/wrong/divides/Main.java", java_printing("Main", "a + b + 0 / b"))
        .write("known/wrong/bugs.toml", bugs(&[("subtracts", "a + b", "a - b")]));
    let ran = project
        .run(&["audit"])
        .exits(0)
        .says("A divides 7.5 1 of 4 B subtracts 2.5 3 of 4")
        .says("big . x negative . x small . x zero c .")
        .says("passes 1 and scores 2.5")
        .says("a margin of");
    assert!(ran.stdout.lines().all(|line| line.chars().count() <= 80), "{}", ran.stdout);

    // The generator never gives a zero.
    let report = project.run(&["audit", "--hunt", "--budget", "20", "--json"]).exits(1).json();
    let text = report["problems"][0]["findings"][0]["text"].as_str().unwrap();
    assert!(text.starts_with("the hunt does not expose the wrong solution divides"), "{report:#}");
    assert_eq!(report["failures"], 1);
}

#[test]
#[ignore = "slow; run by .ci/steps/70-audit.sh"]
fn every_kind_of_flaw_is_a_failure() {
    let project = course(&format!("{KNOWN}validator = \"tools/Validate.java\"\n"));
    let edits =
        [("harmless", "a + b", "b + a"), ("typo", "a + b", "a +"), ("vague", "nextInt", "x")];
    project
        .write("tools/Validate.java", validator("\\\\d+ \\\\d+"))
        .write("tools/Sum.java", java_printing("Sum", "a == 5 ? 0 : a + b"))
        .write("suite/twin.in", "1 2\r\n")
        .write("suite/twin.out", "3\n")
        .write("known/right/Add.java", java_printing("Add", "a + b"))
        .write("known/right/Small.java", java_printing("Small", "(byte) (a + b)"))
        .write("known/wrong/bugs.toml", bugs(&edits));
    project
        .run(&["audit"])
        .exits(1)
        .says("the reference fails zero")
        .says("the right solution Small.java fails big")
        .says("the wrong solution harmless gets full marks")
        .says("the wrong solution typo cannot be run: it does not compile")
        .says("`nextInt` must occur once in Add.java, not 2 times")
        .says("the input of negative is not valid: out of range")
        .says("small and twin have the same input")
        .says("The audit found 7 failures");
}

#[test]
fn a_guessable_suite_is_a_warning_and_a_missing_output_a_failure() {
    let project = Project::sum("[problems.sum.cases.small]\nweight = 3\n");
    project.write("suite/swapped.in", "2 1\n").write("suite/swapped.out", "3\r\n");
    project.run(&["audit"]).exits(0).says("always printing the same output earns 5.71 of 10");
    project.write("suite/new.in", "0 0\n");
    project.run(&["audit"]).exits(1).says("it has no expected output");
}

#[test]
fn a_bad_bugs_file_is_refused_at_its_line() {
    let project = Project::sum(KNOWN);
    project.write("known/wrong/bugs.toml", bugs(&[("a", "b", "c")]).replace("edits", "edit"));
    project.run(&["audit"]).exits(2).says("bugs.toml:5").says("did you mean `edits`?");
    project.write("known/wrong/bugs.toml", "format = 2\n");
    project.run(&["audit"]).exits(2).says("upgrade grader");
}
