//! Whose mark it is: groups, numbers that only look alike, and zeros.

use crate::support::*;

const CANVAS: &str = "Student,ID,SIS Login ID,Section,Lab (7)\n\
    \"Ames, Ann\",5001,ann,S,_\n\"Bell, Bob\",5002,bob,S,_\n\"Cole, Cy\",1,cy,S,_\n";

#[test]
fn zeros_wait_for_the_members_of_a_canvas_group() {
    let project = marked(&["amesandbell_5001_9001_a.txt"], &[("5001", 7)]);
    assert_eq!(filled(&project, "canvas", CANVAS), "7,,");
    project.write("ids.csv", "student\n5001\n5002\n");
    project.ok("marks roster ids.csv");
    assert_eq!(filled(&project, "canvas", CANVAS), "7,,", "a list without names hides nothing");
    project.ok("marks roster book.csv --zeros").says("5001 may be a group's work");
    project.ok("marks members 5001 ann bob");
    assert_eq!(filled(&project, "canvas", CANVAS), "7,7,0");

    let project = marked(&["amesann_5001_9001_a.txt"], &[("5001", 7)]);
    assert_eq!(filled(&project, "canvas", CANVAS), "7,0,0");
}

#[test]
fn a_canvas_name_with_two_readings_is_checked_against_the_gradebook() {
    let project = marked(&["team_1_5001_9001_a.txt"], &[("5001", 7)]);
    assert_eq!(flags(&project.of("5001")), ["roster"]);
    assert_eq!(filled(&project, "canvas", CANVAS), ",,");
    assert_eq!(filled(&project, "canvas", &CANVAS.replace(",1,", ",5003,")), "7,,");
    let feedback = project.unzip("up-feedback.zip");
    assert_eq!(feedback.keys().collect::<Vec<_>>(), ["nteam1_5001_9001_feedback.html"]);

    let project = marked(&["colecy_1_5001_9001_a.txt"], &[("5001", 7)]);
    assert_eq!(filled(&project, "canvas", CANVAS), "0,0,7");
    assert!(project.unzip("up-feedback.zip").contains_key("colecy_1_5001_feedback.html"));
}

#[test]
fn a_quiz_name_that_ends_in_a_digit_is_parted_from_its_id() {
    let project = marked(&["user_test5001_question_8_9_a.txt"], &[("5001", 7)]);
    assert_eq!(filled(&project, "canvas", &CANVAS.replace("Cole, Cy", "User, Test500")), "0,0,7");
    assert!(project.read("results/run.json").contains("not-given"), "a quiz flags no late work");
}

#[test]
fn a_moodle_teams_number_is_no_participants() {
    let project = marked(
        &["Rot_12_assignsubmission_file/a.txt", "Blau_13_assignsubmission_file/a.txt"],
        &[("12", 7), ("13", 3)],
    );
    let translated = "ID,Name,Gruppe,Lab,Max\nTn12,Bob Bell,Blau,_,10\nTn13,Cy Cole,Rot,_,10\n\
        Tn14,Di Dunn,Rot,_,10\nTn15,Ed Eng,12,_,10\n";
    assert_eq!(filled(&project, "moodle", translated), "3,7,7,0");
    let blind = "Identifier,Group,Grade\nParticipant 12,Blau,_\nParticipant 13,Gelb,_\n";
    assert_eq!(filled(&project, "moodle", blind), "3,");

    project.write("book.csv", translated.replace("Gruppe", "Csoport").replace('_', ""));
    (project.refused("export --to moodle --gradebook book.csv --output up.csv --column Lab"))
        .says("list their members");
}

#[test]
fn sakai_members_without_ids_are_found_by_name() {
    let grades = "L/grades.csv=L,SCORE\n\"\"\nGroup,ID,Users,grade\nRed,g,Ann Ames; Bob Bell,\n";
    let project = marked(&["L/Red (g)/Submission attachment(s)/a.txt", grades], &[("g", 7)]);
    assert_eq!(filled(&project, "canvas", CANVAS), "7,7,0");
    assert_eq!(filled(&project, "canvas", &CANVAS.replace("Bob", "Robert")), "7,,");
}

#[test]
fn classrooms_roster_identifier_outranks_a_login_on_github() {
    let grades = "g.csv=github_username,roster_identifier,student_repository_name,group_name\n\
        cy,ann,l-red,red\ngh,5002,l-red,red\n";
    let project = marked(&["l-red/.git/HEAD", "l-red/a.txt", grades], &[("l-red", 7)]);
    assert_eq!(filled(&project, "canvas", CANVAS), "7,7,0");

    let grades =
        "g.csv=github_username,roster_identifier,student_repository_name\ncy,Ann Ames,l-cy";
    let project = marked(&["l-cy/.git/HEAD", "l-cy/a.txt", grades], &[("l-cy", 7)]);
    assert_eq!(filled(&project, "canvas", CANVAS), ",0,");
}

#[test]
fn a_key_that_is_typed_means_a_rows_id_before_anothers_alias() {
    let project = marked(&["work/a.txt"], &[("work", 7)]);
    let book = CANVAS.replace("ann", "1");
    project.write("book.csv", book.replace('_', ""));
    project.ok("export --to canvas --gradebook book.csv --output up.csv --match work=1");
    assert_eq!(filled(&project, "canvas", &book), "0,0,7");
}

#[test]
fn a_rosters_groups_hold_zeros_back_unless_they_are_sections() {
    let project = marked(&["ann/a.txt", "C#/a.txt"], &[("ann", 7), ("C#", 3)]);
    let roster = "student,group\nann,C++\nbob,C++\ncy,C#\n";
    project.write("roster.csv", roster).ok("marks roster roster.csv").says("ann may be a group's");
    assert_eq!(filled(&project, "canvas", CANVAS), "7,,3");

    let project = marked(&["ann/a.txt", "cy/a.txt"], &[("ann", 7), ("cy", 3)]);
    project.write("roster.csv", roster.replace("C#", "C++")).ok("marks roster roster.csv");
    assert_eq!(filled(&project, "canvas", CANVAS), "7,0,3");
}

#[test]
fn no_two_rows_of_marks_csv_share_an_id_and_names_are_one_line() {
    let project = marked(&["101-9 - Ann Ames - Jan 1, 2026 100 PM/a.txt"], &[("101", 7)]);
    let rows = |roster: &str| {
        project.write("roster.csv", roster).ok("marks roster roster.csv --zeros");
        let table = project.read("results/marks.csv");
        let row = |line: &str| [0, 1, 6].map(|at| line.split(',').nth(at).unwrap()).join(",");
        table.lines().skip(1).map(row).collect::<Vec<_>>()
    };
    assert_eq!(
        rows("username,name\nann,Ann A\u{200B}mes\n101,\"Bob\r\n\u{1}Bell\"\n"),
        ["101,Ann Ames,7", "101 (roster),Bob Bell,0"]
    );
    assert_eq!(rows("username\n101\n102\n"), ["101,Ann Ames,7", "102,,"]);
    project.ok("marks link 101 101");
    assert_eq!(rows("username\n101\n102\n"), ["101,Ann Ames,7", "102,,0"]);
}
