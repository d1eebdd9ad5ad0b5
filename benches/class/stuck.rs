//! Classes of which a fifth never finish a test, against the same class with nobody stuck.

use std::fs;
use std::path::Path;
use std::time::Duration;

use crate::course::Course;
use crate::generated::{self, Language, put};
use crate::grading::{Grader, Run};
use crate::{agree, graders, peers, programs, row, seconds};

const STUDENTS: usize = 20;
/// Few, so that what is spent on confirming a timeout weighs much.
const TESTS: usize = 6;
const CPU_LIMIT: Duration = Duration::from_secs(1);
const WALL_LIMIT: Duration = Duration::from_secs(3);

/// With its file, and programs that sleep and loop. Both end by themselves.
const LANGUAGES: [(Language, &str, &str, &str); 2] = [
    (
        Language::Java,
        "Summary.java",
        "Thread.sleep(60_000);",
        "long n = 1; for (long i = 0; i < 60_000_000_000L; i++) n = n * 31 + i; System.out.print(n);",
    ),
    (
        Language::Rust,
        "summary.rs",
        "std::thread::sleep(std::time::Duration::from_secs(60));",
        "for i in 0..100_000_000_000_u64 { std::hint::black_box(i); }",
    ),
];

pub fn measure(root: &Path, other: Option<&Path>) {
    for (language, file, sleeps, loops) in LANGUAGES {
        let course = write(&root.join(file), language);
        println!("\n{file}: {STUDENTS} students on {TESTS} tests, a fifth of them stuck on all");
        let stuck: Vec<_> = course.students.iter().skip(2).step_by(5).collect();
        let others: Vec<_> =
            course.students.iter().filter(|it| !stuck.contains(it)).cloned().collect();
        let (_, passes) = peers::plain(&course, &others);
        let limits = (stuck.len() * TESTS) as u32;
        let usual: Vec<Run> = graders(other).map(|(_, it)| Grader::afresh(&course, it)).collect();
        for (what, body) in [("asleep", sleeps), ("looping", loops)] {
            for (number, student) in stuck.iter().enumerate() {
                let source = programs::only_main(language, "Summary", body);
                put(&student.join(file), &format!("{source}// Copy {number}\n"));
            }
            for ((title, binary), usual) in graders(other).zip(&usual) {
                let run = Grader::afresh(&course, binary);
                agree("the loop", &passes, &run.passes);
                assert_eq!(run.timeouts, limits as usize);
                let note = match run.cpu.zip(usual.cpu) {
                    Some((cpu, usual)) if body == loops => {
                        share("CPU time", cpu.saturating_sub(usual), CPU_LIMIT * limits)
                    }
                    _ => {
                        let one_to_a_core = WALL_LIMIT * limits / peers::cores() as u32;
                        share("time", run.time.saturating_sub(usual.time), one_to_a_core)
                    }
                };
                row(&format!("{what}: {title}"), run.time, &note);
            }
        }
    }
}

fn share(what: &str, extra: Duration, limits: Duration) -> String {
    let percent = 100.0 * extra.div_duration_f64(limits);
    format!("extra {what} {}, {percent:.0}% of the limits' {}", seconds(extra), limits.as_secs())
}

fn write(root: &Path, language: Language) -> Course {
    let whole = generated::write(root, STUDENTS, language);
    for test in &whole.problems[0].tests[TESTS..] {
        ["in", "out"]
            .iter()
            .for_each(|end| fs::remove_file(test.input.with_extension(end)).unwrap());
    }
    let limit = CPU_LIMIT.as_secs();
    let settings = format!("main = \"Summary\"\nsuite = \"summary\"\ntime_limit = {limit}\n");
    put(&whole.config, &format!("[problems.summary]\n{settings}"));
    Course::read(root, &whole.class, &["summary"])
}
