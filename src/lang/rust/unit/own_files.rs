//! Which of a student's files is the library, binary or module that the tests need.

use super::roots::TEST_FOLDERS;
use crate::lang::provided::ProvidedContext;
use crate::lang::rust::gaps::{Frame, Gap, LIBRARY, MANIFEST};
use crate::lang::rust::outline::module_name;
use crate::lang::rust::package::{PackageSettings, in_code};
use crate::lang::rust::profile::PROFILE;
use crate::lang::rust::with_provided::{SurveyWithProvided, project_of};
use crate::lang::survey::{Candidate, Clash, Replaced, Survey, same_text};
use crate::paths;
use crate::prelude::*;

pub struct OwnFiles<'a> {
    files: &'a FileSet,
    given: ProvidedContext<'a>,
    pub survey: SurveyWithProvided<'a>,
    /// Copies of provided code, and unedited copies of the tests.
    pub replaced: Vec<Replaced<'a>>,
}

impl<'a> OwnFiles<'a> {
    pub fn new(files: &'a FileSet, given: ProvidedContext<'a>, gaps: Vec<Gap>) -> Self {
        let frame = Frame { files: FileSet::new(), used: Vec::new(), gaps };
        let mut survey = SurveyWithProvided::framed(files, given, Some(frame));
        let mut replaced = std::mem::take(&mut survey.replaced);
        for (path, bytes) in files.iter().filter(|(path, _)| PROFILE.is_source(path.as_str())) {
            let is_the_same = |it: &&RelPath| {
                it.file_name() == path.file_name() && same_text(bytes, &given.provided.files[*it])
            };
            let text = String::from_utf8_lossy(bytes);
            let copy = |by| Replaced { path, by, part: None, text: text.into(), is_edited: false };
            replaced.extend(given.provided.tests.iter().find(is_the_same).map(copy));
        }
        Self { files, given, survey, replaced }
    }

    /// The student's own tests and the like, which are never the work.
    pub fn is_aside(&self, path: &RelPath) -> bool {
        let in_tests = paths::folder(path.as_str()).split('/').any(|it| TEST_FOLDERS.contains(&it));
        let in_sources = path.as_str().split('/').contains(&"src");
        let mut other_roots = self.survey.own.manifests.iter().flat_map(|it| &it.other_roots);
        (in_tests && !in_sources)
            || path.file_name() == "build.rs"
            || other_roots.contains(&path)
            || self.replaced.iter().any(|it| it.path == path && it.part.is_none())
    }

    /// Every crate's root, under the names of its package too, by which a problem may claim it.
    pub fn candidates(&self) -> Vec<Candidate<'a>> {
        let mut all = self.survey.candidates();
        let libraries = self.survey.own.outlines.keys().filter(|it| module_name(it) == LIBRARY);
        let library = |path: &&'a RelPath| Candidate {
            language: PROFILE.id,
            path,
            names: vec![LIBRARY.to_owned()],
            class: None,
            has_main: false,
            is_broken: false,
            is_test: false,
            is_notes: false,
        };
        all.extend(libraries.map(library));
        all.retain(|it| !self.is_aside(it.path));
        all.iter_mut().for_each(|it| it.names.extend(self.package_names(it.path)));
        all.into_iter().unique_by(|it| it.path).collect()
    }

    /// With `may_guess`, a submission's only crate serves whatever it is called.
    pub fn for_gap(&self, gap: &Gap, may_guess: bool) -> Result<Option<&'a RelPath>, Clash> {
        let is_free = |path: &&RelPath| {
            self.given.chosen == Some(path) || !(self.is_aside(path) || self.is_anothers(path))
        };
        let named = self.survey.filler(gap).or_else(|clash| {
            let rivals = clash.paths.iter().filter_map(|it| Some(self.files.get_key_value(it)?.0));
            let free = rivals.filter(is_free).collect_vec();
            if free.len() > 1 { Err(clash) } else { Ok(free.first().copied()) }
        })?;
        let mut binaries = self.survey.own.manifests.iter().flat_map(|it| &it.binaries);
        let by_manifest = binaries.find(|(name, _)| *name == gap.name).map(|(_, root)| *root);
        let guess = || self.only_crate().filter(|_| may_guess);
        Ok(named.or(by_manifest).filter(is_free).or_else(guess))
    }

    fn only_crate(&self) -> Option<&'a RelPath> {
        let all = self.candidates().into_iter().map(|it| it.path);
        let only = all.filter(|it| !self.files[*it].trim_ascii().is_empty()).exactly_one().ok()?;
        let name = module_name(only);
        let is_a_part = self.given.driver.is_some_and(|it| it.parts.contains(&name))
            || self.given.other_parts.contains(&name.as_str());
        (!is_a_part && !self.is_anothers(only)).then_some(only)
    }

    fn package_names(&self, path: &RelPath) -> Vec<String> {
        let folder = unless_blank(&in_code(paths::file_name(project_of(path))));
        self.settings_for(path).library.into_iter().chain(folder).collect()
    }

    /// It is in a package or folder that is named for another problem.
    fn is_anothers(&self, path: &RelPath) -> bool {
        let names = self.package_names(path);
        let is_for_this =
            self.given.driver.is_some_and(|it| it.names.iter().any(|it| names.contains(it)));
        !is_for_this && names.iter().any(|name| self.given.other_parts.contains(&name.as_str()))
    }

    /// From the manifest of the package that holds `file`.
    pub fn settings_for(&self, file: &RelPath) -> PackageSettings {
        let holds = |manifest: &RelPath| {
            manifest.file_name() == MANIFEST
                && paths::is_within(file.as_str(), paths::folder(manifest.as_str()))
        };
        let nearest =
            self.files.iter().filter(|(path, _)| holds(path)).max_by_key(|it| it.0.as_str().len());
        let own =
            nearest.and_then(|(_, bytes)| PackageSettings::read(bytes).ok()).unwrap_or_default();
        PackageSettings { tests: Vec::new(), test_dependencies: BTreeMap::new(), ..own }
    }
}
