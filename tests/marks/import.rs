//! Manual marks from spreadsheets.

use crate::support::*;

#[test]
fn a_sheet_is_read_however_it_was_saved() {
    let project = graded(BY_HAND);
    let plain = "student,sum.quality,clarity\nright,5.5,4\npartial,3,0.25\n";
    for saved in [
        plain.into(),
        format!("\u{FEFF}{}", plain.replace('\n', "\r\n")).into_bytes(),
        plain.replace('\n', "\r").into_bytes(),
        utf16(&plain.replace(',', "\t")),
        "sep=;\nSTUDENT;Sum.Quality;CLARITY\nRight;5,5;4\nPARTIAL;3;0,25".into(),
        "Lab 1, student marks\n\n,,\nstudent,sum.quality,clarity\n\nright,\"5,5\",4\n,,\npartial,3,.25\n".into(),
        " Student , Clarity (4), Sum Quality ,\n right , 4.00E+00, \"5.5\",\npartial\u{A0},0.25,3,\n".into(),
        b"student,name,sum.quality,clarity\nright,Ren\xE9,5.5,4\npartial,,3,0.25\n".into(),
    ] {
        let _ = std::fs::remove_dir_all(project.path("results/marks"));
        project.write("sheet.csv", &saved);
        project.ok("marks import sheet.csv").says("Imported 4 marks");
        let table = project.read("results/marks.csv");
        assert!(table.contains("right,,10,10,5.5,4,19.5,0,19.5,"), "{table}");
        assert!(table.contains("partial,,7.5,7.5,3,0.25,10.75,0,10.75,"), "{table}");
    }
}

#[test]
fn each_mistake_is_named_with_its_row_and_nothing_is_imported() {
    let project = graded(BY_HAND);
    for (row, cause) in [
        ("rihgt,1,1", "there is no student `rihgt` in the results; did you mean `right`?"),
        ("right,6.5,1", "right, sum.quality: 6.5 is outside 0 to 6"),
        ("right,-1,1", "right, sum.quality: -1 is outside 0 to 6"),
        ("right,1,3/4", "right, clarity: `3/4` is not a number"),
        ("right,\"1,250\",1", "right, sum.quality: `1,250` could be a fraction or 1250"),
        ("right,5,5,4", "it has more cells than the header"),
        ("partial,2,1", "sum.quality is 2, but an earlier row gives partial 1"),
        (",1,1", "it has marks but no student"),
    ] {
        project.write("sheet.csv", format!("student,sum.quality,clarity\npartial,1,1\n\n{row}\n"));
        project.refused("marks import sheet.csv").says(&format!("row 4: {cause}"));
    }
    project.write("sheet.csv", "student,sum.quality,clarty\npartial,1,1\n");
    project.refused("marks import sheet.csv").says("did you mean `clarity`?");
    project.write("sheet.csv", "");
    project.refused("marks import sheet.csv").says("no `student` column");
    assert!(!project.path("results/marks/students").exists());
}

#[test]
fn unmarked_is_neither_zero_nor_full_and_broken_code_needs_no_quality_mark() {
    let project = graded(BY_HAND);
    project.write("sheet.csv", "student,sum.quality,clarity\nright,0,\nbroken,,2\n");
    project.ok("marks import sheet.csv");
    assert_eq!((project.total("right"), project.total("broken")), (None, Some(2.0)));
    project.ok("marks").says("clarity: partial and right");
    project.ok("marks confirm right clarity").says("total none → 14");
    project.ok("marks set broken sum.quality 5").says("kept but not counted");
    assert_eq!(project.total("broken"), Some(2.0));
}

#[test]
fn our_own_table_can_be_imported_again_and_keeps_names_as_text() {
    let project = graded(BY_HAND);
    edit_record(&project, |record| {
        record["students"][0]["identity"]["id"] = "=1+1".into();
        record["students"][0]["identity"]["name"] = "@SUM(A1);\u{1b}[2J".into();
    });
    project.ok("marks rubric add clarity 'Long lines' --deduct 1");
    project.ok("marks deduct =1+1 clarity long-lines").never_says("\u{1b}");
    let table = project.read("results/marks.csv");
    assert!(table.contains("\n'=1+1,\"'@SUM(A1);\\u{1b}[2J\",0,0,0,3,3,0,3,"), "{table}");

    project.ok("marks import results/marks.csv").says("Imported 0 marks");
    project.ok("marks rubric edit long-lines --deduct 2");
    assert_eq!(project.total("=1+1"), Some(2.0), "the item was not replaced by a number");
}

#[test]
fn an_old_sheet_gives_only_what_a_marker_typed_in_it() {
    let project = graded(BY_HAND);
    project.ok("marks set right clarity 3");
    let old = project.read("results/marks.csv");
    let filled = project.ok("marks sheet --filled").stdout;
    project.ok("marks set right clarity 4");
    project.write("class/broken/Sum.java", program("a + b + 1"));
    project.ok("grade class --student broken");
    let part = |id: &str, place: usize| project.of(id)["manual"][place].clone();

    let unstamped = old.lines().map(|line| line.rsplit_once(',').unwrap().0.to_owned() + "\n");
    project
        .write("old.csv", unstamped.filter(|line| !line.starts_with("right")).collect::<String>());
    project.ok("marks import old.csv").says("broken, sum.quality: 0 in the sheet");
    for sheet in [&old, &filled] {
        project.write("old.csv", sheet);
        project.ok("marks import old.csv").says("right, clarity: 3 in the sheet, now 4");
    }
    assert_eq!(part("broken", 0)["state"], "unmarked", "a forfeit is not a mark");
    assert_eq!(part("right", 1)["marks"], 4.0);

    project.write("old.csv", filled.replace("broken,,,", "broken,,2,").replace(",,3,", ",,1,"));
    project.ok("marks import old.csv").says("Imported 2 marks").says("right, clarity: 4 → 1");
    assert_eq!(flags(&project.of("broken")), ["code-changed"]);
    assert!(flags(&project.of("right")).is_empty());
    project.ok("marks set right clarity 2");
    project.ok("marks import old.csv").says("right, clarity: 1 in the sheet, now 2");
    project.replace("old.csv", ",,1,", ",,1.5,");
    project.ok("marks import old.csv").says("right, clarity: 2 → 1.5");

    project.write("old.csv", "student,sum.quality,clarity,#stamp\nright,5,5,4\n");
    project.refused("marks import old.csv").says("`#stamp` holds 4");
}
