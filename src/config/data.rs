//! Lists the files that tests find in their working folder. They are read only when a test runs.

use std::fs::File;
use std::io::Read;
use std::sync::OnceLock;

use encoding_rs::{UTF_16BE, UTF_16LE};
use walkdir::{DirEntry, WalkDir};

use super::Table;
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
    let mut marked = BTreeSet::new();
    for Problem { data, steps, raw_files, .. } in problems {
        let own = steps.iter_mut().map(|Step::Output(test)| &mut test.data);
        for source in own.chain([data]).flat_map(DataSources::values_mut) {
            let first = known.entry(source.path.clone()).or_insert_with(|| {
                let trips = !*raw_files && is_marked_text(&source.path);
                marked.extend(trips.then(|| source.path.clone()));
                Arc::clone(source)
            });
            *source = Arc::clone(first);
        }
    }
    if known.values().map(|source| source.size).sum::<u64>() > MOST_MIB_IN_ALL << 20 {
        let cause = format!(
            "a course may have at most {MOST_MIB_IN_ALL} MiB of data files; name those that \
             several tests use once, in `files`"
        );
        return Err(Error::in_file(config, cause));
    }
    if !marked.is_empty() {
        warnings.push(format!(
            "programs get data files byte for byte, and most will trip on the byte-order mark or \
             the UTF-16 of {}; save as UTF-8 without a mark, unless that is the exercise",
            listed(marked.iter().map(|path| path.to_string_lossy()))
        ));
    }
    Ok(())
}

fn is_marked_text(path: &Path) -> bool {
    let mut start = Vec::new();
    // A file that cannot be read is reported when a test needs it.
    let _ = File::open(path).and_then(|file| file.take(256).read_to_end(&mut start));
    let (text, encoding) = decode(&start);
    // Nearly any bytes are letters in UTF-16, but few are ASCII.
    let is_wide = [UTF_16LE, UTF_16BE].contains(&encoding)
        && 2 * text.chars().filter(char::is_ascii).count() > text.chars().count();
    (is_wide || start.starts_with(BOM)) && reads_as_text(&start)
}
