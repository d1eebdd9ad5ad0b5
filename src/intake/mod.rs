//! From what was handed in, however it was packed, to programs ready to compile.
//!
//! ```text
//! download → a student's uploads → gather → tidy → Submission → locate → Program
//! ```

mod download;

mod locate;

mod overlay;
mod provided;
mod recognise;
mod settlement;
mod sought;
mod tidy;
mod tool;
mod unit_tests;

pub use download::{Download, DownloadOptions, Uploads};
pub use locate::{Located, Wanted, entries, locate};
pub use provided::load_provided;
pub use recognise::count_holding;
pub use settlement::Settlement;
pub use sought::Sought;
pub use tool::{locate_reference, locate_tool};
pub use unit_tests::load_tests;

use crate::config::is_data_clutter;
use crate::lang::{self, Libraries, profiles};
use crate::paths;
use crate::prelude::*;
use crate::unpack::{Gathered, kinds};

/// One submission, or one of the instructor's programs: a folder, an archive or a source file.
/// Files and folders in `ignore` are left out.
pub fn load_one(path: &Path, ignore: &[PathBuf]) -> Result<Submission> {
    let place = existing(path)?;
    let name = place.file_name().unwrap_or_default().to_string_lossy();
    let id = match place.is_dir() {
        true => &*name,
        false => paths::without_archive_ending(&name).unwrap_or(paths::stem(&name)),
    };
    let mut gathered = Gathered::default();
    let outcome = gathered.add_named(&place, &canonical(ignore));
    Ok(tidy::submission(Identity::new(id, &name), gathered, outcome)?)
}

/// A problem's `libraries` and `crates`.
pub fn load_supplies(problem: &Problem) -> Result<Libraries> {
    let libraries = load_libraries(&problem.libraries)?;
    Ok(match &problem.crates {
        Some(folder) => libraries.with_crates(load_crates(folder)?),
        None => libraries,
    })
}

/// Every file, since a crate may build any into itself.
pub fn load_crates(folder: &Path) -> Result<FileSet> {
    let mut files = FileSet::new();
    let is_wanted = |it: &walkdir::DirEntry| it.depth() == 0 || !is_data_clutter(it.file_name());
    for entry in
        walkdir::WalkDir::new(folder).follow_links(true).into_iter().filter_entry(is_wanted)
    {
        let entry = entry.map_err(in_file(folder))?;
        let inside =
            entry.path().strip_prefix(folder).ok().and_then(|it| RelPath::new(it.to_str()?));
        if let Some(path) = inside.filter(|_| entry.file_type().is_file()) {
            files.insert(path, read_file(entry.path())?.into());
        }
    }
    Ok(files)
}

/// The sources and built libraries at `paths`.
pub fn load_libraries(paths: &[PathBuf]) -> Result<Libraries> {
    let mut files = FileSet::new();
    for (number, path) in paths.iter().enumerate() {
        let place = existing(path)?;
        let count = files.len();
        let base = if place.is_dir() { &place } else { place.parent().unwrap_or(&place) };
        for (name, file) in files_at(&place, base)? {
            if !lang::is_library(&name) {
                continue;
            }
            let bytes = library_file(&file, &name)?;
            let places = [name.clone(), format!("{number}/{name}")];
            let mut places = places.iter().filter_map(|place| RelPath::new(place));
            if let Some(free) = places.find(|place| !files.contains_key(place)) {
                files.insert(free, bytes.into());
            }
        }
        if files.len() == count {
            let endings = profiles().flat_map(|it| it.library_endings).copied().join(" or .");
            let cause = format!("this library holds no .{endings} file");
            return Err(Error::in_file(path, cause));
        }
    }
    Ok(Libraries::new(files))
}

/// The instructor's files at or below `place` that are not clutter, each with its name from `base`.
fn files_at(place: &Path, base: &Path) -> Result<Vec<(String, PathBuf)>> {
    let mut files = Vec::new();
    for entry in walkdir::WalkDir::new(place).follow_links(true).sort_by_file_name() {
        let entry = entry.map_err(in_file(place))?;
        let inside = entry.path().strip_prefix(base).unwrap_or(entry.path());
        let name = inside.to_string_lossy().replace('\\', "/");
        if entry.file_type().is_file() && kinds::clutter(&name, false).is_none() {
            files.push((name, entry.into_path()));
        }
    }
    Ok(files)
}

fn library_file(path: &Path, name: &str) -> Result<Vec<u8>> {
    let bytes = std::fs::read(path).map_err(in_file(path))?;
    if lang::is_source(name) {
        return Ok(decode(&bytes).0.into_owned().into_bytes());
    }
    if lang::is_native_library(&bytes) {
        return Ok(bytes);
    }
    match zip::ZipArchive::new(std::io::Cursor::new(&bytes)) {
        Ok(_) => Ok(bytes),
        Err(cause) => {
            Err(Error::in_file(path, format!("this library is damaged ({cause}); replace it")))
        }
    }
}

fn existing(path: &Path) -> Result<PathBuf> {
    path.canonicalize().map_err(|cause| match cause.kind() {
        std::io::ErrorKind::NotFound => Error::in_file(path, "there is no such file or folder"),
        _ => Error::in_file(path, cause),
    })
}

fn canonical(paths: &[PathBuf]) -> Vec<PathBuf> {
    paths.iter().filter_map(|path| path.canonicalize().ok()).collect()
}
