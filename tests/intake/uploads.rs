//! Which upload counts, and the instructor's say in it.

use serde_json::Value;

use crate::common::{java_printing, student};
use crate::packing::{files, write_all, zip};
use crate::several_problems::{twice, two_problems};
use crate::{assert_class, assert_each, course, policy, right, told, wrong};

const EARLY: &str = "1-9 - Two Uploads - Jan 23, 2020 1159 PM";
const LATE: &str = "1-9 - Two Uploads - Jan 24, 2020 1201 AM";
const OVERRIDES: &str = "results/marks/overrides";

#[test]
#[ignore = "slow; run by .ci/steps/25-slow-tests.sh"]
fn the_setting_chooses_among_uploads() {
    let download = files![
        format!("{EARLY}/lab.zip") => zip(&files!["lab/Sum.java" => wrong(), "lab/SumTwice.java" => twice()]),
        format!("{LATE}/Sum.java") => right(),
    ];
    let project = two_problems("");
    let settings = project.read("grader.toml");
    project.write("download.zip", zip(&download));
    for (rule, outcomes, phrases, time) in [
        (
            "latest",
            "right needs-attention",
            "not graded: SumTwice.java|an earlier one does",
            "04:01",
        ),
        ("latest-on-time", "wrong right", "the latest on time counts", "03:59"),
        ("overlay", "right right", "2 uploads were combined", "04:01"),
    ] {
        let policy = policy(&format!("uploads = \"{rule}\"\ndue = \"2020-01-23 23:59\"\n"));
        project
            .write("grader.toml", settings.clone() + &policy.replace("\"sum\"", "\"sum\", \"p2\""));
        let results = project.grade("download.zip");
        assert_each(&results, &[("1", outcomes, phrases)]);
        assert_eq!(student(&results, "1")["submitted"], format!("2020-01-24T{time}:00Z"));
    }
}

#[test]
fn a_helper_left_in_an_earlier_upload_is_no_compile_error() {
    let project = course("");
    project.write(&format!("class/{EARLY}/Adder.java"), "class Adder {}");
    project.write(&format!("class/{LATE}/Sum.java"), java_printing("Sum", "Adder.add(a, b)"));
    let told = "need Adder.java, which is only in an earlier upload";
    assert_each(&project.grade("class"), &[("1", "needs-attention", told)]);
}

#[test]
#[ignore = "slow; run by .ci/steps/25-slow-tests.sh"]
fn each_kind_of_decision_is_remembered_until_cleared() {
    let project = two_problems("");
    let class = files![
        "main/Sum.java" => wrong(),
        "main/final one/Sum.java" => right(),
        "main/SumTwiced.java" => java_printing("SumTwiced", "2 * (a + b)"),
        "missing/lab.pdf" => "%PDF",
        "one-file/src/Sum.java" => "broken",
        "one-file/src/SumTwice.java" => twice(),
        "rar.rar" => b"Rar!\x1A\x07\0",
        "upload/Sum.java" => right(),
        "upload.zip" => zip(&files!["Sum.java" => wrong()]),
    ];
    write_all(&project, "class", &class);
    project.write("fixed/Sum.java", right());
    project.grade("class");
    for args in [
        &["main", "--main", "sum=final one/Sum.java"][..],
        &["main", "--main", "p2=SumTwiced"],
        &["missing", "--missing", "sum", "--missing", "p2"],
        &["one-file", "--patched", "fixed/Sum.java"],
        &["rar", "--patched", "fixed"],
        &["upload", "--upload", "1"],
    ] {
        project.run(&[&["settle"], args].concat()).exits(0);
    }
    let results = project.grade("class");
    assert_each(
        &results,
        &[
            ("main", "right right", "has decided|sum starts in final one/Sum.java"),
            ("missing", "missing missing", "confirmed"),
            ("one-file", "right right", "patched copy"),
            ("rar", "right missing", "patched copy"),
            ("upload", "right missing", "the upload upload counts"),
        ],
    );
    assert!(!results.to_string().contains("Something new"));

    project.write("class/main/Sum.java", right());
    project.run(&["settle", "rar", "--clear"]).exits(0);
    let results = project.grade("class");
    assert!(told(&results, "main").contains("Something new was handed in"));
    assert!(told(&results, "rar").contains("is a rar archive"));
}

#[test]
fn a_mistaken_decision_is_refused_and_nothing_is_saved() {
    let project = course("");
    project.write("class/example/lab.pdf", "%PDF");
    project
        .run(&["settle", "example", "--missing", "sum"])
        .exits(2)
        .says("run `grader grade` first");
    project.grade("class");
    for (args, reason) in [
        (&["exampel", "--missing", "sum"][..], "did you mean `example`?"),
        (&["example", "--main", "sun=Sum.java"], "no problem `sun`"),
        (&["example", "--main", "Sum.java"], "as in p1=Sum.java"),
        (&["example", "--main", "sum=Sum.java"], "not among the sources"),
        (&["example", "--upload", "2"], "the uploads are (1) example"),
        (&["example", "--patched", "absent"], "absent"),
    ] {
        project.run(&[&["settle"], args].concat()).exits(2).says(reason);
    }
    project.run(&["settle", "example"]).exits(0).says("Nothing has been decided");
}

#[test]
fn the_file_can_be_written_by_hand_on_windows() {
    let project = course("");
    project.write(&format!("class/{EARLY}/old/Sum.java"), right());
    project.write(&format!("class/{EARLY}/Sum.java"), wrong());
    project.write(&format!("class/{LATE}/Sum.java"), wrong());
    let file = format!("{OVERRIDES}/1.toml");
    let text = "\u{FEFF}format = 1\r\nupload = \"Jan 23\" # by email\r\n[main]\r\nsum = 'old\\Sum.java'\r\n";
    project.write(&file, text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<u8>>());
    assert_class(&project.grade("class"), &[("1", "right")]);
    project.run(&["settle", "1", "--upload", "1"]).exits(0);
    assert!(project.read(&file).contains(&format!("upload = \"{EARLY}\" # by email")));

    project.write(&file, "format = 1\nuplaod = \"2\"\n");
    project.run(&["grade", "class"]).exits(2).says("1.toml:2:1").says("did you mean `upload`?");
    project.write(&file, "format = 2\n").run(&["grade", "class"]).exits(2).says("upgrade grader");
    project.write(&file, "format = 1\npatched = \"gone\"\n");
    assert_each(&project.grade("class"), &[("1", "needs-attention", "patched copy")]);
}

#[test]
#[ignore = "slow; run by .ci/steps/25-slow-tests.sh"]
fn an_upload_after_the_cut_off_does_not_turn_work_in_time_into_a_zero() {
    let project = course(&policy("due = \"2020-01-23 23:59\"\ncut_off = \"2020-01-23 23:59\"\n"));
    let other = |name: &str| name.replace("1-9", "2-9");
    let first = files![
        format!("{EARLY}/Sum.java") => right(),
        format!("{LATE}/Sum.java") => right(),
        format!("{}/Sum.java", other(EARLY)) => right(),
        format!("{}/Sum.java", LATE.replace("1-9", "3-9")) => right(),
    ];
    write_all(&project, "first", &first);
    project.write(&format!("second/{}/Sum.java", other(LATE)), right());
    let totals = |results: &Value| ["1", "2", "3"].map(|id| student(results, id)["total"].as_f64());
    project.run(&["grade", "first"]).exits(0).says("`grader settle 1 --upload 1`");
    let results = project.grade("second");
    assert_eq!(totals(&results), [None, None, Some(0.0)]);
    assert!(student(&results, "2")["flags"][0]["text"].to_string().contains("both downloads"));

    project.run(&["settle", "2", "--upload", "1"]).exits(0);
    project.grade("second");
    project.run(&["settle", "1", "--upload", "1"]).exits(0);
    let results = project.run(&["grade", "first", "--student", "1", "--json"]).exits(0).json();
    assert_eq!(totals(&results), [Some(10.0), Some(0.0), Some(0.0)]);
}

#[test]
fn choosing_an_earlier_upload_of_an_overlay_keeps_those_before_it() {
    let project = course(&policy("uploads = \"overlay\"\n"));
    let adder = "class Adder { static int add(int a, int b) { return a + b; } }";
    project.write(&format!("class/{}/Adder.java", EARLY.replace("23", "22")), adder);
    project.write(&format!("class/{EARLY}/Sum.java"), java_printing("Sum", "Adder.add(a, b)"));
    project.write(&format!("class/{LATE}/Sum.java"), wrong());
    project.write(&format!("{OVERRIDES}/1.toml"), "format = 1\nupload = \"2\"\n");
    assert_class(&project.grade("class"), &[("1", "right")]);
}

#[test]
#[ignore = "slow; run by .ci/steps/25-slow-tests.sh"]
fn downloads_that_give_uploads_one_name_are_weighed_in_either_order() {
    let project = course(&policy("cut_off = \"2020-01-23\"\n"));
    for (download, day) in [("in-time", 23), ("late", 25)] {
        let folder = format!("{download}/Lab/Ames, Ann(ann)");
        project.write(&format!("{folder}/timestamp.txt"), format!("2020-01-{day}T12:00:00Z"));
        project.write(&format!("{folder}/Submission attachment(s)/Sum.java"), right());
    }
    for [first, second] in [["in-time", "late"], ["late", "in-time"]] {
        project.run(&["grade", first, "--afresh"]).exits(0);
        let results = project.grade(second);
        let ann = student(&results, "ann");
        assert_eq!((&ann["total"], &ann["flags"][0]["kind"]), (&Value::Null, &"lateness".into()));
        // The same files again were displaced too; now they differ.
        project.write("late/Lab/Ames, Ann(ann)/Submission attachment(s)/Sum.java", wrong());
    }
}
