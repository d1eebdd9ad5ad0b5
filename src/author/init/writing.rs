//! Adds files to a course. None that is there is changed, but for the settings.

use std::fs;

use crate::config::{self, list_data, read_data};
use crate::exec::interrupt;
use crate::paths;
use crate::prelude::*;
use crate::store::atomic;
use crate::workspace::CONFIG_NAME;

/// A path in `root` at which there is nothing, and nothing in the way.
pub fn unused(root: &Path, path: &str) -> String {
    let is_free = |path: &String| root.join(path).symlink_metadata().is_err();
    match path.split_once('/') {
        Some((top, name)) => {
            let top = free_name(top, |top| is_free(top) || root.join(top).is_dir());
            free_name(&format!("{top}/{name}"), is_free)
        }
        None => free_name(path, is_free),
    }
}

/// Puts a file, or what a folder holds, at `to`.
pub fn copy_into(files: &mut FileSet, from: &Path, to: &str) -> Result<()> {
    let mut add =
        |path: &str, bytes: Arc<[u8]>| files.extend(RelPath::new(path).map(|it| (it, bytes)));
    if !from.is_dir() {
        add(to, read_file(from)?.into());
        return Ok(());
    }
    let held = read_data(&list_data(from)?)?;
    if held.is_empty() {
        add(&format!("{to}/{FOLDER_KEEPER}"), Arc::default());
    }
    held.into_iter().for_each(|(name, data)| add(&format!("{to}/{name}"), data.bytes));
    Ok(())
}

/// Writes nothing if any of `files` is there already with other contents.
pub fn write_all(folder: &Path, files: &FileSet) -> Result<()> {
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

/// Writes `files` beside `config`, and then that. If the settings do not load, nothing is left.
pub fn write_course(config: &Path, settings: &[u8], files: &FileSet) -> Result<()> {
    interrupt::checkpoint();
    let root = config.parent().unwrap_or(Path::new(""));
    let trial = root.join(format!(".new-{}-{CONFIG_NAME}", std::process::id()));
    let places = files.keys().map(|path| path.under(root)).chain([trial.clone()]).collect_vec();
    let parts = places.iter().flat_map(|path| path.ancestors());
    let new: BTreeSet<_> = parts.filter(|part| part.symlink_metadata().is_err()).collect();
    let attempt = || {
        write_all(root, files)?;
        atomic::write_named(&trial, settings)?;
        config::load(&trial).map_err(|why| {
            let why = why.to_string().replace(&*trial.to_string_lossy(), CONFIG_NAME);
            Error::input(format!(
                "nothing was written, because the settings would not load:\n{why}"
            ))
        })?;
        let (place, mode) = (paths::real(config), config.metadata().map(|it| it.permissions()));
        atomic::write_durably(&place, settings).map_err(|Fault(why)| Error::Input(why))?;
        // Markers may share the file.
        let _ = mode.and_then(|mode| fs::set_permissions(&place, mode));
        Ok(())
    };
    let outcome = attempt();
    let _ = fs::remove_file(&trial);
    for path in new.into_iter().rev().filter(|_| outcome.is_err()) {
        let _ = fs::remove_file(path).or_else(|_| fs::remove_dir(path));
    }
    outcome
}
