//! Writes a course that marks a Python module with unit tests, and runs the framework itself on it.

use std::path::Path;
use std::process::Command;
use std::time::{Duration, Instant};

use crate::course::{Course, Passes, Problem, Test, name_of};
use crate::generated::{Random, TESTS, put};
use crate::grading::Grader;
use crate::peers::on_all_cores;

const MODULE: &str = "class Stock:
    def __init__(self):
        self.counts = {}

    def add(self, name, count):
        self.counts[name] = self.counts.get(name, 0) + count

    def total(self):
        return sum(self.counts.values())

    def at_most(self, most):
        return sorted(name for name, count in self.counts.items() if count <= most)
";

#[derive(Clone, Copy)]
struct Framework {
    name: &'static str,
    /// What comes before the class of tests, and that class's bases.
    opening: (&'static str, &'static str),
    options: &'static [&'static str],
    /// Ends the line of a test that passed.
    pass: &'static str,
}

const FRAMEWORKS: [Framework; 2] = [
    Framework {
        name: "pytest",
        opening: ("import pytest", ""),
        options: &["-v", "-o", "console_output_style=classic", "test_stock.py"],
        pass: " PASSED",
    },
    Framework {
        name: "unittest",
        opening: ("import unittest", "(unittest.TestCase)"),
        options: &["-v", "test_stock"],
        pass: " ok",
    },
];

pub fn measure(root: &Path, students: usize) {
    // Beyond any shim, whose start would count against the peer.
    let script = "import sys, pytest; print(sys.executable)";
    let found = Command::new("python3").args(["-c", script]).output().ok();
    let Some(found) = found.filter(|it| it.status.success()) else {
        return println!("\n`python3` has no pytest: python3 -m pip install pytest");
    };
    let python = String::from_utf8(found.stdout).unwrap();
    for framework in FRAMEWORKS {
        let root = root.join(framework.name);
        println!("\nPython: {students} students, half with a bug, 20 {} tests", framework.name);
        let course = write(&root, students, framework);
        let first = crate::first_grade(&Grader::new(&course, &root));
        crate::compare(framework.name, own_runner(&course, python.trim(), framework), &first);
    }
}

/// Every second student has a bug. No two sources are the same.
fn write(root: &Path, students: usize, framework: Framework) -> Course {
    assert!(!root.exists(), "{} exists already; remove it or name another", root.display());
    let (config, class) = (root.join("grader.toml"), root.join("class"));
    put(&config, "[problems.stock]\nunit_tests = \"tests\"\n");
    let ((import, bases), tests) = (framework.opening, (0..TESTS).map(test).collect::<String>());
    let tests = format!("{import}\nfrom stock import Stock\n\nclass TestStock{bases}:\n{tests}");
    put(&root.join("tests/test_stock.py"), &tests);
    let student = |number| {
        let folder = class.join(format!("example-{number:04}"));
        let module =
            if number % 2 == 1 { MODULE.replace("<= most", "< most") } else { MODULE.into() };
        put(&folder.join("stock.py"), &format!("{module}\nAUTHOR = 'example {number}'\n"));
        put(&folder.join("test_stock.py"), &tests);
        folder
    };
    let students = (0..students).map(student).collect();
    let tests =
        (0..TESTS).map(|it| Test { name: format!("TestStock.test_{it:02}"), ..Test::default() });
    let problem = Problem { id: "stock".to_owned(), tests: tests.collect(), ..Problem::default() };
    Course { config, class, problems: vec![problem], students }
}

fn test(number: u64) -> String {
    let random = &mut Random(number);
    let counts: Vec<usize> = (0..2 + random.below(6)).map(|_| 1 + random.below(9)).collect();
    let (total, most) = (counts.iter().sum::<usize>(), counts[0] + random.below(2));
    let few: Vec<_> =
        (0..counts.len()).filter(|at| counts[*at] <= most).map(|at| format!("n{at}")).collect();
    format!(
        "    def test_{number:02}(self):
        stock = Stock()
        for at, count in enumerate({counts:?}):
            stock.add(f'n{{at}}', count)
        assert stock.total() == {total}
        assert stock.at_most({most}) == {few:?}\n\n"
    )
}

/// One run of the framework a student, with a student on each core.
fn own_runner(course: &Course, python: &str, framework: Framework) -> (Duration, Passes) {
    let start = Instant::now();
    let passes = on_all_cores(&course.students, |student| {
        let mut run = Command::new(python);
        run.args(["-m", framework.name]).args(framework.options).current_dir(student);
        let output = run.output().unwrap();
        let report = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        let passed = |number| {
            let name = format!("test_{number:02}");
            report.lines().any(|line| line.contains(&name) && line.ends_with(framework.pass))
        };
        (name_of(student), (0..TESTS).map(passed).collect())
    });
    (start.elapsed(), passes.into_iter().collect())
}
