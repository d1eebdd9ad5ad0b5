//! How many edits of a Java program `grader diagnose` tries in a second, in the sandbox.
//!
//! `cargo bench --bench diagnose`. The program has a bug that no one edit mends, so every edit is
//! tried. The rate is of the whole command, start-up included. The peer does the least that an edit
//! needs without the grader, on as many cores: `javac`, then `java` on one small test.

use std::fs::{self, File};
use std::path::Path;
use std::process::{Command, ExitCode, Stdio};
use std::thread;
use std::time::Instant;

use serde_json::Value;

const LEAST_RATE: f64 = 10.0;
const PLAIN_ROUNDS: usize = 10;
const DIAGONALS: &str = " {-1, 1}, {-1, -1}, {1, 1}, {1, -1},";

fn main() -> ExitCode {
    // `cargo test --all-targets` runs benchmarks too, without this flag.
    if !std::env::args().any(|argument| argument == "--bench") {
        return ExitCode::SUCCESS;
    }
    let course = Path::new(env!("CARGO_MANIFEST_DIR"));
    let right = fs::read_to_string(course.join("reference/solutions/p1/right/NestedLoops.java"));
    let source = right.unwrap().replace(DIAGONALS, "").replace("NestedLoops", "GridSearch");
    let cores = thread::available_parallelism().map_or(1, usize::from);
    let (edits, rate) = diagnose(course, &source, cores);
    let (compiling, plain) = plain_rates(course, &source, cores);
    println!("edits  cores  edits/s  javac and java  ratio  javac alone  ratio");
    let (ratio, least_ratio) = (rate / plain, rate / compiling);
    println!(
        "{edits:>5} {cores:>6} {rate:>8.1} {plain:>15.2} {ratio:>5.1}x {compiling:>12.2} {least_ratio:>5.1}x"
    );
    if let Ok(load) = fs::read_to_string("/proc/loadavg") {
        println!("load average: {}", load.split(' ').next().unwrap_or_default());
    }
    let met = rate >= LEAST_RATE;
    println!("target of {LEAST_RATE} edits a second: {}", if met { "met" } else { "missed" });
    if met { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

/// How many edits were tried, and how many in a second.
fn diagnose(course: &Path, source: &str, cores: usize) -> (f64, f64) {
    let folder = tempfile::tempdir().unwrap();
    let program = folder.path().join("GridSearch.java");
    fs::write(&program, source).unwrap();
    let start = Instant::now();
    let output = Command::new(env!("CARGO_BIN_EXE_grader"))
        .arg("diagnose")
        .arg(&program)
        .args(["--problem", "p1", "--json", "--sandbox", "full", "--jobs", &cores.to_string()])
        .current_dir(course)
        .env("GRADER_CACHE_DIR", folder.path().join("cache"))
        .output()
        .unwrap();
    let seconds = start.elapsed().as_secs_f64();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let report: Value = serde_json::from_slice(&output.stdout).unwrap();
    assert_ne!(report["unedited"]["passed"], report["tests"], "the bug was not made");
    let tried = report["tried"].as_f64().unwrap();
    (tried, tried / seconds)
}

/// Rounds in a second, without the run and with it. An edit that does not compile needs no run.
fn plain_rates(course: &Path, source: &str, cores: usize) -> (f64, f64) {
    let rounds = || {
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join("GridSearch.java"), source).unwrap();
        let timed = |program: &str, argument: &str| {
            let input = File::open(course.join("suites/p1/sample-1.in")).unwrap();
            let mut command = Command::new(program);
            command.arg(argument).current_dir(folder.path()).stdin(input).stdout(Stdio::null());
            let start = Instant::now();
            assert!(command.status().unwrap().success());
            start.elapsed().as_secs_f64()
        };
        let round = |_| (timed("javac", "GridSearch.java"), timed("java", "GridSearch"));
        (0..PLAIN_ROUNDS).map(round).collect::<Vec<_>>()
    };
    let times: Vec<(f64, f64)> = thread::scope(|scope| {
        let threads: Vec<_> = (0..cores).map(|_| scope.spawn(rounds)).collect();
        threads.into_iter().flat_map(|it| it.join().unwrap()).collect()
    });
    let rate = |seconds: f64| (cores * times.len()) as f64 / seconds;
    (rate(times.iter().map(|it| it.0).sum()), rate(times.iter().map(|it| it.0 + it.1).sum()))
}
