//! Where the results lie, and who may read them.

use std::fs;

use crate::common::{Project, Ran};
use crate::support::*;

fn run_in(project: &Project, folder: &str, args: &[&str]) -> Ran {
    Ran::of(project.command(args).current_dir(project.path(folder))).exits(0)
}

#[test]
fn a_command_in_a_sub_folder_uses_the_results_beside_the_settings() {
    let project = graded(BY_HAND);
    project.ok("marks set broken clarity 3");
    run_in(&project, "class", &["grade", ".", "--student", "broken"]).says("../results");
    run_in(&project, "class/right", &["marks", "set", "right", "clarity", "2"]);
    run_in(&project, "suite", &["settle", "right", "--upload", "1"]).never_says("not checked");
    assert!(!project.path("class/results").exists() && !project.path("suite/results").exists());
    assert_eq!(project.total("broken"), Some(3.0));
    assert_eq!(project.of("right")["manual"][1]["marks"], 2.0);
    let record: serde_json::Value =
        serde_json::from_str(&project.read("results/run.json")).unwrap();
    assert_eq!(record["origins"].as_array().unwrap().len(), 1, "one download has one name");

    project.write("ta/results/run.json", project.read("results/run.json"));
    run_in(&project, "ta", &["marks", "set", "right", "clarity", "1"]).says("has others in");
    assert!(fs::exists(project.path("ta/results/marks/students/right.toml")).unwrap());
    assert_eq!(project.of("right")["manual"][1]["marks"], 2.0);
}

#[cfg(unix)]
#[test]
fn reading_needs_no_write_access() {
    use std::os::unix::fs::MetadataExt;
    use std::os::unix::process::CommandExt;
    use std::process::Command;

    let project = graded(BY_HAND);
    project.write("roster.csv", "student\nright\npartial\nbroken\n");
    project.write("book.csv", "Student,ID,SIS Login ID,Section,Lab (7)\nA,1,right,S,\n");
    project.ok("marks roster roster.csv");
    project.ok("marks override right 12 --reason appeal");
    project.write("out/sheet.csv", "student,clarity\nright,2\n");
    // Another user may not be able to reach the build folder.
    let grader = project.path("grader");
    let link = fs::hard_link(crate::common::GRADER, &grader);
    link.or_else(|_| fs::copy(crate::common::GRADER, &grader).map(drop)).unwrap();
    let chmod = |mode: &str, path: &str| {
        let status = Command::new("chmod").args(["-R", mode]).arg(project.path(path)).status();
        assert!(status.unwrap().success());
    };
    chmod("a+rX", "");
    chmod("a+w", "out");
    chmod("a-w", "results");
    let run = |line: &str| {
        let mut command = Command::new(&grader);
        command.args(line.split(' ')).current_dir(project.root());
        if fs::metadata(project.root()).unwrap().uid() == 0 {
            command.uid(54321).gid(54321);
        }
        Ran::of(&mut command)
    };
    let reads = [
        "marks",
        "marks sheet --filled",
        "marks import out/sheet.csv --dry-run",
        "marks rubric",
        "marks roster",
        "settle right",
        "explain right",
        "report --json",
        "export --to canvas --gradebook book.csv --output out/up.csv",
    ]
    .map(run);
    let change = run("marks set right clarity 1");
    chmod("u+w", "results");
    reads.into_iter().for_each(|ran| drop(ran.exits(0)));
    assert!(project.read("out/up.csv").contains("right,S,12"));
    assert!(change.says("needs write access").never_says("--out").code != Some(0));
}
