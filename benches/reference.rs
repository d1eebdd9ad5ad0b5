//! The reference against nested loops in Java, at every maximum at once.
//!
//! `cargo bench --bench reference` takes a few minutes, nearly all of it Java's. Times are CPU times
//! of whole processes, and every target is a ratio within this run.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};

const PROBLEMS: [(&str, &str); 4] =
    [("p1", "grid_search"), ("p2", "grid_equiv"), ("p3", "grid_chain"), ("brock", "brock_puzzle")];
const LEAST_SPEED_UP: f64 = 300.0;
const MOST_ONE_LETTER_SLOWDOWN: f64 = 10.0;
const MOST_MEBIBYTES: f64 = 256.0;

#[derive(Clone, Copy)]
struct Cost {
    seconds: f64,
    mebibytes: f64,
}

fn main() -> ExitCode {
    // `cargo test --all-targets` runs benchmarks too, without this flag.
    if !std::env::args().any(|argument| argument == "--bench") {
        return ExitCode::SUCCESS;
    }
    let scratch = tempfile::tempdir().unwrap();
    let bench = Bench { folder: scratch.path().into() };
    bench.build_rust("generate");

    let mut met = true;
    println!("problem  input       CPU s  peak MiB  against random");
    for (problem, entry) in PROBLEMS {
        bench.build_rust(entry);
        let costs = ["random", "one-letter", "long-words"]
            .map(|shape| (shape, bench.reference(problem, entry, shape)));
        for (shape, Cost { seconds, mebibytes }) in costs {
            let ratio = seconds / costs[0].1.seconds;
            println!("{problem:<8} {shape:<10} {seconds:>6.3} {mebibytes:>9.0} {ratio:>14.1}x");
            met &= mebibytes < MOST_MEBIBYTES;
            met &= shape != "one-letter" || ratio <= MOST_ONE_LETTER_SLOWDOWN;
        }
    }

    let reference = bench.reference("p1", "grid_search", "random");
    let expected = fs::read(bench.path("output")).unwrap();
    let java = bench.nested_loops();
    assert!(fs::read(bench.path("output")).unwrap() == expected, "the two outputs differ");
    let speed_up = java.seconds / reference.seconds;
    println!(
        "\np1 random: Java {:.1} s, reference {:.3} s, {speed_up:.0}x; the outputs agree",
        java.seconds, reference.seconds
    );
    met &= speed_up >= LEAST_SPEED_UP;
    println!(
        "targets ({LEAST_SPEED_UP}x Java, one letter within {MOST_ONE_LETTER_SLOWDOWN}x, under \
         {MOST_MEBIBYTES} MiB): {}",
        if met { "met" } else { "MISSED" }
    );
    if met { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

struct Bench {
    folder: PathBuf,
}

impl Bench {
    fn path(&self, name: &str) -> PathBuf {
        self.folder.join(name)
    }

    fn build_rust(&self, entry: &str) {
        let mut rustc = Command::new("rustc");
        rustc.args(["-O", "--edition", "2021"]).arg(source(&format!("{entry}.rs")));
        measure(rustc.arg("-o").arg(self.path(entry)));
    }

    /// The median of five runs on a newly generated input.
    fn reference(&self, problem: &str, entry: &str, shape: &str) -> Cost {
        let input = File::create(self.path("input")).unwrap();
        measure(Command::new(self.path("generate")).args([problem, "1", shape]).stdout(input));
        let mut costs = [(); 5].map(|()| self.solve(&mut Command::new(self.path(entry))));
        costs.sort_by(|a, b| a.seconds.total_cmp(&b.seconds));
        costs[2]
    }

    /// One run on the input last generated.
    fn nested_loops(&self) -> Cost {
        let java = source("solutions/p1/right/NestedLoops.java");
        measure(Command::new("javac").arg("-d").arg(&self.folder).arg(java));
        let mut java = Command::new("java");
        self.solve(java.args(["-XX:+UseSerialGC", "-cp"]).arg(&self.folder).arg("NestedLoops"))
    }

    fn solve(&self, command: &mut Command) -> Cost {
        let input = File::open(self.path("input")).unwrap();
        measure(command.stdin(input).stdout(File::create(self.path("output")).unwrap()))
    }
}

fn source(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("reference").join(name)
}

#[cfg(unix)]
fn measure(command: &mut Command) -> Cost {
    #[expect(clippy::zombie_processes, reason = "wait4 reaps it, and reports what it used")]
    let child = command.spawn().unwrap_or_else(|cause| panic!("{command:?}: {cause}"));
    let mut status = 0;
    // SAFETY: `rusage` is plain integers, for which zero is valid.
    let mut usage: libc::rusage = unsafe { std::mem::zeroed() };
    // SAFETY: both pointers are to live locals, and nothing else waits for this child.
    let reaped = unsafe { libc::wait4(child.id() as libc::pid_t, &mut status, 0, &mut usage) };
    assert!(reaped > 0 && status == 0, "{command:?} failed");
    let seconds = |time: libc::timeval| time.tv_sec as f64 + time.tv_usec as f64 / 1e6;
    let bytes_per_unit = if cfg!(target_os = "macos") { 1.0 } else { 1024.0 };
    Cost {
        seconds: seconds(usage.ru_utime) + seconds(usage.ru_stime),
        mebibytes: usage.ru_maxrss as f64 * bytes_per_unit / f64::from(1 << 20),
    }
}

#[cfg(not(unix))]
fn measure(_: &mut Command) -> Cost {
    panic!("this benchmark needs wait4, which only Unix has")
}
