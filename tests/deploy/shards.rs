use std::fs;
use std::process::Stdio;

use serde_json::Value;

use crate::common::{Project, Ran, java_printing, rust_printing};
use crate::files_in;

fn shard(project: &Project, share: &str, options: &[&str]) -> Ran {
    project.run(&[&["grade", "class", "--shard", share], options].concat())
}

/// Nobody has handed in any code, so a shard takes no time.
fn idle_class() -> Project {
    let project = Project::sum("");
    for number in 0..6 {
        project.write(&format!("class/student-{number}/notes.txt"), "to do");
    }
    project
}

#[test]
fn shards_run_at_once_and_merge_to_what_one_machine_gives() {
    let project = idle_class();
    project.write("class/right/Sum.java", java_printing("Sum", "a + b"));
    project.write("class/subtracts/sum.rs", rust_printing("a - b"));
    let start = |share| {
        project.command(&["grade", "class", "--shard", share]).stdout(Stdio::null()).spawn()
    };
    for mut shard in ["1/3", "2/3", "3/3"].map(|share| start(share).unwrap()) {
        assert!(shard.wait().unwrap().success());
    }
    assert!(!project.path("results/marks.csv").exists());

    // Only the shards' own files travel to the folder in which they are merged.
    fs::rename(project.path("results/shards"), project.path("brought")).unwrap();
    let merged = project.run(&["merge", "brought", "--out", "joined", "--json"]).exits(0).json();
    let whole = project.grade("class");
    assert_eq!(merged["students"], whole["students"]);
    assert_eq!(merged["students"].as_array().unwrap().len(), 8);
    assert_eq!(project.read("joined/marks.csv"), project.read("results/marks.csv"));
    let sources = files_in(&project.path("joined/sources"));
    // Two programs, the notes that six students share, and a list for each of the three hand-ins.
    assert_eq!((sources.len(), sources), (6, files_in(&project.path("results/sources"))));
}

#[test]
fn nobody_changes_shard_when_the_class_grows() {
    let project = idle_class();
    let ids = || -> Vec<Value> {
        let results = shard(&project, "1/2", &["--json"]).exits(0).json();
        results["students"].as_array().unwrap().iter().map(|it| it["id"].clone()).collect()
    };
    let before = ids();
    assert!((1..6).contains(&before.len()));
    project.write("class/a-latecomer/notes.txt", "to do");
    assert_eq!(Vec::from_iter(ids().into_iter().filter(|id| id != "a-latecomer")), before);
}

#[test]
fn gaps_duplicates_and_damaged_shards_are_refused() {
    let project = idle_class();
    let merge = |places: &[&str]| project.run(&[&["merge"], places].concat());
    merge(&[]).exits(2).says("there is no shard here");
    shard(&project, "3/2", &[]).exits(2).says("K from 1 to N");
    shard(&project, "1/2", &[]).exits(0);
    merge(&[]).exits(2).says("missing: shard 2/2");
    shard(&project, "2/2", &["--out", "other"]).exits(0);
    let second = project.read("other/shards/2-of-2.json");
    project.write("copy.json", &second);
    merge(&["results", "other", "copy.json"]).exits(2).says("duplicates of shard 2/2");
    project.write("copy.json", &second[..second.len() / 2]);
    merge(&["results", "copy.json"]).exits(2).says("copy.json").says("damaged");
    project.write("copy.json", second.replacen(r#""format":1"#, r#""format":99"#, 1));
    merge(&["results", "copy.json"]).exits(2).says("upgrade grader");
    shard(&project, "2/3", &["--out", "thirds"]).exits(0);
    merge(&["results", "thirds"]).exits(2).says("split the class differently");
    assert!(!project.path("results/run.json").exists());
    merge(&["results", "other"]).exits(0);
    assert_eq!(project.read("results/marks.csv").matches("student-").count(), 6);
}

#[test]
fn shards_of_different_suites_settings_or_downloads_are_refused() {
    let config = idle_class().read("grader.toml");
    for (path, text, options, why) in [
        ("suite/small.out", "4\n", None, "different suites or settings for sum"),
        ("grader.toml", &format!("{config}time_limit = 3\n"), None, "different suites or settings"),
        ("grader.toml", &format!("{config}cases.big.weight = 2\n"), None, "weights"),
        ("grader.toml", &config, Some("--fresh-jvm"), "--fresh-jvm"),
        ("class/student-0/Unused.java", "class Unused {}", None, "different downloads"),
        ("class/latecomer/notes.txt", "to do", None, "different downloads"),
    ] {
        let project = idle_class();
        shard(&project, "1/2", &[]).exits(0);
        project.write(path, text);
        shard(&project, "2/2", options.as_slice()).exits(0);
        project.run(&["merge"]).exits(2).says(why);
    }
}

#[test]
fn shards_older_than_the_suite_are_refused() {
    let project = idle_class();
    shard(&project, "1/1", &[]).exits(0);
    project.write("suite/small.out", "4\n");
    project.run(&["merge"]).exits(2).says("have changed since it was graded");
}

#[test]
fn without_slurm_the_error_says_so() {
    let project = idle_class();
    let mut grade = project.command(&["grade", "class", "--slurm"]);
    Ran::of(grade.env("PATH", project.path("nowhere"))).exits(2).says("no `sbatch` on the PATH");
    project.run(&["grade", "class", "--slurm", "--", "--array=1-2"]).exits(2).says("--array");
    project.run(&["grade", "class", "--shards", "2"]).exits(2).says("--slurm");
}
