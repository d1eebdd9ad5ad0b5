//! `grade --diagnose`, and times on large cases.

use serde_json::{Value, json};

use crate::common::*;

fn diagnosis<'a>(results: &'a Value, id: &str) -> &'a Value {
    &student(results, id)["problems"][0]["diagnosis"]
}

#[test]
fn a_class_is_diagnosed_and_students_see_only_what_the_course_chooses() {
    let project = Project::sum("");
    project.write("class/ann/Sum.java", java_printing("Sum", "a - b"));
    project.write("class/bob/a1/Sum.java", java_printing("Sum", "b - a"));
    project.write("class/cat/Sum.java", java_printing("Sum", "a + b").replace("b);", "b)"));
    project.write("class/dan/Sum.java", java_printing("Sum", "a + b"));
    let ran = project.run(&["grade", "class", "--diagnose", "--json"]).exits(0);
    let results = ran.says("one edit helps 3 of 3 failing programs").json();
    assert_eq!(diagnosis(&results, "ann")["edit"]["after"], "        System.out.println(a + b);");
    assert_eq!(diagnosis(&results, "cat")["marks"], 10);
    assert!(diagnosis(&results, "dan").is_null());
    let marks = ["ann", "cat"].map(|id| &student(&results, id)["automatic"]);
    assert_eq!(marks, [&json!(2.5), &json!(0)]);
    let report = project.read("results/report.html");
    assert_eq!(report.matches("</b>another operator or word is needed: `-` to `+`").count(), 1);
    assert!(report.contains(">ann, bob<") && report.contains("add `;`"));

    for (shown, has_line, has_edit) in
        [("nothing", false, false), ("line", true, false), ("edit", true, true)]
    {
        project.write("grader.toml", format!("{SUM_CONFIG}show_diagnosis = \"{shown}\""));
        project.run(&["report"]).exits(0);
        let feedback = project.read("results/feedback/ann.html");
        let told = (feedback.contains("line 7 of Sum.java"), feedback.contains("a + b"));
        assert_eq!(told, (has_line, has_edit), "{shown}");
    }

    // It outlasts a regrade, but not new code, nor marks that it was not worked out for.
    project.write("class/bob/a1/Sum.java", java_printing("Sum", "b * a"));
    let results = project.grade("class");
    assert!(diagnosis(&results, "ann").is_object() && diagnosis(&results, "bob").is_null());
    project.write("grader.toml", SUM_CONFIG.replace("10", "20"));
    assert!(diagnosis(&project.run(&["report", "--json"]).json(), "ann").is_null());
}

#[test]
fn timed_cases_get_a_new_process_for_everybody_and_the_reference() {
    let project = Project::sum("timed = [\"big\", \"huge\"]\nreference = \"reference\"\n");
    project.write("reference/Sum.java", java_printing("Sum", "b + a"));
    project.write("class/ann/Sum.java", java_printing("Sum", "a + b"));
    let ran = project.run(&["grade", "class", "--json"]).exits(0);
    let results = ran.says("no case of sum matches `huge`").json();
    let cases = student(&results, "ann")["problems"][0]["cases"].as_array().unwrap();
    let timed = cases.iter().filter(|case| case["timed"] == true).map(|case| &case["name"]);
    assert_eq!(timed.collect::<Vec<_>>(), ["big"]);
    assert!(results["stats"]["java"]["fresh_jvms"].as_u64() >= Some(2), "{}", results["stats"]);
    let times = &results["problems"][0]["reference_times"];
    assert!(times["language"] == "java" && times["cpu_ms"]["big"].as_u64() > Some(0), "{times}");
    assert!(project.read("results/report.html").contains("<h2>Efficiency</h2>"));

    let again = project.grade("class");
    assert_eq!(
        (&again["stats"]["tests_run"], &again["problems"][0]["reference_times"]),
        (&json!(0), times)
    );

    project.write("reference/Sum.java", java_printing("Sum", "b +"));
    let ran = project.run(&["grade", "class", "--json"]).exits(0).says("was not timed");
    assert_eq!(student(&ran.json(), "ann")["automatic"], 10);
}
