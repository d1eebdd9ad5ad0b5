//! Work that is spread over uploads and downloads.

use crate::common::{rust_printing, student};
use crate::several_problems::{twice, two_problems};
use crate::{assert_class, assert_each, course, policy, right, wrong};

const EARLY: &str = "1-9 - Two Uploads - Jan 23, 2020 900 PM";
const LATE: &str = "1-9 - Two Uploads - Jan 24, 2020 900 PM";

#[test]
#[ignore = "slow; run by .ci/steps/25-slow-tests.sh"]
fn a_later_download_never_turns_earlier_work_into_a_zero() {
    let project = two_problems("");
    project.write(&format!("first/{EARLY}/Sum.java"), right());
    project.write(&format!("second/{LATE}/SumTwice.java"), twice());
    assert_class(&project.grade("first"), &[("1", "right missing")]);
    for download in ["second", "second", "first"] {
        assert_each(
            &project.grade(download),
            &[("1", "needs-attention right", "an earlier download")],
        );
    }
}

#[test]
#[ignore = "slow; run by .ci/steps/25-slow-tests.sh"]
fn a_chosen_upload_counts_however_the_download_is_named() {
    let project = course("");
    project.write(&format!("class/{EARLY}/Sum.java"), right());
    project.write(&format!("class/{LATE}/Sum.java"), wrong());
    project.grade("class");
    project.run(&["settle", "1", "--upload", "1"]).exits(0);
    assert_class(&project.grade("./class/"), &[("1", "right")]);
}

#[test]
fn a_patched_copy_of_earlier_work_is_not_graded_as_the_new() {
    let project = course("");
    project.write(&format!("class/{EARLY}/Sum.java"), "broken").write("mended/Sum.java", wrong());
    project.grade("class");
    project.run(&["settle", "1", "--patched", "mended"]).exits(0);
    project.write(&format!("class/{LATE}/Sum.java"), right());
    assert_each(&project.grade("class"), &[("1", "needs-attention", "is of earlier work")]);
}

#[test]
fn crates_in_separate_uploads_are_separate_programs() {
    for (rule, outcomes) in [("latest", "needs-attention right"), ("overlay", "right right")] {
        let project = two_problems(&format!("[assignments.lab]\nuploads = \"{rule}\"\n"));
        for (upload, name, answer) in [(EARLY, "sum", "a + b"), (LATE, "sum_twice", "2 * (a + b)")]
        {
            let manifest = format!("[package]\nname = \"{name}\"\nedition = \"2021\"\n");
            project.write(&format!("class/{upload}/Cargo.toml"), manifest);
            project.write(&format!("class/{upload}/src/main.rs"), rust_printing(answer));
        }
        assert_class(&project.grade("class"), &[("1", outcomes)]);
    }
}

#[test]
fn another_assignments_uploads_are_not_taken_for_this_ones() {
    let project = course("");
    let other = LATE.replace("1-9", "1-8");
    for folder in [
        format!("both/a/{EARLY}"),
        format!("both/b/{other}"),
        format!("mixed/{EARLY}"),
        format!("mixed/{other}"),
    ] {
        project.write(&format!("{folder}/notes.md"), "none");
    }
    project.run(&["grade", "both"]).exits(2).says("downloads of different assignments");
    project.run(&["grade", "mixed"]).exits(0).says("handed in for another assignment");
}

#[test]
fn a_clone_inside_a_students_folder_is_that_students() {
    let project = course("");
    project.write("class/cloned/project/.git/HEAD", "ref: refs/heads/main\n");
    project.write("class/cloned/project/Sum.java", right());
    assert_class(&project.grade("class"), &[("cloned", "right")]);
}

#[test]
fn a_date_that_cannot_be_read_withholds_a_total_that_depends_on_it() {
    let project = course(&policy("due = \"2020-01-23 23:59\"\nlate_penalty = 10\n"));
    project.write("class/1-9 - Otro Idioma - 30 ene 2020 926 PM/Sum.java", right());
    let results = project.grade("class");
    assert_eq!(student(&results, "1")["automatic"], 10);
    assert!(student(&results, "1")["total"].is_null());
}
