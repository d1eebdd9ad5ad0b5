//! Which of a submission's files an import means.

use super::names::{is_fixed, is_installable, serves_tests};
use super::outline::PythonOutline;
use super::profile::PROFILE;
use crate::lang::namesakes::{copies_of_provided, nearest};
use crate::lang::provided::Provided;
use crate::lang::survey::{Clash, Replaced};
use crate::lang::toolchain::Libraries;
use crate::paths;
use crate::prelude::*;

const PACKAGE_FILE: &str = "__init__";

/// A submission's own sources, without its copies of the course's.
pub struct PythonModules<'a> {
    pub files: &'a FileSet,
    pub own: BTreeMap<&'a RelPath, PythonOutline>,
    pub replaced: Vec<Replaced<'a>>,
    /// The modules that the problem's `libraries` hold.
    pub in_libraries: BTreeSet<String>,
    /// It is for unit tests, whose framework no file may replace.
    is_tested: bool,
    /// By the last part of their names, in lower case and without any copy mark.
    by_name: BTreeMap<String, Vec<&'a RelPath>>,
}

impl<'a> PythonModules<'a> {
    pub fn new(files: &'a FileSet, libraries: &Libraries, provided: &'a Provided) -> Self {
        let in_libraries = module_names(&libraries.files);
        let sources = files.iter().filter(|(path, _)| PROFILE.is_source(path.as_str()));
        let sources = sources.filter(|(path, _)| !is_in_an_environment(path, files));
        let mut own: BTreeMap<_, _> =
            sources.map(|(path, text)| (path, PythonOutline::of(text))).collect();
        let mut replaced = copies_of_provided(&PROFILE, files, provided);
        // Every package has one, so its name alone makes no copy.
        replaced.retain(|copy| {
            let [name, theirs] = [copy.path, copy.by].map(|it| parts_of(it).pop());
            name == theirs && !is_in_own_package(copy.path, &module_name(copy.by), &own)
        });
        let is_a_library = |path: &&RelPath| {
            let name = format!(".{}", module_name(path));
            let mut namesakes = in_libraries.iter().filter(|it| name.ends_with(&format!(".{it}")));
            namesakes.any(|theirs| !is_in_own_package(path, theirs, &own))
        };
        let copies = own.keys().copied().filter(is_a_library).collect_vec();
        for path in copies.into_iter().chain(replaced.iter().map(|copy| copy.path)) {
            own.remove(path);
        }
        let by_name =
            grouped(own.keys().filter_map(|it| Some((loosely(parts_of(it).pop()?), *it))));
        let is_tested = provided.test_entry.is_some();
        Self { files, own, replaced, in_libraries, is_tested, by_name }
    }

    /// The file for the module `name`, for one in `folder` that imports it. The file that Python
    /// would take comes first. Failing that, it may lie elsewhere, or be named a little otherwise.
    pub fn find(
        &self,
        name: &str,
        folder: Option<&str>,
        chosen: Option<&RelPath>,
    ) -> Result<Option<&'a RelPath>, Clash> {
        let wanted = name.split('.').collect_vec();
        if is_fixed(wanted[0]) || (self.is_tested && serves_tests(wanted[0])) {
            return Ok(None);
        }
        let namesakes = self.by_name.get(&loosely(wanted[wanted.len() - 1]));
        let fitting = namesakes.into_iter().flatten().filter_map(|path| {
            let parts = parts_of(path);
            let (above, end) = parts.split_at(parts.len().checked_sub(wanted.len())?);
            let is_beside = folder.is_none_or(|it| it == above.join("/"));
            let fits = end.iter().zip(&wanted).all(|(own, it)| loosely(own) == loosely(it));
            let is_exact = end == wanted;
            // Only a file that Python would take hides a module that is installed.
            let serves = fits && ((is_exact && is_beside) || !is_installable(wanted[0]));
            let rank = (Some(*path) != chosen, !is_beside, !is_exact, !is_a_package(path));
            serves.then_some((rank, *path))
        });
        let best = fitting.min_set_by_key(|(rank, _)| *rank).into_iter().map(|(_, path)| path);
        nearest(&format!("{}.py", wanted.join("/")), best, folder, self.files)
    }

    /// The file for the module at `place`, a path without an ending, as a relative import has it.
    pub fn at(&self, place: &str) -> Option<&'a RelPath> {
        let (folder, name) = (paths::folder(place), paths::file_name(place));
        if place.is_empty() {
            return self.own.keys().copied().find(|it| parts_of(it).is_empty());
        }
        let fitting = self.by_name.get(&loosely(name))?.iter().filter_map(|path| {
            let parts = parts_of(path);
            let (own, above) = parts.split_last()?;
            (above.join("/") == folder).then_some(((*own != name, !is_a_package(path)), *path))
        });
        fitting.min().map(|(_, path)| path)
    }
}

/// `shapes/utils.py` is no copy of the course's `utils`, if the student imports `shapes`.
fn is_in_own_package(
    path: &RelPath,
    theirs: &str,
    sources: &BTreeMap<&RelPath, PythonOutline>,
) -> bool {
    let (parts, theirs) = (parts_of(path), theirs.split('.').collect_vec());
    let Some([.., package]) = parts.strip_suffix(&theirs[..]) else { return false };
    let mut imports = sources.values().flat_map(|outline| &outline.imports);
    imports.any(|import| import.module.split('.').contains(package))
        && sources.keys().all(|it| parts_of(it).last() != Some(package) || is_a_package(it))
}

/// One of the scripts of a virtual environment that was handed in.
fn is_in_an_environment(path: &RelPath, files: &FileSet) -> bool {
    let folder = paths::folder(path.as_str());
    let has =
        |name| RelPath::new(&paths::join(folder, name)).is_some_and(|it| files.contains_key(&it));
    ["bin", "Scripts"].contains(&paths::file_name(folder))
        && (has("activate") || has("activate.bat"))
}

fn loosely(name: &str) -> String {
    paths::without_copy_mark(name).to_lowercase()
}

pub fn is_a_package(path: &RelPath) -> bool {
    paths::bare_name(path.as_str()) == PACKAGE_FILE
}

/// The folders of `path`, and its file's name unless that stands for the last of them.
fn parts_of(path: &RelPath) -> Vec<&str> {
    let folders = paths::folder(path.as_str()).split('/').filter(|it| !it.is_empty());
    let stem = paths::stem(path.as_str());
    // A system that hides endings invites a second one.
    let stem = stem.strip_suffix(".py").unwrap_or(stem);
    folders.chain((!is_a_package(path)).then_some(stem)).collect()
}

/// What imports the file at `path`, from the top.
pub fn module_name(path: &RelPath) -> String {
    parts_of(path).join(".")
}

pub fn module_names(files: &FileSet) -> BTreeSet<String> {
    files.keys().filter(|path| PROFILE.is_source(path.as_str())).map(module_name).collect()
}

/// Where Python looks for the module `name`.
pub fn place_of(name: &str, is_a_package: bool) -> Option<RelPath> {
    let path = name.replace('.', "/");
    RelPath::new(&if is_a_package { format!("{path}/{PACKAGE_FILE}.py") } else { path + ".py" })
}

/// Whether `name` is one of `modules`, or a package that holds one.
pub fn is_among(name: &str, modules: &BTreeSet<String>) -> bool {
    let inside = format!("{name}.");
    modules.contains(name)
        || modules.range(inside.clone()..).next().is_some_and(|it| it.starts_with(&inside))
}
