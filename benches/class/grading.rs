//! Runs the real `grader`, with its default settings.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::thread;
use std::time::{Duration, Instant};

use serde_json::Value;

use crate::course::{Course, Passes};

pub struct Grader<'a> {
    course: &'a Course,
    /// Holds the results and the caches, which start empty.
    root: PathBuf,
    binary: PathBuf,
}

pub struct Run {
    pub time: Duration,
    /// With all that it started, where Linux can say.
    pub cpu: Option<Duration>,
    pub passes: Passes,
    pub timeouts: usize,
    pub stats: Value,
    /// Of the grader's own process, where Linux can say.
    pub peak_kib: Option<u64>,
}

impl<'a> Grader<'a> {
    pub fn new(course: &'a Course, root: &Path) -> Self {
        Self { course, root: root.to_owned(), binary: env!("CARGO_BIN_EXE_grader").into() }
    }

    /// With a results folder of its own, and perhaps another binary.
    pub fn afresh(course: &Course, binary: Option<&Path>) -> Run {
        let empty = tempfile::tempdir().unwrap();
        let own = Grader::new(course, empty.path());
        Grader { binary: binary.map_or(own.binary.clone(), Path::to_owned), ..own }.grade()
    }

    pub fn grade(&self) -> Run {
        self.run("grade", &self.course.class)
    }

    pub fn check(&self, student: &Path) -> Run {
        self.run("check", student)
    }

    fn run(&self, verb: &str, path: &Path) -> Run {
        let answer = self.root.join("answer.json");
        let mut command = Command::new(&self.binary);
        command.arg(verb).arg(path).arg("--json").arg("--config").arg(&self.course.config);
        command.current_dir(&self.root).env("GRADER_CACHE_DIR", self.root.join("user-cache"));
        command.stdin(Stdio::null()).stdout(File::create(&answer).unwrap());

        let (start, cpu_before) = (Instant::now(), cpu_of_children());
        let mut child = command.spawn().unwrap();
        let (id, has_ended) = (child.id(), AtomicBool::new(false));
        let (time, peak_kib) = thread::scope(|scope| {
            let watcher = scope.spawn(|| peak_memory_kib(id, &has_ended));
            let status = child.wait();
            let time = start.elapsed();
            has_ended.store(true, Relaxed);
            assert!(status.unwrap().success(), "grader {verb} failed");
            (time, watcher.join().unwrap())
        });

        let mut answer: Value = serde_json::from_slice(&fs::read(answer).unwrap()).unwrap();
        let passes = list(&answer["students"])
            .map(|student| (student["id"].as_str().unwrap().to_owned(), self.passes(student)))
            .collect();
        let problems = list(&answer["students"]).flat_map(|student| list(&student["problems"]));
        let cases = problems.flat_map(|problem| list(&problem["cases"]));
        let timeouts = cases.filter(|case| case["verdict"] == "time-limit").count();
        let cpu = cpu_of_children().zip(cpu_before).map(|(after, before)| after - before);
        Run { time, cpu, passes, timeouts, stats: answer["stats"].take(), peak_kib }
    }

    fn passes(&self, student: &Value) -> Vec<bool> {
        let mut passes = Vec::new();
        for problem in &self.course.problems {
            let record = list(&student["problems"]).find(|each| each["id"] == problem.id).unwrap();
            passes.extend(problem.tests.iter().map(|test| {
                list(&record["cases"])
                    .any(|case| case["name"] == test.name && case["verdict"] == "passed")
            }));
        }
        passes
    }
}

fn list(array: &Value) -> impl Iterator<Item = &Value> {
    array.as_array().unwrap().iter()
}

/// The kernel keeps the peak, so only the last few milliseconds can be missed.
fn peak_memory_kib(process: u32, has_ended: &AtomicBool) -> Option<u64> {
    let read = || {
        let status = fs::read_to_string(format!("/proc/{process}/status")).ok()?;
        status.split_once("VmHWM:")?.1.split_whitespace().next()?.parse().ok()
    };
    let mut peak = None;
    while !has_ended.load(Relaxed) {
        peak = peak.max(read());
        thread::sleep(Duration::from_millis(20));
    }
    peak
}

fn cpu_of_children() -> Option<Duration> {
    crate::peers::cpu_time("self", 13)
}
