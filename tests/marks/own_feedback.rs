//! Each person's own feedback, in the results and in an LMS's archive.

use crate::common::Project;
use crate::support::*;

const CANVAS: &str = "Student,ID,SIS Login ID,Section,Lab (10)\n\
    \"Ames, Ann\",5001,ann,S,_\n\"Bell, Bob\",5002,bob,S,_\n\"Cole, Cy\",1,cy,S,_\n";
const SAKAI: &str = "Essay,SCORE\n\"\"\nDisplay ID,ID,Last Name,First Name,grade\n\
    ann,ann,Ames,Ann,_\nbob,bob,Bell,Bob,_\ncy,cy,Cole,Cy,_\n";

fn both_forms(project: &Project, id: &str) -> [String; 2] {
    ["html", "txt"].map(|form| project.read(&format!("results/feedback/{id}.{form}")))
}

#[track_caller]
fn assert_tells(forms: &[String], told: &[&str], untold: &[&str]) {
    for form in forms {
        let body = form.rsplit("</style>").next().unwrap();
        told.iter().for_each(|text| assert!(body.contains(text), "no {text:?} in\n{body}"));
        untold.iter().for_each(|text| assert!(!body.contains(text), "{text:?} in\n{body}"));
    }
}

/// Ann and Bob's work has 6.25, and Bob's own total is 2.75. Cy handed in nothing.
fn team() -> Project {
    let project = marked(&["team/a.txt"], &[]);
    project.write("roster.csv", "Student,Name\nann,Ann Ames\nbob,Bob Bell\ncy,Cy Cole\n");
    project.ok("marks members team ann bob");
    project.ok("marks roster roster.csv --zeros");
    project.ok("marks override team 6.25 --problem sum --reason 'sent by mail'");
    project.ok("marks override bob 2.75 --reason 'did less'");
    project
}

#[test]
fn members_and_absentees_each_get_their_own_total_and_reason() {
    let project = team();
    let of = |id| both_forms(&project, id);
    assert_tells(&of("ann"), &["Ann Ames (ann)", "6.25"], &["2.75", "did less", "Not handed in"]);
    assert_tells(&of("bob"), &["Bob Bell (bob)", "2.75", "did less"], &["Ann"]);
    assert!(of("bob")[1].contains("Your mark: 2.75 / 10"));
    assert!(of("cy")[1].contains("Your mark: 0 / 10\nHanded in nothing."));
    assert_tells(&of("team"), &["Given to each member"], &["2.75", "did less"]);

    project.ok("marks excuse bob --reason 'had the flu'");
    assert_tells(&of("bob"), &["Excused"], &["2.75", "flu"]);
    project.ok("marks excuse cy");
    assert_tells(&of("cy"), &["Cy Cole (cy)", "Excused"], &["anded in nothing"]);
    project.ok("marks members team ann");
    assert!(of("team")[1].contains("Your group's mark: 6.25 / 10"));

    project.write("roster.csv", "Student,Name\nann,Ann Ames\nbob,Bob Bell\n");
    project.ok("marks roster roster.csv");
    assert!(!project.path("results/feedback/cy.html").exists());
}

#[test]
fn an_archive_with_a_place_for_each_row_gives_everyone_their_own() {
    let project = team();
    assert_eq!(filled(&project, "sakai", SAKAI), "6.25,2.75,0");
    let archive = project.unzip("up-feedback.zip");
    for id in ["ann", "bob", "cy"] {
        let (_, page) = archive.iter().find(|(name, _)| name.contains(&format!("({id})"))).unwrap();
        assert_eq!(*page, both_forms(&project, id)[0]);
    }
}

#[test]
fn a_groups_one_place_holds_only_what_is_true_of_every_member() {
    let project = marked(&["amesandbell_5001_9001_a.txt"], &[]);
    project.write("book.csv", CANVAS.replace('_', "")).ok("marks roster book.csv");
    project.ok("marks members 5001 ann bob");
    project.ok("marks override 5001 6.25 --problem sum --reason 'sent by mail'");
    let shared = |marks: &str| {
        assert_eq!(filled(&project, "canvas", CANVAS), marks);
        let archive = project.unzip("up-feedback.zip");
        assert_eq!(archive.len(), 1);
        Vec::from_iter(archive.into_values())
    };
    let total = |mark| format!("class=\"total final\"><b>{mark}</b>");
    assert_tells(&shared("6.25,6.25,0"), &[&total("6.25")], &[]);

    project.ok("marks override 5002 2.75 --reason 'did less'");
    assert_tells(&shared("6.25,2.75,0"), &["each member"], &[&total("6.25"), "2.75", "did less"]);
    project.ok("marks override 5002 6.25 --reason 'on appeal'");
    assert_tells(&shared("6.25,6.25,0"), &[&total("6.25")], &["on appeal"]);
    project.ok("marks excuse 5002");
    assert_tells(&shared("6.25,EX,0"), &["each member"], &[&total("6.25"), "xcused"]);
}

#[test]
#[cfg(target_os = "linux")]
fn ids_that_differ_only_in_case_are_told_nothing_of_each_other() {
    let project = marked(&["Quill/a.txt", "quill/b.txt"], &[("Quill", 3), ("quill", 4)]);
    assert_tells(&both_forms(&project, "Quill"), &["Quill"], &["quill", "only in case"]);
    assert_tells(&both_forms(&project, "quill"), &["quill"], &["Quill", "only in case"]);
    assert!(project.of("Quill")["notes"].to_string().contains("apart from quill"));

    // As it seems where the file system ignores case.
    project.write("results/RUN.JSON", "").ok("report");
    let files = crate::common::workflow::files_in(&project.path("results/feedback"));
    let names = std::collections::BTreeSet::from_iter(files.keys().map(|it| it.to_lowercase()));
    assert_eq!((files.len(), names.len()), (4, 4), "{:?}", files.keys());
    for name in files.keys().filter_map(|name| name.strip_suffix(".html")) {
        assert!(project.read("results/report.html").contains(&format!("\"{name}\"")), "{name}");
    }
}
