//! Writes that leave either the old file or the new one, never a part.

use std::fs::{self, File, OpenOptions};
use std::io::{self, BufWriter, Write};
use std::sync::Mutex;

use tempfile::NamedTempFile;
use walkdir::WalkDir;

use crate::paths;
use crate::prelude::*;
use crate::threads::lock;

/// Starts the name of a file that is still being written.
pub const PARTIAL_PREFIX: &str = ".partial-";
/// Follows it, so that ours are known even in a folder of the user's.
const OURS: &str = "grader-";

/// The folders that this process has cleared of what killed writers left.
static CLEARED: Mutex<BTreeSet<PathBuf>> = Mutex::new(BTreeSet::new());

/// For what can be made again. Makes the folder, and leaves an identical file untouched.
pub fn write(path: &Path, bytes: impl AsRef<[u8]>) -> Result<(), Fault> {
    let bytes = bytes.as_ref();
    clear_once(parent(path));
    let same_size = fs::metadata(path).is_ok_and(|file| file.len() == bytes.len() as u64);
    if same_size && fs::read(path).is_ok_and(|old| old == bytes) {
        return Ok(());
    }
    replace(path, |file| file.write_all(bytes))
}

/// As [`write`], to a place that the user named, so that failing is theirs to mend.
pub fn write_named(path: &Path, bytes: impl AsRef<[u8]>) -> Result<(), Error> {
    write(path, bytes).map_err(|Fault(why)| Error::Input(why))
}

/// For a person's work: it has reached the disk when this returns.
pub fn write_durably(path: &Path, bytes: impl AsRef<[u8]>) -> Result<(), Fault> {
    replace(path, |file| {
        file.write_all(bytes.as_ref()).and_then(|()| file.flush())?;
        file.get_ref().sync_all()
    })?;
    // Not every platform can sync a folder, and the rename has happened either way.
    let _ = File::open(parent(path)).and_then(|folder| folder.sync_all());
    Ok(())
}

/// As [`write_durably`], but no file changes until all have been written. `None` removes one.
pub fn write_together<'a>(
    changes: impl IntoIterator<Item = (&'a Path, Option<&'a [u8]>)>,
) -> Result<(), Fault> {
    let stage = |path: &Path, bytes: &[u8]| {
        if path.is_dir() {
            return Err(io::ErrorKind::IsADirectory.into());
        }
        let mut partial = partial_for(path)?;
        partial.write_all(bytes).and_then(|()| partial.as_file().sync_all())?;
        // Closed, since there may be more of them than a process may have open.
        io::Result::Ok(partial.into_temp_path())
    };
    let mut staged = Vec::new();
    for (path, bytes) in changes {
        let partial = bytes.map(|bytes| stage(path, bytes)).transpose();
        staged.push((path, partial.map_err(cannot("write", path))?));
    }
    staged.into_iter().try_for_each(|(path, partial)| match partial {
        Some(partial) => partial.persist(path).map_err(cannot("write", path)),
        None => remove(path).map(drop),
    })
}

/// Lets `fill` write a temporary file, which then takes the place of `path`.
pub fn replace(
    path: &Path,
    fill: impl FnOnce(&mut BufWriter<&mut File>) -> io::Result<()>,
) -> Result<(), Fault> {
    let attempt = || -> io::Result<()> {
        let mut partial = partial_for(path)?;
        let mut writer = BufWriter::with_capacity(1 << 16, partial.as_file_mut());
        fill(&mut writer).and_then(|()| writer.flush())?;
        drop(writer);
        partial.persist(path).map(drop).map_err(|failure| failure.error)
    };
    attempt().map_err(cannot("write", path))
}

/// It is locked until it is closed, which tells it from one that was abandoned.
fn partial_for(path: &Path) -> io::Result<NamedTempFile> {
    let folder = parent(path);
    fs::create_dir_all(folder)?;
    clear_once(folder);
    let prefix = format!("{PARTIAL_PREFIX}{OURS}");
    // Opened by hand so that the umask applies: markers share these files.
    let create = |path: &Path| OpenOptions::new().write(true).create_new(true).open(path);
    loop {
        let partial = tempfile::Builder::new().prefix(&prefix).make_in(folder, create)?;
        // Until it was locked, another grader may have taken it for abandoned.
        if partial.as_file().lock().is_err() || partial.path().exists() {
            return Ok(partial);
        }
    }
}

/// Whether it was there.
pub fn remove(path: &Path) -> Result<bool, Fault> {
    match fs::remove_file(path) {
        Err(cause) if !is_absent(&cause) => Err(Fault::io("remove", path, cause)),
        removed => Ok(removed.is_ok()),
    }
}

/// Clears what killed writers left in `folder`. Nobody may be writing there now.
pub fn remove_partial_files(folder: &Path) {
    for entry in paths::entries(folder) {
        if entry.file_name().to_string_lossy().starts_with(PARTIAL_PREFIX) {
            let _ = fs::remove_file(entry.path());
        }
    }
}

/// Clears what killed writers left in `folder`, and spares what others are still writing.
pub fn remove_abandoned(folder: &Path) {
    paths::entries(folder).for_each(|entry| remove_if_abandoned(&entry.path()));
}

/// The same, in every folder below it too.
pub fn remove_abandoned_below(folder: &Path) {
    WalkDir::new(folder).into_iter().flatten().for_each(|entry| remove_if_abandoned(entry.path()));
}

fn remove_if_abandoned(path: &Path) {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let random = name.strip_prefix(PARTIAL_PREFIX).and_then(|rest| rest.strip_prefix(OURS));
    if random.is_some_and(|it| it.chars().all(char::is_alphanumeric))
        && path.is_file()
        && let Ok(file) = File::open(path)
        && file.try_lock_shared().is_ok()
    {
        let _ = fs::remove_file(path);
    }
}

fn clear_once(folder: &Path) {
    if lock(&CLEARED).insert(folder.to_owned()) {
        remove_abandoned(folder);
    }
}

fn parent(path: &Path) -> &Path {
    (path.parent().filter(|folder| !folder.as_os_str().is_empty())).unwrap_or(Path::new("."))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_that_is_being_written_is_spared() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("file");
        let fill = |file: &mut BufWriter<&mut File>| {
            remove_abandoned(folder.path());
            file.write_all(b"whole")
        };
        replace(&path, fill).unwrap();
        assert_eq!(fs::read(path).unwrap(), b"whole");
    }
}
