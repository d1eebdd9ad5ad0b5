//! `grader status`, from the first run to the last export.

use serde_json::{Value, json};

use crate::common::Project;
use crate::common::workflow::files_in;
use crate::support::*;

fn first(project: &Project) -> Value {
    project.ok("status --json").json()["assignments"][0].clone()
}

#[track_caller]
fn assert_next(project: &Project, words: &str) {
    assert_eq!(first(project)["next"]["command"], format!("grader {words} --assignment lab"));
}

#[test]
fn it_leads_from_grading_to_the_last_export() {
    let project = graded(&format!("{BY_HAND}{TORONTO_DEADLINE}[assignments.resit]\n"));
    project.write("roster.csv", "student\nright\npartial\nbroken\naway\n");
    project.ok("marks roster roster.csv");
    project.ok("marks submitted partial '2027-01-30 09:00'");
    let before = files_in(&project.path("results"));
    let shown = project.ok("status").says("Graded 3 of 3 submissions, 0 finished");
    let shown = shown
        .says("Absent 1: away")
        .says("1 late")
        .says("To mark clarity for 3, sum.quality for 2");
    let shown =
        shown.says("resit (out of 16) Graded not yet").says("grade DOWNLOAD --assignment resit");
    assert!(shown.stdout.lines().all(|line| line.chars().count() <= 80), "{}", shown.stdout);
    assert!(files_in(&project.path("results")) == before, "the results changed");
    assert_eq!(first(&project)["results"]["late"], json!(["partial"]));
    assert_next(&project, "mark");

    project.write("sheet.csv", "student,sum.quality,clarity\nright,6,4\npartial,5,3\nbroken,,1\n");
    project.ok("marks import sheet.csv");
    assert_next(&project, "marks roster --zeros");
    project.ok("marks excuse away");
    assert_next(&project, "export --to LMS --gradebook FILE --output upload.csv");
    project.write(
        "book.csv",
        "Student,ID,SIS Login ID,Section,Lab (7)\nA,1,right,S,\nB,2,partial,S,\nC,3,broken,S,\n",
    );
    let export = "export --to canvas --gradebook book.csv --output up.csv";
    project.ok(&format!("{export} --dry-run"));
    assert_eq!(first(&project)["results"]["exports"], json!([]));
    project.ok(export);
    project.ok("status").says("3 marks to `Lab` in up.csv").says("nothing; all is exported");

    project.ok("marks set right clarity 3");
    assert_eq!(first(&project)["results"]["not_exported"], json!(["right"]));
    assert_next(&project, "export --to canvas --gradebook FILE --output upload.csv");
    project.ok(export).says("up.csv in place of the earlier one");
    assert_eq!(first(&project)["next"], Value::Null);

    project.write("suite/small.out", "4\n");
    project.ok("status").says("Suite changed since grading, in sum");
    assert_next(&project, "grade class");
}

#[test]
fn a_withheld_mark_comes_first_and_one_bad_assignment_hides_no_other() {
    let project = graded(&format!("{BY_HAND}[assignments.resit]\n"));
    edit_record(&project, |record| {
        record["students"][0]["problems"][0]["status"] = "needs-attention".into();
    });
    project.ok("status").says("Graded 2 of 3").says("Withheld 1: broken");
    assert_next(&project, "explain broken");
    project.write("results/marks/students/right.toml", "<<<<<<< HEAD\n");
    project.refused("status").says("right.toml").says("grade DOWNLOAD --assignment resit");
    project.ok("status --assignment resit").never_says("right.toml");
}
