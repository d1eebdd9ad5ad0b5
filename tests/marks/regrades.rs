//! Grading again: nothing is lost, and every move is explained.

use crate::common::student;
use crate::support::*;

#[test]
fn a_regrade_keeps_other_students_and_flags_marks_given_to_other_code() {
    let project = graded(BY_HAND);
    project.write("sheet.csv", "student,sum.quality,clarity\nright,6,4\npartial,3,2\n");
    project.ok("marks import sheet.csv");

    project.write("later/partial/Sum.java", program(RIGHT));
    project.write("suite/extra.in", "2 2\n").write("suite/extra.out", "4\n");
    let ran = project.ok("grade later --json").says("partial: total 12.5 → 15").says("new code");
    let results = ran.json();
    assert_eq!(flags(student(&results, "partial")), ["code-changed"; 2]);
    assert_eq!(student(&results, "right")["total"], 20);
    assert_eq!(flags(student(&results, "right")), ["outdated"]);

    project.ok("marks confirm partial");
    assert!(flags(&project.of("partial")).is_empty());
}

#[test]
fn another_class_is_refused_unless_merged_or_started_afresh() {
    let project = graded(BY_HAND);
    project.ok("marks set right clarity 3");
    let saved = project.read("results/marks/students/right.toml");
    let size = || project.ok("report --json").json()["students"].as_array().unwrap().len();
    project.write("other/stranger/Sum.java", program(BROKEN));

    project.refused("grade other").says("--merge").says("--afresh");
    assert_eq!(size(), 3);
    project.ok("grade other --merge");
    assert_eq!(size(), 4);
    project.ok("grade other --afresh");
    assert_eq!(size(), 1);
    assert_eq!(project.read("results/marks/students/right.toml"), saved);
    project.ok("marks").says("not in the results: right");
}

#[test]
fn a_change_of_settings_alone_is_named_as_the_cause() {
    let project = graded(&format!("[assignments.lab]\nproblems = [\"sum\"]\n{TORONTO_DEADLINE}"));
    project.ok("marks submitted right 2027-01-29");
    project.replace("grader.toml", "late_penalty = 10", "late_penalty = 30");
    project.replace(
        "grader.toml",
        "[assignments",
        "[problems.sum.cases.negative]\nweight = 3\n[assignments",
    );
    (project.ok("report"))
        .says("partial: total 7.5 → 5 sum 7.5 → 5: the weights changed")
        .says("right: total 9 → 7 late penalty 1 → 3: the policy changed");
    project.ok("report").never_says("→");
}

#[test]
fn a_student_sees_only_the_verdict_of_a_hidden_test() {
    let project = graded(&format!("{BY_HAND}[problems.sum.cases.negative]\nhidden = true\n"));
    let own = project.run(&["check", "class/partial", "--json"]).exits(1).json();
    let verdict_alone =
        serde_json::json!({"name": "negative", "verdict": "wrong-output", "hidden": true});
    assert_eq!(own["students"][0]["problems"][0]["cases"][1], verdict_alone);
    assert_eq!(project.of("partial")["problems"][0]["cases"][1]["difference"]["actual"], "3");
}
