//! Measures `grader` beside its peers, in one run: `cargo bench --bench class -- --help`.

mod cargo_tests;
mod course;
mod driven;
mod generated;
mod grading;
mod junit;
mod marking;
mod native;
mod peers;
mod programs;
mod pytest;
mod python;
mod rust;
mod stuck;
mod turns;

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::{Parser, ValueEnum};

use course::{Course, Passes};
use generated::Language;
use grading::{Grader, Run};

#[derive(Parser)]
struct Args {
    /// What to measure [default: everything]
    parts: Vec<Part>,
    /// The size of the generated classes
    #[arg(long, default_value_t = 60)]
    students: usize,
    /// How many students the slow peers grade; their time a student does not depend on it
    #[arg(long, default_value_t = 8)]
    sample: usize,
    /// How often a peer and `grader` take turns, for a median; three times as often in C
    #[arg(long, default_value_t = 5)]
    turns: usize,
    /// The larger class in `scale`; the smaller is a tenth of it
    #[arg(long, default_value_t = 1000)]
    large: usize,
    /// The size of the class in `marking` and `memory`
    #[arg(long, default_value_t = 2000)]
    marked: usize,
    /// Another `grader` for `c`, `cpp` and the parts from `marking` on to measure too, such as an earlier release
    #[arg(long, value_name = "FILE")]
    against: Option<PathBuf>,
    /// Generate into this folder and keep it, for profiling
    #[arg(long, value_name = "DIR")]
    keep: Option<PathBuf>,
    /// Cargo passes this
    #[arg(long, hide = true)]
    bench: bool,
}

impl Args {
    fn sample_of<'a>(&self, course: &'a Course) -> &'a [PathBuf] {
        &course.students[..self.sample.clamp(1, self.students)]
    }
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Part {
    /// A Java class with an empty cache, then regraded
    Class,
    /// The same class under online-judge-tools, if `oj` is on the PATH
    Oj,
    /// A Java class whose code is called by a provided driver, and reads a data file
    Driver,
    /// A Java class on JUnit 5 tests, if JUnit's console launcher is installed
    Junit,
    /// A Rust class on `cargo test` suites, without crates and with them
    Cargo,
    /// A Python class on 20 small tests, with each Python that is on the PATH
    Python,
    /// A Python class on pytest tests, if `python3` has pytest, and on the same under unittest
    Pytest,
    /// A C class
    C,
    /// A C++ class that includes <bits/stdc++.h>
    Cpp,
    /// One student's `check` with an empty cache
    Check,
    /// Time and memory as the class grows tenfold
    Scale,
    /// One `marks set` in a large class, against rewriting every file
    Marking,
    /// The regrade of a large class in which everybody fails every test
    Memory,
    /// Rust classes on small tests, and some that need the optimised build
    Rust,
    /// Classes of which a fifth sleep, or loop, on every test
    Stuck,
    /// examples/class on the shipped suites, with large cases and endless loops
    Realistic,
}

fn main() {
    let args = Args::parse();
    let temporary = tempfile::tempdir().expect("a temporary folder");
    let root = std::path::absolute(args.keep.as_deref().unwrap_or(temporary.path())).unwrap();
    let wants = |part| args.parts.is_empty() || args.parts.contains(&part);
    let other = args.against.as_ref().map(|path| std::path::absolute(path).unwrap());
    println!("{} cores; times are wall-clock seconds", peers::cores());
    if wants(Part::Class) || wants(Part::Oj) {
        class(&root.join("java"), &args, wants(Part::Class), wants(Part::Oj));
    }
    if wants(Part::Driver) {
        driver(&root.join("driver"), &args);
    }
    if wants(Part::Junit) {
        junit(&root.join("junit"), args.students);
    }
    if wants(Part::Cargo) {
        cargo(&root.join("cargo"), &args);
    }
    if wants(Part::Python) {
        python(&root.join("python"), &args);
    }
    if wants(Part::Pytest) {
        pytest::measure(&root.join("pytest"), args.students);
    }
    if wants(Part::C) {
        compiled(&root.join("c"), native::C, args.students, 3 * args.turns, other.as_deref());
    }
    if wants(Part::Cpp) {
        compiled(&root.join("cpp"), native::CPP, args.students, args.turns, other.as_deref());
    }
    if wants(Part::Check) {
        check(&root.join("check"));
    }
    if wants(Part::Scale) {
        scale(&root, args.large);
    }
    if wants(Part::Marking) {
        marking::measure(&root.join("marking"), args.marked, other.as_deref());
    }
    if wants(Part::Rust) {
        rust::measure(&root.join("rust"), args.students, args.turns, other.as_deref());
    }
    if wants(Part::Stuck) {
        stuck::measure(&root.join("stuck"), other.as_deref());
    }
    if wants(Part::Memory) {
        memory(&root.join("memory"), args.marked);
    }
    if wants(Part::Realistic) {
        realistic(other.as_deref());
    }
}

fn class(root: &Path, args: &Args, with_baseline: bool, with_oj: bool) {
    let course = generated::write(root, args.students, Language::Java);
    let sample = args.sample_of(&course);
    println!("\nJava: {} students, half with a bug, 3 problems of 20 tests", args.students);
    let grader = Grader::new(&course, root);
    let first = first_grade(&grader);
    if with_baseline {
        let peer = || peers::plain(&course, sample);
        turns::compare(&course, ("javac and java", &peer), args.turns, None);
    }
    if with_oj {
        match peers::online_judge_tools(&course, sample) {
            Some(result) => compare("online-judge-tools", result, &first),
            None => {
                println!("  online-judge-tools is not installed: pip install online-judge-tools")
            }
        }
    }

    let again = grader.grade();
    agree("the regrade", &again.passes, &first.passes);
    assert_eq!(again.stats["tests_run"], 0);
    row("unchanged regrade", again.time, &times(first.time, again.time));

    generated::change_one_test(&course);
    let changed = grader.grade();
    assert_eq!(changed.stats["tests_run"], args.students);
    row("one test changed", changed.time, &times(first.time, changed.time));
}

fn driver(root: &Path, args: &Args) {
    let course = driven::write(root, args.students);
    let what = format!("a driver, a file of {} lines and 20 tests", driven::BOOKS);
    println!("\nJava: {} students, half with a bug, {what}", args.students);
    let first = first_grade(&Grader::new(&course, root));
    compare("javac and java", peers::plain(&course, args.sample_of(&course)), &first);
}

fn junit(root: &Path, students: usize) {
    let course = junit::write(root, students);
    println!(
        "\nJava: {students} students on 20 JUnit 5 tests; of ten, 3 have a bug and 1 lacks a method"
    );
    let peer = "javac and the console launcher";
    let Some((plain, passes)) = junit::console_launcher(&course) else {
        return println!("  JUnit is not installed: apt install junit5, or set JUNIT_CONSOLE_JAR");
    };
    row(peer, plain, &format!("no result for {}", students - passes.len()));
    let measure = |title: &str, results: &str| {
        let results = root.join(results);
        fs::create_dir(&results).unwrap();
        let run = Grader::new(&course, &results).grade();
        agree(peer, &passes, &run.passes);
        for (student, ours) in run.passes.iter().filter(|(id, _)| !passes.contains_key(*id)) {
            assert_eq!(*ours, junit::passes_without_the_method(), "{student}");
        }
        row(title, run.time, &times(plain, run.time));
        println!("    {}", run.stats);
    };
    measure("grader, empty cache", "direct");
    // With this file among the tests, none is called directly.
    generated::put(&root.join("test/junit-platform.properties"), "");
    measure("grader, all by JUnit's engine", "engine");
}

fn cargo(root: &Path, args: &Args) {
    let kinds = [
        ("no crates", false, ""),
        ("itertools and serde", true, ""),
        ("with `unsafe`", false, "pub unsafe fn unused() {}"),
    ];
    for (number, (name, with_crates, added)) in kinds.into_iter().enumerate() {
        let root = root.join(number.to_string());
        println!("\nRust: {} students, half with a bug, 20 unit tests, {name}", args.students);
        let Some(course) = cargo_tests::write(&root, args.students, with_crates) else {
            return println!("  `cargo vendor --offline` failed; run `cargo fetch` first");
        };
        for library in course.students.iter().map(|student| student.join("src/lib.rs")) {
            generated::put(&library, &(fs::read_to_string(&library).unwrap() + added));
        }
        let (sample, turns) = match with_crates {
            true => (args.sample_of(&course), 1),
            false => (&course.students[..], args.turns),
        };
        let peer = || cargo_tests::cargo_test(&course, sample);
        turns::compare(&course, ("cargo test", &peer), turns, None);
    }
}

fn python(root: &Path, &Args { students, turns, .. }: &Args) {
    for (number, interpreter) in python::interpreters().iter().enumerate() {
        let root = root.join(number.to_string());
        let course = python::write(&root, students, interpreter);
        let name = interpreter.display();
        println!("\nPython: {students} students, half with a bug, 20 tests, {name}");
        let peer = || python::plain_loop(&course, interpreter);
        turns::compare(&course, ("python and a loop", &peer), turns, None);
    }
}

fn compiled(
    root: &Path,
    language: native::Native,
    students: usize,
    turns: usize,
    other: Option<&Path>,
) {
    let course = language.write(root, students);
    println!("\n{}: {students} students, half with a bug, 20 tests", language.name);
    let peer = format!("{} -O2 and a loop", language.compiler);
    turns::compare(&course, (&peer, &|| language.plain(&course)), turns, other);
}

/// Of a class in which every second student has a bug.
fn first_grade(grader: &Grader<'_>) -> Run {
    let run = grader.grade();
    let each = seconds(run.time / run.passes.len() as u32);
    row("grader, empty cache", run.time, &format!("{each} a student"));
    println!("    {}", run.stats);
    assert_half_fail(&run);
    run
}

fn assert_half_fail(run: &Run) {
    let failing = run.passes.values().filter(|passes| passes.contains(&false)).count();
    assert_eq!(failing, run.passes.len() / 2, "exactly the students with a bug should fail a test");
}

/// The peer may have graded fewer students.
fn compare(peer: &str, (time, passes): (Duration, Passes), ours: &Run) {
    agree(peer, &passes, &ours.passes);
    let (theirs, ours) = (time / passes.len() as u32, ours.time / ours.passes.len() as u32);
    let note = format!("{} a student; grader is {}", seconds(theirs), times(theirs, ours));
    row(&format!("{peer}, {} students", passes.len()), time, &note);
}

/// One check is too short to time well, so the two take turns and their medians are compared.
fn check(root: &Path) {
    const TURNS: usize = 5;
    let course = generated::write(root, 1, Language::Java);
    println!("\nOne student's check: 3 problems of 20 tests, median of {TURNS}");
    let turn = |_| {
        let (plain, passes) = peers::plain(&course, &course.students);
        let empty = tempfile::tempdir().unwrap();
        let checked = Grader::new(&course, empty.path()).check(&course.students[0]);
        assert!(passes.values().eq(checked.passes.values()), "check disagrees with javac and java");
        assert_eq!(checked.stats["tests_from_cache"], 0);
        (plain, checked.time)
    };
    let times_taken: (Vec<Duration>, Vec<Duration>) = (0..TURNS).map(turn).unzip();
    let [plain, ours] = <[Vec<Duration>; 2]>::from(times_taken).map(|mut taken| {
        taken.sort();
        taken[TURNS / 2]
    });
    row("javac and java", plain, "");
    row("grader check, empty cache", ours, &times(plain, ours));
}

fn scale(root: &Path, large: usize) {
    println!("\nA growing Java class, empty cache");
    for students in [large.div_ceil(10), large] {
        let root = root.join(format!("scale-{students}"));
        let course = generated::write(&root, students, Language::Java);
        let run = Grader::new(&course, &root).grade();
        let note =
            format!("{} a student; {}", seconds(run.time / students as u32), own_memory(&run));
        row(&format!("{students} students"), run.time, &note);
    }
}

fn memory(root: &Path, students: usize) {
    let course = generated::all_wrong(root, students);
    println!("\nJava: {students} students who fail all 60 tests");
    let (_, passes) = peers::plain(&course, &course.students[..1]);
    let grader = Grader::new(&course, root);
    for title in ["first run", "unchanged regrade"] {
        let run = grader.grade();
        assert!(run.passes.values().all(|ours| passes.values().all(|theirs| theirs == ours)));
        row(title, run.time, &own_memory(&run));
    }
}

fn own_memory(run: &Run) -> String {
    let memory = run.peak_kib.map_or("unknown".to_owned(), |kib| format!("{} MiB", kib >> 10));
    format!("the grader's own peak memory is {memory}")
}

fn realistic(other: Option<&Path>) {
    let repository = Path::new(env!("CARGO_MANIFEST_DIR"));
    let course = Course::read(repository, &repository.join("examples/class"), &["p1", "p2", "p3"]);
    println!("\nexamples/class: {} students on the shipped suites", course.students.len());
    side_by_side(&course, "plain compilers and a loop", other);
}

fn side_by_side(course: &Course, peer: &str, other: Option<&Path>) {
    let (plain, passes) = peers::plain(course, &course.students);
    row(peer, plain, "");
    for (title, binary) in graders(other) {
        let run = Grader::afresh(course, binary);
        agree(peer, &passes, &run.passes);
        row(title, run.time, &times(plain, run.time));
    }
}

fn graders(other: Option<&Path>) -> impl Iterator<Item = (&'static str, Option<&Path>)> {
    [("grader, empty cache", None)]
        .into_iter()
        .chain(other.map(|it| ("the other grader", Some(it))))
}

fn agree(peer: &str, theirs: &Passes, ours: &Passes) {
    assert!(theirs.values().flatten().any(|passed| *passed), "{peer} passed nothing");
    for (student, passes) in theirs {
        assert_eq!(Some(passes), ours.get(student), "{peer} and grader disagree on {student}");
    }
}

fn row(name: &str, time: Duration, note: &str) {
    println!("  {name:<34}{:>9}  {note}", seconds(time));
}

fn seconds(time: Duration) -> String {
    format!("{:.3}", time.as_secs_f64())
}

fn times(theirs: Duration, ours: Duration) -> String {
    format!("{:.2} times as fast", theirs.div_duration_f64(ours))
}
