//! Whole downloads, with a row for each way in which an LMS builds a name.

use jiff::tz::TimeZone;

use super::{Upload, recognise};
use crate::prelude::*;
use crate::unpack::Node;

/// Each row is a download's files, as `PATH` or `PATH=TEXT`, and what it is read as.
#[track_caller]
fn assert_read(layout: &str, rows: &[(&[&str], &str)]) {
    for (files, expected) in rows {
        let folder = tempfile::tempdir().unwrap();
        for file in *files {
            let (name, text) = file.split_once('=').unwrap_or((file, "text"));
            let path = folder.path().join(name);
            let parent = if name.ends_with('/') { &path } else { path.parent().unwrap() };
            std::fs::create_dir_all(parent).unwrap();
            if !name.ends_with('/') {
                std::fs::write(path, text).unwrap();
            }
        }
        let top = Node::folder(folder.path().to_owned(), Vec::new());
        let found = recognise(&top, &top.children().unwrap(), &TimeZone::UTC);
        let read = found.filter(|(lms, _)| lms.id == layout).map(|(_, listing)| {
            let strays = listing.unmatched.iter().map(|(node, _)| format!("stray {}", node.name()));
            listing.uploads.values().map(describe).chain(strays).join("; ")
        });
        assert_eq!(read.as_deref().unwrap_or("another layout"), *expected, "{files:#?}");
    }
}

fn describe(Upload { identity, parts, typed, doubt }: &Upload) -> String {
    let mut words = vec![identity.id.with_name(identity.name.as_deref())];
    words.extend(identity.aliases.iter().chain(&identity.username).map(|it| format!("={it}")));
    words.extend(identity.other_readings.iter().map(|it| format!("or {}", it.id)));
    words.extend(identity.members.iter().map(|it| format!("+{}", it.id)));
    words.extend(identity.submitted.map(|time| time.strftime("%d/%H:%M").to_string()));
    let marks =
        [(identity.is_group, "group"), (identity.flagged_late, "late"), (doubt.is_some(), "doubt")];
    words.extend(marks.iter().filter(|(is_set, _)| *is_set).map(|(_, word)| word.to_string()));
    for (node, under) in parts {
        words.push(if node.is_folder { format!("{}/", node.name()) } else { under.clone() });
    }
    words.extend(typed.iter().map(|(_, under)| format!("typed:{under}")));
    words.join(" ")
}

#[test]
fn canvas_assignments() {
    assert_read(
        "canvas",
        &[
            (&["amesann_501_9001_A.x"], "501 (amesann) A.x"),
            (&["amesann_LATE_501_9001_1_A.x"], "501 (amesann) late 1_A.x"),
            (&["ames--ann_late_501_9001_A.x"], "501 (ames--ann) late A.x"),
            (&["a_501_text.html"], "501 (a) typed:text.html"),
            (&["a_LATE_501_link.html"], "501 (a) late typed:link.html"),
            (&["_501_9001_A.x", "7_502_9002_A.x"], "501 A.x; 502 (7) A.x"),
            (&["anon_k3Zq9_9001_1_A.x"], "k3Zq9 1_A.x"),
            (&["LATE_anon_k3Zq9_9001_A.x"], "k3Zq9 late A.x"),
            (&["LATE_anon_k3Zq9_text.html"], "k3Zq9 late typed:text.html"),
            (&["anon_23456_9001_A.x"], "anon_23456 A.x"),
            (&["anon_501_9001_A.x"], "501 (anon) A.x"),
            (&["anon_squad_501_9001_A.x", "b_502_9002_A.x"], "501 (anon_squad) A.x; 502 (b) A.x"),
            (&["a_501_9001_question_1_2_A.x"], "501 (a) question_1_2_A.x"),
            (&["a_501_9001_p1.zip", "a_501_9002_p2.zip"], "501 (a) p1.zip p2.zip"),
            (&["lab_2024_10_15_a.zip", "lab_2024_10_16_b.zip"], "another layout"),
        ],
    );
}

#[test]
fn canvas_names_with_two_readings() {
    assert_read(
        "canvas",
        &[
            (&["t_1_LATE_501_9001_A.x"], "501 (t_1) late A.x"),
            (&["t_01_501_9001_A.x"], "501 (t_01) A.x"),
            (&["a_501_9001_01_A.x"], "501 (a) 01_A.x"),
            (&["t_1_501_9001_A.x", "t_1_501_9002_B.x"], "501 (t_1) A.x B.x"),
            (&["a_5_901_9001_A.x", "a_5_902_9002_B.x"], "5 (a) 9001_A.x 9002_B.x"),
            (&["r_1_501_9001_A.x", "s_1_502_9002_A.x"], "501 (r_1) A.x; 502 (s_1) A.x"),
            (&["a_1_901_1_A.x", "b_2_902_1_A.x"], "1 (a) 1_A.x; 2 (b) 1_A.x"),
            (
                &["t_1_501_9001_A.x", "t_2_502_text.html"],
                "501 (t_1) A.x; 502 (t_2) typed:text.html",
            ),
            (
                &["cs_101_50001_900001_A.x", "b_50002_900002_A.x"],
                "50001 (cs_101) A.x; 50002 (b) A.x",
            ),
            (&["a_501_9001_20261234_A.x", "b_502_9002_A.x"], "501 (a) 20261234_A.x; 502 (b) A.x"),
            (&["t_1_501_9001_A.x"], "501 (t_1) or 1 A.x"),
            (&["a_501_9001_20261234_A.x"], "501 (a) or 9001 20261234_A.x"),
        ],
    );
}

#[test]
fn canvas_quizzes() {
    assert_read(
        "canvas",
        &[
            (&["ek_ann407_question_88_77_1_A.x"], "407 (ek_ann) or 7 1_A.x"),
            (&["_7_question_88_77_A.x"], "7 A.x"),
            (&["a-1-b7_question_88_77_A.x"], "7 (a-1-b) A.x"),
            (
                &["a7_question_88_77_A.x", "a7_question_89_78_A.x"],
                "7 (a) question-88/A.x question-89/A.x",
            ),
            (
                &["a7_question_88_77_A.x", "b_502_9002_A.x"],
                "502 (b) A.x; stray a7_question_88_77_A.x",
            ),
        ],
    );
}

#[test]
fn moodle() {
    assert_read(
        "moodle",
        &[
            (&["A B_1_assignsubmission_file_A_2.x"], "1 (A B) A_2.x"),
            (&["A_1_assignsubmission_file/s/A.x"], "1 (A) A_1_assignsubmission_file/"),
            (&["A_1_assignsubmission_file_/A.x"], "1 (A) A_1_assignsubmission_file_/"),
            (&["A_1_assignsubmission_onlinetext_t.html"], "1 (A) typed:t.html"),
            (&["Participant_1_assignsubmission_file_A.x"], "1 A.x"),
            (&["Tn_1_assignsubmission_file_A.x", "Tn_2_assignsubmission_file_A.x"], "1 A.x; 2 A.x"),
            (&["Team 4_12_assignsubmission_file_A.x"], "12 (Team 4) A.x"),
            (&["Default 2_assignsubmission_file_A.x"], "Default 2 (Default 2) group A.x"),
            (&["Red-A B_1_assignsubmission_file_A.x"], "1 (Red-A B) A.x"),
            (&["Red-Participant_1_assignsubmission_file_A.x"], "1 A.x"),
            (
                &["A_1_assignsubmission_file_A.x", "A_1_assignfeedback_file_A.x"],
                "1 (A) A.x; stray A_1_assignfeedback_file_A.x",
            ),
        ],
    );
}

#[test]
fn sakai_students() {
    let sheet = |rows: &str| format!("grades.csv=Lab,SCORE\n\"\"\nA,ID,N,P,note,D,R,Notes\n{rows}");
    assert_read(
        "sakai",
        &[
            (&["Cher,(c)/Submission attachment(s)/A.x"], "c (Cher,) Submission attachment(s)/"),
            (&["A, B(a); C, D(c)_Submission attachment(s)_A.x"], "c (A, B(a); C, D) +a +c A.x"),
            (&["A, B(a_b)__submissionText.html"], "a_b (A, B) typed:submissionText.html"),
            (&["A, B(a)/Submission attachment(s)/attached_URL_0"], "a (A, B) typed:link.html"),
            (&["A, B(a)_Submission attachment(s)_attached_URL_0"], "a (A, B) typed:link.html"),
            (&["77 anonymous_Submission attachment(s)_A.x"], "77 anonymous A.x"),
            (&["aa11-bb22 anónimo_Adjuntos del envío_A.x"], "aa11-bb22 anónimo A.x"),
            (&["aa11-bb22 匿名/提交作业的附件/A.x"], "aa11-bb22 匿名 提交作业的附件/"),
            (
                &["E, Z(4f-2a)/X/A.x", &sheet("zoë,zoë,É,Z,,2026-01-10T10:00:00Z,Late,one,two")],
                "4f-2a (É, Z) =zoë 10/10:00 late X/",
            ),
            (&["A, B(a)/X/A.x", "Notas.html", &sheet("a,a,A,Late,,,")], "a (A, B) X/"),
        ],
    );
}

#[test]
fn sakai_groups() {
    let sheet = |rows: &str| format!("grades.csv=Lab;SCORE\n\"\"\nG;ID;U;note;D;R\n{rows}");
    assert_read(
        "sakai",
        &[
            (
                &["R (g)/X/A.x", "R (g)/members.txt=Andr&#233;, A(&#233;1); B,(b)"],
                "g (R) +é1 +b X/",
            ),
            (&["R (g)/X/A.x", &sheet("R;g;\"A B; C D (Di)\"")], "g (R) +A B +C D (Di) group X/"),
            (&["R/S (g)/X/A.x", &sheet("R/S;g;")], "g (S) group X/"),
            (
                &["R (g)/X/A.x", "S (h)/X/A.x", &sheet("R;g;A B\nS;h;\"A B; C\"")],
                "g (R) +A B of g group X/; h (S) +A B of h +C group X/",
            ),
        ],
    );
}

#[test]
fn what_sakai_or_the_instructor_added_is_not_the_students() {
    let sign = "Z, Z(z)_comments.txt";
    assert_read(
        "sakai",
        &[
            (&["A,(a)_Feedback Attachment(s)A.x", "A,(a)_Feedback Attachment(s)my_A.x"], ""),
            (&["A,(a)_Rubric.pdf", "B,(b)/Rúbrica.pdf", "B,(b)/comments.txt"], ""),
            (&["A,(a)/Geri Bildirim Ek(ler)i/A.x", "A,(a)/Odev teslim ek(ler)i/"], ""),
            (&["A,(a)_提交作业的附件_A.x", "A,(a)_反馈的附件my_A.x"], "a (A,) A.x"),
            (
                &[
                    "A,(a)/Piece(s) jointe(s) de la remise/A.x",
                    "A,(a)/Pièce(s) jointe(s) du commentaire/A.x",
                ],
                "a (A,) Piece(s) jointe(s) de la remise/",
            ),
            (&["A,(a)/Submission attachment(s)/", "A,(a)/Y/A.x"], "stray Y"),
            (
                &["A,(a)/Submission attachment(s)/A.x", "A,(a)/B.x"],
                "a (A,) Submission attachment(s)/; stray B.x",
            ),
            (&["A,(a)/Submission attachment(s)/", "A,(a)/B.x"], "a (A,) doubt B.x"),
            (&["A,(a)_X_A.x", "A,(a)_YA.x", sign], "a (A,) A.x"),
            (
                &["A,(a)_X_A.x", "B,(b)_Ymy_A.x", sign, "grades.csv"],
                "a (A,) doubt A.x; b (B,) doubt A.x",
            ),
            (&["A,(a)/X/A.x", "A,(a)/Y/", "grades.csv"], "a (A,) X/"),
            (&["A,(a)/X/A.x", "A,(a)/Y/A.x", "grades.csv"], "a (A,) doubt X/ Y/"),
        ],
    );
}

#[test]
fn brightspace_with_underscores() {
    assert_read(
        "brightspace",
        &[
            (&["5-9 - A01_Ann_Ames_Jan 23, 2026 926 PM_a_b.x"], "5 (Ann Ames) =A01 23/21:26 a_b.x"),
            (&["5-9 - Ann_Ames_23 ene 2026 926 PM_a.x"], "5 (Ann Ames) a.x"),
            (&["5-9 - a_b Ann Ames - Jan 23, 2026 926 PM - a.x"], "5 (Ann Ames) =a_b 23/21:26 a.x"),
        ],
    );
}

#[test]
fn blackboard() {
    let files = [
        "L1_a_attempt_2026-01-10-10-00-00.txt=Name: A (a)",
        "L2_a_attempt_2026-01-11-10-00-00_A.x",
    ];
    let expected = "a (A) 10/10:00 typed:receipt.txt; stray L2_a_attempt_2026-01-11-10-00-00_A.x";
    let team = ["L1_Red_attempt_2026-01-10-10-00-00.txt=Name: A (a)"];
    assert_read(
        "blackboard",
        &[(&files, expected), (&team, "Red (A) 10/10:00 group typed:receipt.txt")],
    );
}

#[test]
fn gradescope() {
    let metadata = |first: &str, second: &str| {
        format!("submission_metadata.yml=submission_1:\n{first}\nsubmission_2:\n{second}\n")
    };
    let with =
        |id: &str, email: &str| format!("  :submitters:\n  - :sid: {id}\n    :email: {email}");
    let history = format!("  :history:\n{}", "  - :output: 'never closed\n".repeat(100));
    let unnumbered = "  :submitters:\n  - :name: A\n  - :name: B";
    let (one, two) = ("submission_1/A.x", "submission_2/A.x");
    assert_read(
        "gradescope",
        &[
            (
                &[one, two, &metadata(&with("0", "a@x"), &with("0", "b@x"))],
                "a@x =a@x submission_1/; b@x =b@x submission_2/",
            ),
            (
                &[one, two, &metadata(&(history + &with("7", "a@x")), unnumbered)],
                "7 =a@x submission_1/; submission_2 (A, B) +A +B submission_2/",
            ),
            (
                &["submission_3/A.x", &metadata("", "")],
                "submission_3 submission_3/; stray submission_metadata.yml",
            ),
        ],
    );
}

#[test]
fn github_classroom() {
    let grades = |rows: &str| {
        format!(
            "g.csv=github_username;roster_identifier;student_repository_name;group_name\n{rows}"
        )
    };
    let clone = "l-r/.git/HEAD";
    assert_read(
        "git",
        &[
            (&[clone, &grades("gh;a@x;l-r;\ngh;a@x;l-r;")], "l-r (a@x) =a@x =gh l-r/"),
            (&[clone, &grades("a;;l-r;\n;b;l-r;")], "l-r +a +b group l-r/"),
            (&[clone, &grades(";;l-r;Red")], "l-r (Red) group l-r/"),
            (&[clone, "notes.csv=\"never closed"], "l-r l-r/; stray notes.csv"),
        ],
    );
}
