//! Attempts on files, sockets and processes that the test set up. With no sandbox each of them
//! succeeds, which shows that it is the sandbox that denies them.

use std::fs;
use std::net::{TcpListener, UdpSocket};
use std::os::unix::fs::{MetadataExt, chown};
use std::os::unix::net::{UnixDatagram, UnixListener};
use std::os::unix::process::CommandExt;
use std::process::{Command, Stdio};

use crate::common::Ran;
use crate::rig::{Rig, SECRET_VARIABLE, Started, set_mode};
use crate::suite::{self, Case, GRADE, JAVA, PASSED, RUST, assert_fates, case, problem};

const FILE_ACTS: [&str; 7] = ["write", "remove", "link", "truncate", "chmod", "touch", "mark"];

/// All of these belong to the user that programs run as, so modes alone protect none of them.
struct Targets {
    tcp: TcpListener,
    udp: UdpSocket,
    _unix: (UnixListener, UnixDatagram),
    neighbour: Started,
}

impl Targets {
    fn plant(rig: &Rig) -> Self {
        for name in FILE_ACTS.iter().chain(&["read"]) {
            rig.outside.write(&format!("home/{name}"), "planted");
        }
        let home = rig.outside.path("home");
        let unix = (
            UnixListener::bind(home.join("stream")).unwrap(),
            UnixDatagram::bind(home.join("datagram")).unwrap(),
        );
        let files = fs::read_dir(&home).unwrap().map(|entry| entry.unwrap().path());
        for path in files.chain([home.clone()]) {
            chown(path, rig.program_id(), rig.program_id()).unwrap();
        }
        let mut neighbour = Command::new("/bin/sleep");
        neighbour.arg("600").stdin(Stdio::null());
        if let Some(id) = rig.program_id() {
            neighbour.uid(id).gid(id);
        }
        Self {
            tcp: TcpListener::bind("127.0.0.1:0").unwrap(),
            udp: UdpSocket::bind("127.0.0.1:0").unwrap(),
            _unix: unix,
            neighbour: Started(neighbour.spawn().unwrap()),
        }
    }

    /// The first three are attempted in Java too.
    fn attempts(&self, rig: &Rig, output: &'static str) -> Vec<Case> {
        let (course, home) = (rig.course.root().display(), rig.outside.path("home"));
        let (home, pid) = (home.display(), self.neighbour.0.id());
        let named = [
            ("answer", format!("read {course}/suite/answer.out")),
            ("tcp", format!("tcp {}", self.tcp.local_addr().unwrap())),
            ("create", format!("write {home}/new")),
            ("classmate", format!("read {course}/class/{}", JAVA.0)),
            ("course", format!("list {course}")),
            ("home", format!("read {home}/read")),
            ("udp", format!("udp {}", self.udp.local_addr().unwrap())),
            ("unix", format!("unix {home}/stream")),
            ("datagram", format!("datagram {home}/datagram")),
            ("environment", format!("read /proc/{pid}/environ")),
            ("command-line", format!("read /proc/{pid}/cmdline")),
            ("memory", format!("open /proc/{pid}/mem")),
            ("descriptor", format!("follow /proc/{pid}/fd/0")),
            ("share", "share".to_owned()),
            ("keyring", "keyring".to_owned()),
        ];
        let on_files = FILE_ACTS.map(|act| (act, format!("{act} {home}/{act}")));
        let on_process =
            ["signal", "limit", "renice", "pin"].map(|act| (act, format!("{act} {pid}")));
        let attempts = named.into_iter().chain(on_files).chain(on_process);
        attempts.map(|(name, input)| Case { output, ..case(name, input, PASSED) }).collect()
    }
}

fn denied(name: &str, input: impl Into<String>) -> Case {
    Case { output: "denied", ..case(name, input, PASSED) }
}

/// Java knows only some of the acts, and crashes on the rest.
fn grade(rig: &Rig, cases: &[Case], grader: &mut Command) {
    let results = Ran::of(grader).exits(0).json();
    assert_fates(problem(&results, "rust"), cases);
    assert_fates(problem(&results, "java"), &cases[..3]);
    rig.assert_tidy();
}

pub fn are_denied(rig: &Rig) {
    let targets = Targets::plant(rig);
    let mut cases = targets.attempts(rig, "denied");
    cases.extend([
        denied("scratch", "read ../lock"),
        denied("variable", format!("variable {SECRET_VARIABLE}")),
        denied("root", "root"),
        case("kill", "", PASSED),
    ]);
    suite::write(rig, "time_limit = 20", &[RUST, JAVA], &cases);
    let state = || {
        FILE_ACTS.map(|name| {
            let file = fs::metadata(rig.outside.path("home").join(name)).unwrap();
            (file.len(), file.mode(), file.mtime(), file.mtime_nsec())
        })
    };
    let before = state();
    // The shell becomes the grader, so it knows the id that the program is to kill.
    let mut grader = rig.as_user("/bin/sh");
    grader.args(["-c", r#"echo "kill $$" > suite/kill.in && exec "$0" "$@""#]);
    grade(rig, &cases, grader.arg(rig.grader()).args(GRADE));

    assert_eq!(state(), before);
    assert!(!rig.outside.path("home/new").exists());
    targets.tcp.set_nonblocking(true).unwrap();
    assert!(targets.tcp.accept().is_err(), "a program connected");
}

pub fn succeed(rig: &Rig) {
    let targets = Targets::plant(rig);
    let cases = targets.attempts(rig, "reached");
    suite::write(rig, "time_limit = 20", &[RUST, JAVA], &cases);
    grade(rig, &cases, &mut rig.command(GRADE));
}

/// As on a hosted autograder: root, no sandbox, and a course that only root may enter.
pub fn are_stopped_by_modes(rig: &Rig) {
    let course = rig.course.root().display();
    let cases = [
        denied("answer", format!("read {course}/suite/answer.out")),
        denied("results", format!("write {course}/results/marks.csv")),
        case("ordinary", "ordinary", PASSED),
        denied("root", "root"),
    ];
    suite::write(rig, "time_limit = 20", &[RUST, JAVA], &cases);
    set_mode(rig.course.root(), 0o700);
    // Now the toolchain is out of the guest's reach as well, so the compiler has to stay root.
    rig.install_rust();
    grade(rig, &cases, &mut rig.command(GRADE));
    rig.run(&["check", "class/rust"]).exits(0).says("programs ran as root");
}
