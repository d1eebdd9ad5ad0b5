//! When the grader is stopped or its machine fails, nothing survives and nobody gets a zero.

use std::fs;
use std::os::unix::process::CommandExt;
use std::process::Stdio;

use rustix::process::{Pid, Signal, kill_process_group};
use serde_json::Value;

use crate::common::{Ran, rust_printing};
use crate::rig::{Rig, Started, User, set_mode, wait_until};
use crate::suite::{self, Case, GRADE, PASSED, RUST, case, problem};

/// A class of one, who is right.
pub fn write_sum(rig: &Rig) {
    let cases = [Case { output: "3", ..case("small", "1 2", PASSED) }];
    suite::write(rig, "", &[("right/main.rs", &rust_printing("a + b"))], &cases);
}

#[track_caller]
pub fn assert_withheld(results: &Value) {
    let problem = problem(results, "right");
    assert_eq!((&problem["status"], &problem["marks"]), (&"grader-fault".into(), &Value::Null));
}

pub fn stopping(rig: &Rig) {
    suite::write(rig, "time_limit = 100", &[RUST], &[case("linger", "linger", PASSED)]);
    let stop_with = |signal| {
        let mut command = rig.command(GRADE);
        command.process_group(0).stdout(Stdio::null()).stderr(Stdio::null());
        let mut grader = Started(command.spawn().unwrap());
        wait_until("the program and its child run", || rig.programs() == 2);
        // A second grader leaves a live run's scratch alone.
        rig.run(&["doctor"]).exits(0);
        assert_eq!((rig.programs(), rig.leftovers()), (2, 1));
        // To the whole group, as a terminal does.
        kill_process_group(Pid::from_child(&grader.0), signal).unwrap();
        grader.0.wait().unwrap().code()
    };

    assert_eq!(stop_with(Signal::INT), Some(130));
    rig.assert_tidy();

    assert_eq!(stop_with(Signal::KILL), None);
    wait_until("no program survives", || rig.programs() == 0);
    assert_eq!(rig.leftovers(), 1);
    assert!(!rig.course.path("results/marks.csv").exists());

    rig.course.write("suite/linger.in", "ignore-input\n");
    assert_eq!(problem(&rig.run(GRADE).exits(0).json(), "rust")["passed"], 1);
    rig.assert_tidy();
}

pub fn read_only_results(rig: &Rig) {
    write_sum(rig);
    fs::create_dir(rig.course.path("results")).unwrap();
    set_mode(&rig.course.path("results"), 0o555);
    rig.run(GRADE).exits(3).says("results").says("Permission denied");
}

#[test]
fn an_output_folder_that_cannot_be_made_is_our_fault() {
    let rig = Rig::plain();
    write_sum(&rig);
    rig.run(&["grade", "class", "--out", "/proc/self/results"]).exits(3).says("/proc/self/results");
}

#[test]
fn a_missing_toolchain_or_temporary_folder_withholds_the_mark() {
    let rig = Rig::plain();
    write_sum(&rig);
    let absent = rig.outside.path("absent");
    for (variable, remedy) in [("PATH", "install Rust"), ("TMPDIR", "set TMPDIR")] {
        let ran = Ran::of(rig.command(GRADE).env(variable, &absent)).exits(3).says(remedy);
        assert_withheld(&ran.json());
    }
}

#[test]
fn two_runs_on_one_output_folder_both_leave_it_whole() {
    let rig = Rig::plain();
    write_sum(&rig);
    rig.course.write("class/wrong/main.rs", rust_printing("a - b"));
    std::thread::scope(|scope| {
        for student in ["right", "wrong"] {
            let rig = &rig;
            scope.spawn(move || {
                rig.run(&["grade", "class", "--merge", "--student", student]).exits(0)
            });
        }
    });
    let results = rig.run(&["report", "--json"]).exits(0).json();
    assert_eq!(problem(&results, "right")["passed"], 1);
    assert_eq!(problem(&results, "wrong")["cases"][0]["verdict"], "wrong-output");
    rig.assert_tidy();
}

/// Grades with a disk of `size`, which only this grader sees, mounted on `folder`.
fn grade_on_small_disk(rig: &Rig, folder: &str, size: &str) -> Ran {
    let script = format!(r#"mount -t tmpfs -o size={size} small "{folder}" && exec "$0" "$@""#);
    let mut command = rig.as_user("unshare");
    Ran::of(command.args(["--mount", "sh", "-c", &script]).arg(rig.grader()).args(GRADE))
}

#[test]
#[ignore = "needs root; part of the containment step in CI"]
fn a_full_disk_is_our_fault_and_is_not_remembered() {
    for tier in ["full", "restricted", "limits-only"] {
        let rig = Rig::new(tier, User::Root);
        write_sum(&rig);
        assert_withheld(&grade_on_small_disk(&rig, "$TMPDIR", "256k").exits(3).says("full").json());
        assert_eq!(problem(&rig.run(GRADE).exits(0).json(), "right")["passed"], 1);
        grade_on_small_disk(&rig, "results", "4k").exits(3).says("No space left");
    }
}

#[test]
#[ignore = "needs root; part of the containment step in CI"]
fn a_disk_that_fills_within_the_quota_is_our_fault() {
    let rig = Rig::new("restricted", User::Root);
    let program = [("right/misbehave.rs", RUST.1)];
    suite::write(&rig, "disk_limit = 512", &program, &[case("huge", "huge-file", PASSED)]);
    assert_withheld(&grade_on_small_disk(&rig, "$TMPDIR", "48m").exits(3).json());
}
