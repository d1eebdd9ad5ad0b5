//! What the interpreter is told: of a build as it starts, of a file to import, and of tests to run.

use serde_json::{Value, json};

use super::finding::ModuleTests;
use super::names::{SuiteNames, folders_above};
use super::selector::{MADE_AT_RUN_TIME, PyEngine, PySelector, starter_place};
use super::settings::PytestSettings;
use super::{by_path, doctests};
use crate::lang::python::modules::module_name;
use crate::lang::python::names::is_standard;
use crate::lang::python::profile::{PROFILE, PyTestPlan};
use crate::paths;
use crate::prelude::*;

/// Words of tests that start programs, which can import only what is on disk.
const STARTERS_OF_PROGRAMS: [&str; 4] = ["subprocess", "multiprocessing", "pexpect", "os.system"];

pub struct PyRequests {
    pub program: Program,
    plan: PyTestPlan,
    /// For each module with tests, the paths of those that its source shows.
    listed: BTreeMap<String, Vec<String>>,
    /// The places where tests may also look for a source, each with that source.
    copies: BTreeMap<RelPath, RelPath>,
}

impl PyRequests {
    pub fn new(program: &Program, plan: PyTestPlan) -> Self {
        let names =
            SuiteNames::read(program.files.iter().filter(|it| program.provided.contains(it.0)));
        let list = |path: &RelPath| {
            let settings = PytestSettings::of(path.as_str(), &program.files);
            let found = ModuleTests::find(&names, names.at(path.as_str())?, &settings);
            let made = found.makes_tests().then(|| MADE_AT_RUN_TIME.to_owned());
            Some((
                path.to_string(),
                found.tests.into_iter().map(|it| it.path).chain(made).collect(),
            ))
        };
        let tests =
            SuiteNames::read(program.files.iter().filter(|it| program.tests.contains(it.0)));
        let is_tested =
            |it: &&RelPath| PROFILE.is_source(it.as_str()) && !program.tests.contains(*it);
        let places = program
            .files
            .keys()
            .filter(is_tested)
            .cartesian_product(by_path::script_folders(&tests).into_iter().collect_vec());
        let copies = places.filter_map(|(path, folder)| {
            let place = RelPath::new(&paths::join(&folder, path.as_str()))?;
            let is_free =
                !paths::is_within(path.as_str(), &folder) && is_free(&place, program.files.keys());
            is_free.then(|| (place, path.clone()))
        });
        Self {
            copies: copies.collect(),
            listed: plan.with_tests.iter().filter_map(list).collect(),
            program: program.clone(),
            plan,
        }
    }

    fn sources(&self) -> impl Iterator<Item = (&RelPath, String)> {
        let theirs = self.program.provided.iter().filter(|it| PROFILE.is_source(it.as_str()));
        theirs.map(|path| (path, String::from_utf8_lossy(&self.program.files[path]).into_owned()))
    }

    /// The working folder. Tests and hidden code are compiled from memory, and are empty there.
    pub fn folder(&self, data: &DataFiles) -> DataFiles {
        let Program { files, tests, hidden, .. } = &self.program;
        let starts_programs =
            self.sources().any(|it| STARTERS_OF_PROGRAMS.iter().any(|word| it.1.contains(word)));
        let has_tests = |path: &RelPath| {
            let is_a_copy = |own: &RelPath| {
                own.file_name() == path.file_name() && files.get(own) == files.get(path)
            };
            self.plan.with_tests.iter().any(is_a_copy)
        };
        let is_secret = |path: &RelPath| match tests.contains(path) {
            true => has_tests(path) || !starts_programs,
            false => hidden.contains(path),
        };
        let mut folder = data.clone();
        folder.retain(|path, _| !self.plan.with_tests.contains(path));
        for (path, bytes) in files.iter().filter(|it| PROFILE.is_source(it.0.as_str())) {
            folder.insert(
                path.clone(),
                DataFile::new(if is_secret(path) { Vec::new() } else { bytes.to_vec() }),
            );
        }
        let own = files.iter().filter(|it| !self.program.provided.contains(it.0));
        let handed_in = own.filter(|it| !PROFILE.is_source(it.0.as_str()));
        let handed_in =
            handed_in.map(|(path, bytes)| (path.clone(), DataFile::new(bytes.to_vec())));
        let copies = self.copies.iter().map(|(place, path)| (place.clone(), folder[path].clone()));
        for (place, file) in
            handed_in.chain(copies).chain(self.data_from_inside(data)).collect_vec()
        {
            if is_free(&place, folder.keys()) {
                folder.insert(place, file);
            }
        }
        folder
    }

    /// The data of tests that expect to be run from their own folder, at its paths from there.
    fn data_from_inside(&self, data: &DataFiles) -> Vec<(RelPath, DataFile)> {
        let Program { files, tests, .. } = &self.program;
        let names = SuiteNames::read(files.iter().filter(|it| tests.contains(it.0)));
        let homes = self.plan.with_tests.iter().map(|it| paths::folder(it.as_str())).unique();
        let moved = |(home, (path, file)): (&str, (&RelPath, &DataFile))| {
            let is_inside = !home.is_empty() && paths::is_within(path.as_str(), home);
            let place = RelPath::new(is_inside.then(|| paths::below(path.as_str(), home))?)?;
            by_path::is_read_from_inside(&names, home, place.as_str().split('/').next()?)
                .then(|| (place, file.clone()))
        };
        homes.cartesian_product(data).filter_map(moved).collect()
    }

    pub fn start(&self, engine: PyEngine) -> Value {
        let own = self.program.files.keys().filter(|it| !self.program.provided.contains(it));
        let own = own.filter(|it| PROFILE.is_source(it.as_str()));
        let sources: BTreeMap<_, _> = self.sources().collect();
        let names =
            sources.keys().flat_map(|path| path.as_str().trim_end_matches(".py").split('/'));
        json!({
            "engine": engine,
            "course_modules": names.unique().collect_vec(),
            "sources": sources,
            "copies": self.copies,
            "test_files": self.program.tests,
            "student_files": own.clone().collect_vec(),
            "student_modules": self.plan.student_modules,
            "namesakes": own.map(module_name).filter(|it| is_standard(it)).collect_vec(),
        })
    }

    pub fn load(&self, test: &PySelector, forks: bool) -> Value {
        let (file, files) = (&test.file, &self.program.files);
        // As pytest has it: a module's name starts below the nearest folder that is no package.
        let has = |path: String| files.keys().any(|it| it.as_str() == path);
        let home =
            folders_above(file).find(|it| !has(paths::join(it, "__init__.py"))).unwrap_or("");
        let module = match paths::below(file, home).strip_suffix(".py") {
            _ if test.is_starter => paths::stem(file).to_owned(),
            name => name.unwrap_or_default().replace('/', "."),
        };
        let folders = [home, "", paths::folder(file)]
            .into_iter()
            .filter(|it| it.is_empty() || !test.is_starter);
        json!({
            "file": file,
            "module": module,
            "folders": folders.unique().collect_vec(),
            "listed": self.listed.get(file).map_or(&[][..], Vec::as_slice),
            "settings": PytestSettings::of(file, files).path,
            "is_starter": test.is_starter,
            "forks": forks,
        })
    }

    /// The one of the program's files that has the test.
    pub fn place_of(test: &PySelector) -> Option<RelPath> {
        if test.is_starter { starter_place(&test.file) } else { RelPath::new(&test.file) }
    }

    pub fn run(&self, tests: &[PySelector]) -> Value {
        let one = |test: &PySelector| json!({ "path": test.path, "row": test.row, "examples": self.examples(test) });
        json!({ "tests": tests.iter().map(one).collect_vec() })
    }

    fn examples(&self, test: &PySelector) -> Option<Value> {
        let place = Self::place_of(test).filter(|_| test.engine == PyEngine::Doctest)?;
        let source = String::from_utf8_lossy(self.program.files.get(&place)?);
        let own = doctests::examples_in(&test.file, &source)
            .into_iter()
            .find(|it| it.path == test.path)?;
        let is_literal = !doctests::is_text(&test.file);
        let settings = PytestSettings::of(&test.file, &self.program.files);
        let mut options = settings.words("doctest_optionflags");
        options.extend(if is_literal { doctests::options_in(&source) } else { Vec::new() });
        Some(
            json!({ "text": own.text, "line": own.line, "is_literal": is_literal, "options": options }),
        )
    }
}

/// Whether a file can go at `place`: none is there, above it or below it.
fn is_free<'p>(place: &RelPath, mut taken: impl Iterator<Item = &'p RelPath>) -> bool {
    let holds = |outer: &RelPath, inner: &RelPath| paths::is_within(inner.as_str(), outer.as_str());
    !taken.any(|it| it == place || holds(it, place) || holds(place, it))
}
