//! Each LMS's download, zipped and unpacked.

use serde_json::{Value, json};

use crate::common::{Project, student};
use crate::packing::{Files, files, gzip, seven_z, tar, write_all, zip};
use crate::{assert_class, assert_each, course, policy, right, wrong};

/// Grades `files` as a zip, unpacked, and unpacked inside a wrapper. All must agree with
/// `expected`. Gives the saved record of the zip's run.
#[track_caller]
fn grade_each_way(layout: &str, files: &Files, expected: &[(&str, &str)]) -> Value {
    let project = course(&policy(""));
    project.write("download.zip", zip(files));
    write_all(&project, "wrapped/unpacked", files);
    for path in ["wrapped", "wrapped/unpacked", "download.zip"] {
        assert_class(
            &project.run(&["grade", path, "--json", "--afresh"]).exits(0).json(),
            expected,
        );
        assert_eq!(record(&project)["origins"][0]["layout"], layout);
    }
    record(&project)
}

fn record(project: &Project) -> Value {
    serde_json::from_str(&project.read("results/run.json")).unwrap()
}

/// Asserts the fields of `expected` in one student's identity.
#[track_caller]
fn assert_identity(record: &Value, id: &str, expected: Value) {
    let mut identities =
        record["students"].as_array().unwrap().iter().map(|each| &each["identity"]);
    let identity = identities.find(|identity| identity["id"] == id).unwrap();
    for (key, value) in expected.as_object().unwrap() {
        assert_eq!(&identity[key], value, "{key} of {identity:#}");
    }
}

#[test]
fn brightspace() {
    let download = files![
        "index.html" => "<html>",
        "11-900 - Same Name - Jan 23, 2020 1105 AM/Sum.java" => wrong(),
        "11-900 - Same Name - Jan 23, 2020 111 PM/lab.zip" => zip(&files!["Sum.java" => right()]),
        "12-900 - Same Name - 3 February, 2020 12_05 AM/Sum.java" => wrong(),
        "13-900 - Flat Double-Barrel- Jan 23, 2020 9:26 PM - Sum.java" => right(),
        "13-900 - Flat Double-Barrel- Jan 23, 2020 9:26 PM - read - me.txt" => "",
        "14-900 - B0014 - Has Number - Jan 23, 2020 926 PM - Sum.java" => right(),
        "stray/Sum.java" => right(),
    ];
    let expected = [("11", "right"), ("12", "wrong"), ("13", "right"), ("14", "right")];
    let record = grade_each_way("brightspace", &download, &expected);
    let entry = "11-900 - Same Name - Jan 23, 2020 111 PM";
    assert_identity(
        &record,
        "11",
        json!({"name": "Same Name", "submitted": "2020-01-23T17:11:00Z", "entry": entry}),
    );
    assert_identity(&record, "12", json!({"submitted": "2020-02-03T04:05:00Z", "username": null}));
    assert_identity(&record, "13", json!({"name": "Flat Double-Barrel"}));
    assert_identity(&record, "14", json!({"name": "Has Number", "username": "B0014"}));
    assert_eq!(record["origins"][0]["lms_assignment"], "900");
    assert_eq!(
        record["origins"][0]["unmatched"],
        json!(["stray: its name does not follow the download's pattern"])
    );
}

#[test]
fn a_split_brightspace_download_with_usernames() {
    let project = course("");
    let part = |folder: &str, code: String| zip(&files![format!("{folder}/Sum.java") => code]);
    project.write(
        "parts/Lab Download.zip",
        part("1-9 - first First Part - Jan 1, 2020 100 PM", right()),
    );
    project.write(
        "parts/Lab Download 2.zip",
        part("2-9 - s2 Second Part - Jan 1, 2020 100 PM", wrong()),
    );
    assert_class(&project.grade("parts"), &[("1", "right"), ("2", "wrong")]);
    assert_identity(&record(&project), "1", json!({"name": "First Part", "username": "first"}));
}

#[test]
fn sakai() {
    let grades = "\u{FEFF}\"Lab 1\";\"SCORE_GRADE_TYPE\"\r\n\"\"\r\n\
        \"Display ID\";\"ID\";\"Last Name\";\"First Name\";\"grade\";\"Submission date\";\"Late submission\"\r\n\
        \"ac1\";\"ac1\";\"Accént\";\"Has\";\"\";\"\";\"Late\"\r\n\
        \"fl1\";\"fl1\";\"File\";\"Flat\";\"\";\"2020-02-01T01:00:00Z\";\"On time\"\r\n";
    let download = files![
        "Lab 1/grades.csv" => grades,
        "Lab 1/Accent, Has(ac1)/timestamp.txt" => "2020-01-31T20:58:07.5Z",
        "Lab 1/Accent, Has(ac1)/Submission attachment(s)/Lab+1.zip" => zip(&files!["Sum.java" => wrong()]),
        "Lab 1/Accent, Has(ac1)/Feedback Attachment(s)/Sum.java" => right(),
        "Lab 1/Absent, Is(ab1)/comments.txt" => "",
        "Lab 1/Absent, Is(ab1)/Absent, Is(ab1)_submissionText.html" => "<p>&nbsp;</p>",
        "Lab 1/Absent, Is(ab1)/Feedback Attachment(s)/Sum.java" => right(),
        "Lab 1/File, Flat(fl1)_Submission attachment(s)_Sum.java" => right(),
        "Lab 1/File, Flat(fl1)_comments.txt" => "",
        "Lab 1/Link, Typed(ty1)/Link, Typed(ty1)_submissionText.html" => "<p>It is in my repository</p>",
        "Lab 1/Team 4 (g4)/members.txt" => "One, Member(m1); Two, Member(m2)",
        "Lab 1/Team 4 (g4)/timestamp.txt" => "20200131205807123",
        "Lab 1/Team 4 (g4)/Pièces jointes/Sum.java" => right(),
        "Lab 1/77 anonymous/Submission attachment(s)/Sum.java" => right(),
    ];
    let expected = [
        ("77 anonymous", "right"),
        ("ac1", "wrong"),
        ("fl1", "right"),
        ("g4", "right"),
        ("ty1", "needs-attention"),
    ];
    let record = grade_each_way("sakai", &download, &expected);
    assert_identity(
        &record,
        "ac1",
        json!({"name": "Accént, Has", "submitted": "2020-01-31T20:58:07.5Z", "flagged_late": true, "entry": "Lab 1/Accent, Has(ac1)"}),
    );
    assert_identity(&record, "fl1", json!({"submitted": "2020-02-01T01:00:00Z"}));
    let members = json!([{"id": "m1", "name": "One, Member"}, {"id": "m2", "name": "Two, Member"}]);
    assert_identity(
        &record,
        "g4",
        json!({"members": members, "submitted": "2020-01-31T20:58:07Z"}),
    );
    assert_eq!(record["origins"][0]["lms_assignment"], "Lab 1");
    assert_eq!(record["origins"][0]["unmatched"], json!([]));
}

#[test]
fn canvas() {
    let download = files![
        "anon_k3Zq9_700_Sum.java" => right(),
        "namesame_21_701_Sum-1.java" => right(),
        "namesame_21_702_1_2_notes.txt" => "",
        "namesame_LATE_22_703_lab-1.tar.gz" => gzip(&tar(&files!["Sum.java" => wrong()])),
        "typed_23_link.html" => "<a href=\"repository\">",
    ];
    let expected =
        [("21", "right"), ("22", "wrong"), ("23", "needs-attention"), ("k3Zq9", "right")];
    let record = grade_each_way("canvas", &download, &expected);
    assert_identity(
        &record,
        "22",
        json!({"name": "namesame", "flagged_late": true, "submitted": null}),
    );
}

#[test]
fn moodle() {
    let download = files![
        "Same Name_31_assignsubmission_file/Sum.java" => right(),
        "Same Name_31_assignsubmission_onlinetext/onlinetext.html" => "See the file",
        "Same Name_32_assignsubmission_file_/Sum.java" => wrong(),
        "Participant_33_assignsubmission_file_Sum.java" => right(),
    ];
    let record =
        grade_each_way("moodle", &download, &[("31", "right"), ("32", "wrong"), ("33", "right")]);
    assert_identity(&record, "32", json!({"name": "Same Name"}));
    assert_identity(&record, "33", json!({"name": null}));
}

#[test]
fn blackboard() {
    let attempt = "Lab_1_two_tries_attempt_2020-01-23-21-26-07";
    let receipt = format!(
        "Name: Two Tries (two_tries)\r\nAssignment: Lab_1\r\n\r\nFiles:\r\n\
         \tOriginal filename: Sum.java\r\n\tFilename: {attempt}_S%75m.txt\r\n"
    );
    let download = files![
        "Lab_1_two_tries_attempt_2020-01-22-09-00-00_Sum.java" => wrong(),
        format!("{attempt}.txt") => receipt,
        format!("{attempt}_S%75m.txt") => right(),
        "Lab_1_no_receipt_attempt_2020-01-22-09-00-00_Sum.java" => wrong(),
    ];
    let record =
        grade_each_way("blackboard", &download, &[("no_receipt", "wrong"), ("two_tries", "right")]);
    assert_identity(
        &record,
        "two_tries",
        json!({"name": "Two Tries", "submitted": "2020-01-24T01:26:07Z"}),
    );
}

#[test]
fn gradescope() {
    let metadata = "\
---
submission_1:
  :submitters:
  - :name: 'O''Quote'
    :sid: '0041'
    :email: quote@example.edu
  :created_at: 2020-01-24 01:26:07.000000000 Z
  :output: 'Ruby ends this at the margin

'
  :history:
  - :submitters:
    - :name: Earlier
    :created_at: 2019-01-01 00:00:00.000000000 Z
...
submission_2:
  :submitters:
  - :name: One
    :sid: 42
  - :name: Two
    :email: two@example.edu
";
    let download = files![
        "assignment_5_export/submission_metadata.yml" => metadata,
        "assignment_5_export/submission_1/Sum.java" => right(),
        "assignment_5_export/submission_2/Sum.java" => wrong(),
    ];
    let record =
        grade_each_way("gradescope", &download, &[("0041", "right"), ("submission_2", "wrong")]);
    assert_identity(
        &record,
        "0041",
        json!({"name": "O'Quote", "submitted": "2020-01-24T01:26:07Z"}),
    );
    let members = json!([{"id": "42", "name": "One"}, {"id": "two@example.edu", "name": "Two"}]);
    assert_identity(&record, "submission_2", json!({"members": members}));
}

#[test]
#[ignore = "slow; run by .ci/steps/25-slow-tests.sh"]
fn git_clones() {
    let download = files![
        "lab-submissions/grades.csv" => "github_username,roster_identifier,student_repository_name,submission_timestamp\n\
                                         listed,Is Listed,lab-listed,2020-01-24 01:26:07 UTC\n",
        "lab-submissions/lab-listed/.git/HEAD" => "",
        "lab-submissions/lab-listed/Sum.java" => right(),
        "lab-submissions/lab-not-listed/.git/HEAD" => "",
        "lab-submissions/lab-not-listed/Sum.java" => wrong(),
    ];
    let record =
        grade_each_way("git", &download, &[("lab-listed", "right"), ("lab-not-listed", "wrong")]);
    assert_identity(
        &record,
        "lab-listed",
        json!({"name": "Is Listed", "submitted": "2020-01-24T01:26:07Z"}),
    );
    assert_identity(
        &record,
        "lab-not-listed",
        json!({"username": "not-listed", "submitted": null}),
    );
}

#[test]
fn a_plain_class_may_be_packed_and_may_resemble_an_lms() {
    let project = course("");
    let class = files![
        "class/lab_2024_1_first.zip" => zip(&files!["Sum.java" => right()]),
        "class/lab_2024_1_second.zip" => zip(&files!["Sum.java" => wrong()]),
        "class/third (late)/Sum.java" => right(),
    ];
    let expected =
        [("lab_2024_1_first", "right"), ("lab_2024_1_second", "wrong"), ("third (late)", "right")];
    for packed in [zip(&class), gzip(&tar(&class)), seven_z(&class, None)] {
        assert_class(&project.write("packed", packed).grade("packed"), &expected);
    }
}

#[test]
fn the_flag_overrides_the_shape() {
    let project = course("");
    project.write("class/A_1_assignsubmission_file/Sum.java", right());
    let results = project.run(&["grade", "class", "--lms", "folders", "--json"]).exits(0).json();
    assert_class(&results, &[("A_1_assignsubmission_file", "right")]);
    project.run(&["grade", "class", "--lms", "canvas"]).exits(2).says("read as a canvas download");
}

#[test]
fn entries_with_like_ids_are_never_merged_or_dropped() {
    let project = course("");
    let class = files![
        "differ/Sum.java" => right(),
        "differ.zip" => zip(&files!["Sum.java" => wrong()]),
        "loose.java" => right(),
        "unpacked/Sum.java" => right(),
        "unpacked.zip" => zip(&files!["Sum.java" => right()]),
        "Unpacked/Sum.java" => wrong(),
    ];
    let results = project.write("class.zip", zip(&class)).grade("class.zip");
    assert_each(
        &results,
        &[
            ("Unpacked", "wrong", "differs only in case"),
            (
                "differ",
                "needs-attention",
                "(1) differ, (2) differ.zip|grader settle differ --upload",
            ),
            ("unpacked", "right", "differs only in case"),
        ],
    );
    assert_eq!(student(&results, "differ")["automatic"], Value::Null);
    project.run(&["report"]).exits(0).says("loose.java: it is neither a folder nor an archive");
}

#[test]
fn a_path_that_is_no_class_is_refused_with_the_reason() {
    let project = course("");
    let whole = zip(&files!["a/Sum.java" => right()]);
    let paths = files![
        "one/Sum.java" => right(),
        "project/src/Sum.java" => right(),
        "one.zip" => zip(&files!["Sum.java" => right()]),
        "short.zip" => whole[..whole.len() / 2],
        "page.zip" => "<html>Please log in</html>",
        "empty/.DS_Store" => "",
    ];
    write_all(&project, ".", &paths);
    for (path, reason) in [
        ("one", "try `grader check one`"),
        ("one/Sum.java", "one submission"),
        ("project", "one submission"),
        ("one.zip", "one submission"),
        ("short.zip", "short.zip is damaged or cut short"),
        ("page.zip", "is not a zip"),
        ("empty", "it is empty"),
        ("absent", "absent: there is no such file"),
    ] {
        project.run(&["grade", path]).exits(2).says(reason);
    }
    assert!(!project.path("results/run.json").exists());
}

#[test]
fn sakai_work_that_was_unpacked_beside_the_attachments_is_no_zero() {
    let project = course("");
    let class = files![
        "Ames, A(a)/Submission attachment(s)/Sum.java" => "broken",
        "Ames, A(a)/src/Sum.java" => right(),
        "Bell, B(b)/src/Sum.java" => right(),
        "Cole, C(c)/Submission attachment(s)/notes.txt" => "See the code.",
        "Cole, C(c)/Sum.java" => right(),
    ];
    write_all(&project, "class", &class);
    let expected = [("a", "compile-error"), ("b", "needs-attention"), ("c", "needs-attention")];
    assert_class(&project.grade("class"), &expected);
}
