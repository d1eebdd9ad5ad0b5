//! A Python class that counts words, and the plain way of grading it.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, Instant};

use crate::course::{Course, Passes, name_of};
use crate::generated::{Random, TESTS, frequent, put};
use crate::peers::{on_all_cores, passes};

/// Each with what it imports.
const READERS: [(&str, &str); 3] = [
    ("", "input()\n    words = input().split()"),
    ("import sys\n", "words = sys.stdin.read().split()[1:]"),
    ("import re\n", "input()\n    words = re.findall(r'\\w+', input())"),
];

const COUNTERS: [(&str, &str); 4] = [
    (
        "",
        "counts = {}\n    for word in words:\n        counts[word.lower()] = counts.get(word.lower(), 0) + 1",
    ),
    (
        "",
        "words = [word.lower() for word in words]\n    counts = {it: words.count(it) for it in words}",
    ),
    ("from collections import Counter\n", "counts = Counter(word.lower() for word in words)"),
    (
        "",
        "counts = dict.fromkeys((word.lower() for word in words), 0)\n    for word in words:\n        counts[word.lower()] += 1",
    ),
];

const ENDINGS: [&str; 5] = [
    "main()",
    "if __name__ == '__main__':\n    main()",
    "main()",
    "if __name__ == '__main__':\n    main()",
    "import sys\nsys.exit(main())",
];

/// The real programs behind each `python3` on the `PATH`, since a shim would slow the loop.
pub fn interpreters() -> BTreeSet<PathBuf> {
    let real = |folder: PathBuf| {
        let mut python = Command::new(folder.join("python3"));
        let said = python.args(["-c", "import sys; print(sys.executable)"]).output().ok()?;
        Path::new(String::from_utf8(said.stdout).ok()?.trim()).canonicalize().ok()
    };
    std::env::split_paths(&std::env::var_os("PATH").unwrap()).filter_map(real).collect()
}

/// Every second student has a bug. No two sources are the same.
pub fn write(root: &Path, students: usize, interpreter: &Path) -> Course {
    for test in 0..TESTS {
        let (input, output) = frequent(&mut Random(test));
        put(&root.join(format!("tests/{test:02}.in")), &input);
        put(&root.join(format!("tests/{test:02}.out")), &output);
    }
    for student in 0..students {
        let (reader, counter) = (READERS[student % 3], COUNTERS[student / 2 % 4]);
        let source = format!(
            "{}{}\nAUTHOR = 'example {student}'\n\n\ndef main():\n    {}\n    {}\n    \
             for word in sorted(counts):\n        print(word, counts[word])\n\n\n{}\n",
            reader.0,
            counter.0,
            reader.1,
            counter.1,
            ENDINGS[student % 5]
        );
        let source = if student % 2 == 1 { source.replace(".lower()", "") } else { source };
        put(&root.join(format!("class/example-{student:04}/frequent.py")), &source);
    }
    let config = format!(
        "[languages.python]\ninterpreter = {interpreter:?}\n\n\
         [problems.frequent]\nmain = \"frequent\"\nsuite = \"tests\"\nmarks = 10\n"
    );
    put(&root.join("grader.toml"), &config);
    Course::read(root, &root.join("class"), &["frequent"])
}

/// One process a test, on every core.
pub fn plain_loop(course: &Course, interpreter: &Path) -> (Duration, Passes) {
    let (start, problem) = (Instant::now(), &course.problems[0]);
    let results = on_all_cores(&course.students, |student| {
        let launch = [interpreter, &student.join("frequent.py")].map(|it| it.display().to_string());
        problem.tests.iter().map(|test| passes(&launch, problem, test)).collect::<Vec<_>>()
    });
    (start.elapsed(), course.students.iter().map(|it| name_of(it)).zip(results).collect())
}
