//! Where a Python program could start, and what it needs.

use super::imports::{imports_of, is_a_module_name};
use super::layout::{PythonLayout, provided_module};
use super::modules::{PythonModules, is_a_package, is_among, module_name, module_names, place_of};
use super::names::{is_fixed, is_installable, is_standard};
use super::outline::PythonOutline;
use super::profile::{PROFILE, PythonEntry, PythonStart};
use crate::lang::code::sources_in;
use crate::lang::namesakes::is_same_name;
use crate::lang::provided::{ProvidedContext, ProvidedEntry};
use crate::lang::survey::{Assembled, Candidate, Clash, Driven, Replaced, Survey};
use crate::lang::toolchain::Libraries;
use crate::paths;
use crate::prelude::*;

/// For relative imports in files whose own folder has no name that could be imported.
const UNNAMED_PACKAGE: &str = "program";

/// Files that tools read, and that are no program.
const FOR_TOOLS: [&str; 4] = ["conftest", "setup", "sitecustomize", "usercustomize"];

pub struct PythonSurvey<'a> {
    pub modules: PythonModules<'a>,
    pub given: ProvidedContext<'a>,
}

impl<'a> PythonSurvey<'a> {
    pub fn new(files: &'a FileSet, libraries: &Libraries, given: ProvidedContext<'a>) -> Self {
        Self { modules: PythonModules::new(files, libraries, given.provided), given }
    }

    fn is_wanted(&self, path: &RelPath) -> bool {
        let parts = self.given.driver.into_iter().flat_map(|it| &it.parts).map(String::as_str);
        let mut wanted = self.given.main.into_iter().chain(parts);
        wanted.any(|it| names_of(path).iter().any(|name| is_same_name(name, it)))
    }

    fn is_a_test(&self, path: &RelPath) -> bool {
        let name = paths::bare_name(path.as_str()).to_lowercase();
        let is_a_sign = |word: &str| ["test", "tests", "tester"].contains(&word);
        let is_named_so = words_of(&name).any(is_a_sign)
            || paths::file_name(paths::folder(path.as_str())) == "tests"
            || FOR_TOOLS.contains(&&*name);
        let outline = &self.modules.own[path];
        // A student's only file may well be called `test.py`, or hold its own tests.
        let is_alone = self.modules.own.len() == 1 && !(outline.has_tests && is_named_so);
        (is_named_so || outline.has_tests) && !is_alone && !self.is_wanted(path)
    }

    /// The files that another imports, which is no test and is not imported by them in turn.
    fn helpers(&self) -> BTreeSet<&'a RelPath> {
        let mut uses = BTreeSet::new();
        for (user, outline) in self.modules.own.iter().filter(|(it, _)| !self.is_a_test(it)) {
            let folder = paths::folder(user.as_str());
            for import in &outline.imports {
                for name in import.modules() {
                    let used = match self.modules.find(&name, Some(folder), None) {
                        Ok(found) => Vec::from_iter(found),
                        Err(clash) => self.own_among(&clash.paths),
                    };
                    uses.extend(used.into_iter().map(|used| (*user, used)));
                }
            }
        }
        let one_way = uses.iter().filter(|(user, used)| !uses.contains(&(used, user)));
        one_way.map(|(_, used)| *used).collect()
    }

    fn own_among(&self, paths: &[RelPath]) -> Vec<&'a RelPath> {
        self.modules.own.keys().copied().filter(|it| paths.contains(it)).collect()
    }

    /// At the top, unless its relative imports need packages around it.
    fn place_of_entry(path: &RelPath, outline: &PythonOutline) -> RelPath {
        let depth = outline.imports.iter().map(|it| it.level).max().unwrap_or(0);
        let folders = paths::folder(path.as_str()).rsplit('/').chain(std::iter::repeat(""));
        let is_plain = |name: &str| is_a_module_name(name) && !name.contains('.');
        let usable =
            |name| if is_plain(name) && !is_installable(name) { name } else { UNNAMED_PACKAGE };
        let mut parts = folders.take(depth).map(usable).collect_vec();
        parts.reverse();
        let name = paths::bare_name(path.as_str());
        parts.push(if is_plain(name) && !name.starts_with('-') { name } else { "main" });
        place_of(&parts.join("."), false).unwrap_or_else(|| path.clone())
    }

    fn started_at(
        &self,
        file: RelPath,
        mut layout: PythonLayout<'_, 'a>,
    ) -> Result<Assembled, Clash> {
        layout.follow()?;
        let start = PythonStart { file, optional: layout.optional.clone() };
        Ok(layout.finish(EntryPoint::new(&PythonEntry::Script(start))))
    }

    fn driven_by(&self, driver: &'a ProvidedEntry) -> Result<Driven, Clash> {
        let outline = PythonOutline::of(&self.given.provided.files[&driver.path]);
        let place = Self::place_of_entry(&driver.path, &outline);
        let mut layout = PythonLayout::new(&self.modules, self.given);
        layout.add_provided(place.clone(), &driver.path);
        let assembled = self.started_at(place, layout)?;
        let present = module_names(&assembled.program.files);
        let lacking = |names: &[String]| {
            let is_there = |name: &str| present.iter().any(|it| it.split('.').any(|it| it == name));
            names.iter().filter(|name| !is_there(name)).cloned().collect()
        };
        Ok(Driven {
            absent: lacking(&driver.parts),
            borrowed: lacking(&driver.possible_parts),
            assembled,
        })
    }
}

impl<'a> Survey<'a> for PythonSurvey<'a> {
    fn candidates(&self) -> Vec<Candidate<'a>> {
        let helpers = self.helpers();
        let candidate = |(path, outline): (&&'a RelPath, &PythonOutline)| Candidate {
            language: PROFILE.id,
            path,
            names: names_of(path),
            class: None,
            has_main: (outline.acts || outline.has_guard)
                && !is_a_package(path)
                && (!helpers.contains(path)
                    || (self.is_wanted(path) && self.given.driver.is_none())),
            is_broken: outline.is_broken && self.modules.own.len() == 1,
            is_test: self.is_a_test(path),
            is_notes: outline.is_blank,
        };
        let mut all = self.modules.own.iter().map(candidate).collect_vec();
        let is_usual = |each: &Candidate<'_>| each.has_main && is_usual_entry(&each.names);
        if self.given.main.is_none() && self.given.chosen.is_none() && all.iter().any(is_usual) {
            all.iter_mut().for_each(|each| each.has_main = is_usual(each));
        }
        all
    }

    fn assemble(&self, candidate: &Candidate<'a>) -> Result<Assembled, Clash> {
        let place = Self::place_of_entry(candidate.path, &self.modules.own[candidate.path]);
        let mut layout = PythonLayout::new(&self.modules, self.given);
        layout.add_own(place.clone(), candidate.path);
        let package = paths::folder(place.as_str()).replace('/', ".");
        if !package.is_empty() {
            layout.add_module(&package, Some(candidate.path))?;
        }
        self.started_at(place, layout)
    }

    fn drive(&self) -> Option<Result<Driven, Clash>> {
        self.given.driver.map(|driver| match self.given.provided.test_entry {
            Some(_) => super::unit::drive(&self.modules, self.given, driver),
            None => self.driven_by(driver),
        })
    }

    fn replaced(&self) -> &[Replaced<'a>] {
        &self.modules.replaced
    }

    /// An editor's sample or a script that tries the work out takes no input, and the work does.
    fn rivals(&self, program: &Program) -> Vec<&'a RelPath> {
        let reads = |path: &RelPath| self.modules.own.get(path).is_some_and(|it| it.reads);
        let Some(entry) = program.sources.first().filter(|it| !reads(it)) else {
            return Vec::new();
        };
        let is_meant = self.is_wanted(entry) || is_usual_entry(&names_of(entry));
        let takes_input = program.sources.iter().any(reads);
        let rivals = self.modules.own.iter().filter(|(path, outline)| {
            outline.reads
                && match program.sources.contains(path) {
                    true => outline.has_guard && !is_meant,
                    false => !takes_input,
                }
        });
        rivals.map(|(path, _)| *path).collect()
    }

    fn lacking<'p>(&self, program: &Program, mut unused: Vec<&'p RelPath>) -> Vec<&'p RelPath> {
        let present = module_names(&program.files);
        let imports = sources_in(program).flat_map(|(_, text)| imports_of(&text));
        let needed = imports.filter(|it| !it.is_optional).map(|it| it.module).filter(|name| {
            !(is_among(name, &present)
                || is_among(name, &self.modules.in_libraries)
                || name.split('.').next().is_some_and(is_installable))
        });
        let needed = needed.collect_vec();
        unused.retain(|path| {
            let name = paths::bare_name(path.as_str());
            (PROFILE.is_suggested_by(path.as_str()) || paths::ending(path.as_str()) == "ipynb")
                && needed.iter().any(|it| it.split('.').any(|it| it.eq_ignore_ascii_case(name)))
        });
        unused
    }
}

fn is_usual_entry(names: &[String]) -> bool {
    names.iter().any(|name| is_same_name(name, "main"))
}

/// A package's own files go by its name too.
pub fn names_of(path: &RelPath) -> Vec<String> {
    let (name, folder) = (paths::bare_name(path.as_str()), paths::folder(path.as_str()));
    let package =
        Some(paths::file_name(folder)).filter(|it| !it.is_empty() && name.starts_with("__"));
    let whole = paths::stem(path.as_str());
    package.into_iter().chain([name, whole]).unique().map(String::from).collect()
}

/// Each provided source, with what it needs of students.
pub fn provided_entries(files: &FileSet, libraries: &Libraries) -> Vec<ProvidedEntry> {
    let sources = files.iter().filter(|(path, _)| PROFILE.is_source(path.as_str()));
    let outlines: BTreeMap<_, _> =
        sources.map(|(it, text)| (it, PythonOutline::of(text))).collect();
    let in_libraries = module_names(&libraries.files);
    let entry = |(path, outline): (&&RelPath, &PythonOutline)| {
        let (mut used, mut wanted) = (vec![*path], Vec::new());
        for at in 0.. {
            let Some(user) = used.get(at).copied() else { break };
            for import in &outlines[user].imports {
                let found = import.modules().filter_map(|it| provided_module(files, &it));
                let found = found.collect_vec();
                if found.is_empty() && !is_among(&import.module, &in_libraries) {
                    wanted.extend(part_for(&import.module, files));
                }
                used = used.into_iter().chain(found).unique().collect();
            }
        }
        let wanted = wanted.into_iter().unique().filter(|it| !is_fixed(it));
        let (mut possible_parts, parts): (Vec<_>, Vec<_>) =
            wanted.partition(|it| is_installable(it));
        possible_parts.retain(|it| is_standard(it));
        let guesses = outline.loose_names.iter().flatten().filter(|it| !is_installable(it));
        possible_parts.extend(guesses.filter(|_| parts.is_empty()).cloned());
        ProvidedEntry {
            language: PROFILE.id,
            path: (*path).clone(),
            names: names_of(path),
            class: None,
            has_main: outline.acts || outline.has_guard,
            files: used.into_iter().cloned().collect(),
            parts,
            possible_parts,
        }
    };
    let mut entries = outlines.iter().map(entry).collect_vec();
    let imported: BTreeSet<_> = entries.iter().flat_map(|it| it.files[1..].to_vec()).collect();
    for entry in entries.iter_mut().filter(|it| imported.contains(&it.path)) {
        entry.has_main &= outlines[&entry.path].has_guard && entry.parts.is_empty();
    }
    entries
}

/// The outermost part of `module` that is not provided.
fn part_for(module: &str, files: &FileSet) -> Option<String> {
    let provided: BTreeSet<_> = files.keys().map(module_name).collect();
    let parts = module.split('.').collect_vec();
    let at = (0..parts.len()).find(|at| !is_among(&parts[..=*at].join("."), &provided))?;
    unless_blank(parts[at])
}

/// How many of the folders above `path` say nothing: not a package, nor one that an import names.
pub fn spare_folders(path: &str, source: &str) -> Option<usize> {
    let folders = paths::folder(path).split('/').collect_vec();
    let imports = imports_of(source);
    let is_imported = |folder: &&str| imports.iter().any(|it| it.top() == Some(*folder));
    let is_a_package = ["__init__", "__main__"].contains(&paths::stem(path))
        || imports.iter().any(|it| it.level > 0);
    let depth = imports.iter().map(|it| it.level).max().unwrap_or(0).max(1);
    let package = is_a_package.then(|| folders.len().saturating_sub(depth));
    folders.iter().rposition(is_imported).into_iter().chain(package).min()
}
