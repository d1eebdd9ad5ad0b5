//! The inputs and outputs that a project has beside its unit tests.

use super::suite::FoundSuite;
use super::tree::{ProjectTree, is_at};
use crate::author::init::exercise::{Exercise, Site};
use crate::author::init::inputs::{FileRole, role};
use crate::author::init::plain::PlainFolder;
use crate::paths;
use crate::prelude::*;

/// Whatever lies in one of these is there for code to read.
const DATA_FOLDERS: [&str; 2] = ["resources", "fixtures"];

/// The files that are named as a test's input or output, and that no unit test reads.
pub fn find(tree: &ProjectTree, suite: &FoundSuite<'_>) -> Vec<String> {
    let strings = suite.run_sources().flat_map(|it| suite.language.strings(it)).collect_vec();
    let names: HashSet<_> = strings.iter().flat_map(|it| it.split(['/', '\\'])).collect();
    let is_read = |path: &str| {
        let (ending, folder) = (format!(".{}", paths::ending(path)), paths::folder(path));
        let is_made = |name: &&str| {
            name.ends_with(&ending) && (**name == ending || name.contains(['*', '{', '%']))
        };
        names.contains(paths::file_name(path))
            || names.iter().any(is_made)
            || folder.split('/').any(|it| DATA_FOLDERS.contains(&it))
    };
    let said = tree.within("").filter_map(|path| match role(path)? {
        FileRole::Said(file) => (!is_read(path)).then_some((file, path)),
        FileRole::Unsaid => None,
    });
    let (kinds, files): (Vec<_>, Vec<_>) = said.unzip();
    let has_inputs = kinds.iter().any(|file| file.is_given());
    files.into_iter().filter(|_| has_inputs).map(String::from).collect()
}

/// `place`, or all in it but the `pairs`, which a pack would hand out even once they were hidden.
pub fn around(tree: &ProjectTree, place: &str, pairs: &[String]) -> Vec<String> {
    if !pairs.iter().any(|path| is_at(path, place)) {
        return vec![place.to_owned()];
    }
    let inner = tree.within(place).filter(|path| *path != place).map(|path| {
        let inside = paths::below(path, place);
        paths::join(place, inside.split('/').next().unwrap_or(inside))
    });
    inner.dedup().flat_map(|it| around(tree, &it, pairs)).collect()
}

/// Adds them as any folder's are added, and gives their number. Only the files in `solution` may
/// work out an output, so that a starter never does.
pub fn add(exercise: &mut Exercise, site: Site<'_>, unused: &[PathBuf]) -> Result<usize> {
    let plain = PlainFolder::of(site, unused)?;
    let id = site.inside.map_or("p1", RelPath::file_name);
    let read = match plain.labels().count() {
        1 => plain.read(0, site.languages).and_then(|draft| draft.tests_alone(id)),
        _ => Err(Error::input("they seem to be for several programs")),
    };
    match read {
        Ok((pairs, number)) => {
            exercise.settings.extend(pairs.settings);
            exercise.files.extend(pairs.files);
            exercise.notes.extend(pairs.notes);
            exercise.warnings.extend(pairs.warnings);
            Ok(number)
        }
        Err(Error::Input(why)) => {
            exercise.warnings.push(format!("left out the inputs and outputs: {why}"));
            Ok(0)
        }
        Err(fault) => Err(fault),
    }
}
