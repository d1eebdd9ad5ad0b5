//! Starts a course. It only ever adds files: none of the user's is changed, moved or removed.

mod draft;
mod exercise;
mod inputs;
mod kattis;

use std::fs;
use std::io::{self, Read};

pub use draft::{Draft, PROBLEM};

use self::exercise::{Reader, Site};
use super::expected;
use crate::exec::{Scratch, interrupt};
use crate::prelude::*;
use crate::store::atomic;
use crate::workspace::{CONFIG_NAME, Observer, RunOptions, Selection, Workspace};

/// Made by the build script.
const EXAMPLE: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/example.tar.gz"));

/// The kinds of folder that have a layout of their own. The first to know a folder reads it.
const READERS: &[Reader] = &[
    // One line for each.
    kattis::read,
];

/// Gives the number of files.
pub fn write_example(folder: &Path) -> Result<usize> {
    require_folder(folder)?;
    let files = example()?;
    write_new(folder, &files).map(|()| files.len())
}

/// Makes a course of the solution and inputs in `folder`. `main` chooses among several programs.
pub fn start_course(
    folder: &Path,
    main: Option<&str>,
    options: RunOptions,
    observer: &'static dyn Observer,
) -> Result<Draft> {
    require_folder(folder)?;
    if folder.join(CONFIG_NAME).exists() {
        let cause = "this is a course already; to add a test, put NAME.in in its suite and run `grader regen`";
        return Err(Error::in_file(&folder.join(CONFIG_NAME), cause));
    }
    let site = Site { root: folder, inside: None, main, options, observer };
    for read in READERS.iter().filter(|_| folder.is_dir()) {
        if let Some(exercise) = read(&site)? {
            let draft = Draft::from(exercise);
            return write_new(folder, &draft.files).map(|()| draft);
        }
    }
    let mut draft = Draft::of(folder, main)?;
    if draft.reference.is_some() && !draft.is_starter {
        work_out_outputs(&mut draft, folder, options, observer)?;
    }
    interrupt::checkpoint();
    write_new(folder, &draft.files).map(|()| draft)
}

fn require_folder(folder: &Path) -> Result<()> {
    let cause = "this is a file; name the folder that holds the solution and its inputs";
    if folder.is_file() { Err(Error::in_file(folder, cause)) } else { Ok(()) }
}

/// Runs the solution in a copy of the course, so that a failure leaves the user's folder as it was.
fn work_out_outputs(
    draft: &mut Draft,
    folder: &Path,
    options: RunOptions,
    observer: &'static dyn Observer,
) -> Result<()> {
    let copy = Scratch::new()?;
    write_new(copy.path(), &draft.files)?;
    let config = copy.path().join(CONFIG_NAME);
    let workspace =
        Workspace::open(Selection { config: Some(&config), ..Selection::default() }, observer)?;
    let (_, problem) = workspace.problem(PROBLEM)?;
    let Some(reference) = &problem.reference else { return Ok(()) };

    let engine = workspace.engine_for_own_code(options);
    let standings = expected::review(&engine, problem, reference).map_err(|error| match error {
        Error::Input(why) => {
            let why = why.strip_prefix(&format!("{}: ", reference.path.display())).unwrap_or(&why);
            Error::in_file(folder, format!("nothing was written, because {why}"))
        }
        fault => fault,
    })?;
    workspace.finish(engine);
    standings.into_iter().try_for_each(|review| draft.settle(&workspace.course.root, review))
}

fn example() -> Result<FileSet, Fault> {
    let read = || -> io::Result<FileSet> {
        let mut files = FileSet::new();
        for entry in tar::Archive::new(flate2::read::GzDecoder::new(EXAMPLE)).entries()? {
            let (mut entry, mut bytes) = (entry?, Vec::new());
            entry.read_to_end(&mut bytes)?;
            let path = RelPath::new(&String::from_utf8_lossy(&entry.path_bytes()));
            files.extend(path.map(|path| (path, bytes.into())));
        }
        Ok(files)
    };
    read().map_err(|cause| Fault::new(format!("the example in this binary is damaged: {cause}")))
}

/// Writes nothing if any of `files` is there already with other contents.
fn write_new(folder: &Path, files: &FileSet) -> Result<()> {
    let is_in_the_way = |path: &Path, bytes: &[u8]| {
        path.symlink_metadata().is_ok() && !fs::read(path).is_ok_and(|old| old == bytes)
    };
    for (path, bytes) in files {
        let path = path.under(folder);
        let file_for_folder = path.ancestors().skip(1).find(|parent| parent.is_file());
        if let Some(clash) = file_for_folder.or(is_in_the_way(&path, bytes).then_some(&path)) {
            let cause =
                "it is in the way, so nothing was written; move it, or choose another folder";
            return Err(Error::in_file(clash, cause));
        }
    }
    // The settings go last, so that a folder that has them is complete.
    let (config, rest): (Vec<_>, Vec<_>) =
        files.iter().partition(|(path, _)| path.as_str() == CONFIG_NAME);
    for (path, bytes) in rest.into_iter().chain(config) {
        atomic::write_named(&path.under(folder), bytes)?;
    }
    Ok(())
}
