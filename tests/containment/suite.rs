//! Cases that each tell the misbehaving program what to do, and say what must come of it.

use std::fmt::Write;

use serde_json::Value;

use crate::common::student;
use crate::rig::Rig;

pub const RUST: (&str, &str) = ("rust/misbehave.rs", include_str!("programs/misbehave.rs"));
pub const JAVA: (&str, &str) = ("java/Misbehave.java", include_str!("programs/Misbehave.java"));

/// A verdict, and words from its message.
pub type Fate = (&'static str, &'static str);

pub const PASSED: Fate = ("passed", "");

pub struct Case {
    pub name: String,
    pub input: String,
    pub output: &'static str,
    pub fate: Fate,
    /// Lines of `grader.toml` for this case alone.
    pub settings: &'static str,
}

pub fn case(name: &str, input: impl Into<String>, fate: Fate) -> Case {
    Case { name: name.to_owned(), input: input.into(), output: "ok", fate, settings: "" }
}

impl Case {
    pub fn with(self, settings: &'static str) -> Self {
        Self { settings, ..self }
    }
}

/// Writes a one-problem course, and a class in which each of `programs` is a student.
pub fn write(rig: &Rig, settings: &str, programs: &[(&str, &str)], cases: &[Case]) {
    let mut config = format!("[problems.p]\nsuite = \"suite\"\n{settings}\n");
    for Case { name, input, output, settings, .. } in cases {
        rig.course.write(&format!("suite/{name}.in"), format!("{input}\n"));
        rig.course.write(&format!("suite/{name}.out"), format!("{output}\n"));
        if !settings.is_empty() {
            writeln!(config, "[problems.p.cases.{name}]\n{settings}").unwrap();
        }
    }
    rig.course.write("grader.toml", config);
    for (path, source) in programs {
        rig.course.write(&format!("class/{path}"), source);
    }
}

/// More jobs than cores, since many of the programs only sleep.
pub const GRADE: &[&str] = &["grade", "class", "--json", "--jobs", "4"];

pub fn problem<'a>(results: &'a Value, id: &str) -> &'a Value {
    &student(results, id)["problems"][0]
}

pub fn find<'a>(problem: &'a Value, name: &str) -> &'a Value {
    let mut cases = problem["cases"].as_array().unwrap().iter();
    cases.find(|case| case["name"] == name).unwrap_or_else(|| panic!("no {name} in {problem:#}"))
}

#[track_caller]
pub fn assert_fates<'a>(problem: &Value, cases: impl IntoIterator<Item = &'a Case>) {
    let mut wrong = String::new();
    for Case { name, fate: (verdict, words), .. } in cases {
        let found = find(problem, name);
        if found["verdict"] != *verdict || !found.to_string().contains(words) {
            writeln!(wrong, "{name}: wanted {verdict} {words:?}, got {:.700}", found.to_string())
                .unwrap();
        }
    }
    assert!(wrong.is_empty(), "\n{wrong}");
}
