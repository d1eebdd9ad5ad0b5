//! What a suite needs besides code: data, libraries and crates.

use super::declared::DeclaredFiles;
use super::sources::ProjectSource;
use super::suite::FoundSuite;
use super::tree::{ProjectTree, VENDOR, is_at};
use crate::lang::{self, Libraries};
use crate::prelude::*;
use crate::{intake, paths};

const LIBRARY_FOLDERS: [&str; 3] = ["lib", "libs", "libraries"];

/// The files and folders beside the tests that a string in them or in the `code` names.
pub fn data<'a>(
    tree: &ProjectTree,
    suite: &'a FoundSuite<'_>,
    code: impl Iterator<Item = &'a ProjectSource>,
    declared: &DeclaredFiles,
) -> Vec<String> {
    let (language, folder) = (suite.language, &suite.part.folder);
    let strings: HashSet<_> =
        suite.sources.iter().chain(code).flat_map(|it| language.strings(it)).collect();
    let names: HashSet<_> = strings.iter().flat_map(|it| it.split(['/', '\\'])).collect();
    let is_data = |path: &str| {
        let name = paths::file_name(path);
        let is_work = lang::is_code(path)
            || lang::is_built(path)
            || paths::without_archive_ending(name).is_some();
        !is_work
            && !declared.handed_in.iter().any(|it| it == name)
            && !suite.places.iter().any(|place| is_at(path, place))
    };
    let place = |path: &str| {
        let inside = paths::below(path, folder);
        let top = inside.split('/').next().filter(|top| names.contains(top))?;
        let top = paths::join(folder, top);
        let is_whole = tree.within(&top).all(is_data);
        is_whole.then_some(top).or_else(|| strings.contains(inside).then(|| path.to_owned()))
    };
    tree.files_of(suite.part).filter(|it| is_data(it)).filter_map(place).unique().collect()
}

/// Built libraries, in the folders that are kept for them. One elsewhere may be the solution.
pub fn libraries(tree: &ProjectTree, suite: &FoundSuite<'_>) -> Vec<String> {
    let is_a_library = |path: &str| {
        suite.language.profile.library_endings.contains(&&*paths::ending(path))
            && lang::is_built(path)
    };
    let mut places = Vec::new();
    for home in [suite.part.folder.as_str(), ""].into_iter().dedup() {
        for folder in LIBRARY_FOLDERS.map(|name| paths::join(home, name)) {
            let found =
                tree.within(&folder).filter(|it| is_a_library(it)).map(String::from).collect_vec();
            let is_whole = !found.is_empty() && !tree.within(&folder).any(lang::is_source);
            places.extend(if is_whole { vec![folder] } else { found });
        }
        let is_a_framework = |path: &&str| {
            let is_named = |start: &&str| paths::below(path, home).starts_with(start);
            is_a_library(path) && suite.language.rules.framework_files.iter().any(is_named)
        };
        places.extend(tree.within(home).filter(is_a_framework).map(String::from));
    }
    places
}

pub fn crates(tree: &ProjectTree, suite: &FoundSuite<'_>) -> Option<String> {
    let manifest = suite.language.profile.project_files.first()?;
    let has_crates = |folder: &String| {
        paths::entries(tree.folder.join(folder)).any(|it| it.path().join(manifest).is_file())
    };
    let homes = [suite.part].into_iter().chain(&tree.parts);
    homes.map(|part| paths::join(&part.folder, VENDOR)).find(has_crates)
}

/// Warnings about what the build files ask for in vain.
pub fn lacking(
    tree: &ProjectTree,
    suite: &FoundSuite<'_>,
    declared: &DeclaredFiles,
    libraries: &[String],
    crates: Option<&str>,
) -> Result<Vec<(String, String)>> {
    let rules = suite.language.rules;
    let places = libraries.iter().map(|it| tree.folder.join(it)).collect_vec();
    let crates = crates.map(|it| intake::load_crates(&tree.folder.join(it))).transpose()?;
    let given: Libraries = intake::load_libraries(&places)?.with_crates(crates.unwrap_or_default());
    let own =
        tree.parts.iter().flat_map(|part| tree.build_files(part, rules)).map(|(path, _)| path);
    let is_a_build_file = |path: &&String| {
        rules.build_files.iter().any(|(name, _)| paths::ending(name) == paths::ending(path))
    };
    let mut warnings = Vec::new();
    for path in own.chain(declared.solution.iter().filter(is_a_build_file).cloned()) {
        let warning = (rules.unsupplied)(paths::file_name(&path), &tree.text(&path)?, &given);
        warnings.extend(warning.map(|warning| (path, warning)));
    }
    Ok(warnings.into_iter().unique_by(|(_, warning)| warning.clone()).collect())
}
