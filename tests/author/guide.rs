//! Follows the steps of the author's guide as they are written.

use std::fs;

use crate::common::*;

#[test]
#[ignore = "slow; run by .ci/steps/70-audit.sh"]
fn the_guide_builds_an_assignment() {
    let page = fs::read_to_string(repository().join("docs/author.md")).unwrap().replace('\r', "");
    let (steps, _) = page.split_once("\n# Reference\n").unwrap();
    let parts: Vec<&str> = steps.split("```").collect();
    let project = Project::empty();
    let mut exits = Vec::new();
    for pair in parts.chunks_exact(2) {
        let (language, body) = pair[1].split_once('\n').unwrap();
        if language == "console" {
            exits.extend(body.split("$ grader ").skip(1).map(|step| run(&project, step)));
            continue;
        }
        let (lead, path) = pair[0].trim_end().strip_suffix("`:").unwrap().rsplit_once('`').unwrap();
        let before = if lead.ends_with("Add to ") { project.read(path) } else { String::new() };
        project.write(path, before + body);
    }
    // Only the first audit and the hunt find a failure.
    assert_eq!(exits, [0, 0, 1, 1, 0, 0]);
    assert_eq!(project.read("tests/all-negative.in"), "1\n-1\n");
    assert_eq!(project.read("tests/beyond-int.out"), "2700000000\n");
}

/// `step` is a command's arguments, and then some of what it prints.
fn run(project: &Project, step: &str) -> i32 {
    let (arguments, shown) = step.split_once('\n').unwrap();
    project.run(&arguments.split(' ').collect::<Vec<_>>()).says(shown).code.unwrap()
}
