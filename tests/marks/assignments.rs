//! A second assignment never disturbs the first.

use std::fs;

use crate::common::{Project, Ran, SUM_CONFIG, java, workflow::files_in};
use crate::support::*;

const PRODUCT: &str = "[problems.product]\nmain = \"Product\"\nsuite = \"suite\"\nmarks = 50\n";
const LAB2: &str = "[assignments.lab2]\nproblems = [\"product\"]\n";

fn settle_on(project: &Project, settings: &str) {
    project.write("grader.toml", format!("{SUM_CONFIG}{settings}"));
}

/// Work for `product` by the students of [`graded`].
fn write_products(project: &Project, folder: &str) {
    for id in ["right", "partial", "broken"] {
        project.write(&format!("{folder}/{id}/Product.java"), java("Product", ""));
    }
}

fn maximum(project: &Project, options: &str) -> f64 {
    project.ok(&format!("report --json {options}")).json()["maximum"].as_f64().unwrap()
}

/// Results of a course that had no assignments, with one mark changed by hand.
fn unnamed() -> Project {
    let project = graded("");
    edit_record(&project, |record| record["assignment"] = "default".into());
    project.ok("marks override partial 9 --reason appeal");
    project
}

#[test]
fn results_stay_where_they_are_however_the_second_assignment_is_written() {
    for (assignments, name) in [
        (format!("[assignments.lab1]\nproblems = [\"sum\"]\n{LAB2}"), "lab1"),
        (format!("[assignments.lab1]\n{LAB2}"), "lab1"),
        (format!("{LAB2}[assignments.lab1]\n"), "lab1"),
        (LAB2.to_owned(), "default"),
    ] {
        for has_label in [true, false] {
            let project = unnamed();
            if !has_label {
                fs::remove_file(project.path("results/assignment.json")).unwrap();
            }
            settle_on(&project, &format!("{PRODUCT}{assignments}"));
            let ran = project.ok(&format!("report --json --assignment {name}"));
            let results = ran.never_says("warning").json();
            assert_eq!(results["maximum"], 10, "{assignments}");
            assert_eq!(crate::common::student(&results, "partial")["total"], 9);
            assert!(!project.path(&format!("results/{name}")).exists());
            project.refused("report --assignment lab2").says("results/lab2: no results here yet");
        }
    }
}

#[test]
fn an_assignment_that_lists_no_problems_keeps_its_maximum() {
    let project = unnamed();
    settle_on(&project, PRODUCT);
    let warning = "`default` was graded without product, and stays out of 10";
    project.ok("report").says(warning).says("problems = [\"sum\"]");
    assert_eq!(maximum(&project, ""), 10.0);
    project.write(
        "book.csv",
        "Student,ID,SIS Login ID,Section,Lab (7)\nPoints Possible,,,,10\nA,1,partial,S,\n",
    );
    project.ok("export --to canvas --gradebook book.csv --output up.csv").never_says("--out-of");
    assert!(project.read("up.csv").contains("partial,S,9"));

    write_products(&project, "second");
    let before = files_in(&project.path("results"));
    let refusal = project.refused("grade second").never_says("--afresh");
    refusal.says("Make it an assignment of its own").says("problems = [\"product\"]");
    assert!(files_in(&project.path("results")) == before, "the results changed");

    settle_on(
        &project,
        &format!("{PRODUCT}[assignments.default]\nproblems = [\"sum\", \"product\"]\n"),
    );
    assert_eq!(maximum(&project, ""), 60.0);
}

#[test]
#[ignore = "slow; run by .ci/steps/40-marks.sh"]
fn a_forgotten_problem_joins_when_the_same_download_holds_it() {
    let project = unnamed();
    settle_on(&project, PRODUCT);
    project.ok("grade class").says("stays out of 10");
    write_products(&project, "class");
    project.ok("check class/right --problem sum");
    project.run(&["check", "class/right", "--problem", "product"]).exits(1);
    project.ok("grade class").says("it is now out of 60, not 10");
    assert_eq!(project.ok("report --json").never_says("warning").json()["maximum"], 60);
}

#[test]
fn a_download_for_another_assignment_is_refused_with_its_name() {
    let project = graded(&format!("{BY_HAND}{PRODUCT}{LAB2}"));
    project.ok("report");
    write_products(&project, "work");
    let before = files_in(&project.path("results"));
    for line in ["grade work", "grade work --afresh"] {
        let refusal = project.refused(line).says("looks like work for `lab2`, not `lab`");
        refusal.says("--assignment lab2").never_says("--merge").never_says("--afresh");
    }
    project.refused("grade work --assignment lab").says("grader grade work --assignment lab2");
    project.refused("grade class --assignment lab2 --student nobody").says("work for `lab`");
    assert!(files_in(&project.path("results")) == before, "the results changed");
    let check = project.run(&["check", "work/right", "--case", "zero"]);
    assert!(
        check.stderr.starts_with("warning: work/right looks like work for `lab2`"),
        "{check:?}"
    );
    check.says("grader check work/right --assignment lab2");
}

#[test]
fn an_assignment_that_takes_any_program_is_offered_when_the_named_ones_are_absent() {
    let any = "[problems.any]\nsuite = \"suite\"\n[assignments.two]\n\
        problems = [\"sum\", \"product\"]\n[assignments.essay]\nproblems = [\"any\"]\n";
    let project = Project::sum(&format!("{PRODUCT}{any}"));
    project.write("essay-class/ann/Mine.java", java("Mine", ""));
    project.refused("grade essay-class").says("grader grade essay-class --assignment essay");
    assert!(!project.path("results").exists());
    project.run(&["check", "essay-class/ann"]).says("other names, which any accepts");
}

#[test]
fn marks_never_slip_into_another_assignments_column() {
    let project = graded(&format!("{BY_HAND}{PRODUCT}{LAB2}"));
    project.write("book.csv", "Student,ID,SIS Login ID,Section,Lab 2 (7)\nA,1,right,S,\n");
    let export = "export --to canvas --gradebook book.csv --output up.csv";
    project.refused(export).says("looks like that of `lab2`, not `lab`");
    assert!(!project.path("up.csv").exists());
    project.ok(&format!("{export} --column 'Lab 2'"));
}

#[test]
fn results_that_fit_no_assignment_exactly_remain_their_own() {
    let both = "[assignments.lab2]\nproblems = [\"sum\", \"product\"]\n";
    for assignments in ["[assignments.lab2]\n", "[assignments.lab2]\n[assignments.lab3]\n", both] {
        let project = unnamed();
        settle_on(&project, &format!("{PRODUCT}{assignments}"));
        project.ok("marks excuse right --ahead --assignment lab2").says("they remain `default`");
        assert_eq!((project.total("partial"), project.total("right")), (Some(9.0), Some(10.0)));
        assert_eq!(maximum(&project, ""), 10.0);
    }
    let project = unnamed();
    settle_on(&project, "[assignments.lab2]\n");
    project.ok("report");
    settle_on(&project, &format!("{PRODUCT}{both}"));
    assert_eq!(maximum(&project, ""), 60.0);
}

#[test]
fn marks_that_no_assignment_reads_are_pointed_out_and_never_inherited() {
    let project = graded(BY_HAND);
    project.write("work/right/notes.md", "none").ok("marks override right 1 --reason copied");
    // As in a second marker's copy.
    fs::remove_file(project.path("results/run.json")).unwrap();
    settle_on(&project, "[assignments.renamed]\n");
    project.refused("grade work").says("results of assignment `lab` (sum), not `renamed`");
    fs::remove_file(project.path("results/assignment.json")).unwrap();
    settle_on(&project, "[assignments.other]\n[assignments.renamed]\n");
    project.ok("grade work").says("no assignment uses the marks in results.");
    assert_eq!(project.total("right"), Some(0.0));
    project.ok("grade work --assignment renamed --out results");
    project.ok("explain right --assignment renamed").says("total set to 1").never_says("warning");
    settle_on(&project, "[assignments.renamed]\nmarks_folder = \"shared\"\n");
    project.ok("status").says("the marks in results/marks are not used");
}

#[test]
fn a_download_that_could_be_a_later_assignments_does_not_replace_the_first() {
    let same_main = PRODUCT.replace("\"Product\"", "\"Sum\"");
    let both = format!("{BY_HAND}{PRODUCT}[assignments.lab2]\nproblems = [\"sum\", \"product\"]\n");
    for (settings, advice) in
        [(same_main, "Make it an assignment of its own"), (both, "--assignment lab2")]
    {
        let project = unnamed();
        settle_on(&project, &settings);
        write_products(&project, "work");
        for id in ["right", "partial", "broken"] {
            project.write(&format!("work/{id}/Sum.java"), java("Sum", ""));
        }
        project.refused("grade work").says(advice);
    }
}

#[test]
fn programs_count_for_more_than_a_downloads_name() {
    let project = graded(&format!("{BY_HAND}{PRODUCT}{}", LAB2.replace("lab2", "final")));
    project.write("final-try/right/Sum.java", java("Sum", ""));
    // It stops at the unknown student, after the download has been accepted.
    project.refused("grade final-try --student nobody").says("no student").never_says("looks like");
    settle_on(&project, &format!("{BY_HAND}{}{LAB2}", PRODUCT.replace("Product", "Sum")));
    project.write("Lab 2 Download/right/Sum.java", java("Sum", ""));
    project.refused("grade 'Lab 2 Download'").says("it is called \"Lab 2 Download\"");
}

#[test]
fn printed_commands_keep_the_folder_and_older_results_get_their_ignore_file() {
    let project = graded(&format!("{BY_HAND}{PRODUCT}{LAB2}"));
    project.write("section/run.json", project.read("results/run.json"));
    project.ok("marks set right clarity 1 --out section");
    let hint = "grader marks restore right --assignment lab --out section";
    project.ok("marks set right clarity 2 --out section").says(hint);
    project.write("work/right/notes.md", "none").ok("grade work --assignment lab2");
    assert!(project.read("results/.gitignore").contains("/run.json"));
}

#[test]
fn commands_name_their_assignment_and_a_shell_can_choose_one() {
    let settings = format!("{BY_HAND}{TORONTO_DEADLINE}{PRODUCT}{LAB2}{TORONTO_DEADLINE}");
    let project = graded(&settings);
    let extend = ["marks", "extend", "right", "2027-02-01", "--ahead"];
    let in_shell =
        |name: &str, args: &[&str]| Ran::of(project.command(args).env("GRADER_ASSIGNMENT", name));
    in_shell("lab2", &extend)
        .exits(0)
        .says("Saved for right, in lab2")
        .says("from GRADER_ASSIGNMENT");
    assert!(project.path("results/lab2/marks/students/right.toml").exists());
    assert!(!project.path("results/marks/students/right.toml").exists());
    in_shell("lab2", &["report", "--assignment", "lab"]).exits(0);
    in_shell("", &["report"]).exits(0);
    in_shell("lab3", &extend)
        .exits(2)
        .says("GRADER_ASSIGNMENT is set, but there is no assignment `lab3`");
    project.run(&extend).exits(0).says("Saved for right, in lab.").says("lab (the first;");
}

#[cfg(unix)]
#[test]
fn a_terminal_is_asked_which_assignment() {
    use std::io::{Read, Write};
    use std::os::fd::FromRawFd;
    use std::ptr::null_mut;

    let project = graded(&format!("{BY_HAND}{PRODUCT}{LAB2}"));
    let answer = |typed: &str, args: &[&str]| {
        // SAFETY: `openpty` gives two new descriptors, and each gets one owner.
        let (mut keyboard, terminal) = unsafe {
            let (mut ours, mut theirs) = (0, 0);
            assert_eq!(
                libc::openpty(&mut ours, &mut theirs, null_mut(), null_mut(), null_mut()),
                0
            );
            (fs::File::from_raw_fd(ours), fs::File::from_raw_fd(theirs))
        };
        keyboard.write_all(typed.as_bytes()).unwrap();
        let mut command = project.command(args);
        let mut ran = Ran::of(command.stdin(terminal.try_clone().unwrap()).stderr(terminal));
        // Another test's child may have inherited the terminal, so its end is never waited for.
        rustix::io::ioctl_fionbio(&keyboard, true).unwrap();
        let mut screen = Vec::new();
        let _ = keyboard.read_to_end(&mut screen);
        ran.stderr = String::from_utf8_lossy(&screen).into_owned();
        ran
    };
    let excuse = ["marks", "excuse", "right", "--ahead"];
    answer("\n", &excuse).exits(2).says("1 lab (graded) 2 lab2 (not graded yet)");
    assert!(!project.path("results/marks").exists());
    answer("3\n2\n", &excuse).exits(0).says("Saved for right, in lab2");
    answer("lab\n", &excuse).exits(0).says("Saved for right, in lab.");
    answer("\n", &["marks"]).exits(0).never_says("Which assignment");
}

#[test]
fn one_roster_serves_every_assignment_that_has_none() {
    let project = graded(&format!("{BY_HAND}{PRODUCT}{LAB2}"));
    let absent = |options: &str| {
        let results = project.ok(&format!("report --json {options}")).json();
        let absent = results["absent"].as_array().unwrap().iter();
        absent
            .map(|it| format!("{}={}", it["id"].as_str().unwrap(), it["total"]))
            .collect::<Vec<_>>()
    };
    project
        .write("strangers.csv", "student\nx\ny\n")
        .refused("marks roster strangers.csv --course");
    project.write("all.csv", "student\nright\npartial\nbroken\naway\n");
    project
        .ok("marks roster all.csv --course")
        .says("lab: 1 student on the roster handed in nothing");
    assert!(project.read("results/marks.csv").contains("away"));
    project.write("second/right/notes.md", "none").ok("grade second --assignment lab2");
    project.ok("marks roster --zeros");
    assert_eq!(absent(""), ["away=0"]);
    assert_eq!(absent("--assignment lab2"), ["away=null", "broken=null", "partial=null"]);

    project.write("few.csv", "student\nright\nnew\n").ok("marks roster few.csv --assignment lab2");
    project.write("all.csv", "student\nright\npartial\nbroken\njoined\n");
    let replaced =
        project.ok("marks roster all.csv --course").says("lab2 keeps a roster of its own");
    replaced.says("New: joined.").says("No longer on it: away.");
    assert_eq!([absent(""), absent("--assignment lab2")], [["joined=0"], ["new=null"]]);
    project.refused("marks roster --undo");
    assert_eq!(absent(""), ["joined=0"]);
    project.ok("marks roster --undo --assignment lab2").says("it uses the course's");
    project.ok("marks roster --course --undo");
    assert!(absent("--assignment lab2").is_empty());
}

#[test]
fn an_assignment_named_like_a_folder_of_the_first_keeps_out_of_it() {
    let project = graded(&format!("{BY_HAND}[assignments.feedback]\n"));
    project.write("work/right/notes.md", "none");
    project.ok("grade work --assignment feedback").says("In results/_feedback:");
}
