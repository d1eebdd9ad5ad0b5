//! The release's results folders: opened, exported and graded again.

use std::fs::{self, File};

use serde_json::{Value, json};

use crate::client::Server;
use crate::common::student;
use crate::{ASSIGNMENTS, course, fields, fixture, read_json, released_results, run, same};

#[test]
fn each_folder_opens_with_the_same_marks() {
    let project = course();
    let mut reports = Vec::new();
    for name in ASSIGNMENTS {
        for made in ["results.json", "marks.csv"] {
            fs::remove_file(project.path(&format!("results/{name}/{made}"))).unwrap();
        }
        let report = run(&project, &format!("report --json --assignment {name}")).exits(0).json();
        same::results(&released_results(name), &report);
        assert_eq!(read_json(&project, &format!("results/{name}/results.json")), report);
        same::marks_csv(&project, name);
        same::bytes(&project, &format!("results/{name}/marks"));
        same::bytes(&project, &format!("results/{name}/sources"));
        reports.push(report);
    }
    fields::assert_kept("results", &reports);
}

#[test]
fn explanations_hold_the_marks_and_the_markers_reasons() {
    let project = course();
    for (id, facts) in [
        ("late", &["3.33", "4.5", "11.83", "2.37", "9.47", "The cast loses digits"][..]),
        ("pair", &["3.5", "18", "Names say too little"]),
        ("loops", &["16.5", "One slip, counted twice", "The server was down"]),
        ("extended", &["17.83", "15", "Agreed on appeal"]),
    ] {
        let explained = run(&project, &format!("explain {id}")).exits(0);
        facts.iter().fold(explained, |explained, fact| explained.says(fact));
    }
    same::bytes(&project, "results/lab/marks");
}

#[test]
fn feedback_holds_the_comments_and_nothing_private() {
    let project = course();
    run(&project, "report").exits(0);
    for (id, shown, private) in [
        ("late", &["9.47", "The cast loses digits", "Start sooner next time"][..], "Ask about"),
        ("pair", &["Names say too little"], "Who wrote which half?"),
        ("extended", &["Agreed on appeal"], "Had the flu"),
    ] {
        for ending in ["html", "txt"] {
            let feedback = project.read(&format!("results/lab/feedback/{id}.{ending}"));
            for text in shown {
                assert!(feedback.contains(text), "no {text:?} in {id}.{ending}");
            }
            assert!(!feedback.contains(private), "{private:?} in {id}.{ending}");
        }
    }
}

#[test]
fn advice_to_staff_reaches_the_report_and_not_the_feedback() {
    let project = course();
    run(&project, "report").exits(0);
    assert!(project.read("results/lab/report.html").contains("grader settle"));
    let feedback = project.read("results/lab/feedback/unsure.txt");
    assert!(feedback.contains("Sum.java") && !feedback.contains("settle"), "{feedback}");
}

#[test]
fn the_marking_page_has_the_split_the_code_and_the_notes() {
    let project = course();
    let server = Server::start(&project);
    let class = server.get("class", "");
    let rows = class["students"].as_array().unwrap();
    let split: toml::Table = toml::from_str(&fixture("results/lab/marks/split.toml")).unwrap();
    let markers = rows.iter().map(|row| (row["name"].as_str().unwrap(), row["marker"].clone()));
    assert_eq!(markers.collect::<Value>(), json!(split["students"]));

    let of_each = |route| -> Vec<Value> {
        let query = |row: &Value| format!("student={}", row["key"].as_str().unwrap());
        rows.iter().map(|row| server.get(route, &query(row))).collect()
    };
    let (work, code) = (of_each("work"), of_each("code"));
    let late = rows.iter().position(|row| row["name"] == "late").unwrap();
    assert!(work[late].to_string().contains("Ask about the cast"), "{:#}", work[late]);
    assert!(code[late].to_string().contains("Déjà vu"), "{:#}", code[late]);
    same::bytes(&project, "results/lab/marks");

    fields::assert_kept("api-work", &work);
    fields::assert_kept("api-code", &code);
    fields::assert_kept("api-class", &[class]);
}

#[test]
fn exports_fill_the_same_rows_and_name_the_feedback_for_the_lms() {
    let project = course();
    // No help page shows the alias `d2l`.
    for (name, lms, feedback) in [
        ("canvas", "canvas", "prompt_101_9001_feedback.html"),
        ("brightspace", "d2l", "202-77 - Tardy Example - Jan 31, 2026 926 PM/feedback.html"),
    ] {
        let files = format!("--gradebook rosters/{name}.csv --output {name}.csv");
        run(&project, &format!("export --assignment {name} --to {lms} {files}")).exits(0);
        assert_eq!(project.read(&format!("{name}.csv")), fixture(&format!("uploads/{name}.csv")));
        let archive = File::open(project.path(&format!("{name}-feedback.zip"))).unwrap();
        assert!(zip::ZipArchive::new(archive).unwrap().by_name(feedback).is_ok(), "no {feedback}");
    }
}

/// One student first, so that the rest are the release's records beside a new one.
#[test]
#[ignore = "slow; run by .ci/steps/25-slow-tests.sh"]
fn a_regrade_moves_no_mark_and_raises_no_flag() {
    let project = course();
    let one = run(&project, "grade downloads/lab --student twice --json").exits(0).json();
    assert_eq!(student(&one, "twice")["problems"][0]["sources"], json!(["final/Sum.java"]));
    same::regraded(&released_results("lab"), &run(&project, "report --json").exits(0).json());

    let (mut printed, mut records) = (Vec::new(), Vec::new());
    for name in ASSIGNMENTS {
        let line = format!("grade downloads/{name} --assignment {name} --json");
        let now = run(&project, &line).exits(0).json();
        same::regraded(&released_results(name), &now);
        same::marks_csv(&project, name);
        same::bytes(&project, &format!("results/{name}/marks"));
        let record = read_json(&project, &format!("results/{name}/run.json"));
        assert_eq!(record["format"], 1);
        printed.push(now);
        records.push(record);
    }
    fields::assert_kept("results", &printed);
    fields::assert_kept("stats", &printed);
    fields::assert_kept("run", &records);
}
