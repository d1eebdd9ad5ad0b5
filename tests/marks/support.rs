//! Small classes for the `Sum` problem, whose four tests are worth 2.5 marks each.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{Read, Write};
use std::sync::OnceLock;

use serde_json::Value;

use crate::common::{Project, Ran, java_printing, student};

/// Passes all four tests.
pub const RIGHT: &str = "a + b";
/// Fails `negative`.
pub const THREE_OF_FOUR: &str = "Math.abs(a + b)";
/// Passes only `zero`.
pub const ONE_OF_FOUR: &str = "a - b";
pub const BROKEN: &str = "a +";

/// With the tests' 10, this makes the assignment out of 20.
pub const BY_HAND: &str = "manual = { quality = 6 }\n\
    [assignments.lab]\nproblems = [\"sum\"]\nmanual = { clarity = 4 }\n";

pub const TORONTO_DEADLINE: &str = "time_zone = \"America/Toronto\"\ndue = \"2027-01-29 16:00\"\n\
    grace_minutes = 10\nlate_penalty = 10\ncut_off = \"2027-02-02 16:00\"\n";

pub fn program(expression: &str) -> String {
    java_printing("Sum", expression)
}

/// `right`, `partial` and `broken`, graded once for all the tests, under new `settings`.
pub fn graded(settings: &str) -> Project {
    static RECORD: OnceLock<String> = OnceLock::new();
    let with_class = |settings: &str| {
        let project = Project::sum(settings);
        for (id, expression) in [("right", RIGHT), ("partial", THREE_OF_FOUR), ("broken", BROKEN)] {
            project.write(&format!("class/{id}/Sum.java"), program(expression));
        }
        project
    };
    let record = RECORD.get_or_init(|| {
        let project = with_class(BY_HAND);
        project.grade("class");
        let root = project.root().canonicalize().unwrap();
        project.read("results/run.json").replace(root.to_str().unwrap(), "ROOT")
    });
    let project = with_class(settings);
    let root = project.root().canonicalize().unwrap();
    project.write("results/run.json", record.replace("ROOT", root.to_str().unwrap()));
    project
}

pub trait Marking {
    /// Runs a command line, which must succeed.
    fn ok(&self, line: &str) -> Ran;
    /// Runs a command line, which must be refused as bad input.
    fn refused(&self, line: &str) -> Ran;
    fn of(&self, id: &str) -> Value;
    fn total(&self, id: &str) -> Option<f64> {
        self.of(id)["total"].as_f64()
    }
    fn replace(&self, path: &str, from: &str, to: &str);
    fn zip(&self, path: &str, files: &[(String, String)]);
    fn unzip(&self, path: &str) -> BTreeMap<String, String>;
    fn bytes(&self, path: &str) -> Vec<u8>;
}

fn run(project: &Project, line: &str) -> Ran {
    let words = shlex::split(line).unwrap();
    let words: Vec<&str> = words.iter().map(String::as_str).collect();
    Ran::of(project.command(&words).env("GRADER_MARKER", "marker"))
}

impl Marking for Project {
    #[track_caller]
    fn ok(&self, line: &str) -> Ran {
        run(self, line).exits(0)
    }

    #[track_caller]
    fn refused(&self, line: &str) -> Ran {
        run(self, line).exits(2)
    }

    #[track_caller]
    fn of(&self, id: &str) -> Value {
        student(&self.ok("report --json").json(), id).clone()
    }

    #[track_caller]
    fn replace(&self, path: &str, from: &str, to: &str) {
        let text = self.read(path);
        assert!(text.contains(from), "no {from:?} in\n{text}");
        self.write(path, text.replace(from, to));
    }

    fn zip(&self, path: &str, files: &[(String, String)]) {
        let mut writer = zip::ZipWriter::new(File::create(self.path(path)).unwrap());
        for (name, text) in files {
            writer.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
            writer.write_all(text.as_bytes()).unwrap();
        }
        writer.finish().unwrap();
    }

    fn unzip(&self, path: &str) -> BTreeMap<String, String> {
        let mut archive = zip::ZipArchive::new(File::open(self.path(path)).unwrap()).unwrap();
        let files = archive.len();
        let read = |index| {
            let (mut file, mut text) = (archive.by_index(index).unwrap(), String::new());
            file.read_to_string(&mut text).unwrap();
            (file.name().unwrap().into_owned(), text)
        };
        (0..files).map(read).collect()
    }

    fn bytes(&self, path: &str) -> Vec<u8> {
        fs::read(self.path(path)).unwrap()
    }
}

pub fn utf16(text: &str) -> Vec<u8> {
    format!("\u{FEFF}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect()
}

/// Changes the saved record, to stand for a run that would be slow or hard to bring about.
pub fn edit_record(project: &Project, change: impl FnOnce(&mut Value)) {
    let mut record: Value = serde_json::from_str(&project.read("results/run.json")).unwrap();
    change(&mut record);
    project.write("results/run.json", record.to_string());
}

/// Makes the class `size` copies of `right`, named from `s000` on.
pub fn enlarge(project: &Project, size: usize) {
    edit_record(project, |record| {
        let right = record["students"][2].clone();
        let copy = |number| {
            let mut copy = right.clone();
            copy["identity"]["id"] = format!("s{number:03}").into();
            copy
        };
        record["students"] = (0..size).map(copy).collect();
    });
}

pub fn flags(student: &Value) -> Vec<&str> {
    student["flags"].as_array().unwrap().iter().map(|flag| flag["kind"].as_str().unwrap()).collect()
}

/// A download of `files`, each `PATH` or `PATH=TEXT`. Its totals are set by hand, so that nothing
/// is compiled.
pub fn marked(files: &[&str], totals: &[(&str, u32)]) -> Project {
    let project = Project::sum("");
    for file in files {
        let (path, text) = file.split_once('=').unwrap_or((file, "text"));
        project.write(&format!("download/{path}"), text);
    }
    project.ok("grade download");
    for (id, total) in totals {
        project.ok(&format!("marks override '{id}' {total} --reason given"));
    }
    project
}

/// Exports with `--zeros` to the column `Lab` or `Grade` of `book`, whose blanks are written `_`.
/// Gives what they became, having checked that nothing else changed.
#[track_caller]
pub fn filled(project: &Project, lms: &str, book: &str) -> String {
    project.write("book.csv", book.replace('_', ""));
    let column = if book.contains("Lab") { "Lab" } else { "Grade" };
    project.ok(&format!(
        "export --to {lms} --gradebook book.csv --output up.csv --zeros --column {column}"
    ));
    let upload = project.read("up.csv");
    let cell = |(before, after): (&str, &str)| {
        let (start, end) = before.split_once('_').unwrap_or((before, ""));
        let cell = after.strip_prefix(start).and_then(|rest| rest.strip_suffix(end));
        Some(cell.expect(&upload).to_owned()).filter(|_| before.contains('_'))
    };
    book.lines().zip(upload.lines()).filter_map(cell).collect::<Vec<_>>().join(",")
}
