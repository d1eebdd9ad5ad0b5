use serde_json::{Value, json};

use crate::common::Project;
use crate::{MARKUP_ID, alter_record, assert_in_order, graded, result_of};

const DEADLINE: &str = "time_zone = \"UTC\"\ndue = \"2027-02-01 16:00\"\n";

fn between(project: &Project, start: &str, end: &str) -> String {
    let page = project.read("results/report.html");
    page.split_once(start).unwrap().1.split_once(end).unwrap().0.to_owned()
}

fn section(project: &Project, id: &str) -> String {
    between(project, &format!(r#" id="{id}">"#), "</section>")
}

pub fn island(project: &Project, id: &str) -> Value {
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
fn what_a_hint_says_of_one_member_is_not_said_of_the_group() {
    let project = graded();
    alter_record(&project, |students| {
        for (id, setting) in [("quillon", json!("ignore_case = true")), ("subtracts", json!(null))]
        {
            let text = format!("The prompt of {id} is not expected.");
            let hint =
                json!({ "kind": "prompt", "text": text, "certain": true, "forgiven_by": setting });
            result_of(students, id)["cases"][1]["failure"]["hints"] = json!([hint]);
        }
    });
    project.run(&["report"]).exits(0);
    let groups = section(&project, "groups");
    assert_in_order(&groups, &["For quillon", "The prompt of quillon", ">quillon, subtracts<"]);
    assert!(!groups.contains("ignore_case"), "{groups}");
}

#[test]
fn a_fault_is_told_whole_and_its_commands_lead_to_these_results() {
    let project = graded();
    let message =
        format!("{}; see `grader doctor` or `rm -r class`\nits last line", "long ".repeat(200));
    alter_record(&project, |students| {
        let faulty = result_of(students, "broken");
        (faulty["status"], faulty["message"]) = (json!("grader-fault"), json!(message));
    });
    std::fs::rename(project.path("results"), project.path("old results")).unwrap();
    project.run(&["report", "--out", "./old results"]);
    let told = ["<code>grader doctor</code> or `rm -r class`", "its last line"];
    let commands = ["<code>grader doctor --out", "<code>grader grade class --out 'old results'<"];
    assert_in_order(&project.read("old results/report.html"), &[told, commands].concat());
}

#[test]
fn a_flag_has_a_command_for_each_student_unless_they_are_many() {
    let project = graded();
    let settings = project.read("grader.toml");
    project.write("grader.toml", format!("{settings}[assignments.lab]\n{DEADLINE}"));
    project.run(&["marks", "excuse", "broken", "--reason", "ill"]).exits(0);
    let attention = section(&project, "attention");
    assert_eq!(attention.matches("no time of submission").count(), 1);
    assert!(attention.contains("submitted quillon TIME") && !attention.contains("broken"));
    alter_record(&project, |students| {
        let mut copy = students.last().unwrap().clone();
        students.extend((100..150).map(|number| {
            copy["identity"]["id"] = json!(format!("z{number}"));
            copy.clone()
        }));
    });
    project.run(&["report"]).exits(0);
    let attention = section(&project, "attention");
    assert_eq!(attention.matches(" TIME<").count(), 1);
    assert!(attention.contains("grader marks submitted ID TIME"), "{attention}");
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
    assert_in_order(&attention, &["not in Java.", "Handed in: Rust", ">right, right-copy<"]);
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
        ["nearly all fail", "negative</a> (1 of 5 pass)"],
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
