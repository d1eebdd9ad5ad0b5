//! Follows a program's imports, and puts each file where Python will look for it.

use std::collections::VecDeque;

use super::encoding::as_utf8;
use super::imports::{PythonImport, is_a_module_name};
use super::modules::{PythonModules, is_a_package, is_among, module_name, place_of};
use super::names::is_installable;
use super::outline::PythonOutline;
use super::profile::PROFILE;
use crate::lang::provided::ProvidedContext;
use crate::lang::survey::{Assembled, Clash};
use crate::paths;
use crate::prelude::*;

pub struct PythonLayout<'s, 'a> {
    modules: &'s PythonModules<'a>,
    given: ProvidedContext<'a>,
    /// The student's files by their places, in the order reached.
    own: Vec<(RelPath, &'a RelPath)>,
    provided: BTreeMap<RelPath, &'a RelPath>,
    /// Places whose imports are still to be followed.
    waiting: VecDeque<RelPath>,
    /// The folder of the submission in which the program starts, once that is known.
    home: Option<&'a str>,
    /// The places of files that only a string may lead to.
    pub optional: BTreeSet<RelPath>,
    is_guessing: bool,
}

impl<'s, 'a> PythonLayout<'s, 'a> {
    pub fn new(modules: &'s PythonModules<'a>, given: ProvidedContext<'a>) -> Self {
        let (own, provided, waiting, optional) = Default::default();
        Self { modules, given, own, provided, waiting, home: None, optional, is_guessing: false }
    }

    /// Starts from the student's file at `path`, which goes to `place`.
    pub fn add_own(&mut self, place: RelPath, path: &'a RelPath) {
        self.home.get_or_insert(paths::folder(path.as_str()));
        if self.is_free(&place) {
            self.own.push((place.clone(), path));
            self.wait_for(place);
        }
    }

    /// Starts from the provided file at `path`, which goes to `place`.
    pub fn add_provided(&mut self, place: RelPath, path: &'a RelPath) {
        if self.is_free(&place) {
            self.provided.insert(place.clone(), path);
            self.wait_for(place);
        }
    }

    /// Adds all that the files so far import, and then what their strings may name.
    pub fn follow(&mut self) -> Result<(), Clash> {
        let mut guesses = Vec::new();
        loop {
            while let Some(place) = self.waiting.pop_front() {
                let own = self.own.iter().find(|(it, _)| *it == place).map(|(_, path)| *path);
                let theirs;
                let outline = match own {
                    Some(path) => &self.modules.own[path],
                    None => {
                        theirs =
                            PythonOutline::of(&self.given.provided.files[self.provided[&place]]);
                        &theirs
                    }
                };
                for import in &outline.imports {
                    self.import(import, &place, own)?;
                }
                guesses.extend(outline.loose_names.iter().flatten().map(|it| (it.clone(), own)));
            }
            let Some((name, user)) = guesses.pop() else { break };
            self.is_guessing = true;
            self.add_module(&name, user)?;
        }
        self.is_guessing = false;
        Ok(())
    }

    /// Adds the module `name` and the packages around it, as far as the course or the student has
    /// them. `user` is the student's file that imports it.
    pub fn add_module(&mut self, name: &str, user: Option<&'a RelPath>) -> Result<(), Clash> {
        let ends = name.match_indices('.').map(|(at, _)| at).chain([name.len()]);
        for name in ends.map(|end| &name[..end]) {
            let outer = name.rsplit_once('.').and_then(|(outer, _)| place_of(outer, false));
            if outer.is_some_and(|place| !self.is_free(&place)) {
                break;
            }
            if self.has(name) || self.modules.in_libraries.contains(name) || self.provide(name) {
                continue;
            }
            let (modules, chosen) = (self.modules, self.given.chosen);
            let beside = user.map(|path| paths::folder(path.as_str()));
            let at_home =
                self.home.and_then(|home| modules.at(&paths::join(home, &name.replace('.', "/"))));
            let folder = if at_home.is_some() { self.home } else { beside.or(self.home) };
            // A folder around all that was handed in has been removed, though it was the package.
            let is_asked_for = |(outer, _): &(&str, &str)| user.is_none() && !is_installable(outer);
            let unwrapped = name.split_once('.').filter(is_asked_for);
            let unwrapped = || modules.at(&unwrapped?.1.replace('.', "/"));
            if let Some(path) = modules.find(name, folder, chosen)?.or_else(unwrapped) {
                self.add_as(name, path);
            }
        }
        Ok(())
    }

    /// Whether the module `name` has been laid out.
    pub fn has(&self, name: &str) -> bool {
        [false, true].iter().filter_map(|it| place_of(name, *it)).any(|it| !self.is_free(&it))
    }

    /// Whether the student's module `name`, or one inside it, has been laid out.
    pub fn has_within(&self, name: &str) -> bool {
        is_among(name, &self.own.iter().map(|(place, _)| module_name(place)).collect())
    }

    pub fn finish(self, entry: EntryPoint) -> Assembled {
        let (mut program, mut notes) = (Program::new(PROFILE.id, entry), Vec::new());
        for (place, path) in self.own {
            program.files.insert(place.clone(), as_utf8(&self.modules.files[path]));
            if place.file_name() != path.file_name() {
                let (own, used) = (shown(path.as_str()), shown(place.file_name()));
                notes.push(format!("{own} was used as {used}"));
            }
            program.original_paths.extend((place != *path).then(|| (place, path.clone())));
            if !program.sources.contains(path) {
                program.sources.push(path.clone());
            }
        }
        let provided = self.given.provided;
        for (place, path) in self.provided {
            provided.add_to(&mut program, path, place, as_utf8(&provided.files[path]));
        }
        Assembled { program, notes }
    }

    fn import(
        &mut self,
        import: &PythonImport,
        place: &RelPath,
        user: Option<&'a RelPath>,
    ) -> Result<(), Clash> {
        let climb = |path: &RelPath, name: &str| {
            let way = "../".repeat(import.level - 1) + &name.replace('.', "/");
            paths::resolve(paths::folder(path.as_str()), &way)
        };
        // `from . import a` may name something in the package's own file.
        let package = (import.level > 0).then(String::new);
        for written in &package.into_iter().chain(import.modules()).collect_vec() {
            if import.level == 0 {
                self.add_module(written, user)?;
                continue;
            }
            let ends = written.match_indices('.').map(|(at, _)| at).chain([written.len()]);
            for written in ends.map(|end| &written[..end]) {
                let Some(name) = climb(place, written).filter(|it| !it.is_empty()) else { break };
                let name = name.replace('/', ".");
                let beside = user.and_then(|user| self.modules.at(&climb(user, written)?));
                match beside {
                    Some(path) if !self.provide(&name) => self.add_as(&name, path),
                    _ => self.add_module(&name, user)?,
                }
            }
        }
        if import.names == ["*"] && import.level == 0 {
            self.add_members(&import.module);
        }
        Ok(())
    }

    /// `from package import *` takes whichever modules the package lists.
    fn add_members(&mut self, package: &str) {
        let place = place_of(package, true);
        let Some(&(_, path)) = self.own.iter().find(|(it, _)| Some(it) == place.as_ref()) else {
            return;
        };
        let text = String::from_utf8_lossy(&self.modules.files[path]);
        for name in text.split(['"', '\'']).filter(|it| is_a_module_name(it)) {
            if let Some(member) = self.modules.at(&paths::join(paths::folder(path.as_str()), name))
            {
                self.add_as(&format!("{package}.{name}"), member);
            }
        }
    }

    fn add_as(&mut self, name: &str, path: &'a RelPath) {
        place_of(name, is_a_package(path)).into_iter().for_each(|place| self.add_own(place, path));
    }

    /// Adds the provided module `name`, if there is one. It may lie in a folder such as `src`.
    fn provide(&mut self, name: &str) -> bool {
        let found = provided_module(&self.given.provided.files, name);
        let place = found.and_then(|path| Some((place_of(name, is_a_package(path))?, path)));
        place.map(|(place, path)| self.add_provided(place, path)).is_some()
    }

    fn wait_for(&mut self, place: RelPath) {
        self.optional.extend(self.is_guessing.then(|| place.clone()));
        self.waiting.push_back(place);
    }

    fn is_free(&self, place: &RelPath) -> bool {
        !self.provided.contains_key(place) && self.own.iter().all(|(it, _)| it != place)
    }
}

pub fn provided_module<'a>(files: &'a FileSet, name: &str) -> Option<&'a RelPath> {
    let is_nested = |own: &str| {
        !is_installable(name) && own.strip_suffix(name).is_some_and(|it| it.ends_with('.'))
    };
    let sources = files.keys().filter(|path| PROFILE.is_source(path.as_str()));
    let named = sources.map(|path| (module_name(path), path));
    let fitting = named.filter(|(own, _)| own == name || is_nested(own));
    fitting.min_by_key(|(own, _)| own.len()).map(|(_, path)| path)
}
