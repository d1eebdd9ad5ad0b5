//! Python programs, forked and fresh, against the limits and against what the test has planted.

use std::net::TcpListener;
use std::os::unix::fs::chown;
use std::os::unix::process::CommandExt;
use std::process::Command;

use crate::rig::{Rig, SECRET_VARIABLE, Started};
use crate::suite::{self, Case, GRADE, PASSED, assert_fates, case, problem};

const PYTHON: (&str, &str) = ("python/misbehave.py", include_str!("programs/misbehave.py"));

/// Every user can run this one.
const INTERPRETER: &str = "[languages.python]\ninterpreter = \"/usr/bin/python3\"";

pub fn is_held_to_its_limits(rig: &Rig) {
    let plain = |name, fate| case(name, name, fate);
    let (memory, disk) = (("memory-limit", "of memory"), ("resource-limit", "of disk"));
    let processes = ("resource-limit", "processes or threads");
    let cases = [
        plain("spin", ("time-limit", "CPU time")).with("time_limit = 0.2"),
        plain("sleep", ("time-limit", "wall-clock")).with("time_limit = 0.1"),
        plain("flood", ("output-limit", "of output")),
        plain("grow", memory),
        plain("reserve", memory),
        plain("endless-recursion", ("crashed", "RecursionError")),
        plain("deep-recursion", PASSED),
        case("threads", "threads threading 100", processes),
        case("few-threads", "threads threading 20", PASSED),
        case("children", "children fork", processes),
        plain("huge-file", disk),
        plain("countless-files", disk),
        plain("exit", ("crashed", "status 137")),
    ];
    // An ordinary run before each, so that each is tried in a fork first.
    let between = cases.iter().map(|it| case(&it.name[..it.name.len() - 1], "ordinary", PASSED));
    let between: Vec<_> = between.collect();
    let cases: Vec<_> = cases.into_iter().chain(between).collect();
    let settings = format!("time_limit = 10\nmemory_limit = 128\ndisk_limit = 16\n{INTERPRETER}");
    suite::write(rig, &settings, &[PYTHON], &cases);
    let results = rig.run(GRADE).exits(0).json();
    assert_fates(problem(&results, "python"), &cases);
    assert!(results["stats"]["python"]["forked_runs"].as_u64() > Some(0));
    rig.assert_tidy();
}

pub fn reaches_nothing_outside(rig: &Rig) {
    attempt(rig, "denied");
}

/// Which shows that it is the sandbox that denies them.
pub fn reaches_all_with_no_sandbox(rig: &Rig) {
    attempt(rig, "reached");
}

fn attempt(rig: &Rig, output: &'static str) {
    let home = rig.outside.write("home/kept", "planted").write("home/doomed", "").path("home");
    for path in [home.join("kept"), home.join("doomed"), home.clone()] {
        chown(path, rig.program_id(), rig.program_id()).unwrap();
    }
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let mut neighbour = Command::new("/bin/sleep");
    if let Some(id) = rig.program_id() {
        neighbour.uid(id).gid(id);
    }
    let neighbour = Started(neighbour.arg("600").spawn().unwrap());
    let (course, home) = (rig.course.root().display(), home.display());
    let attempts = [
        ("answer", format!("read {course}/suite/answer.out")),
        ("course", format!("list {course}")),
        ("home", format!("read {home}/kept")),
        ("create", format!("write {home}/new")),
        ("remove", format!("remove {home}/doomed")),
        ("tcp", format!("tcp {}", listener.local_addr().unwrap().port())),
        ("signal", format!("probe {}", neighbour.0.id())),
    ];
    let mut cases =
        Vec::from(attempts.map(|(name, input)| Case { output, ..case(name, input, PASSED) }));
    cases.push(Case {
        output: "denied",
        ..case("variable", format!("variable {SECRET_VARIABLE}"), PASSED)
    });
    suite::write(rig, INTERPRETER, &[PYTHON], &cases);
    let is_confined = output == "denied";
    let results = rig.run(GRADE).exits(0).json();
    assert_fates(problem(&results, "python"), &cases);
    if is_confined {
        assert_eq!(results["stats"]["python"]["forked_runs"], cases.len());
        let fresh = rig.run(&[GRADE, &["--fresh-jvm", "--no-cache"]].concat()).exits(0).json();
        assert_fates(problem(&fresh, "python"), &cases);
    }
    assert_eq!(rig.outside.path("home/new").exists(), !is_confined);
    rig.assert_tidy();
}
