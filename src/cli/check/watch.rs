//! `grader check --watch`. It polls, which works alike on every system and on network drives.

use std::io::{IsTerminal, stdout};
use std::path::{Path, PathBuf};
use std::thread::sleep;
use std::time::{Duration, SystemTime};

use walkdir::{DirEntry, WalkDir};

use crate::cli::context::{CONFIG_NAME, Context, Globals};
use crate::cli::{Outcome, output};
use crate::error::Result;
use crate::exec::interrupt;
use crate::{lang, paths};

const PAUSE: Duration = Duration::from_millis(250);
const CLEAR_SCREEN: &str = "\x1b[2J\x1b[H";

/// Only these, code and libraries can change a verdict. Watching every file would let our own output start a rerun.
const ENDINGS: [&str; 10] =
    ["toml", "zip", "7z", "tar", "gz", "tgz", "in", "out", "ans", "expected"];

/// Runs `check` now and after every save, whatever goes wrong, until we are interrupted.
pub fn forever(globals: &Globals, work: &Path, check: impl Fn(&Context) -> Result<Outcome>) -> ! {
    loop {
        if stdout().is_terminal() {
            output::say(CLEAR_SCREEN);
        }
        // Each look comes before the files are read, so that a save during the run is not missed.
        let settings = Watched::new(settings_files(globals));
        let context = Context::load(globals);
        let course = match &context {
            Ok(context) => tests_and_tools(context),
            // What mends the settings may be a new folder beside them.
            Err(_) => settings
                .places
                .iter()
                .filter(|file| file.exists())
                .take(1)
                .map(|file| file.with_file_name("."))
                .collect(),
        };
        let files = Watched::new([course, vec![work.to_owned()]].concat());
        let outcome = context.and_then(|context| check(&context));
        interrupt::checkpoint();
        if let Err(error) = outcome {
            output::error(error);
        }
        output::note("\nWatching for changes; Ctrl-C stops.");
        wait_for_save([settings, files]);
    }
}

/// Everywhere that the settings are, or would be found if they were put there.
fn settings_files(globals: &Globals) -> Vec<PathBuf> {
    let here = std::env::current_dir().unwrap_or_default();
    let nearest = || here.ancestors().map(|folder| folder.join(CONFIG_NAME)).collect();
    globals.config.clone().map_or_else(nearest, |named| vec![named])
}

fn tests_and_tools(context: &Context) -> Vec<PathBuf> {
    let problems = context.assignments().iter().flat_map(|assignment| &assignment.problems);
    let places = problems.flat_map(|problem| {
        let checker = problem.checker.as_ref().map(|tool| &tool.path);
        problem.libraries.iter().chain([&problem.suite]).chain(checker)
    });
    places.cloned().collect()
}

/// Returns once something has changed and then held still, since editors save in several steps.
fn wait_for_save(mut watched: [Watched; 2]) {
    let mut has_changed = || {
        sleep(PAUSE);
        watched.each_mut().map(Watched::look_again).contains(&true)
    };
    while !has_changed() {}
    while has_changed() {}
}

struct Watched {
    places: Vec<PathBuf>,
    /// Each file, with its size and age.
    seen: Vec<(PathBuf, u64, Option<SystemTime>)>,
}

impl Watched {
    fn new(places: Vec<PathBuf>) -> Self {
        let mut watched = Self { places, seen: Vec::new() };
        watched.look_again();
        watched
    }

    /// Whether anything has changed since the last look.
    fn look_again(&mut self) -> bool {
        let walk = |place| WalkDir::new(place).follow_links(true).sort_by_file_name().into_iter();
        let entries = self.places.iter().flat_map(|place| walk(place).filter_entry(matters));
        let files = entries.flatten().filter_map(|entry| {
            let file = entry.metadata().ok().filter(|found| found.is_file())?;
            Some((entry.into_path(), file.len(), file.modified().ok()))
        });
        let now = files.collect();
        std::mem::replace(&mut self.seen, now) != self.seen
    }
}

fn matters(entry: &DirEntry) -> bool {
    let is_wanted = if entry.file_type().is_dir() {
        // Build tools mark their output like this.
        !entry.path().join("CACHEDIR.TAG").exists()
    } else {
        let name = entry.file_name().to_string_lossy();
        lang::is_code(&name) || lang::is_library(&name) || ENDINGS.contains(&&*paths::ending(&name))
    };
    entry.depth() == 0 || (is_wanted && !entry.file_name().as_encoded_bytes().starts_with(b"."))
}
