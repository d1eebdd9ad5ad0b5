//! The usual ways of grading, on every core, with no sandbox.

use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::thread;
use std::time::{Duration, Instant};

use wait_timeout::ChildExt;
use walkdir::WalkDir;

use crate::course::{Course, Passes, Problem, Test, name_of};

const MOST_OUTPUT_BYTES: u64 = 8 << 20;

/// A program and its arguments; `None` if it is missing or does not compile.
type Launch = Option<Vec<String>>;

pub fn cores() -> usize {
    thread::available_parallelism().map_or(1, usize::from)
}

/// One `javac` a student or one `rustc -O` a program, then one process a test.
pub fn plain(course: &Course, students: &[PathBuf]) -> (Duration, Passes) {
    let scratch = tempfile::tempdir().unwrap();
    let start = Instant::now();
    let launches = on_all_cores(students, |student| compile(course, student, scratch.path()));
    let runs: Vec<(&Launch, &Problem, &Test)> = (launches.iter())
        .flat_map(|launches| launches.iter().zip(&course.problems))
        .flat_map(|(launch, problem)| problem.tests.iter().map(move |test| (launch, problem, test)))
        .collect();
    let passes = on_all_cores(&runs, |(launch, problem, test)| {
        launch.as_ref().is_some_and(|it| passes(it, problem, test))
    });
    let time = start.elapsed();
    let by_student = passes.chunks(passes.len() / students.len()).map(<[bool]>::to_vec);
    (time, students.iter().map(|student| name_of(student)).zip(by_student).collect())
}

/// One `javac` a student, then `oj test` a problem, with a student on each core.
pub fn online_judge_tools(course: &Course, students: &[PathBuf]) -> Option<(Duration, Passes)> {
    Command::new("oj").arg("--help").output().ok()?;
    let scratch = tempfile::tempdir().unwrap();
    let start = Instant::now();
    let passes = on_all_cores(students, |student| {
        let launches = compile(course, student, scratch.path());
        let log = scratch.path().join(format!("{}.json", name_of(student)));
        (launches.iter().zip(&course.problems))
            .flat_map(|(launch, problem)| oj_test(launch.as_ref().unwrap(), problem, &log))
            .collect::<Vec<bool>>()
    });
    Some((start.elapsed(), students.iter().map(|student| name_of(student)).zip(passes).collect()))
}

fn oj_test(launch: &[String], problem: &Problem, log: &Path) -> Vec<bool> {
    let command = shlex::try_join(launch.iter().map(String::as_str)).unwrap();
    let mut oj = Command::new("oj");
    oj.args(["test", "--silent", "--command", &command, "--directory"]).arg(&problem.suite);
    oj.arg("--log-file").arg(log).env("XDG_CACHE_HOME", quiet_cache(log)).output().unwrap();
    let results: Vec<serde_json::Value> = serde_json::from_slice(&fs::read(log).unwrap()).unwrap();
    let passed = |test: &Test| {
        results.iter().any(|each| each["testcase"]["name"] == test.name && each["status"] == "AC")
    };
    problem.tests.iter().map(passed).collect()
}

/// A cache that says that `oj` has just looked for an update, so that it uses no network.
fn quiet_cache(beside: &Path) -> PathBuf {
    let cache = beside.with_extension("cache");
    let answer = serde_json::json!({ "time": jiff::Timestamp::now().as_second(), "version": "0" });
    let known =
        serde_json::json!({ "online-judge-tools": answer, "online-judge-api-client": answer });
    fs::create_dir_all(cache.join("online-judge-tools")).unwrap();
    fs::write(cache.join("online-judge-tools/pypi.json"), known.to_string()).unwrap();
    cache
}

fn compile(course: &Course, student: &Path, scratch: &Path) -> Vec<Launch> {
    let built = scratch.join(name_of(student));
    fs::create_dir(&built).unwrap();
    let own = WalkDir::new(student).into_iter().flatten().map(walkdir::DirEntry::into_path);
    let provided = course.problems.iter().flat_map(|problem| problem.provided.clone());
    let files: Vec<PathBuf> = own.chain(provided).collect();
    let is_java = |file: &&PathBuf| file.extension().is_some_and(|end| end == "java");
    let javac = |sources: &[&PathBuf]| {
        succeeds(Command::new("javac").arg("-d").arg(&built).arg("-cp").arg(student).args(sources))
    };
    let sources: Vec<_> = files.iter().filter(is_java).collect();
    let all_compile = !sources.is_empty() && javac(&sources);
    let launch = |problem: &Problem| {
        let plain = |name: &str| name.replace('_', "").to_lowercase();
        let is_entry = |file: &&PathBuf| {
            file.is_file()
                && plain(&file.file_stem().unwrap().to_string_lossy()) == plain(&problem.main)
        };
        let entry = files.iter().find(is_entry)?;
        if !is_java(&entry) {
            let program = built.join(&problem.id);
            let mut rustc = Command::new("rustc");
            rustc.args(["-O", "--edition=2021", "-o"]).arg(&program).arg(entry);
            return succeeds(&mut rustc).then(|| vec![program.display().to_string()]);
        }
        let source = fs::read_to_string(entry).unwrap();
        let package = source.lines().find_map(|line| line.strip_prefix("package "));
        let main = package.unwrap_or("").trim().replace(';', ".") + &problem.main;
        let words = ["java", "-Xmx256m", "-cp", built.to_str()?, &main];
        (all_compile || javac(&[entry])).then(|| words.map(str::to_owned).into())
    };
    course.problems.iter().map(launch).collect()
}

pub fn succeeds(compiler: &mut Command) -> bool {
    compiler.output().expect("the compiler should be installed").status.success()
}

/// Every test reads the same data files, where they lie.
pub fn passes(launch: &[String], problem: &Problem, test: &Test) -> bool {
    let mut child = (Command::new(&launch[0]).args(&launch[1..]))
        .current_dir(problem.data.as_deref().unwrap_or(Path::new(".")))
        .stdin(File::open(&test.input).unwrap())
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    let mut pipe = child.stdout.take().unwrap().take(MOST_OUTPUT_BYTES);
    let reader = thread::spawn(move || {
        let mut output = Vec::new();
        pipe.read_to_end(&mut output).map(|_| output)
    });
    let status = wait_within(&mut child, test.time_limit);
    if status.is_none() {
        child.kill().unwrap();
    }
    child.wait().unwrap();
    let output = reader.join().unwrap().unwrap();
    let expected = fs::read(test.input.with_extension("out")).unwrap();
    status.is_some_and(|status| status.success()) && lines(&output).eq(lines(&expected))
}

/// The limit is on CPU time where Linux can say, so that a busy machine changes no verdict.
fn wait_within(child: &mut Child, limit: Duration) -> Option<ExitStatus> {
    let id = child.id().to_string();
    let start = Instant::now();
    while cpu_time(&id, 11).unwrap_or(start.elapsed()) < limit && start.elapsed() < limit * 30 {
        if let Some(status) = child.wait_timeout(Duration::from_millis(100)).unwrap() {
            return Some(status);
        }
    }
    None
}

/// The user's and the system's share, which start at this `field` after the process's name.
pub fn cpu_time(process: &str, field: usize) -> Option<Duration> {
    let stat = fs::read_to_string(format!("/proc/{process}/stat")).ok()?;
    let ticks =
        stat.rsplit_once(") ")?.1.split(' ').skip(field).take(2).flat_map(str::parse::<u64>);
    Some(Duration::from_millis(10 * ticks.sum::<u64>()))
}

fn lines(output: &[u8]) -> impl Iterator<Item = &[u8]> {
    output.trim_ascii_end().split(|&byte| byte == b'\n').map(<[u8]>::trim_ascii_end)
}

pub fn on_all_cores<T: Sync, R: Send>(items: &[T], work: impl Fn(&T) -> R + Sync) -> Vec<R> {
    let next = AtomicUsize::new(0);
    let worker = || {
        let indices = std::iter::repeat_with(|| next.fetch_add(1, Relaxed));
        indices.map_while(|index| Some((index, work(items.get(index)?)))).collect::<Vec<_>>()
    };
    let mut done: Vec<(usize, R)> = thread::scope(|scope| {
        let workers: Vec<_> = (0..cores()).map(|_| scope.spawn(worker)).collect();
        workers.into_iter().flat_map(|worker| worker.join().unwrap()).collect()
    });
    done.sort_by_key(|(index, _)| *index);
    done.into_iter().map(|(_, result)| result).collect()
}
