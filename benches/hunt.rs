//! How many small inputs a second `grader hunt` tries on a right Java program.
//!
//! `cargo bench --bench hunt`. Each rate is of a whole command, start-up included, with the
//! compiled programs cached. A later hunt finds the inputs and their answers cached too. The same
//! hunt with a JVM for each input gives the ratio.

use std::path::Path;
use std::process::{Command, ExitCode};
use std::time::Instant;

use serde_json::Value;

const LEAST_RATE: f64 = 100.0;

fn main() -> ExitCode {
    // `cargo test --all-targets` runs benchmarks too, without this flag.
    if !std::env::args().any(|argument| argument == "--bench") {
        return ExitCode::SUCCESS;
    }
    let cache = tempfile::tempdir().unwrap();
    let mut met = true;
    println!("problem  inputs/s  with --fresh-jvm  ratio  a later hunt");
    for problem in ["p1", "p2", "p3", "brock"] {
        let [usual, fresh] = [(1000, None), (40, Some("--fresh-jvm"))].map(|(budget, option)| {
            rate(cache.path(), problem, 1, option);
            rate(cache.path(), problem, budget, option)
        });
        let later = rate(cache.path(), problem, 1000, None);
        println!("{problem:<8} {usual:>8.0} {fresh:>17.0} {:>5.1}x {later:>13.0}", usual / fresh);
        met &= usual >= LEAST_RATE;
    }
    println!("target of {LEAST_RATE} inputs a second: {}", if met { "met" } else { "missed" });
    if met { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

/// Different inputs agreed on in a second.
fn rate(cache: &Path, problem: &str, budget: u32, option: Option<&str>) -> f64 {
    let solution = format!("reference/solutions/{problem}/right/NestedLoops.java");
    let start = Instant::now();
    let output = Command::new(env!("CARGO_BIN_EXE_grader"))
        .args(["hunt", &solution, "--problem", problem, "--json", "--max-size", "3"])
        .args(["--budget", &budget.to_string()])
        .args(option)
        .current_dir(env!("CARGO_MANIFEST_DIR"))
        .env("GRADER_CACHE_DIR", cache)
        .output()
        .unwrap();
    let seconds = start.elapsed().as_secs_f64();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let report: Value = serde_json::from_slice(&output.stdout).unwrap();
    report["agreed"].as_f64().unwrap() / seconds
}
