//! Each limit has its own verdict and message, and ordinary programs meet none of them.

use crate::rig::Rig;
use crate::suite::{self, Fate, GRADE, JAVA, PASSED, RUST, assert_fates, case, find, problem};

const CPU: Fate = ("time-limit", "CPU time");
const WALL: Fate = ("time-limit", "wall-clock");
const MEMORY: Fate = ("memory-limit", "of memory");
const OUTPUT: Fate = ("output-limit", "of output");
const PROCESSES: Fate = ("resource-limit", "processes or threads");
const DISK: Fate = ("resource-limit", "of disk");

const SETTINGS: &str = "time_limit = 20\ndisk_limit = 16";

fn with_large_input(act: &str) -> String {
    format!("{act}\n{}", "0123456789abcde\n".repeat(300_000))
}

pub fn in_rust(rig: &Rig) {
    let kept = rig.outside.write("kept/file", "text").path("kept");
    let brief = |name, fate| case(name, name, fate).with("time_limit = 0.2");
    let plain = |name, fate| case(name, name, fate);
    let cases = [
        brief("spin", CPU),
        brief("sleep", WALL),
        brief("ignore-signals", CPU),
        brief("spin-threads", CPU),
        brief("spin-children", CPU),
        brief("answer-then-hang", WALL),
        brief("close-then-spin", CPU),
        brief("stop", WALL),
        brief("vfork", WALL),
        plain("flood", OUTPUT),
        plain("flood-errors", OUTPUT),
        case("ignore-input", with_large_input("ignore-input"), PASSED),
        case("write-first", with_large_input("write-first"), PASSED),
        plain("escapes", ("wrong-output", "")),
        plain("grow", MEMORY),
        plain("reserve", MEMORY),
        plain("grow-shared", MEMORY),
        case("endless-recursion", "recurse 2000000", ("crashed", "overflowed its stack")),
        case("deep-recursion", "recurse 100000", PASSED),
        plain("panic", ("crashed", "as asked")),
        plain("exit-137", ("crashed", "status 137")),
        plain("threads", PROCESSES),
        plain("forks", PROCESSES),
        plain("detach", PASSED),
        plain("huge-file", DISK),
        plain("large-files", DISK),
        plain("deleted-files", DISK),
        plain("countless-files", DISK),
        plain("nest", DISK),
        case("leave-a-mess", format!("leave-a-mess {}", kept.display()), PASSED),
        plain("ordinary", PASSED),
    ];
    suite::write(rig, SETTINGS, &[RUST], &cases);
    let results = rig.run(GRADE).exits(0).json();
    let problem = problem(&results, "rust");
    assert_fates(problem, &cases);

    let measured = |name, what: &str| find(problem, name)[what].as_u64().unwrap();
    assert!(measured("spin", "cpu_ms") >= 200);
    assert!(measured("sleep", "cpu_ms") < 200);
    assert!(measured("deep-recursion", "peak_memory_kib") > 100_000);
    assert!(measured("detach", "peak_memory_kib") < 10_000);
    assert_eq!(rig.outside.read("kept/file"), "text");
    rig.assert_tidy();
}

pub fn in_java(rig: &Rig) {
    let plain = |name, fate| case(name, name, fate);
    let cases = [
        plain("spin", CPU).with("time_limit = 1"),
        plain("idle-thread", WALL).with("time_limit = 1"),
        plain("flood", OUTPUT),
        case("ignore-input", with_large_input("ignore-input"), PASSED),
        plain("grow", MEMORY),
        plain("grow-native", MEMORY),
        case("endless-recursion", "recurse 1000000000", ("crashed", "StackOverflowError")),
        case("deep-recursion", "recurse 100000", PASSED),
        plain("throw", ("crashed", "as asked")),
        plain("threads", PROCESSES),
        plain("huge-file", DISK),
        plain("ordinary", PASSED),
    ];
    suite::write(rig, SETTINGS, &[JAVA], &cases);
    assert_fates(problem(&rig.run(GRADE).exits(0).json(), "java"), &cases);
    rig.assert_tidy();
}

pub fn on_output_files(rig: &Rig) {
    let expected = rig.course.path("suite/link.out");
    let missing = ("wrong-output", "answer.txt");
    let cases = [
        case("regular", "answer-in-file", PASSED),
        case("link", format!("answer-by-link {}", expected.display()), missing),
        case("fifo", "answer-by-fifo", missing),
    ];
    suite::write(rig, "output_file = \"answer.txt\"", &[RUST], &cases);
    assert_fates(problem(&rig.run(GRADE).exits(0).json(), "rust"), &cases);
}

#[test]
fn escape_sequences_never_reach_the_terminal_raw() {
    let rig = Rig::plain();
    let source = r#"fn main() {
        print!("\x1b]0;title\x07\x1b[2J\u{9b}shown");
        eprint!("\x1b]0;title\x07\x1b[2J\u{9b}");
    }"#;
    let broken = "compile_error!(\"\x1b]0;title\x07\x1b[2J\\x1b[2J shown\"); fn main() {}";
    let programs = [("prints/main.rs", source), ("broken/main.rs", broken)];
    suite::write(&rig, "", &programs, &[case("any", "", PASSED)]);
    for student in ["class/prints", "class/broken"] {
        // With colour forced, no filter on the way out can hide a raw sequence.
        let mut check = rig.command(&["check", student]);
        let ran = crate::common::Ran::of(check.env("CLICOLOR_FORCE", "1").env_remove("NO_COLOR"));
        let ran = ran.exits(1).says("shown");
        ran.never_says("\x1b]").never_says("\x1b[2J").never_says("\x07").never_says("\u{9b}");
    }
}
