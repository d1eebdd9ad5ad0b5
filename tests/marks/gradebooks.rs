//! Round trips through each LMS's gradebook, and their traps.

use crate::common::Project;
use crate::support::*;

fn download(settings: &str, files: &[(&str, &str)]) -> Project {
    let project = Project::sum(settings);
    let files: Vec<_> = files.iter().map(|(name, sum)| (name.to_string(), program(sum))).collect();
    project.zip("download.zip", &files);
    project.ok("grade download.zip");
    project
}

#[test]
#[ignore = "slow; run by .ci/steps/40-marks.sh"]
fn canvas_round_trip() {
    let settings = format!("[assignments.lab]\nproblems = [\"sum\"]\n{TORONTO_DEADLINE}");
    let project = download(
        &settings,
        &[
            ("rightearly_11_901_Sum.java", RIGHT),
            ("partiallate_LATE_12_902_Sum-1.java", THREE_OF_FOUR),
            ("excusedhere_13_903_Sum.java", RIGHT),
            ("excusedthere_14_904_Sum.java", RIGHT),
        ],
    );
    assert!(flags(&project.of("11")).is_empty(), "Canvas marks all late work");
    assert_eq!(project.total("12"), None, "late by an unknown time");
    project.ok("marks submitted 12 '2027-01-30 09:00'");
    project.ok("marks excuse 13");

    let gradebook = |[a, b, c]: [&str; 3]| {
        format!(
            "Student,ID,SIS User ID,SIS Login ID,Section,Essay (5520),Project 1 (5521),Current Score\n\
             ,,,,,,Manual Posting,\n    Points Possible,,,,,10.00,40.00,(read only)\n\
             \"Right, Early\",11,12,e,A,1.00,{a},3\n\"Partial, Late\",12,,l,A,,{b},\n\
             \"Here, Excused\",13,,h,A,,{c},\n\"There, Excused\",14,,t,A,,EX,\n=1+1,15,,n,A,,,"
        )
    };
    project.write("grades.csv", gradebook(["", "2.00", ""]));
    let export = "export --to canvas --gradebook grades.csv --output upload.csv";
    project.refused(export).says("choose with --column").says("Essay (5520)");
    project.refused(&format!("{export} --column 'project 1'")).says("--out-of 40");
    project.ok(&format!("{export} --column 'project 1' --out-of 40 --dry-run")).says("2.00 → 27");
    assert!(!project.path("upload.csv").exists());
    project
        .ok(&format!("{export} --column 'Project 1 (5521)' --out-of 40"))
        .says("excused in Canvas");
    assert_eq!(project.read("upload.csv"), gradebook(["40", "27", "EX"]));
    assert_eq!(
        project.unzip("upload-feedback.zip").keys().collect::<Vec<_>>(),
        ["partiallate_LATE_12_902_feedback.html", "rightearly_11_901_feedback.html"]
    );

    project.write("grades.csv", project.read("upload.csv"));
    project.ok(&format!("{export} --column 'Project 1' --out-of 40")).says("0 marks to change");
}

#[test]
fn moodle_round_trip_with_a_team() {
    let project = download(
        "",
        &[
            ("Solo Partial_701_assignsubmission_file/Sum.java", THREE_OF_FOUR),
            ("Locked Right_702_assignsubmission_file/Sum.java", RIGHT),
            ("Team 4_55_assignsubmission_file/Sum.java", ONE_OF_FOUR),
        ],
    );
    let worksheet = |solo: &str, team: &str| {
        format!(
            "\u{FEFF}Identifier,\"Full name\",Group,Grade,\"Maximum Grade\",\"Grade can be changed\",\
             \"Last modified (grade)\",\"Feedback comments\"\n\
             \"Participant 701\",\"Solo Partial\",,{solo},\"10,00\",Yes,-,\"Good,\nthanks\"\n\
             \"Participant 702\",\"Locked Right\",,,\"10,00\",No,-,\n\
             \"Participant 703\",\"First Member\",\"Team 4\",{team},\"10,00\",Yes,-,\n\
             \"Participant 704\",\"Second Member\",\"Team 4\",{team},\"10,00\",Yes,-,\n"
        )
    };
    project.write("grades.csv", worksheet("", ""));
    let export = "export --to moodle --gradebook grades.csv --output upload.csv";
    project.ok(export).says("locked in Moodle");
    assert_eq!(project.read("upload.csv"), worksheet("\"7,5\"", "\"2,5\""));
    assert_eq!(
        project.unzip("upload-feedback.zip").keys().collect::<Vec<_>>(),
        [
            "Solo Partial_701_assignsubmission_file/feedback.html",
            "Team 4_55_assignsubmission_file/feedback.html"
        ]
    );

    project.write("grades.csv", worksheet("", "").replace(" 70", " 80").replace("Team 4", ""));
    project.refused(export).says("none of its students");

    let translated = |mark: &str| {
        format!("ID;Name;Bewertung;Bestwertung\nTeilnehmer/in701;Solo Partial;{mark};10,00\n")
    };
    project.write("grades.csv", translated(""));
    project.ok(&format!("{export} --column Bewertung"));
    assert_eq!(project.read("upload.csv"), translated("7,5"));
}

#[test]
fn blackboard_round_trip_in_utf16() {
    let project = download(
        "",
        &[
            ("Lab 1_partial_attempt_2027-01-23-21-26-07_Sum.java", THREE_OF_FOUR),
            ("Lab 1_gone_attempt_2027-01-23-21-26-07_Sum.java", RIGHT),
        ],
    );
    let gradebook = |mark: &str| {
        utf16(&format!(
            "\"Last Name\"\t\"First Name\"\t\"Username\"\t\"Lab 1 [Total Pts: 10 Score] |664201\"\t\
             \"Lab 10 [Total Pts: 5 Score] |664202\"\r\n\"Partiál\"\t\"P\"\t\"Partial\"\t\"{mark}\"\t\"\"\r\n\
             \"Absent\"\t\"A\"\t\"absent\"\t\"\"\t\"4.00\"\r\n"
        ))
    };
    project.write("grades.xls", gradebook("Needs Grading"));
    (project.ok("export --to blackboard --gradebook grades.xls --output upload.xls --zeros"))
        .says("gone: not in this gradebook")
        .says("handed in nothing, unless submission gone is theirs");
    assert_eq!(project.bytes("upload.xls"), gradebook("7.5"));
}

#[test]
fn a_sakai_group_has_one_row_and_its_members_share_the_mark() {
    let project = Project::sum("");
    let grades = |mark: &str| {
        format!(
            "Lab,SCORE_GRADE_TYPE\n\"\"\nGroup,ID,Users,grade,Submission date,Late submission\nTeam 4,g4,\"a;b\",{mark},,\n"
        )
    };
    project.write("download/Lab/grades.csv", grades(""));
    project.write("download/Lab/Team 4 (g4)/members.txt", "One, Member(m1); Two, Member(m2)");
    project.write(
        "download/Lab/Team 4 (g4)/Submission attachment(s)/Sum.java",
        program(THREE_OF_FOUR),
    );
    project.ok("grade download");
    project.ok("marks override m2 5 --reason 'did less'");
    let totals: Vec<_> = (project.of("g4")["members"].as_array().unwrap().iter())
        .map(|member| (member["id"].as_str().unwrap().to_owned(), member["total"].as_f64()))
        .collect();
    assert_eq!(totals, [("m1".to_owned(), Some(7.5)), ("m2".to_owned(), Some(5.0))]);

    (project.ok("export --to sakai --gradebook download --output upload.csv"))
        .says("m2 has a mark of their own");
    assert_eq!(project.read("upload.csv"), grades("7.5"));
    let feedback = project.unzip("upload-feedback.zip");
    assert!(feedback.contains_key("Lab/Team 4 (g4)/Feedback Attachment(s)/feedback.html"));
}

#[test]
fn a_gradebook_that_cannot_be_meant_is_refused_and_nothing_is_written() {
    let project = graded("[assignments.lab]\nproblems = [\"sum\"]\n");
    let canvas = "Student,ID,SIS Login ID,Section,Lab (1)\nR,7,right,A,\n";
    for (lms, file, cause) in [
        ("moodle", canvas, "it looks like Canvas's"),
        ("canvas", "", "not a Canvas gradebook"),
        ("canvas", "Student,ID,Section,Lab (1)\nSomeone Else,7,A,\n", "none of its students"),
        ("canvas", "Student,ID,Section,Lab\nR,right,A,\n", "no column for a mark"),
        ("canvas", "Student,ID,Section,Lab (1)\n\"R,right,A,\n", "row 2: a quotation mark"),
        ("canvas", "Student,ID,Section,Lab (1)\nR,right,A,B,5\n", "row 2 has more cells"),
        ("canvas", "PK\u{3}\u{4}", "save it as CSV"),
        ("sakai", "Display ID,ID,Last Name,First Name,grade\nright,right,R,R,\n", "the third"),
        ("sakai", "Lab,LETTER_GRADE_TYPE\n\nDisplay ID,ID,L,F,grade\nright,right,R,R,\n", "points"),
    ] {
        project.write("grades.csv", file);
        project
            .refused(&format!("export --to {lms} --gradebook grades.csv --output up.csv"))
            .says(cause);
        assert!(!project.path("up.csv").exists());
    }
    project.write("grades.csv", canvas);
    project.refused("export --to canvas --gradebook grades.csv --output class/../grades.csv");
    assert_eq!(project.read("grades.csv"), canvas);
}
