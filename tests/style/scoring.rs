use super::*;

const SCORED: &str = "deduct = 0.5\ndeduct_max = 2\n";

fn marks<const N: usize>(results: &Value, ids: [&str; N]) -> [Option<f64>; N] {
    ids.map(|id| student(results, id)["automatic"].as_f64())
}

#[test]
fn findings_cost_marks_only_where_they_are_scored_and_only_up_to_the_cap() {
    let project = course("");
    project.write("class/bo/Sum.sh", format!("{SUM}{}", "# TODO\n".repeat(250)));
    project.write("class/cy/Sum.sh", "echo wrong # TODO\n").write("class/di/Sum.sh", SUM);
    let ids = ["ann", "bo", "cy", "di"];
    assert_eq!(marks(&project.grade("class"), ids), [10.0, 10.0, 0.0, 10.0].map(Some));
    assert!(!project.read("results/feedback/ann.html").contains("Leftover"));
    assert!(project.read("results/report.html").contains("Leftover (lint)"));
    let ran = project.run(&["check", "class/ann"]).exits(0);
    ran.says("Leftover (1): TODO is left in. At Sum.sh:3.");

    edit(&project, "format = \"lines\"\n", &format!("format = \"lines\"\n{SCORED}"));
    let results = project.run(&["report", "--json"]).exits(0).json();
    assert_eq!(marks(&results, ids), [9.5, 8.0, 0.0, 10.0].map(Some));
    let feedback = project.read("results/feedback/ann.html");
    assert!(
        feedback.contains("less 0.5 for 1 finding of lint") && feedback.contains("At Sum.sh:3")
    );
    project.run(&["check", "class/ann"]).exits(1).says("0.5 deducted; 9.5 of 10 marks");
}

#[test]
fn a_scored_checker_that_fails_or_changes_withholds_the_mark() {
    let project = course(SCORED);
    project.grade("class");
    project.write("rules/words.txt", "FIXME\n");
    assert_eq!(marks(&project.run(&["report", "--json"]).json(), ["ann"]), [None]);
    assert_eq!(marks(&project.grade("class"), ["ann"]), [Some(10.0)]);

    project.write("tools/lint", "#!/bin/sh\necho a secret of the course >&2; exit 2\n");
    let results = project.run(&["grade", "class", "--json"]).exits(3).json();
    assert_eq!(marks(&results, ["ann"]), [None]);
    assert_eq!(student(&results, "ann")["problems"][0]["status"], "grader-fault");
    let feedback = project.read("results/feedback/ann.html");
    assert!(feedback.contains("not marked yet") && !feedback.contains("secret"));
}
