//! Deadlines, exceptions, rosters and doubt.

use serde_json::Value;

use crate::common::SUM_CONFIG;
use crate::support::*;

const TESTS_ONLY: &str = "[assignments.lab]\nproblems = [\"sum\"]\n";

#[test]
fn lateness_is_priced_from_the_due_date_once_the_grace_period_is_over() {
    let project =
        graded(&format!("{TESTS_ONLY}{TORONTO_DEADLINE}late_of = \"maximum\"\nlate_max = 25\n"));
    assert_eq!(flags(&project.of("partial")), ["lateness"], "a folder gives no time");
    for (time, penalty) in [
        ("2027-01-29 16:10", 0.0),
        ("2027-01-29 16:10:59.5", 0.0),
        ("2027-01-29 16:11", 1.0),
        ("2027-01-30T21:00:59Z", 1.0),
        ("2027-01-30 16:01", 2.0),
        ("2027-02-02 16:00:59", 2.5),
        ("2027-02-02 16:01", 7.5),
    ] {
        project.ok(&format!("marks submitted partial '{time}'"));
        let marks = project.of("partial");
        let found = ["raw", "penalty", "total"].map(|name| marks[name].as_f64().unwrap());
        assert_eq!(found, [7.5, penalty, 7.5 - penalty], "{time}");
    }
    project.ok("marks override partial 0.5 --penalty --reason outage").says("total 0 → 7");
    project.ok("marks override partial --penalty --undo").says("total 7 → 0");
    project.refused("marks extend partial 2027-01-01").says("no later than the due date");
    project.ok("marks extend partial 2027-02-02").says("total 0 → 7.5");
    project.ok("marks extend partial --undo").says("total 7.5 → 0");
    project.refused("marks extend partial --undo").says("no extension to undo");

    project.ok("marks submitted broken 2027-01-31");
    assert_eq!(project.total("broken"), Some(0.0), "never below 0");
}

#[test]
fn an_overridden_penalty_does_not_quote_the_policys() {
    let project = graded(&format!("{TESTS_ONLY}{TORONTO_DEADLINE}"));
    project.ok("marks submitted partial '2027-01-30 16:01'");
    assert!(project.read("results/feedback/partial.txt").contains('%'));
    project.ok("marks override partial 0.5 --penalty --reason outage");
    let feedback = project.read("results/feedback/partial.txt");
    assert!(feedback.contains("outage") && !feedback.contains('%'), "{feedback}");
}

#[test]
fn the_summary_counts_late_work() {
    graded(TESTS_ONLY).ok("report").never_says("Handed in:");
    let project = graded(&format!("{TESTS_ONLY}{TORONTO_DEADLINE}"));
    project.ok("marks submitted partial 2027-01-30");
    project.ok("marks submitted broken 2027-02-03");
    project.ok("report").says("Handed in: 1 late, 1 after the cut-off, 1 at an unknown time");
    project.ok("marks extend partial 2027-01-31");
    project.ok("marks excuse broken");
    project.ok("report").says("Handed in: 1 at an unknown time");
}

#[test]
fn days_follow_the_clocks_and_seconds_count_only_where_they_were_written() {
    let project = graded("");
    for (due, per, time, penalty) in [
        ("2027-11-06 23:59", "day", "2027-11-07 23:30", 1.0),
        ("2027-03-13 23:59", "day", "2027-03-15 00:30", 2.0),
        ("2027-01-29 23:59", "day", "2027-01-29 23:59:30", 0.0),
        ("2027-01-29 23:59:00", "day", "2027-01-29 23:59:30", 1.0),
        ("2027-01-29", "day", "2027-01-29 23:59:59.5", 0.0),
        ("2027-01-29 16:00", "hour", "2027-01-29 17:00:30", 1.0),
        ("2027-11-07 00:30", "hour", "2027-11-07 02:30", 3.0),
    ] {
        let policy = format!("due = \"{due}\"\nlate_per = \"{per}\"\nlate_penalty = 10\n");
        let zone = "time_zone = \"America/Toronto\"\n";
        project.write("grader.toml", format!("{SUM_CONFIG}{TESTS_ONLY}{zone}{policy}"));
        project.ok(&format!("marks submitted right '{time}'"));
        assert_eq!(project.of("right")["penalty"], penalty, "{due}, {time}");
    }
    project.ok("marks submitted right '2027-12-01 16:00:30'");
    project.ok("marks extend right '2027-12-01 16:00'").says("total 0 → 10");
    project.ok("marks extend right '2027-12-01 16:00:00'").says("total 10 → 9");
}

#[test]
fn a_given_time_belongs_to_the_work_that_it_was_given_for() {
    let project = graded(&format!("{TESTS_ONLY}{TORONTO_DEADLINE}"));
    project.ok("marks submitted right 2027-01-20");
    project.ok("marks submitted broken 2027-01-20");
    let released = "format = 1\nstudent = \"partial\"\n[submitted]\n\
        time = \"2027-01-20T12:00:00Z\"\nby = \"marker\"\nat = \"2027-02-01T12:00:00Z\"\n";
    project.write("results/marks/students/partial.toml", released);
    for folder in ["class/broken", "class/partial", "patched"] {
        project.write(&format!("{folder}/Sum.java"), program(RIGHT) + "// later\n");
    }
    project.ok("settle right --patched patched");
    project.ok("grade class").says("was given for work that has changed");
    for id in ["broken", "partial"] {
        let marks = project.of(id);
        assert_eq!((&marks["total"], flags(&marks)), (&Value::Null, vec!["lateness"]), "{id}");
    }
    assert_eq!(project.total("right"), Some(10.0), "an instructor's patch is not new work");
    project.ok("marks submitted partial '2027-01-30 09:00'").says("total none → 9");
}

#[test]
fn a_level_waits_for_a_withheld_problem() {
    let settings = "[problems.again]\nsuite = \"suite\"\nmarks = 5\n[assignments.lab]\n\
        levels = { C = [\"sum\"], A = [\"sum\", \"again\"] }\n";
    let project = graded(settings);
    edit_record(&project, |record| {
        record["assignment"] = "lab".into();
        let mut withheld = record["students"][2]["problems"][0].clone();
        (withheld["id"], withheld["status"]) = ("again".into(), "needs-attention".into());
        record["students"][2]["problems"].as_array_mut().unwrap().push(withheld);
    });
    assert_eq!(project.of("right")["level"], Value::Null);
    for (mark, level) in [(4, "C"), (5, "A")] {
        project.ok(&format!("marks override right {mark} --problem again --reason 'run by hand'"));
        assert_eq!(project.of("right")["level"], level);
    }
}

#[test]
fn an_override_has_a_reason_an_author_and_a_time() {
    let project = graded(BY_HAND);
    project.refused("marks override right 15");
    project.refused("marks override right 21 --reason appeal").says("outside 0 to 20");
    project.ok("marks override right 15 --reason appeal --by chair");
    assert_eq!(project.total("right"), Some(15.0));
    project.ok("explain right").says("total set to 15, by chair on 20").says(": appeal");
    project.ok("marks excuse right").says("total 15 → none");
    project.ok("marks excuse right --undo").says("total none → 15");
}

#[test]
fn a_withheld_problem_withholds_the_totals_until_a_person_decides() {
    let project = graded(TESTS_ONLY);
    edit_record(&project, |record| {
        record["students"][1]["problems"][0]["status"] = "grader-fault".into();
        record["students"][2]["problems"] = Value::Array(Vec::new());
    });
    for (id, flag) in [("partial", "withheld"), ("right", "outdated")] {
        let marks = project.of(id);
        let numbers = [&marks["problems"][0]["marks"], &marks["automatic"], &marks["total"]];
        assert_eq!(numbers, [&Value::Null; 3]);
        assert_eq!(flags(&marks), [flag]);
    }
    project.ok("marks override partial 6 --problem sum --reason 'run by hand'");
    assert_eq!(project.total("partial"), Some(6.0));
}

#[test]
fn a_compile_failure_can_cost_the_whole_assignment() {
    let second = "[problems.again]\nsuite = \"suite\"\nmarks = 5\n[assignments.lab]\n\
        problems = [\"sum\", \"again\"]\nmanual = { clarity = 4 }\n";
    let project = graded(second);
    edit_record(&project, |record| {
        let mut passed = record["students"][2]["problems"][0].clone();
        passed["id"] = "again".into();
        record["students"][0]["problems"].as_array_mut().unwrap().push(passed);
    });
    project.ok("marks set broken clarity 3");
    assert_eq!(project.total("broken"), Some(8.0));
    project.replace("grader.toml", "manual =", "compile_failure = \"assignment\"\nmanual =");
    project
        .ok("report")
        .says("total 8 → 0")
        .says("sum does not compile, which costs the assignment");
}

#[test]
fn a_roster_shows_who_handed_in_nothing_and_zeros_are_a_choice() {
    let project = graded(TESTS_ONLY);
    let row = |id: &str| {
        let table = project.read("results/marks.csv");
        table.lines().find(|line| line.starts_with(&format!("{id},"))).map(str::to_owned)
    };
    project.write("roster.csv", "Student,Name\nright,R\npartial,P\nabsent,A\nill,I\n");
    project
        .ok("marks roster roster.csv")
        .says("absent (A): no mark")
        .says("broken is not on the roster");
    project.ok("marks excuse ill");
    project.ok("marks roster --zeros").says("unless submission broken is theirs");
    project.ok("marks link broken --none");
    assert_eq!(row("absent").unwrap(), "absent,A,,,,,0,,,handed in nothing");
    assert_eq!(row("ill").unwrap(), "ill,I,,,,,,,,excused");
    project.ok("marks roster --no-zeros");
    assert_eq!(row("absent").unwrap(), "absent,A,,,,,,,,handed in nothing");

    project.ok("marks members partial partial absent");
    assert_eq!(row("absent").unwrap(), "absent,A,7.5,7.5,7.5,0,7.5,,partial,");
    project.ok("marks members right right absent").says("absent is part of two submissions");
    assert!(row("absent").unwrap().contains(",0,,,"), "neither mark is theirs");
}
