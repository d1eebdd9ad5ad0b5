//! `settle` as staff use it: finding the student, seeing the choices, and changing their minds.

use crate::common::{Project, Ran};
use crate::packing::{files, zip};
use crate::{course, policy, right, wrong};

const EARLY: &str = "7-9 - Ann Lee - Jan 23, 2020 1159 PM";
const LATE: &str = "7-9 - Ann Lee - Jan 24, 2020 1201 AM";

fn run(project: &Project, line: &str) -> Ran {
    let words = shlex::split(line).unwrap();
    project.run(&words.iter().map(String::as_str).collect::<Vec<_>>())
}

/// Without the word `grader`.
fn commands(listing: &Ran) -> Vec<&str> {
    listing.stdout.lines().filter_map(|line| line.trim().strip_prefix("grader ")).collect()
}

/// Each needs attention or is missing, so that nothing is compiled.
fn unsettled(id: &str) -> Project {
    let project = course("");
    project.write(&format!("class/{id}/one/Sum.java"), wrong());
    project.write(&format!("class/{id}/the other/Sum.java"), "class Sum {");
    project.write(&format!("class/{id}/lab.pdf"), "%PDF");
    project.grade("class");
    project
}

#[test]
#[ignore = "slow; run by .ci/steps/25-slow-tests.sh"]
fn the_choices_are_listed_with_commands_that_work() {
    let project = course(&format!("[assignments.first]\nproblems = [\"sum\"]\n{}", policy("")));
    let download = files![
        format!("{EARLY}/lab.pdf") => "%PDF",
        format!("{LATE}/one/Sum.java") => wrong(),
        format!("{LATE}/it's final/Sum.java") => right(),
    ];
    project.write("download.zip", zip(&download));
    run(&project, "grade download.zip --assignment lab --out there").exits(0);
    let listing = run(&project, "settle 'ann lee' --assignment lab --out there").exits(0);
    let listing = listing.says("Nothing has been decided about 7").says("which needs attention");
    let listing = listing.says("1201 AM, handed in 2020-01-24 00:01 AST (counts now)");
    let [early, late, one, last, missing] = commands(&listing)[..] else { panic!("{listing:?}") };
    run(&project, one).exits(0).says("sum starts in one/Sum.java").never_says("Replaced");
    run(&project, last).exits(0).says("Replaced: settled that sum starts in one/Sum.java");

    let entry = format!("check 'download.zip/{LATE}' --assignment lab --out there");
    run(&project, &entry).exits(0).says("Following the decision about 7: sum starts in it's final");
    for command in [late, missing, early] {
        run(&project, command).exits(0).says("Saved for 7, in lab");
    }
    run(&project, "settle 'Ann Le' --assignment lab --out there").exits(2).says("no student");
}

#[test]
#[ignore = "slow; run by .ci/steps/25-slow-tests.sh"]
fn a_replaced_decision_is_shown_and_restored_with_its_patch() {
    let project = unsettled("ann");
    project.write("fixed/src/Sum.java", right());
    run(&project, "settle ann --patched fixed").exits(0);
    run(&project, "settle ann --clear --by sam")
        .exits(0)
        .says("Replaced: settled that a patched copy is graded (fixed)")
        .says("To bring it back: grader marks restore ann");
    run(&project, "explain ann").says("1. settled that a patched copy").says("replaced, by sam");
    run(&project, "marks restore ann").exits(0).says("grade` again").never_says("changed or gone");
    let file = "results/marks/overrides/ann.toml";
    assert!(project.read(file).contains("../fixed\""));

    run(&project, "settle ann --clear").exits(0);
    project.write("fixed/src/Sum.java", wrong());
    run(&project, "marks restore ann").exits(0).says("changed or gone");
    run(&project, "check class/ann").exits(0).says("Following the decision about ann");
    run(&project, "check class/ann --as-handed-in").exits(1).says("needs attention");

    project.write(file, "uplaod = 1").run(&["settle", "ann", "--clear"]).exits(0).says("kept as");
    run(&project, "settle ann --clear").exits(0).says("Nothing has been decided");
}

#[test]
#[ignore = "slow; run by .ci/steps/25-slow-tests.sh"]
fn check_follows_a_decision_only_for_that_students_own_files() {
    let project = unsettled("-ann");
    let listing = run(&project, "settle -- -ann").exits(0);
    run(&project, commands(&listing).last().unwrap()).exits(0).says("nothing was handed in");
    for file in ["one/Sum.java", "the other/Sum.java"] {
        project.write(&format!("copy/-ann/{file}"), project.read(&format!("class/-ann/{file}")));
    }
    run(&project, "check copy/-ann").says("Following the decision").says("not attempted");
    project.write("copy/-ann/the other/Sum.java", "class Sum { {");
    run(&project, "check copy/-ann").never_says("decision").says("needs attention");

    run(&project, "pack --output handout").exits(0);
    let in_pack = "check class/-ann --config handout/grader.toml --out results";
    run(&project, in_pack).never_says("decision").says("needs attention");
}
