//! Writes that leave either the old file or the new one, never a part.

use std::fs::{self, File, OpenOptions};
use std::io::{self, BufWriter, Write};

use crate::paths;
use crate::prelude::*;

/// Starts the name of a file that is still being written.
pub const PARTIAL_PREFIX: &str = ".partial-";

/// For what can be made again. Makes the folder, and leaves an identical file untouched.
pub fn write(path: &Path, bytes: impl AsRef<[u8]>) -> Result<(), Fault> {
    let bytes = bytes.as_ref();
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

/// Lets `fill` write a temporary file, which then takes the place of `path`.
pub fn replace(
    path: &Path,
    fill: impl FnOnce(&mut BufWriter<&mut File>) -> io::Result<()>,
) -> Result<(), Fault> {
    let attempt = || -> io::Result<()> {
        fs::create_dir_all(parent(path))?;
        // Opened by hand so that the umask applies: markers share these files.
        let create = |path: &Path| OpenOptions::new().write(true).create_new(true).open(path);
        let mut partial =
            tempfile::Builder::new().prefix(PARTIAL_PREFIX).make_in(parent(path), create)?;
        let mut writer = BufWriter::with_capacity(1 << 16, partial.as_file_mut());
        fill(&mut writer).and_then(|()| writer.flush())?;
        drop(writer);
        partial.persist(path).map(drop).map_err(|failure| failure.error)
    };
    attempt().map_err(cannot("write", path))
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

fn parent(path: &Path) -> &Path {
    (path.parent().filter(|folder| !folder.as_os_str().is_empty())).unwrap_or(Path::new("."))
}
