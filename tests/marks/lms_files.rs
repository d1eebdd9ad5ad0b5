//! The LMS's own files: their numbers, their size, and the names that feedback must have.

use crate::common::Project;
use crate::support::*;

#[test]
fn grouped_thousands_are_no_decimal_commas() {
    let project = marked(&["ann_1_9_a.txt"], &[]);
    project.ok("marks override 1 7.5 --reason given");
    let book = |maximum: &str, other: &str| {
        format!(
            "Student,ID,Section,Big (1),Lab (2)\nPoints Possible,,,{other},{maximum}\nAnn,1,S,,_\n"
        )
    };
    for (maximum, other, expected) in [
        ("10", "\"1,500\"", "7.5"),
        ("10", "\"1.500,00\"", "\"7,5\""),
        ("10.00", "\"1,5\"", "7.5"),
        ("\"10,00\"", "1.500", "\"7,5\""),
    ] {
        assert_eq!(filled(&project, "canvas", &book(maximum, other)), expected);
    }
    assert_eq!(filled(&project, "canvas", &book("10", "1.500").replace(',', ";")), "7,5");
    project.write("book.csv", book("\"1,500\"", ""));
    (project.refused("export --to canvas --gradebook book.csv --output up.csv --column Lab"))
        .says("--out-of 1500");
}

#[test]
fn a_zero_replaces_nothing_that_the_lms_holds() {
    let project = marked(&["ann/a.txt"], &[("ann", 7)]);
    let book = "Username,Lab [Total Pts: 10 Score] |6\nann,_\nbob,Needs Grading\ncy,_\n";
    assert_eq!(filled(&project, "blackboard", book), "7,0");
}

fn feedback_names(project: &Project) -> Vec<String> {
    project.unzip("up-feedback.zip").into_keys().collect()
}

#[test]
fn moodle_feedback_is_named_as_each_release_names_its_download() {
    let project = marked(
        &[
            "Red-A_1_assignsubmission_file_/a.txt",
            "B_2_assignsubmission_file_a.txt",
            "Default_assignsubmission_file/a.txt",
        ],
        &[("1", 1), ("2", 2), ("Default", 3)],
    );
    let book = "Identifier,Full name,Group,Grade\nP 1,A,Red,_\nP 2,B,,_\nP 3,C,Default,_\n";
    assert_eq!(filled(&project, "moodle", book), "1,2,3");
    assert_eq!(
        feedback_names(&project),
        ["B_2_assignsubmission_file_feedback.html", "Red-A_1_assignsubmission_file_/feedback.html"]
    );
}

#[test]
fn sakai_feedback_has_a_folder_that_its_upload_finds() {
    let book = "Lab,SCORE\n\"\"\nDisplay ID,ID,Last,First,grade,Date,Late,Notes\n\
        a-1 anónimo,a-1 anónimo,anónimo,anónimo,_,,,one,two\nt,t,timestamp,T,_,,,\n";
    let grades = format!("Lab/grades.csv={}", book.replace('_', ""));
    let project = marked(
        &["Lab/a-1 anónimo/X/a.txt", "Lab/timestamp, T(t)/X/a.txt", &grades],
        &[("a-1 anónimo", 1), ("t", 2)],
    );
    let export = "export --to sakai --gradebook download --output up.csv --feedback-folder Y";
    project.ok(export).says("2 marks to change");
    assert_eq!(
        feedback_names(&project),
        ["Lab/Student(t)/Y/feedback.html", "Lab/a-1 anónimo/Y/feedback.html", "Lab/grades.csv"]
    );
}

#[test]
fn attachments_that_may_be_the_instructors_are_withheld() {
    let project = marked(&["L/A,(a)/X/a.txt", "L/A,(a)/Y/a.txt", "L/grades.csv"], &[]);
    assert_eq!(project.total("a"), None);
    project.ok("explain a").says("which of X and Y holds the student's own files");
}

#[test]
fn no_file_of_the_lms_is_cut_short() {
    let entry = |id| format!("submission_{id}:\n  :submitters:\n  - :sid: s{id}\n  :results: ");
    let huge = format!("{}\n", "0".repeat(1 << 16)).repeat(1025);
    let project = marked(
        &[
            "submission_1/a.txt",
            "submission_2/a.txt",
            &format!("submission_metadata.yml={}{huge}{}", entry(1), entry(2)),
        ],
        &[],
    );
    assert_eq!(project.total("s2"), Some(0.0));

    project.write("other/A,(a)/Submission attachment(s)/a.txt", "");
    project.write("other/grades.csv", huge);
    project.refused("grade other").says("grades.csv is over the limit of 64 MiB");
    project.write("other/grades.csv", "L,SCORE\n\nDisplay ID,ID,L,F,grade\n\"a,a,A,B,\n");
    project.refused("grade other").says("grades.csv: row 4: a quotation mark is never closed");
}

#[test]
fn a_download_may_come_in_any_number_of_parts() {
    let files: Vec<_> =
        (1..=40).map(|id| format!("part{id}/{id}-9 - A B - Jan 1, 2026 100 PM/a.txt")).collect();
    let project = marked(&files.iter().map(String::as_str).collect::<Vec<_>>(), &[]);
    assert_eq!(project.total("40"), Some(0.0));
}
