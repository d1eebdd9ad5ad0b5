//! Where the settings find a package's programs: where they lie, unless they use its constants.

use walkdir::WalkDir;

use super::package::KattisPackage;
use crate::author::init::exercise::{Exercise, Site};
use crate::paths;
use crate::prelude::*;

const COPIES: &str = "with-constants";

/// The files at or below a path of the package, by their paths in it.
pub fn files_at(package: &KattisPackage, path: &str) -> Result<FileSet> {
    let (place, mut files) = (package.folder.join(path), FileSet::new());
    let is_wanted = |it: &walkdir::DirEntry| !it.file_name().to_string_lossy().starts_with('.');
    for entry in WalkDir::new(&place).follow_links(true).into_iter().filter_entry(is_wanted) {
        let file = entry.map_err(in_file(&place))?.into_path();
        let name = RelPath::new(&paths::relative(&file, &package.folder).to_string_lossy());
        if let Some(name) = name.filter(|_| file.is_file()) {
            files.insert(name, read_file(&file)?.into());
        }
    }
    Ok(files)
}

/// The setting for a path of the package. Adds a copy of it if it has constants to fill in.
pub fn setting(
    site: &Site<'_>,
    package: &KattisPackage,
    path: &str,
    exercise: &mut Exercise,
) -> Result<String> {
    if package.settings.get("constants").is_none() {
        return Ok(site.setting(path));
    }
    let (mut files, mut has_constants) = (files_at(package, path)?, false);
    for (_, bytes) in files.iter_mut().filter(|(name, bytes)| is_text(name.as_str(), bytes)) {
        let text = decode_lines(bytes);
        let filled = package.with_constants(&text);
        if filled != text {
            (*bytes, has_constants) = (filled.into_bytes().into(), true);
        }
    }
    if !has_constants {
        return Ok(site.setting(path));
    }
    let copy_of = |path: &str| site.setting(&paths::join(COPIES, path));
    if exercise.files.is_empty() {
        exercise.notes.push(format!(
            "The programs that use the package's constants are copied to {}/, with the values \
             filled in.",
            site.setting(COPIES)
        ));
    }
    let copies =
        files.into_iter().map(|(name, bytes)| (RelPath::new(&copy_of(name.as_str())), bytes));
    exercise.files.extend(copies.filter_map(|(name, bytes)| Some((name?, bytes))));
    Ok(copy_of(path))
}
