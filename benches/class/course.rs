//! A course and its class, read without the grader's help so that the peers can check it.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use wildmatch::WildMatch;

/// For each student, whether each test passed, by problem and then by the test's name.
pub type Passes = BTreeMap<String, Vec<bool>>;

pub struct Course {
    pub config: PathBuf,
    pub class: PathBuf,
    pub problems: Vec<Problem>,
    pub students: Vec<PathBuf>,
}

#[derive(Default)]
pub struct Problem {
    pub id: String,
    pub main: String,
    pub suite: PathBuf,
    /// The instructor's sources, and the folder of data files.
    pub provided: Vec<PathBuf>,
    pub data: Option<PathBuf>,
    pub tests: Vec<Test>,
}

#[derive(Default)]
pub struct Test {
    pub name: String,
    pub input: PathBuf,
    pub time_limit: Duration,
}

impl Course {
    pub fn read(root: &Path, class: &Path, problems: &[&str]) -> Self {
        let config = root.join("grader.toml");
        let settings: toml::Table = fs::read_to_string(&config).unwrap().parse().unwrap();
        let problem = |id: &&str| Problem::read(root, id, &settings["problems"][*id]);
        let problems = problems.iter().map(problem).collect();
        let students = sorted_entries(class).into_iter().filter(|path| path.is_dir()).collect();
        Self { config, class: class.to_owned(), problems, students }
    }
}

impl Problem {
    fn read(root: &Path, id: &str, settings: &toml::Value) -> Self {
        let suite = root.join(settings["suite"].as_str().unwrap());
        let seconds = |table: &toml::Value| table.get("time_limit")?.as_integer();
        let test = |input: PathBuf| {
            let name = input.file_stem()?.to_str()?.to_owned();
            let special = (settings.get("cases").and_then(toml::Value::as_table).into_iter())
                .flatten()
                .filter(|(pattern, _)| WildMatch::new(pattern).matches(&name))
                .find_map(|(_, table)| seconds(table));
            let limit = special.or(seconds(settings)).unwrap_or(2).try_into().ok()?;
            let is_input = input.extension()? == "in";
            is_input.then(|| Test { name, input, time_limit: Duration::from_secs(limit) })
        };
        let tests = sorted_entries(&suite).into_iter().filter_map(test).collect();
        let folder = |key: &str| Some(root.join(settings.get(key)?[0].as_str()?));
        Self {
            provided: folder("provided").map_or(Vec::new(), |folder| sorted_entries(&folder)),
            data: folder("files"),
            id: id.to_owned(),
            main: settings["main"].as_str().unwrap().to_owned(),
            suite,
            tests,
        }
    }
}

pub fn name_of(student: &Path) -> String {
    student.file_name().unwrap().to_string_lossy().into_owned()
}

fn sorted_entries(folder: &Path) -> Vec<PathBuf> {
    let mut entries: Vec<_> =
        fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    entries.sort();
    entries
}
