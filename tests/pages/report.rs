use serde_json::{Value, json};

use crate::common::Project;
use crate::{MARKUP_ID, alter_record, assert_in_order, graded, result_of};

fn between(project: &Project, start: &str, end: &str) -> String {
    let page = project.read("results/report.html");
    page.split_once(start).unwrap().1.split_once(end).unwrap().0.to_owned()
}

fn section(project: &Project, id: &str) -> String {
    between(project, &format!(r#" id="{id}">"#), "</section>")
}

fn island(project: &Project, id: &str) -> Value {
    serde_json::from_str(&between(project, &format!(r#" id="{id}">"#), "</script>")).unwrap()
}

#[test]
fn students_who_fail_alike_are_grouped_largest_first() {
    let groups = section(&graded(), "groups");
    let alike = ["<b>2</b>", "wrong output on big, negative and small", ">quillon, subtracts<"];
    assert_in_order(&groups, &[&alike[..], &["all 4 tests", "does not compile"]].concat());
}

#[test]
fn another_output_is_another_way_to_fail_unless_the_cause_is_known() {
    let project = graded();
    alter_record(&project, |students| {
        result_of(students, "quillon")["cases"][1]["failure"]["difference"]["actual"] = json!("9");
    });
    project.run(&["report"]).exits(0);
    assert!(!section(&project, "groups").contains("quillon, subtracts"));
    alter_record(&project, |students| {
        for id in ["quillon", "subtracts"] {
            let hint = json!({
                "kind": "case", "text": "Only case differs.", "certain": true,
                "forgiven_by": "ignore_case = true",
            });
            result_of(students, id)["cases"][1]["failure"]["hints"] = json!([hint]);
        }
    });
    project.run(&["report"]).exits(0);
    let shown = ["Only case differs.", "ignore_case = true", "quillon, subtracts"];
    assert_in_order(&section(&project, "groups"), &shown);
}

#[test]
fn only_exact_copies_are_called_identical() {
    let copies = section(&graded(), "identical");
    assert!(copies.contains(">right, right-copy<") && !copies.contains("subtracts"), "{copies}");
}

#[test]
fn what_needs_a_person_comes_first() {
    let project = graded();
    let attention = section(&project, "attention");
    assert!(attention.contains("not in Java: right (Rust), right-copy (Rust)."), "{attention}");
    alter_record(&project, |students| {
        for id in ["right", "right-copy"] {
            result_of(students, id)["program"]["language"] = json!("java");
        }
    });
    project.run(&["report"]);
    assert!(section(&project, "attention").contains("Nothing."));
    alter_record(&project, |students| {
        let doubtful = result_of(students, "broken");
        doubtful["status"] = json!("needs-attention");
        doubtful["message"] = json!("two mains");
        result_of(students, "right")["cases"][0]["near_limit"] = json!(true);
        result_of(students, "right")["cases"][1]["verdict"] = json!("wrong-output");
        let found = json!({
            "input": "1", "expected": "", "actual": "", "message": "", "verdict": "crashed",
        });
        result_of(students, "right-copy")["hunt"] = json!({ "agreed": 0, "found": found });
    });
    project.run(&["report"]);
    let concerns = [
        ["two mains", ">broken<"],
        ["nearly all fail", "negative (1 of 5 pass)."],
        ["near the time limit", ">right<"],
        ["wrong, yet passes", ">right-copy<"],
    ];
    assert_in_order(&section(&project, "attention"), concerns.as_flattened());
    assert!(!between(&project, "<main>", r#"id="attention""#).contains("</section>"));
}

#[test]
fn pass_rates_and_the_distribution_count_the_class() {
    let project = graded();
    assert_in_order(&section(&project, "tests"), &[">big<", "width:40%", ">zero<", "width:80%"]);
    let bands = ["0 to under 1, 2 students", "2 to under 3, 2 students", "full marks, 2 students"];
    assert_in_order(&section(&project, "marks"), &bands);
}

#[test]
fn student_text_cannot_end_the_embedded_data() {
    let project = graded();
    assert_eq!(island(&project, "data")["students"][0]["id"], MARKUP_ID);
    assert!(!island(&project, "fragments").to_string().contains("<script"));
    let page = project.read("results/report.html");
    assert_eq!(page.matches("</script>").count(), 3);
    assert!(!page.contains("<!--") && !between(&project, "<body>", "<script").contains("<img"));
}

#[test]
fn a_failure_that_students_share_is_stored_once_and_the_page_is_repeatable() {
    let project = graded();
    assert_eq!(island(&project, "fragments").to_string().matches("read -4").count(), 1);
    let before = project.read("results/report.html");
    project.run(&["report"]).exits(0);
    assert_eq!(project.read("results/report.html"), before);
    assert!(!before.contains("http://") && !before.contains("https://"));
}
