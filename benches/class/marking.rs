//! One marker's edit in a large class, against the same edit with every file made again.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;

use serde_json::Value;

use crate::generated::{self, Language, put};
use crate::grading::Grader;

const GRADER: &str = env!("CARGO_BIN_EXE_grader");
/// The class is made of copies of their results.
const GRADED: usize = 12;
const TURNS: usize = 15;

/// Wall-clock and CPU seconds.
type Times = [f64; 2];

/// A class, with the binary that marks it.
type MarkedClass<'a> = (PathBuf, &'a Path);

/// The other binary has a class of its own, or each would rewrite all of the other's pages.
pub fn measure(root: &Path, students: usize, other: Option<&Path>) {
    let ours = (root.join("ours"), Path::new(GRADER));
    let other = other.map(|binary| (root.join("other"), binary));
    let roots = || [&ours].into_iter().chain(&other).map(|(root, _)| root);
    let mut problem = String::new();
    for root in roots() {
        let course = generated::write(root, GRADED, Language::Java);
        let settings = fs::read_to_string(&course.config).unwrap();
        let manual = "manual = { design = 5, style = 5, tests = 5 }";
        put(&course.config, &format!("{settings}{manual}\n"));
        Grader::new(&course, root).grade();
        enlarge(&root.join("results/run.json"), students);
        problem.clone_from(&course.problems.last().unwrap().id);
    }

    println!("\n`marks set`: {students} students, 3 problems of 20 tests; medians of {TURNS}");
    println!("  nobody is marked yet");
    take_turns(&ours, &format!("{problem}.tests"), other.as_ref());
    for student in 0..students {
        let marked = "by = \"ta\"\nat = \"2027-02-01T12:00:00Z\"";
        let text = format!(
            "format = 1\nstudent = \"s{student:05}\"\n\n\
             [marks.\"{problem}.design\"]\nmark = 3.5\n{marked}\n\n\
             [marks.\"{problem}.style\"]\ndone = true\n{marked}\n\n\
             [[marks.\"{problem}.style\".comment]]\ntext = \"Name {student}\"\ndeduct = 1\n\n\
             [marks.\"{problem}.tests\"]\n"
        );
        let file = format!("results/marks/students/s{student:05}.toml");
        roots().for_each(|root| put(&root.join(&file), &text));
    }
    println!("  everybody has a marks file");
    take_turns(&ours, &format!("{problem}.tests"), other.as_ref());
}

fn enlarge(path: &Path, students: usize) {
    let mut record: Value = serde_json::from_slice(&fs::read(path).unwrap()).unwrap();
    let graded = record["students"].take();
    let copy = |student: usize| {
        let mut copy = graded[student % GRADED].clone();
        copy["identity"]["id"] = format!("s{student:05}").into();
        copy
    };
    record["students"] = (0..students).map(copy).collect();
    put(path, &record.to_string());
}

fn take_turns(ours: &MarkedClass<'_>, part: &str, other: Option<&MarkedClass<'_>>) {
    let mut students = (0..).map(|student| format!("s{student:05}"));
    let mut set = |(root, binary): &MarkedClass<'_>| {
        run(binary, root, &["marks", "set", &students.next().unwrap(), part, "4"])
    };
    let (root, grader) = ours;
    for (root, binary) in [ours].into_iter().chain(other) {
        run(binary, root, &["report"]);
    }
    let (mut edits, mut wholes, mut others) = (Vec::new(), Vec::new(), Vec::new());
    for _ in 0..TURNS {
        edits.push(set(ours));
        others.extend(other.map(&mut set));
        fs::remove_file(root.join("results/cache/published")).unwrap();
        wholes.push(set(ours));
    }
    set(ours);
    let published = |name| fs::read(root.join("results").join(name)).unwrap();
    let files = || ["marks.csv", "results.json", "report.html"].map(published);
    let edited = files();
    run(grader, root, &["report"]);
    assert!(edited == files(), "an edit and `grader report` wrote different files");

    let [wall, cpu] = medians(&edits);
    println!("    {:28} {wall:6.3} s, {cpu:6.3} s of CPU", "what changed");
    for (name, times) in [("every file", wholes), ("the other binary", others)] {
        if !times.is_empty() {
            let [their_wall, their_cpu] = medians(&times);
            let ratios = format!("ratios {:.1} and {:.1}", their_wall / wall, their_cpu / cpu);
            println!("    {name:28} {their_wall:6.3} s, {their_cpu:6.3} s of CPU; {ratios}");
        }
    }
}

fn medians(times: &[Times]) -> Times {
    [0, 1].map(|kind| {
        let mut all: Vec<f64> = times.iter().map(|times| times[kind]).collect();
        all.sort_by(f64::total_cmp);
        all[all.len() / 2]
    })
}

fn run(binary: &Path, root: &Path, args: &[&str]) -> Times {
    let (start, cpu) = (Instant::now(), cpu_of_children());
    let status = Command::new(binary).args(args).current_dir(root).stdout(Stdio::null()).status();
    assert!(status.unwrap().success(), "grader {args:?} failed");
    [start.elapsed().as_secs_f64(), cpu_of_children() - cpu]
}

/// Where Linux can say. It counts in hundredths of a second.
fn cpu_of_children() -> f64 {
    let read = || {
        let stat = fs::read_to_string("/proc/self/stat").ok()?;
        let ticks = stat.rsplit_once(") ")?.1.split(' ').skip(13).take(2);
        ticks.map(|ticks| ticks.parse::<f64>().ok()).sum::<Option<f64>>()
    };
    read().map_or(f64::NAN, |ticks| ticks / 100.0)
}
