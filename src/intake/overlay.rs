//! Laying a later upload over an earlier one.

use crate::lang::{self, languages};
use crate::paths;
use crate::prelude::*;
use crate::unpack::Gathered;

/// A file replaces the one at its path or, since students seldom pack twice alike, the only one
/// of its name. An upload whose programs are all new keeps its helpers to itself.
pub fn apply(earlier: &mut Gathered, mut later: Gathered) {
    let files = std::mem::take(&mut later.files);
    earlier.absorb(later);
    let (old, new) = (by_name(&earlier.files), by_name(&files));
    let has_main = |path: &&RelPath| {
        let text = decode(&files[*path]).0;
        lang::of_source(path.as_str()).is_some_and(|it| it.profile().shows_a_main(&text))
    };
    let mains: Vec<&RelPath> = files.keys().filter(has_main).collect();
    let is_revision =
        mains.is_empty() || mains.iter().any(|path| old.contains_key(&name(path, &files)));
    // Two projects packed alike have the same paths, and are still two programs.
    let collides = |path: &RelPath| {
        earlier.files.contains_key(path) && name(path, &earlier.files) != name(path, &files)
    };
    let apart =
        files.keys().any(collides).then(|| format!("upload-{}", digest_files(&files).short()));
    for (path, bytes) in &files {
        let own_place =
            apart.as_ref().and_then(|folder| RelPath::new(&paths::join(folder, path.as_str())));
        let namesakes =
            old.get(&name(path, &files)).filter(|_| new[&name(path, &files)].len() == 1);
        match namesakes.map(Vec::as_slice) {
            Some([only]) if is_revision => earlier.files.insert(only.clone(), bytes.clone()),
            _ => earlier.files.insert(own_place.unwrap_or_else(|| path.clone()), bytes.clone()),
        };
    }
}

/// What tells a file from the others, however it was packed: its stem, and its project where
/// every project has a file of that name.
pub fn role(path: &RelPath, files: &FileSet) -> String {
    let stem = paths::without_copy_mark(paths::stem(path.as_str()));
    match languages().find_map(|language| language.project_of(path, files)) {
        Some(package) => format!("{package}/{stem}"),
        None => stem.to_owned(),
    }
}

fn name(path: &RelPath, files: &FileSet) -> String {
    format!("{}.{}", role(path, files), paths::ending(path.as_str()))
}

fn by_name(files: &FileSet) -> BTreeMap<String, Vec<RelPath>> {
    grouped(files.keys().map(|path| (name(path, files), path.clone())))
}
