//! A problem's `names`, and the files that fit them.

use walkdir::WalkDir;

use super::Table;
use super::file::NamesTable;
use crate::prelude::*;
use crate::{lang, paths};

/// Each case's files, by its label.
pub type NamedFiles = BTreeMap<String, BTreeMap<CaseFile, PathBuf>>;

pub fn check(at: &Table<'_>, table: &NamesTable) -> Result<FileNaming> {
    let refuse = |cause: String| Err(at.error("names", cause));
    let NamesTable { input, args, files, out, outputs, rc, err } = table.clone();
    let written = [input, args, files, Some(out), outputs, rc, err];
    let mut patterns = BTreeMap::new();
    for (file, written) in CaseFile::ALL.into_iter().zip(written) {
        let Some(written) = written else { continue };
        let Some(pattern) = RelPath::new(&written).filter(|_| written.matches('*').count() < 2)
        else {
            return refuse(format!(
                "`{written}` must be a path within the suite with at most one *, such as \"input*.txt\""
            ));
        };
        patterns.insert(file, String::from(pattern));
    }
    if !patterns.values().map(|pattern| pattern.contains('*')).all_equal() {
        return refuse("only some of these have a *; give one to each, or to none".to_owned());
    }
    if let Some(twice) = patterns.values().duplicates().next() {
        return refuse(format!("`{twice}` is given twice; each kind of file needs its own name"));
    }
    Ok(FileNaming::new(patterns))
}

/// Only the folders that the patterns name are read, so the suite may lie among other things.
pub fn named_files(suite: &Path, names: &FileNaming) -> Result<NamedFiles> {
    let leads_to_a_test = |path: &str| {
        let is_on_the_way = |pattern: &str| {
            let (mut wanted, mut parts) = (pattern.split('/'), path.split('/'));
            parts.all(|part| wanted.next().is_some_and(|it| label_in(it, part).is_some()))
        };
        let name = paths::file_name(path);
        let is_clutter =
            name.starts_with('.') || paths::is_system_clutter(name) || paths::is_backup(name);
        !is_clutter && names.patterns().any(|(_, pattern)| is_on_the_way(pattern))
    };
    let inside =
        |path: &Path| path.strip_prefix(suite).unwrap_or(path).to_string_lossy().replace('\\', "/");
    let mut found = NamedFiles::new();
    let walk = WalkDir::new(suite).min_depth(1).follow_links(true).into_iter();
    for entry in walk.filter_entry(|entry| leads_to_a_test(&inside(entry.path()))) {
        let entry = match entry {
            Ok(entry) => entry,
            Err(cause) if cause.path().map(inside).is_some_and(|it| is_foreign(names, &it)) => {
                continue;
            }
            Err(cause) => {
                return Err(Error::in_file(suite, format!("cannot read the suite: {cause}")));
            }
        };
        let (path, kind) = (inside(entry.path()), entry.file_type());
        let is_usable = kind.is_dir() || (kind.is_file() && !lang::is_code(&path));
        if let Some((file, label)) = names.part_of(&path, kind.is_dir()).filter(|_| is_usable) {
            found.entry(label.to_owned()).or_default().insert(file, entry.into_path());
        }
    }
    Ok(found)
}

/// Such as a broken link that lies beside the tests.
fn is_foreign(names: &FileNaming, path: &str) -> bool {
    let is_named =
        |pattern: &str| paths::is_within(pattern, path) || label_in(pattern, path).is_some();
    !names.patterns().any(|(_, pattern)| is_named(pattern))
}
