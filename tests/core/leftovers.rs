//! What a killed command leaves, the next one clears.

use std::fs::File;

use crate::common::*;

const PARTIAL: &str = ".partial-grader-a1B2c3";

#[test]
fn abandoned_files_go_and_those_in_use_or_the_users_stay() {
    let project = Project::sum("");
    project
        .write("class/idle/notes.txt", "to do")
        .write("class/drafts/Draft.java", "class Draft {}");
    let abandoned = [
        "results",
        "results/cache/contents",
        "results/marks/overrides",
        "results/shards",
        "results/sources/of-earlier-work/src",
        "pack",
        "trees",
        "sheets",
    ]
    .map(|folder| format!("{folder}/{PARTIAL}"));
    let scratch = "temporary/grader-scratch-killed/lock".to_owned();
    let kept = ["sheets/.partial-backup", "sheets/.partial-grader-inUse"];
    for path in abandoned.iter().chain([&scratch]).map(String::as_str).chain(kept) {
        project.write(path, "half");
    }
    let in_use = File::open(project.path(kept[1])).unwrap();
    in_use.lock().unwrap();

    for line in [
        "grade class",
        "pack --output pack",
        "similarity --output trees",
        "check class/idle --junit sheets/a.xml",
    ] {
        let mut command = project.command(&Vec::from_iter(line.split(' ')));
        for variable in ["TMPDIR", "TMP"] {
            command.env(variable, project.path("temporary"));
        }
        Ran::of(&mut command).exits(line.starts_with("check").into());
    }
    let left = abandoned.iter().chain([&scratch]).filter(|path| project.path(path).exists());
    assert_eq!(Vec::from_iter(left), [""; 0]);
    assert!(kept.iter().all(|path| project.path(path).exists()));
}
