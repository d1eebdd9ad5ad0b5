//! Reads `grader.toml` and lists the suites.

mod assignment;
mod case_files;
mod cases;
mod clashes;
mod comparison;
mod contents;
mod data;
mod exposure;
mod file;
mod groups;
mod languages;
mod links;
mod names;
mod pitfalls;
mod problem;
mod rules;
mod style;
mod style_table;
mod suite;
mod timed;
mod toml_file;
mod unit_suite;
mod values;

use std::fmt::Display;

pub use contents::{
    as_expected, as_input, expected_file, read_all_expected, read_data, read_input, require_cases,
    require_expected,
};
pub use data::{is_data_clutter, list_data};
use file::{AssignmentTable, CourseFile};
pub use names::{NamedFiles, named_files};
pub use problem::{DEFAULT_INPUT_FILE, OUTPUT_KEYS};
pub use suite::usual_files;
pub use toml_file::{TomlFile, text_if_present};
pub use unit_suite::AUTOGRADER;
use values::Amount;
pub use values::parse_time;

use crate::paths;
use crate::prelude::*;

const FORMAT: u32 = 1;

/// The course, and warnings about settings that do nothing.
pub fn load(path: &Path) -> Result<(Course, Vec<String>)> {
    load_with_default(path, &BTreeSet::new())
}

/// As if the settings began with an assignment `default` of the `unnamed` problems, if there are any.
pub fn load_with_default(path: &Path, unnamed: &BTreeSet<String>) -> Result<(Course, Vec<String>)> {
    let source = TomlFile::read(path, FORMAT)?;
    let file: CourseFile = source.parse()?;
    if file.problems.is_empty() {
        return Err(Error::in_file(path, "it has no problem; add a table such as [problems.p1]"));
    }
    let config = std::path::absolute(path).map_err(in_file(path))?;
    let root = config.parent().unwrap_or(&config).canonicalize().map_err(in_file(path))?;
    let at = |section, name| Table { source: &source, root: &root, section, name };

    let settings = languages::of_course(&source, &root, &file.languages)?;
    let mut warnings = Vec::new();
    let mut problems = (source.in_order(&["problems"], &file.problems).into_iter())
        .map(|(id, table)| problem::check(&at("problems", id), table, &settings, &mut warnings))
        .collect::<Result<Vec<_>>>()?;
    exposure::hide_everywhere(&mut problems, &mut warnings);
    for problem in &problems {
        let at = Table { name: &problem.id, ..at("problems", "") };
        clashes::check(&at, problem)?;
        exposure::check_data(&at, problem, &problems)?;
    }
    data::share(path, &mut problems, &mut warnings)?;
    for (id, table) in source.in_order(&["style"], &file.style) {
        style::add(&at("style", id), table, &mut problems, &mut warnings)?;
    }
    let everything = AssignmentTable::default();
    let mut tables = source.in_order(&["assignments"], &file.assignments);
    if tables.is_empty() {
        tables.push((DEFAULT_ASSIGNMENT, &everything));
    }
    let kept =
        problems.iter().map(|it| it.id.clone()).filter(|id| unnamed.contains(id)).collect_vec();
    let first = AssignmentTable { problems: Some(kept.clone()), ..AssignmentTable::default() };
    if !kept.is_empty() {
        tables.insert(0, (DEFAULT_ASSIGNMENT, &first));
    }
    let assignments = (tables.into_iter())
        .map(|(name, table)| assignment::check(&at("assignments", name), table, &problems))
        .collect::<Result<Vec<_>>>()?;
    for (index, assignment) in assignments.iter().enumerate() {
        let folder = &assignment.marks_folder;
        if folder.is_some()
            && assignments[..index].iter().any(|other| other.marks_folder == *folder)
        {
            let message = "another assignment keeps its marks there; give each a folder of its own";
            return Err(source.error(&["assignments", &assignment.name, "marks_folder"], message));
        }
    }
    for id in problems.iter().map(|problem| &problem.id) {
        if !assignments.iter().flat_map(|each| &each.problems).any(|used| used.id == *id) {
            let message = format!(
                "`{id}` is in no assignment, so it is never graded; add it to a `problems` list"
            );
            warnings.push(source.describe(&["problems", id], message));
        }
    }
    Ok((Course { config, root, languages: settings, assignments }, warnings))
}

/// Whether a problem, an assignment or a part may be called so.
pub fn is_plain_name(name: &str) -> bool {
    let is_plain = |c: char| c.is_alphanumeric() || matches!(c, '-' | '_' | ' ');
    name.starts_with(char::is_alphanumeric) && name.chars().all(is_plain)
}

/// The JSON Schema of `grader.toml`.
pub fn schema() -> schemars::Schema {
    schemars::schema_for!(CourseFile)
}

/// The table `[section.name]`, for resolving its paths and pointing at its keys.
struct Table<'a> {
    source: &'a TomlFile,
    root: &'a Path,
    section: &'a str,
    name: &'a str,
}

impl<'a> Table<'a> {
    fn keys(&self, inner: &[&'a str]) -> Vec<&'a str> {
        [&[self.section, self.name], inner].concat()
    }

    fn error(&self, key: &str, message: impl Display) -> Error {
        self.source.error(&[self.section, self.name, key], message)
    }

    fn in_order<'t, T>(&self, key: &str, table: &'t BTreeMap<String, T>) -> Vec<(&'t str, &'t T)> {
        self.source.in_order(&[self.section, self.name, key], table)
    }

    fn check_name(&self) -> Result<()> {
        self.require_plain(self.name, &[])
    }

    /// Names become folders and column titles such as `p1.quality`.
    fn require_plain(&self, name: &str, keys: &[&'a str]) -> Result<()> {
        if is_plain_name(name) {
            return Ok(());
        }
        let message =
            format!("`{name}` cannot be a name; use letters and digits, with - or _ between them");
        Err(self.source.error(&self.keys(keys), message))
    }

    fn manual(&self, parts: &BTreeMap<String, Amount>) -> Result<Vec<(String, Marks)>> {
        let parts = self.in_order("manual", parts);
        parts.iter().try_for_each(|(name, _)| self.require_plain(name, &["manual"]))?;
        Ok(parts.into_iter().map(|(name, most)| (name.to_owned(), most.0.clone())).collect())
    }

    /// A course written on Windows works everywhere.
    fn path(&self, written: &str) -> PathBuf {
        paths::real(self.root.join(written.replace('\\', "/")).components().collect::<PathBuf>())
    }

    fn existing(&self, key: &str, written: &str) -> Result<PathBuf> {
        let path = self.path(written);
        if path.exists() {
            return Ok(path);
        }
        // Look for a misspelling in the first part of the path that is not there.
        let missing = path.ancestors().take_while(|part| !part.exists()).last().unwrap_or(&path);
        let siblings = missing.parent().into_iter().flat_map(paths::entries);
        let names = siblings.map(|it| it.file_name().display().to_string()).sorted().collect_vec();
        let given = missing.file_name().unwrap_or_default().to_string_lossy();
        let mut advice = suggestion(&given, names.iter().map(String::as_str));
        if advice.is_empty() {
            advice = format!("; create it, or correct `{key}`, which is relative to this file");
        }
        Err(self.error(key, format!("`{written}` does not exist{advice}")))
    }
}
