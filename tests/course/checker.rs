//! Brock's checker accepts any true answer in any wording, and nothing else.

use crate::common::Project;
use crate::java;
use crate::model::{ALL_DIRECTIONS, Input};

/// AT occurs three times and CATS not at all. UP runs left, and KNOT ends like "not found".
const INPUT: &str =
    "3\t4\r\nC\tA\tT\tX\r\nP\tU\tA\tX\r\nK\tN\tO\tT\r\nCAT\r\nUP\r\nKNOT\r\nOUC\r\nCATS\r\nAT";
const GRID: &str = "C A T X\nP U A X\nK N O T\n\n";
const OTHERS: &str = "UP found (left) at (1,1)\nKNOT found (right) at (2,0)\n\
                      OUC found (up-left) at (2,2)\nAT found (right) at (0,1)\n";

/// The reason for a rejection.
fn check(output: impl AsRef<[u8]>) -> Result<(), String> {
    let project = Project::empty();
    project.write("in", INPUT).write("out", Input::parse("brock", INPUT).answer(&ALL_DIRECTIONS));
    let ran = java::run(&project, &["Checker", "in", "out", "./"], output.as_ref());
    if ran.code == Some(42) {
        return Ok(());
    }
    ran.exits(43);
    Err(project.read("teammessage.txt"))
}

#[track_caller]
fn rejects(output: impl AsRef<[u8]>, reason: &str) {
    let message = check(output).expect_err(reason);
    assert!(message.contains(reason), "{message:?} lacks {reason:?}");
    assert!(message.len() < 300 && message.is_ascii() && message.lines().count() == 1, "{message}");
}

#[test]
fn the_references_own_answer_is_accepted() {
    assert_eq!(check(Input::parse("brock", INPUT).answer(&ALL_DIRECTIONS)), Ok(()));
}

/// A line that was not read as a claim would leave its word unclaimed, so each has a run to itself.
#[test]
fn spacing_case_and_wording_are_free() {
    for claim in [
        "CAT found (RIGHT) at (0 ,0)",
        "CATfound (rightwards) at ( 0 , 0 ) ",
        "catfound(right)at(0,0)",
        "C A T found (right) at (0,0)",
        "Found CAT at row 0, column 0, going right",
        "The word cat starts at [0][0] and runs right.",
    ] {
        assert_eq!(check(format!("{GRID}{OTHERS}{claim}")), Ok(()), "{claim}");
    }
}

#[test]
fn a_direction_is_read_from_its_parts_and_any_true_occurrence_serves() {
    let output = format!(
        "{GRID}{OTHERS}CAT found (right) at (0,0)\nOUC found (leftup) at (2,2)\n\
         OUC found (left diagonally upwards) at (2,2)\nAT found (DIAGONAL DOWNWARDS RIGHT) at (1,2)\n\
         AT found (UPWARDS) at (1,2) and (right) at (0,1)\n"
    );
    assert_eq!(check(output), Ok(()));
}

#[test]
fn lines_that_claim_no_position_are_ignored() {
    let output = format!(
        "\u{feff}\r\ncatx\0\r\n\r\nP\tU\tA\tX \rK N O T\n-----\n{OTHERS}CAT found (right) at (0,0)\n\
         CATS not found at (-1,-1)\nCATS: missing\n5 of 6 words in 0.25 s\n"
    );
    assert_eq!(check([output.as_bytes(), b"\xff\xfe\n"].concat()), Ok(()));
}

#[test]
fn lines_above_the_grid_are_free() {
    // The size reads like a position, and the first row comes once too soon.
    let above = "Word Search\n\n3 4\nWords: CAT, UP\n=======\nC A T X\n";
    assert_eq!(check(format!("{above}{GRID}{OTHERS}CAT found (right) at (0,0)\n")), Ok(()));
}

#[test]
fn the_grid_must_be_whole_and_come_before_the_claims() {
    let claims = format!("{OTHERS}CAT found (right) at (0,0)\n");
    rejects(&claims, "no line is its row 0, CATX.");
    rejects(format!("{claims}{GRID}"), "no line below the grid says where");
    rejects(format!("C A T\nX P U\nA X K\nN O T\n{claims}"), "no line is its row 0");
    rejects(format!("Title\nC A T X\nP U A X\n{claims}"), "Line 4: row 2 of the grid is KNOT, not");
    rejects("C A T X\n", "ends before row 1");
}

#[test]
fn every_word_that_occurs_must_be_claimed() {
    rejects(format!("{GRID}{OTHERS}CAT not found\n"), "CAT is in the grid, but no line below");
}

#[test]
fn one_false_claim_spoils_a_true_answer() {
    for (claim, reason) in [
        ("CAT found (down) at (0,0)", "Line 10: CAT does not run down from (0,0): (1,0) holds P"),
        ("CATS found (right) at (0,0)", "CATS does not run right"),
        ("KNOT found (right) at (0,2)", "KNOT does not run right"),
        ("UP found (left) at (1,-1)", "(1,-1) is outside the grid"),
        ("CAT found (right) at (0,18446744073709551616)", "outside the grid"),
        ("UP found at (1,1)", "UP has no direction"),
        ("CAT found (left or right) at (0,0)", "says both LEFT and RIGHT"),
        ("DOG found (right) at (0,1)", "no word of the list"),
        ("CAT found (right) at (0,0) and (up) at (2,2)", "CAT does not run up"),
    ] {
        rejects(format!("{GRID}{OTHERS}CAT found (right) at (0,0)\n{claim}\n"), reason);
    }
}

#[test]
#[ignore = "slow; run by .ci/steps/20-course.sh"]
fn megabytes_of_anything_get_a_short_verdict() {
    let noise: Vec<u8> = (0..2_000_000u32).map(|n| (n.wrapping_mul(n) >> 7) as u8).collect();
    rejects(&noise, "must show the grid");
    rejects([GRID.as_bytes(), &noise].concat(), "");
    for piece in ["1", "1 x ", "not found 1,1 ", "AT found right 0,1 ", "\n"] {
        rejects(format!("{GRID}{}", piece.repeat(2_000_000 / piece.len())), "CAT is in the grid");
    }
}

#[test]
fn a_stale_answer_file_is_the_checkers_fault_and_not_the_students() {
    let project = Project::empty();
    project.write("in", INPUT).write("out", format!("{GRID}DOG not found\n"));
    let ran = java::run(&project, &["Checker", "in", "out", "./"], GRID.as_bytes());
    ran.exits(1).says("grader regen");
}
