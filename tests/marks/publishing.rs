//! An edit rewrites only what changed, and leaves the files that `grader report` would.

use std::collections::BTreeMap;
use std::fs;

use crate::common::workflow::files_in;
use crate::common::{Project, Ran};
use crate::support::*;

fn published(project: &Project) -> BTreeMap<String, String> {
    let mut files = files_in(&project.path("results"));
    files.retain(|name, _| !name.starts_with("cache/"));
    files
}

#[track_caller]
fn assert_as_report_writes(project: &Project, after: &str) {
    let edited = published(project);
    project.ok("report").never_says("→");
    let whole = published(project);
    assert!(edited.keys().eq(whole.keys()), "after {after}: {:?}", edited.keys());
    for (name, text) in &whole {
        assert!(edited[name] == *text, "after {after}, {name} differs");
    }
}

#[test]
fn every_kind_of_edit_leaves_what_report_writes() {
    let project = graded(&format!("{BY_HAND}{TORONTO_DEADLINE}"));
    project.write("roster.csv", "Student,Name\nright,R\npartial,P\nbroken,B\nabsent,A\n");
    project.ok("report");
    for (edit, moved) in [
        ("set right clarity 3", "clarity none → 3"),
        ("set right sum.quality 5.5", "total none → 18.5"),
        ("comment broken '</script> é' --deduct 1", "general deductions 0 → 1"),
        ("submitted right 2027-01-30", "late penalty 0 → 3.7"),
        ("override partial 9 --problem sum --reason appeal", "sum 7.5 → 9"),
        ("roster roster.csv", "absent (A): no mark"),
        ("members partial partial absent", "Saved"),
        ("excuse absent", "Saved"),
        ("set right clarity 1", "clarity 3 → 1"),
        ("restore right", "clarity 1 → 3"),
    ] {
        project.ok(&format!("marks {edit}")).says(moved);
        assert_as_report_writes(&project, edit);
    }
}

#[test]
#[ignore = "slow; run by .ci/steps/40-marks.sh"]
fn an_edit_notices_whatever_else_has_changed() {
    let project = graded(&format!("{BY_HAND}rubric = \"rubric.toml\"\n"));
    let rubric = "format = 1\n[[item]]\nid = \"names\"\ncomponent = \"clarity\"\ntext = \"Vague\"\ndeduct = 1\n";
    project.write("rubric.toml", rubric).ok("grade class");
    project.ok("marks deduct partial clarity names");
    project.ok("marks comment partial here --part sum.quality --file Sum.java --line 2");
    let replace = |path, from, to| project.replace(path, from, to);
    let remove = |path| fs::remove_file(project.path(path)).unwrap();
    let pulled = "format = 1\nstudent = \"broken\"\n[marks.clarity]\nmark = 2\n";
    let disturbances: [(&str, &dyn Fn()); 13] = [
        ("a pull", &|| _ = project.write("results/marks/students/broken.toml", pulled)),
        ("a hand edit", &|| replace("results/marks/students/broken.toml", "= 2", "= 3")),
        ("a new rubric", &|| replace("rubric.toml", "Vague", "Short")),
        ("a new title", &|| replace("grader.toml", "rubric =", "title = \"One\"\nrubric =")),
        ("a test's removal", &|| ["suite/negative.in", "suite/negative.out"].map(remove)[0]),
        ("a new record", &|| replace("results/run.json", "wrong-output", "crashed")),
        ("a deleted page", &|| remove("results/feedback/partial.txt")),
        ("an edited page", &|| replace("results/feedback/broken.html", "Marks", "Narks")),
        ("an edited report", &|| replace("results/report.html", "\"stem\"", "\"step\"")),
        ("edited results", &|| replace("results/results.json", "cpu_ms", "gpu_ms")),
        ("lost sources", &|| fs::remove_dir_all(project.path("results/sources")).unwrap()),
        ("a damaged ledger", &|| {
            replace("results/cache/published", "\"results\":[", "\"results\":[1")
        }),
        ("a kill just before the ledger was saved, and a checkout", &|| {
            let files = ["results/cache/published", "results/marks/students/broken.toml"];
            let before = files.map(|file| (file, project.read(file)));
            project.ok("marks set broken clarity 0.25");
            before.iter().for_each(|(file, text)| _ = project.write(file, text));
        }),
    ];
    for (turn, (what, disturb)) in disturbances.iter().enumerate() {
        disturb();
        project.ok(&format!("marks set right clarity {}", turn % 2));
        assert_as_report_writes(&project, what);
    }
}

#[test]
#[ignore = "slow; run by .ci/steps/40-marks.sh"]
fn a_move_is_told_once_the_table_can_be_written_again() {
    let (project, table) = (graded(BY_HAND), "results/marks.csv");
    project.ok("report");
    fs::remove_file(project.path(table)).unwrap();
    fs::create_dir(project.path(table)).unwrap();
    project.run(&["marks", "set", "right", "clarity", "1"]).exits(3).says("marks.csv");
    fs::remove_dir(project.path(table)).unwrap();
    project.ok("report").says("clarity none → 1");
}

/// The ledger starts with the hash of what all students' files are made from.
#[test]
#[ignore = "slow; run by .ci/steps/40-marks.sh"]
fn the_ledger_outlives_an_edit_but_not_a_new_binary() {
    let project = graded(BY_HAND);
    let basis = || project.read("results/cache/published").split('"').nth(3).unwrap().to_owned();
    project.ok("grade class");
    let graded = basis();
    project.ok("marks set right clarity 1");
    assert_eq!(basis(), graded);

    let upgraded = project.path(&format!("upgraded{}", std::env::consts::EXE_SUFFIX));
    fs::copy(env!("CARGO_BIN_EXE_grader"), &upgraded).unwrap();
    let mut command = std::process::Command::new(upgraded);
    command.args(["marks", "set", "right", "clarity", "2"]).current_dir(project.root());
    Ran::of(&mut command).exits(0).says("clarity 1 → 2");
    assert_ne!(basis(), graded);
}
