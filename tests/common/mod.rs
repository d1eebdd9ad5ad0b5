//! Throwaway courses, and the real binary run on them.

// Each test crate uses its own share of these.
#![allow(dead_code)]

pub mod workflow;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde_json::Value;
use tempfile::TempDir;

pub const GRADER: &str = env!("CARGO_BIN_EXE_grader");

pub fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

/// A one-problem course: `Sum` reads two integers and prints their sum.
pub const SUM_CONFIG: &str = "[problems.sum]\nmain = \"Sum\"\nsuite = \"suite\"\nmarks = 10\n";

/// A Java class whose `main` is `body`.
pub fn java(class: &str, body: &str) -> String {
    format!(
        "import java.io.*;\nimport java.util.*;\n\npublic class {class} {{\n    \
         public static void main(String[] args) throws Exception {{\n        {body}\n    }}\n}}\n"
    )
}

/// A Java class that reads `a` and `b` and prints `expression`.
pub fn java_printing(class: &str, expression: &str) -> String {
    let read = "Scanner in = new Scanner(System.in); int a = in.nextInt(), b = in.nextInt();";
    java(class, &format!("{read}\n        System.out.println({expression});"))
}

/// A Rust program that reads `a` and `b` and prints `expression`.
pub fn rust_printing(expression: &str) -> String {
    format!(
        "fn main() {{\n    let text = std::io::read_to_string(std::io::stdin()).unwrap();\n    \
         let mut numbers = text.split_whitespace().map(|word| word.parse::<i64>().unwrap());\n    \
         let (a, b) = (numbers.next().unwrap(), numbers.next().unwrap());\n    \
         println!(\"{{}}\", {expression});\n}}\n"
    )
}

/// A temporary folder in which the grader runs.
pub struct Project {
    folder: TempDir,
}

impl Project {
    pub fn empty() -> Self {
        Self { folder: tempfile::Builder::new().prefix("course-").tempdir().unwrap() }
    }

    /// [`SUM_CONFIG`] followed by `settings`, with the cases `big`, `negative`, `small` and `zero`.
    pub fn sum(settings: &str) -> Self {
        let project = Self::empty();
        project.write("grader.toml", format!("{SUM_CONFIG}{settings}"));
        for (name, a, b) in
            [("big", 1000, 2000), ("negative", -4, 1), ("small", 1, 2), ("zero", 5, 0)]
        {
            project.write(&format!("suite/{name}.in"), format!("{a} {b}\n"));
            project.write(&format!("suite/{name}.out"), format!("{}\n", a + b));
        }
        project
    }

    pub fn root(&self) -> &Path {
        self.folder.path()
    }

    pub fn path(&self, path: &str) -> PathBuf {
        self.root().join(path)
    }

    pub fn write(&self, path: &str, bytes: impl AsRef<[u8]>) -> &Self {
        let path = self.path(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
        self
    }

    pub fn read(&self, path: &str) -> String {
        fs::read_to_string(self.path(path)).unwrap_or_else(|cause| panic!("{path}: {cause}"))
    }

    /// The grader, set to run here with a user cache of its own.
    pub fn command(&self, args: &[&str]) -> Command {
        let mut command = Command::new(GRADER);
        command.args(args).current_dir(self.root()).stdin(Stdio::null());
        command.env("GRADER_CACHE_DIR", self.path(".user-cache"));
        command
    }

    pub fn run(&self, args: &[&str]) -> Ran {
        Ran::of(&mut self.command(args))
    }

    /// Grades `path`, which must succeed, and gives the JSON.
    pub fn grade(&self, path: &str) -> Value {
        self.run(&["grade", path, "--json"]).exits(0).json()
    }
}

#[derive(Debug)]
pub struct Ran {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Ran {
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        Self {
            code: output.status.code(),
            stdout: String::from_utf8_lossy(&output.stdout).into_owned(),
            stderr: String::from_utf8_lossy(&output.stderr).into_owned(),
        }
    }

    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, Some(code), "\n{}\n{}", self.stdout, self.stderr);
        self
    }

    /// Asserts that either stream has `text`, however it was wrapped.
    #[track_caller]
    pub fn says(self, text: &str) -> Self {
        assert!(self.has(text), "no {text:?} in\n{}\n{}", self.stdout, self.stderr);
        self
    }

    #[track_caller]
    pub fn never_says(self, text: &str) -> Self {
        assert!(!self.has(text), "{text:?} in\n{}\n{}", self.stdout, self.stderr);
        self
    }

    fn has(&self, text: &str) -> bool {
        let unwrapped = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ");
        [&self.stdout, &self.stderr]
            .iter()
            .any(|stream| unwrapped(stream).contains(&unwrapped(text)))
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout)
            .unwrap_or_else(|cause| panic!("{cause} in\n{}\n{}", self.stdout, self.stderr))
    }
}

#[track_caller]
pub fn student<'a>(results: &'a Value, id: &str) -> &'a Value {
    let mut students = results["students"].as_array().unwrap().iter();
    students.find(|student| student["id"] == id).unwrap_or_else(|| panic!("no {id} in {results:#}"))
}

/// A student's id, files, status with the number of tests passed, and what must be said of them.
/// Texts are between `|`, and one that starts with `!` must not be said.
pub type Student<'a> = (&'a str, Files<'a>, &'a str, &'a str);

/// Paths and texts.
pub type Files<'a> = &'a [(&'a str, &'a str)];

/// Grades them all in one run.
#[track_caller]
pub fn assert_class(project: &Project, class: &[Student<'_>]) -> Value {
    for (id, files, ..) in class {
        files
            .iter()
            .for_each(|(path, text)| _ = project.write(&format!("class/{id}/{path}"), text));
    }
    let results = project.run(&["grade", "class", "--json"]).json();
    let mut wrong = Vec::new();
    for (id, _, expected, texts) in class {
        let student = student(&results, id);
        let outcome = |problem: &Value| match problem["status"].as_str().unwrap() {
            "graded" => problem["passed"].to_string(),
            status => status.to_owned(),
        };
        let outcomes: Vec<_> =
            student["problems"].as_array().unwrap().iter().map(outcome).collect();
        let said = student.to_string();
        let holds = |text: &str| {
            text.strip_prefix('!').map_or(said.contains(text), |it| !said.contains(it))
        };
        if outcomes.join(" ") != *expected || !texts.split('|').all(holds) {
            let (notes, problem) = (&student["notes"], &student["problems"][0]);
            wrong.push(format!(
                "{id}: {outcomes:?}, not {expected}, {texts}\n{notes}\n{}",
                problem["message"]
            ));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n\n"));
    results
}

/// Grades one of `examples/courses`, which must give these students these marks.
#[track_caller]
pub fn assert_example(course: &str, marks: &[(&str, f64)]) {
    let course = repository().join("examples/courses").join(course);
    let (config, class) = (course.join("grader.toml"), course.join("class"));
    let [config, class] = [&config, &class].map(|path| path.to_str().unwrap());
    let ran = Project::empty().run(&["grade", class, "--config", config, "--json"]);
    let results = ran.exits(0).never_says("warning").json();
    assert_eq!(results["students"].as_array().unwrap().len(), marks.len());
    for (id, expected) in marks {
        let student = student(&results, id);
        assert_eq!(student["automatic"].as_f64(), Some(*expected), "{student:#}");
    }
}

/// The verdicts of one problem's cases, in order.
pub fn verdicts(problem: &Value) -> Vec<&str> {
    let cases = problem["cases"].as_array().unwrap();
    cases.iter().map(|case| case["verdict"].as_str().unwrap()).collect()
}

/// Property tests that try the same inputs on every run.
pub fn seeded(cases: u32) -> proptest::test_runner::Config {
    proptest::test_runner::Config {
        cases,
        rng_seed: proptest::test_runner::RngSeed::Fixed(2110),
        failure_persistence: None,
        ..Default::default()
    }
}
