//! Taking apart paths that have `/` separators, and listing folders.

use std::hash::Hash;
#[cfg(unix)]
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::{fs, io};

use itertools::Itertools;

const ARCHIVE_ENDINGS: [&str; 12] = [
    ".tar.gz", ".tar.bz2", ".tar.xz", ".tar.zst", ".tgz", ".tbz2", ".txz", ".tar", ".zip", ".7z",
    ".rar", ".gz",
];

pub fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

/// Empty at the top.
pub fn folder(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(folder, _)| folder)
}

/// The file's name without its last ending.
pub fn stem(path: &str) -> &str {
    let name = file_name(path);
    name.rsplit_once('.').map_or(name, |(stem, _)| stem)
}

/// The last ending, in lower case and without its dot.
pub fn ending(path: &str) -> String {
    file_name(path).rsplit_once('.').map_or(String::new(), |(_, end)| end.to_ascii_lowercase())
}

pub fn without_leading_dot(path: &str) -> &str {
    path.strip_prefix("./").unwrap_or(path)
}

pub fn join(folder: &str, name: &str) -> String {
    match (folder, name) {
        ("", only) | (only, "") => only.to_owned(),
        _ => format!("{folder}/{name}"),
    }
}

/// `relative` as seen from `folder`; `None` if it climbs above the top.
pub fn resolve(folder: &str, relative: &str) -> Option<String> {
    let mut parts = Vec::new();
    for part in folder.split('/').chain(relative.split(['/', '\\'])) {
        match part {
            "" | "." => {}
            ".." => drop(parts.pop()?),
            _ => parts.push(part),
        }
    }
    Some(parts.join("/"))
}

pub fn is_within(path: &str, folder: &str) -> bool {
    folder.is_empty() || path.strip_prefix(folder).is_some_and(|rest| rest.starts_with('/'))
}

/// `path` as seen from `folder`, or as it is if it is not within it.
pub fn below<'a>(path: &'a str, folder: &str) -> &'a str {
    if is_within(path, folder) { path[folder.len()..].trim_start_matches('/') } else { path }
}

/// What a file manager leaves in a folder or an archive.
pub fn is_system_clutter(name: &str) -> bool {
    matches!(name, "__MACOSX" | ".DS_Store" | "Thumbs.db" | "desktop.ini") || name.starts_with("._")
}

/// As editors name them.
pub fn is_backup(name: &str) -> bool {
    ["bak", "swp", "orig", "bk"].contains(&&*ending(name))
        || name.ends_with('~')
        || name.starts_with(".#")
        || (name.starts_with('#') && name.ends_with('#'))
}

/// `None` unless `name` ends like an archive.
pub fn without_archive_ending(name: &str) -> Option<&str> {
    let lower = name.to_ascii_lowercase();
    let ending = ARCHIVE_ENDINGS.iter().find(|ending| lower.ends_with(*ending))?;
    Some(&name[..name.len() - ending.len()])
}

/// A stem without what browsers, file managers and LMSs add to a second copy: `-1`, `+1`,
/// ` (2)`, ` 2`, ` - Copy` or a UUID.
pub fn without_copy_mark(stem: &str) -> &str {
    let is_mark = |rest: &str| {
        let rest = rest.to_ascii_lowercase().replace("copy", "0");
        rest.contains(|c: char| c.is_ascii_digit())
            && rest.chars().all(|c| c.is_ascii_hexdigit() || " -+()".contains(c))
    };
    (stem.match_indices([' ', '-', '+', '(']))
        .find(|(at, _)| *at > 0 && is_mark(&stem[*at..]))
        .map_or(stem, |(at, _)| &stem[..at])
}

/// A file's name up to its first dot, without any copy mark.
pub fn bare_name(path: &str) -> &str {
    let name = file_name(path).trim_start_matches(['.', '#']);
    without_copy_mark(name.split('.').next().unwrap_or(name))
}

/// Without links, or as it is if it does not exist.
pub fn real(path: impl AsRef<Path>) -> PathBuf {
    path.as_ref().canonicalize().unwrap_or_else(|_| path.as_ref().to_owned())
}

/// The way from `folder` to `path`, so that the course can be moved or shared.
pub fn relative(path: &Path, folder: &Path) -> PathBuf {
    let mut shared = folder.ancestors().enumerate().filter(|(_, above)| above.parent().is_some());
    let up = |steps| std::iter::repeat_n("..", steps).collect::<PathBuf>();
    let way =
        shared.find_map(|(steps, above)| Some(up(steps).join(path.strip_prefix(above).ok()?)));
    way.unwrap_or_else(|| path.to_owned())
}

/// What changes when a file is edited or replaced; `None` if it is not there.
pub fn file_facts(path: &Path) -> Option<impl Hash + use<>> {
    let file = fs::metadata(path).ok()?;
    // Unlike the time of modification, this one cannot be set back.
    #[cfg(unix)]
    let changed = (file.ino(), file.ctime(), file.ctime_nsec());
    #[cfg(not(unix))]
    let changed = file.created().ok();
    Some((file.len(), file.modified().ok(), changed))
}

/// What can be read of a folder's entries; nothing if it is not there.
pub fn entries(folder: impl AsRef<Path>) -> impl Iterator<Item = fs::DirEntry> {
    fs::read_dir(folder).into_iter().flatten().flatten()
}

/// All of a folder's entries, in the same order on every system.
pub fn sorted_entries(folder: &Path) -> io::Result<Vec<PathBuf>> {
    fs::read_dir(folder)?
        .map(|entry| Ok(entry?.path()))
        .process_results(|all| all.sorted().collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn copy_marks_are_removed_and_other_endings_kept() {
        let uuid = "a_b-0f8fad5b-d9cb-469f-a165-70867728950e";
        for stem in ["a_b", "a_b-1", "a_b+2", "a_b (2)", "a_b(3)", "a_b 2", "a_b - Copy", uuid] {
            assert_eq!(without_copy_mark(stem), "a_b", "{stem}");
        }
        for stem in ["a_b2", "a-b", "two-face", "-1"] {
            assert_eq!(without_copy_mark(stem), stem);
        }
    }
}
