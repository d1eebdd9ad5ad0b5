//! Lists the files that tests find in their working folder. They are read only when a test runs.

use std::sync::OnceLock;

use walkdir::{DirEntry, WalkDir};

use super::Table;
use super::pitfalls::{Pitfall, pitfalls};
use crate::paths::{self, real};
use crate::prelude::*;

/// For one test, and for a whole course: all are held in memory while tests run.
const MOST_FILES: usize = 10_000;
const MOST_MIB: u64 = 512;
const MOST_MIB_IN_ALL: u64 = 2048;

/// The places that a problem's `files` name, and what they hold.
pub fn shared(at: &Table<'_>, written: &[String]) -> Result<(Vec<PathBuf>, DataSources)> {
    let (mut places, mut all) = (Vec::new(), DataSources::new());
    for entry in written {
        if at.root.starts_with(at.path(entry)) {
            let cause = format!(
                "`{entry}` holds the whole course, with its answers; give the data a folder of its own"
            );
            return Err(at.error("files", cause));
        }
        places.push(at.existing_without_links_out("files", entry)?);
        // A file goes by the name that was written, even if that is a link's.
        let found = list_data(&at.root.join(entry.replace('\\', "/")));
        for (name, source) in found.map_err(|why| at.error("files", why))? {
            if let Some(other) = all.get(&name).filter(|other| other.path != source.path) {
                if name.file_name() == FOLDER_KEEPER {
                    continue;
                }
                let (first, second) = (other.path.display(), source.path.display());
                let cause = format!("{first} and {second} would both be `{name}`; rename one");
                return Err(at.error("files", cause));
            }
            all.insert(name, source);
        }
    }
    Ok((places, all))
}

/// A file by its own name, or a folder's contents by theirs.
pub fn list_data(place: &Path) -> Result<DataSources> {
    let base = if place.is_dir() { place } else { place.parent().unwrap_or(place) };
    let is_wanted = |entry: &DirEntry| entry.depth() == 0 || !is_data_clutter(entry.file_name());
    let (mut found, mut bytes) = (DataSources::new(), 0);
    for entry in WalkDir::new(place).follow_links(true).into_iter().filter_entry(is_wanted) {
        let entry = entry.map_err(in_file(place))?;
        let (path, kind) = (entry.path(), entry.path().metadata().map_err(in_file(entry.path()))?);
        let mut inside = path.strip_prefix(base).unwrap_or(path).to_owned();
        let mut source =
            DataSource { path: real(path), size: kind.len(), contents: OnceLock::new() };
        if kind.is_dir() {
            if entry.depth() == 0
                || paths::entries(path).any(|it| !is_data_clutter(&it.file_name()))
            {
                continue;
            }
            inside.push(FOLDER_KEEPER);
            (source.size, source.contents) = (0, Ok(DataFile::new(Vec::new())).into());
        } else if !kind.is_file() {
            return Err(Error::in_file(path, "it is not an ordinary file; remove it"));
        }
        let name = inside.to_str().filter(|name| cfg!(windows) || !name.contains('\\'));
        let cause = "not every system can have a file of this name; rename it";
        let name = name.and_then(RelPath::new).ok_or_else(|| Error::in_file(path, cause))?;
        bytes += source.size;
        found.insert(name, Arc::new(source));
        check_size(found.len(), bytes).map_err(in_file(place))?;
    }
    Ok(found)
}

/// Other names that start with a dot may well be what a program is to find.
pub fn is_data_clutter(name: &std::ffi::OsStr) -> bool {
    let name = name.to_string_lossy();
    paths::is_system_clutter(&name)
        || [".git", ".partial-"].iter().any(|start| name.starts_with(start))
        || name == FOLDER_KEEPER
}

pub fn check_size(files: usize, bytes: u64) -> Result<(), String> {
    let most = match (files > MOST_FILES, bytes > MOST_MIB << 20) {
        (true, _) => format!("{MOST_FILES} files"),
        (_, true) => format!("{MOST_MIB} MiB of files"),
        _ => return Ok(()),
    };
    Err(format!("a test may have at most {most}, and this is more; use less data"))
}

/// Makes all who use a file share one reading of it.
pub fn share(config: &Path, problems: &mut [Problem], warnings: &mut Vec<String>) -> Result<()> {
    let mut known: BTreeMap<PathBuf, Arc<DataSource>> = BTreeMap::new();
    let mut awkward: BTreeMap<Pitfall, BTreeSet<PathBuf>> = BTreeMap::new();
    for Problem { data, steps, raw_files, crlf_input, .. } in problems {
        let own = steps.iter_mut().filter_map(|step| match step {
            Step::Output(test) => Some(&mut test.data),
            Step::Unit(_) => None,
        });
        let mut seen = HashSet::new();
        for source in own.chain([data]).flat_map(DataSources::values_mut) {
            let path = source.path.clone();
            *source = Arc::clone(known.entry(path.clone()).or_insert_with(|| Arc::clone(source)));
            if *raw_files || !seen.insert(path.clone()) {
                continue;
            }
            for pitfall in pitfalls(&path).filter(|it| !(*crlf_input && *it == Pitfall::Crlf)) {
                awkward.entry(pitfall).or_default().insert(path.clone());
            }
        }
    }
    if known.values().map(|source| source.size).sum::<u64>() > MOST_MIB_IN_ALL << 20 {
        let cause = format!(
            "a course may have at most {MOST_MIB_IN_ALL} MiB of data files; name those that \
             several tests use once, in `files`"
        );
        return Err(Error::in_file(config, cause));
    }
    warnings.extend(awkward.iter().map(|(pitfall, paths)| pitfall.warning(paths)));
    Ok(())
}
