//! Waits for a save that could change a check. It polls, which works alike on every system and
//! on network drives.

use std::thread::sleep;
use std::time::{Duration, SystemTime};

use walkdir::{DirEntry, WalkDir};

use crate::config::is_data_clutter;
use crate::prelude::*;
use crate::workspace::{CONFIG_NAME, Observer, Selection, Workspace};
use crate::{lang, paths};

const PAUSE: Duration = Duration::from_millis(250);

/// Only these, code and libraries can change a verdict. Watching every file would let our own output start a rerun.
const ENDINGS: [&str; 14] = [
    "toml", "zip", "7z", "tar", "gz", "tgz", "in", "out", "ans", "expected", "gold", "args", "rc",
    "err",
];

/// The settings, the data files, the unit tests with their resources, and everything else.
pub struct Watch([Watched; 4]);

impl Watch {
    /// Each look comes before the files are read, so that a save during the run is not missed.
    pub fn open(
        selection: Selection<'_>,
        observer: &'static dyn Observer,
        work: &Path,
    ) -> (Result<Workspace>, Self) {
        let settings = Watched::new(settings_files(selection.config), matters);
        let workspace = Workspace::open(selection, observer);
        let course = match &workspace {
            Ok(workspace) => tests_and_tools(workspace),
            // What mends the settings may be a new folder beside them.
            Err(_) => {
                let file = settings.places.iter().find(|file| file.exists());
                file.map(|file| file.with_file_name(".")).into_iter().collect()
            }
        };
        let data = Watched::new(workspace.iter().flat_map(data_places).collect(), is_data);
        let units =
            Watched::new(workspace.iter().flat_map(unit_test_places).collect(), is_authored);
        let rest = Watched::new([course, vec![work.to_owned()]].concat(), matters);
        (workspace, Self([settings, data, units, rest]))
    }

    /// Returns once something has changed and then held still, since editors save in several steps.
    pub fn wait_for_save(mut self) {
        let mut has_changed = || {
            sleep(PAUSE);
            self.0.each_mut().map(Watched::look_again).contains(&true)
        };
        while !has_changed() {}
        while has_changed() {}
    }
}

/// Everywhere that the settings are, or would be found if they were put there.
fn settings_files(named: Option<&Path>) -> Vec<PathBuf> {
    let here = std::env::current_dir().unwrap_or_default();
    let nearest = || here.ancestors().map(|folder| folder.join(CONFIG_NAME)).collect();
    named.map_or_else(nearest, |named| vec![named.to_owned()])
}

fn tests_and_tools(workspace: &Workspace) -> Vec<PathBuf> {
    let problems = workspace.assignments().iter().flat_map(|assignment| &assignment.problems);
    let places = problems.flat_map(|problem| {
        let checker = problem.checker.as_ref().map(|tool| &tool.path);
        problem
            .libraries
            .iter()
            .chain([&problem.suite])
            .chain(problem.output_tests().flat_map(|test| test.named.values()))
            .chain(checker)
            .chain(&problem.crates)
            .chain(problem.provided.paths())
    });
    places.cloned().collect()
}

fn data_places(workspace: &Workspace) -> impl Iterator<Item = PathBuf> {
    let problems = workspace.assignments().iter().flat_map(|assignment| &assignment.problems);
    let places = problems.flat_map(|problem| {
        problem.files.iter().chain(problem.style.iter().flat_map(|it| &it.command.places))
    });
    places.cloned()
}

fn unit_test_places(workspace: &Workspace) -> impl Iterator<Item = PathBuf> {
    let problems = workspace.assignments().iter().flat_map(|assignment| &assignment.problems);
    let suites = problems.filter_map(|problem| problem.unit_tests.as_deref());
    suites.flat_map(|suite| lang::beside_tests(suite).into_iter().chain(suite.places.clone()))
}

struct Watched {
    places: Vec<PathBuf>,
    matters: fn(&DirEntry) -> bool,
    /// Each file, with its size and age.
    seen: Vec<(PathBuf, u64, Option<SystemTime>)>,
}

impl Watched {
    fn new(places: Vec<PathBuf>, matters: fn(&DirEntry) -> bool) -> Self {
        let mut watched = Self { places, matters, seen: Vec::new() };
        watched.look_again();
        watched
    }

    /// Whether anything has changed since the last look.
    fn look_again(&mut self) -> bool {
        let walk = |place| WalkDir::new(place).follow_links(true).sort_by_file_name().into_iter();
        let entries = self.places.iter().flat_map(|place| walk(place).filter_entry(self.matters));
        let files = entries.flatten().filter_map(|entry| {
            let file = entry.metadata().ok().filter(|found| found.is_file())?;
            Some((entry.into_path(), file.len(), file.modified().ok()))
        });
        let now = files.collect();
        std::mem::replace(&mut self.seen, now) != self.seen
    }
}

fn is_data(entry: &DirEntry) -> bool {
    entry.depth() == 0 || !is_data_clutter(entry.file_name())
}

fn matters(entry: &DirEntry) -> bool {
    if entry.path().ancestors().take(entry.depth()).skip(1).any(CaseFile::names_a_folder) {
        return is_data(entry);
    }
    let name = entry.file_name().to_string_lossy();
    let is_wanted = entry.file_type().is_dir()
        || lang::is_code(&name)
        || lang::is_library(&name)
        || ENDINGS.contains(&&*paths::ending(&name));
    entry.depth() == 0 || (is_wanted && is_authored(entry))
}

/// It is not an editor's or a build tool's.
fn is_authored(entry: &DirEntry) -> bool {
    // Build tools mark their output like this.
    let is_built = entry.file_type().is_dir() && entry.path().join("CACHEDIR.TAG").exists();
    entry.depth() == 0 || !(is_built || entry.file_name().as_encoded_bytes().starts_with(b"."))
}
