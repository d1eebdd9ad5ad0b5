use serde_json::json;

use crate::{MARKUP, alter_record, assert_in_order, feedback_of, graded, result_of};

#[test]
fn a_failure_shows_its_input_difference_and_stderr() {
    let project = graded();
    let [page, text] = feedback_of(&project, "subtracts");
    assert_in_order(&page, &["negative", "-4 1", "<mark>3</mark>", "<mark>5</mark>", "read -4"]);
    let top = ["2.5 of the 10 marked", "Wrong output (cost 2 tests)", "Simplest example, small"];
    let rest = ["Hidden tests (cost 1 test)", "2.5 / 10", "Passed: zero", "-4 1", "-3", "read -4"];
    assert_in_order(&text, &[&top[..], &rest].concat());
    assert!(feedback_of(&project, "broken").iter().all(|form| form.contains("unfinished = ;")));
}

#[test]
fn a_hidden_test_shows_its_verdict_and_nothing_else() {
    let project = graded();
    alter_record(&project, |students| {
        let result = result_of(students, "subtracts");
        let failure = &mut result["cases"][0]["failure"];
        failure["message"] = json!("SECRET");
        failure["hints"] = json!([{ "kind": "case", "text": "SECRET", "certain": true }]);
        result["cases"][1]["failure"]["staff_message"] = json!("SECRET");
        let found = json!({
            "input": "1000 2000\n", "expected": "SECRET", "actual": "", "message": "",
            "verdict": "wrong-output",
        });
        result["hunt"] = json!({ "agreed": 0, "found": found });
    });
    project.run(&["report"]).exits(0);
    let forms = feedback_of(&project, "subtracts");
    for secret in ["SECRET", "1000", "2000", "3000"] {
        assert!(forms.iter().all(|form| !form.contains(secret)), "{secret}");
    }
    assert!(forms[1].contains("big: wrong output (hidden)"));
    assert!(project.read("results/report.html").contains("SECRET"));
}

#[test]
fn a_test_that_has_left_the_suite_counts_as_hidden() {
    let project = graded();
    for extension in ["in", "out"] {
        std::fs::remove_file(project.path(&format!("suite/negative.{extension}"))).unwrap();
    }
    project.run(&["report"]);
    assert!(feedback_of(&project, "subtracts").iter().all(|form| !form.contains("read -4")));
}

#[test]
fn hints_notes_and_the_hunts_input_reach_the_student() {
    let project = graded();
    alter_record(&project, |students| {
        students.iter_mut().for_each(|student| student["notes"] = json!(["it was repaired"]));
        let result = result_of(students, "subtracts");
        result["cases"][1]["failure"]["hints"] = json!([
            { "kind": "a", "text": "surely this", "certain": true },
            { "kind": "b", "text": "perhaps that", "certain": false },
        ]);
        let found = json!({
            "input": "0 17", "expected": "17", "actual": "-17", "message": "it differs",
            "verdict": "wrong-output",
        });
        result["hunt"] = json!({ "agreed": 3, "found": found });
    });
    project.run(&["report"]).exits(0);
    for form in feedback_of(&project, "subtracts") {
        let hints = ["Cause:", "surely this", "Likely cause:", "perhaps that"];
        assert_in_order(&form, &[&hints[..], &["0 17", "-17", "it was repaired"]].concat());
    }
}

#[test]
fn comments_stand_at_their_line_and_private_notes_stay_out() {
    let project = graded();
    let marks = r#"format = 1
student = "subtracts"
private = "SECRET"
[marks."sum.quality"]
items = ["names"]
done = true
private = "SECRET"
comment = [
  { text = "this should add", deduct = 1.5, file = "Sum.java", line = 8 },
  { text = "past the end", file = "Sum.java", line = 900 },
  { text = "elsewhere", file = "../../../grader.toml", line = 1 },
]
"#;
    project.write("results/marks/students/subtracts.toml", marks).run(&["report"]).exits(0);
    for form in feedback_of(&project, "subtracts") {
        let account = ["6.5", "Unclear names", "past the end", "elsewhere", "total"];
        assert_in_order(&form, &[&account[..], &["a - b", "1.5", "this should add"]].concat());
        assert!(!form.contains("SECRET") && !form.contains("problems.sum"));
    }
}

#[test]
fn student_text_stays_text() {
    let project = graded();
    let files = std::fs::read_dir(project.path("results/feedback")).unwrap();
    let pages: Vec<String> = (files.map(|file| file.unwrap().path()))
        .filter(|path| path.extension().unwrap() == "html")
        .map(|path| std::fs::read_to_string(path).unwrap())
        .collect();
    assert_eq!(pages.len(), 6);
    assert!(pages.iter().all(|page| !page.contains("<script") && !page.contains("<img")));
    assert!(
        pages.iter().any(|page| page.contains(&MARKUP.replace('<', "&lt;").replace('>', "&gt;")))
    );
}

#[test]
fn only_the_feedback_of_those_who_left_is_removed() {
    let project = graded();
    let written = || project.path("results/feedback/right.html").metadata().unwrap().modified();
    let before = written().unwrap();
    project.write("results/feedback/letter.html", "<p>From the instructor");
    alter_record(&project, |students| students.retain(|each| each["identity"]["id"] != "broken"));
    project.run(&["report"]).exits(0);
    let exists = |name: &str| project.path(&format!("results/feedback/{name}")).exists();
    assert!(!exists("broken.html") && !exists("broken.txt") && exists("letter.html"));
    assert_eq!(written().unwrap(), before);
}

#[test]
fn advice_to_staff_in_a_released_record_stays_out() {
    let project = graded();
    for advice in [
        " An instructor can run `grader settle right --missing sum`.",
        "\nAn instructor can run `grader settle right --missing sum`.",
        " Or choose with `grader settle right --upload NUMBER` among 1 and 2.",
        "; grade with a newer JDK.",
    ] {
        alter_record(&project, |students| {
            let result = result_of(students, "right");
            (result["status"], result["cases"]) = (json!("needs-attention"), json!([]));
            result["message"] = json!(format!("It is in doubt{advice}"));
        });
        project.run(&["report"]);
        for form in feedback_of(&project, "right") {
            assert!(form.contains("It is in doubt. Your instructor will"), "{form}");
            assert!(!form.contains("settle") && !form.contains("grade with"), "{form}");
        }
    }
}
