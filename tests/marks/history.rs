//! Decisions that are replaced or undone are kept, shown and restored.

use crate::support::*;

#[test]
fn a_replaced_extension_is_named_and_can_be_brought_back() {
    let project = graded(&format!("{BY_HAND}{TORONTO_DEADLINE}"));
    project.ok("marks submitted right '2027-01-31 12:00'");
    project.ok("marks set right sum.quality 6");
    project.ok("marks set right clarity 4");
    project.ok("marks extend right 2027-02-01 --reason illness --by ada").never_says("Replaced");
    assert_eq!(project.total("right"), Some(20.0));

    let replacing = project.ok("marks extend right '2027-01-30 16:00' --by sam");
    let replacing =
        replacing.says("Replaced: extended to 2027-02-01").says("by ada").says("illness");
    replacing.says("grader marks restore right");
    assert_eq!(project.total("right"), Some(18.0));
    project.ok("explain right").says("1. extended to 2027-02-01").says("illness (replaced, by sam");

    project.ok("marks restore right").says("Replaced: extended to 2027-01-30");
    assert_eq!(project.total("right"), Some(20.0));
    assert!(project.read("results/marks/students/right.toml").contains("by = \"ada\""));
    project.ok("marks restore right 2");
    assert_eq!(project.total("right"), Some(18.0));
    project.refused("marks restore right 9").says("3. extended to 2027-02-01");
    project.refused("marks restore right 0");
    project.refused("marks restore partial").says("has been replaced or undone");
}

#[test]
fn every_kind_of_decision_comes_back_as_it_was() {
    let project = graded(&format!("{BY_HAND}{TORONTO_DEADLINE}"));
    for (decide, undo) in [
        ("set right clarity 2.75", "set right clarity"),
        ("extend right '2027-02-01 16:00:00'", "extend right"),
        ("submitted right 2027-01-28", "submitted right"),
        ("override right 7.5 --reason why --problem sum", "override right --problem sum"),
        ("override right 1 --reason why --penalty", "override right --penalty"),
        ("override right 12 --reason 'line\nbreak'", "override right"),
        ("excuse right --reason ill", "excuse right"),
        ("link right r123", "link right"),
        ("members right ann bob", "members right"),
    ] {
        project.ok(&format!("marks {decide}"));
        project.ok(&format!("marks {decide}")).never_says("Replaced");
        let decided = project.read("results/marks/students/right.toml");
        project.ok(&format!("marks {undo} --undo")).says("Replaced:");
        project.ok("marks restore right");
        let restored = project.read("results/marks/students/right.toml");
        let parsed = |text: &str| text.parse::<toml::Table>().unwrap();
        assert_eq!(parsed(&restored), parsed(&decided), "{decide}");
    }
    assert_eq!(project.read("results/marks/history/right.jsonl").lines().count(), 9);
}

#[test]
fn a_damaged_or_newer_history_is_named_and_stops_no_marking() {
    let project = graded(BY_HAND);
    project.write("sheet.csv", "student,clarity\nright,2\n");
    project.ok("marks set right clarity 1");
    project.ok("marks import sheet.csv");
    let path = "results/marks/history/right.jsonl";
    let line = project.read(path);
    project.write(path, utf16(&line.replace('\n', "\r\n\r\n")));
    project.ok("explain right").says("1. clarity given 1");
    project.write(path, line.replace("\"format\":1", "\"format\":2"));
    project.refused("explain right").says("upgrade grader");
    project.write(path, format!("{line}<<<<<<< HEAD"));
    project.refused("marks restore right").says("right.jsonl: line 2 is not a decision");
    project.ok("marks set right clarity 3");
    assert_eq!(project.read(path).lines().count(), 3);
}
