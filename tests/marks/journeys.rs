//! The whole path, from a download to the files that go back. Totals are worked out by hand.

use crate::common::Project;
use crate::support::*;

/// A course in which the test `small` wrongly expects 4, so that everybody fails it.
fn course() -> Project {
    let project = Project::sum(&format!("{BY_HAND}{TORONTO_DEADLINE}"));
    project.write("suite/small.out", "4\n");
    project
}

#[test]
fn from_a_brightspace_download_to_its_upload_files() {
    let project = course();
    let uploads = [
        ("101-9 - Early Right - Jan 28, 2027 926 PM", RIGHT),
        ("102-9 - Laté Partial - Jan 30, 2027 505 PM", THREE_OF_FOUR),
        ("103-9 - Same Name - Jan 31, 2027 111 PM", RIGHT),
        ("104-9 - Same Name - Jan 29, 2027 405 PM", BROKEN),
        ("105-9 - Not Marked - Jan 28, 2027 100 PM", RIGHT),
    ];
    let files = uploads.map(|(folder, sum)| (format!("{folder}/Sum.java"), program(sum)));
    project.zip("download.zip", &files);
    project.ok("grade download.zip");
    assert_eq!(project.of("101")["automatic"], 7.5);
    assert_eq!(project.total("101"), None);

    project.ok("marks rubric add quality 'Unclear names' --deduct 1 --id names");
    project.ok("marks deduct 101 sum.quality names");
    project.ok("marks comment 101 'Close the scanner' --part sum.quality --deduct 0.25 --file Sum.java --line 6");
    project.ok("marks comment 101 'ask about this in the lab' --private");
    project
        .write("sheet.csv", "Student;Sum.Quality;Clarity\n101;;4\n102;5,5;3\n103;6;2,5\n104;;1\n");
    project.ok("marks import sheet.csv");
    project
        .ok("marks rubric edit names --deduct 1.5")
        .says("101 (Early Right): total 16.25 → 15.75");
    project.ok("marks extend 103 '2027-01-31 14:00' --reason illness").says("total 12.8 → 16");

    project.write("suite/small.out", "3\n");
    (project.ok("grade download.zip"))
        .says("101 (Early Right): total 15.75 → 18.25")
        .says("sum 7.5 → 10: the suite changed; small: wrong-output → passed")
        .never_says("104 (Same Name): total");

    let gradebook = |marks: [&str; 6]| {
        let rows = [
            "#B01,#eright,Right,Early",
            "#B02,#lpartial,Partial,Late",
            "#B03,#sname,Name,Same",
            "#B04,#sname2,Name,Same",
            "#B05,#nmarked,Marked,Not",
            "#B06,#absent,Absent,Always",
        ];
        let rows = rows.iter().zip(marks).map(|(who, mark)| format!("{who},7,{mark},#\r\n"));
        "\u{FEFF}OrgDefinedId,Username,Last Name,First Name,Quiz Points Grade <Numeric MaxPoints:10>,\
         Lab Points Grade <Numeric MaxPoints:20 Category:Labs>,End-of-Line Indicator\r\n"
            .to_owned() + &rows.collect::<String>()
    };
    project.write("grades.csv", gradebook(["", "", "", "", "11", ""]));
    let export = "export --to brightspace --gradebook grades.csv --output upload.csv";
    (project.ok(export))
        .says("103 (Same Name): a namesake, who may be sname or sname2")
        .says("105 (Not Marked): sum.quality, clarity not yet marked")
        .says("absent (Always Absent): handed in nothing");
    // 101: 10 + (6 - 1.5 - 0.25) + 4. 102: (7.5 + 5.5 + 3) less 20% for 25 hours.
    assert_eq!(project.read("upload.csv"), gradebook(["18.25", "12.8", "", "", "11", ""]));

    project.ok(&format!("{export} --match 103=sname2"));
    project.ok(&format!("{export} --zeros"));
    // 103: 10 + 6 + 2.5, within the extension. 104: clarity alone, within the grace period.
    assert_eq!(project.read("upload.csv"), gradebook(["18.25", "12.8", "1", "18.5", "11", "0"]));
    assert_eq!(project.read("grades.csv"), gradebook(["", "", "", "", "11", ""]));

    let feedback = project.unzip("upload-feedback.zip");
    let expected = uploads[..4].iter().map(|(folder, _)| format!("{folder}/feedback.html"));
    assert_eq!(feedback.keys().cloned().collect::<Vec<_>>(), expected.collect::<Vec<_>>());
    let first = feedback.values().next().unwrap();
    assert!(first.contains("Close the scanner") && !first.contains("ask about this"));

    project.ok(&format!("{export} --bare"));
    let bare = "\u{FEFF}OrgDefinedId,Username,Lab Points Grade,End-of-Line Indicator\r\n\
        #B01,#eright,18.25,#\r\n#B02,#lpartial,12.8,#\r\n#B03,#sname,1,#\r\n#B04,#sname2,18.5,#\r\n";
    assert_eq!(project.read("upload.csv"), bare);

    let late = project.of("102");
    assert_eq!((&late["raw"], &late["penalty"]), (&16.into(), &3.2.into()));
    (project.ok("explain 102"))
        .says("negative: wrong-output")
        .says("2 days late at 10% each")
        .says(late["submission"].as_str().unwrap())
        .says(late["problems"][0]["suite"].as_str().unwrap())
        .says(late["problems"][0]["toolchain"].as_str().unwrap());
    project.ok("explain 'early right'").says("-1.5 Unclear names").never_says("ask about this");
}

#[test]
#[ignore = "slow; run by .ci/steps/40-marks.sh"]
fn from_a_sakai_download_to_its_upload_archive() {
    let project = course();
    let students = [
        ("Right, Early", "er01", RIGHT, "2027-01-29T20:58:07Z"),
        ("Partial, Late", "lp02", THREE_OF_FOUR, "2027-01-30T01:00:00Z"),
        ("Nocomments, Extended", "ex03", ONE_OF_FOUR, "2027-02-03T12:00:00Z"),
        ("Marked, Earlier", "me04", RIGHT, "2027-01-20T12:00:00Z"),
        ("Marked, Never", "mn05", RIGHT, "2027-01-20T12:00:00Z"),
    ];
    let grades = |marks: &[&str]| {
        let rows = students.iter().zip(marks).map(|((name, id, _, time), mark)| {
            let (last, first) = name.split_once(", ").unwrap();
            format!("\"{id}\";\"{id}\";\"{last}\";\"{first}\";\"{mark}\";\"{time}\";\"On time\"\n")
        });
        "\"Lab 1\";\"SCORE_GRADE_TYPE\"\n\"\"\n\"Display ID\";\"ID\";\"Last Name\";\"First Name\";\
         \"grade\";\"Submission date\";\"Late submission\"\n"
            .to_owned()
            + &rows.collect::<String>()
    };
    let mut files = vec![("Lab 1/grades.csv".to_owned(), grades(&["", "", "", "9,5", ""]))];
    for (name, id, sum, time) in students {
        let folder = format!("Lab 1/{name}({id})");
        files.push((format!("{folder}/Submission attachment(s)/Sum.java"), program(sum)));
        files.push((format!("{folder}/timestamp.txt"), time.to_owned()));
    }
    project.zip("download.zip", &files);
    project.ok("grade download.zip");

    project.ok("marks sheet --output sheet.csv");
    project.replace("sheet.csv", ",,,v", ",5,3.33,v");
    project.ok("marks import sheet.csv");
    project.ok("marks set me04 clarity --undo");
    project.ok("marks confirm mn05 clarity --undo");
    project.refused("marks confirm mn05 clarity --undo").says("no mark for clarity to undo");
    assert_eq!(project.total("ex03"), Some(0.0), "after the cut-off");
    project.ok("marks extend ex03 2027-02-03");

    project.write("suite/small.out", "3\n");
    project.ok("grade download.zip").says("total 15.83 → 18.33").says("tests 7.5 → 10");
    project.ok("export --to sakai --gradebook download.zip --output upload.zip");

    let upload = project.unzip("upload.zip");
    // er01: 10 + 8.33. lp02: (7.5 + 8.33) less 10% is 14.247. ex03: 2.5 + 8.33.
    // The mark that Sakai holds stays, and the blank that would erase one is left out.
    assert_eq!(upload["Lab 1/grades.csv"], grades(&["18,33", "14,25", "10,83", "9,5"]));
    let expected = [
        "Lab 1/Partial, Late(lp02)/Feedback Attachment(s)/feedback.html",
        "Lab 1/Right, Early(er01)/Feedback Attachment(s)/feedback.html",
        "Lab 1/Student(ex03)/Feedback Attachment(s)/feedback.html",
        "Lab 1/grades.csv",
    ];
    assert_eq!(upload.keys().collect::<Vec<_>>(), expected);
    assert!(upload[expected[0]].contains("14.25"));
    project.refused("export --to sakai --gradebook download.zip --output ./download.zip");
}
