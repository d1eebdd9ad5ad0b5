//! Lays out a submission as the package that a course's tests were written for.

use super::attributes::Conditions;
use super::modules::modules;
use super::needs::{TestNeeds, root_of};
use super::roots::{HostModule, MAIN, TEST_FOLDERS};
use crate::lang::provided::ProvidedContext;
use crate::lang::rust::gaps::{Frame, Gap, LIBRARY, MANIFEST};
use crate::lang::rust::outline::module_name;
use crate::lang::rust::overlay::Overlay;
use crate::lang::rust::package::PackageSettings;
use crate::lang::rust::profile::RustEntry;
use crate::lang::rust::survey::RustSurvey;
use crate::lang::rust::test_plan::{PlannedTests, TestPlace, TestPlan};
use crate::lang::rust::with_provided::SurveyWithProvided;
use crate::lang::survey::{Assembled, Candidate, Clash, Driven, Replaced, Survey};
use crate::lang::toolchain::Libraries;
use crate::paths;
use crate::prelude::*;

pub struct SurveyWithTests<'a> {
    files: &'a FileSet,
    given: ProvidedContext<'a>,
    needs: TestNeeds,
    module_gaps: Vec<Gap>,
    inner: SurveyWithProvided<'a>,
}

/// The package so far.
#[derive(Default)]
struct Laying<'a> {
    overlay: Overlay<'a>,
    /// The student's files that were given a place, and those places.
    placed: Vec<(&'a RelPath, RelPath)>,
    absent: Vec<String>,
}

impl<'a> SurveyWithTests<'a> {
    pub fn new(files: &'a FileSet, libraries: &Libraries, given: ProvidedContext<'a>) -> Self {
        let needs = TestNeeds::of(given.provided, libraries);
        let module_gaps = needs.module_gaps();
        let frame = Frame { files: FileSet::new(), used: Vec::new(), gaps: module_gaps.clone() };
        let inner = SurveyWithProvided::framed(files, given, Some(frame));
        Self { files, given, needs, module_gaps, inner }
    }

    /// The student's own tests and the like, which are never the work.
    fn is_aside(&self, path: &RelPath) -> bool {
        let in_tests = paths::folder(path.as_str()).split('/').any(|it| TEST_FOLDERS.contains(&it));
        let in_sources = path.as_str().split('/').contains(&"src");
        let is_a_copy = |it: &RelPath| {
            it.file_name() == path.file_name() && self.files[path] == self.given.provided.files[it]
        };
        let mut other_roots = self.inner.own.manifests.iter().flat_map(|it| &it.other_roots);
        (in_tests && !in_sources)
            || path.file_name() == "build.rs"
            || other_roots.contains(&path)
            || self.given.provided.tests.iter().any(is_a_copy)
    }

    /// Whatever it is called, a submission's only crate is the one that is meant.
    fn only_crate(&self) -> Option<&'a RelPath> {
        let own = &self.inner.own;
        let libraries = own.outlines.keys().copied().filter(|it| module_name(it) == LIBRARY);
        let all = self.candidates().into_iter().map(|it| it.path).chain(libraries).unique();
        all.filter(|it| !self.is_aside(it) && !self.files[*it].trim_ascii().is_empty())
            .exactly_one()
            .ok()
    }

    fn file_for(&self, gap: &Gap) -> Result<Option<&'a RelPath>, Clash> {
        let mut binaries = self.inner.own.manifests.iter().flat_map(|it| &it.binaries);
        let by_manifest = binaries.find(|(name, _)| *name == gap.name).map(|(_, root)| *root);
        Ok(self.inner.filler(gap)?.or(by_manifest).filter(|it| !self.is_aside(it)))
    }

    /// Gives the root of the library or a binary, if the course or the student has one.
    fn lay_root(
        &self,
        laying: &mut Laying<'a>,
        target: &str,
        may_guess: bool,
    ) -> Result<Option<RelPath>, Clash> {
        let place = root_of(target);
        if laying.overlay.files.contains_key(&place) {
            return Ok(Some(place));
        }
        let binary = || Gap { name: target.to_owned(), crate_name: None, place: place.clone() };
        let gap = if target == LIBRARY { self.needs.library_gap() } else { binary() };
        let Some(file) = self.file_for(&gap)?.or_else(|| self.only_crate().filter(|_| may_guess))
        else {
            return Ok(None);
        };
        self.inner.move_in(&mut laying.overlay, file, &place);
        laying.placed.push((file, place.clone()));
        Ok(Some(place))
    }

    fn lay_gap(
        &self,
        laying: &mut Laying<'a>,
        gap: &Gap,
        may_guess: bool,
    ) -> Result<Option<RelPath>, Clash> {
        let name = gap.place.file_name();
        let mut provided = self.given.provided.code().filter(|(path, _)| path.file_name() == name);
        if let Some((path, bytes)) =
            provided.next().filter(|_| !laying.overlay.files.contains_key(&gap.place))
        {
            laying.overlay.add_provided(gap.place.clone(), path, bytes);
        }
        if laying.overlay.files.contains_key(&gap.place) {
            return Ok(Some(gap.place.clone()));
        }
        let file = self.file_for(gap)?.or_else(|| self.only_crate().filter(|_| may_guess));
        laying.absent.extend(file.is_none().then(|| gap.name.clone()));
        Ok(file.map(|file| {
            let place = self.inner.move_into_gap(&mut laying.overlay, file, gap);
            laying.placed.push((file, place.clone()));
            place
        }))
    }

    /// Finds the module that a starter's tests belong in.
    fn lay_host(&self, laying: &mut Laying<'a>, host: &HostModule) -> Result<TestPlace, Clash> {
        let holding = |laying: &Laying<'a>, root: RelPath, path: &[String]| {
            let files = &laying.overlay.files;
            let all = modules(files, &root, Conditions(&self.needs.settings.features));
            let has_it =
                all.iter().any(|it| it.path == path && it.is_built && files.contains_key(&it.file));
            has_it.then(|| TestPlace::Module { root, path: path.to_vec() })
        };
        let named = host.target.as_deref();
        for target in
            named.into_iter().chain([LIBRARY, MAIN].into_iter().filter(|_| named.is_none()))
        {
            // A crate that does not hold the module is no part of this build.
            let mut trial = Laying { overlay: laying.overlay.clone(), ..Laying::default() };
            let root = self.lay_root(&mut trial, target, named.is_some())?;
            if let Some(place) = root.and_then(|root| holding(&trial, root, &host.path)) {
                laying.overlay = trial.overlay;
                laying.placed.extend(trial.placed);
                return Ok(place);
            }
        }
        // The file may be a whole crate, or all that was handed in.
        for length in (1..=host.path.len()).rev().filter(|_| named.is_none()) {
            let (outer, inner) = host.path.split_at(length);
            let Some(place) = RelPath::new(&format!("src/{}.rs", outer.join("/"))) else {
                continue;
            };
            let gap = Gap { name: module_name(&place), crate_name: None, place };
            let is_all = self.needs.roots.len() == 1 && length == 1;
            if let Some(place) =
                self.lay_gap(laying, &gap, is_all)?.and_then(|it| holding(laying, it, inner))
            {
                return Ok(place);
            }
        }
        let name = unless_blank(&host.path.join("::")).map(|path| format!("module {path}"));
        Ok(TestPlace::Nowhere(name.unwrap_or_else(|| format!("{}.rs", named.unwrap_or(LIBRARY)))))
    }

    fn lay_out(&self) -> Result<Driven, Clash> {
        let (needs, mut laying) = (&self.needs, Laying::default());
        for (place, (path, bytes)) in &needs.files {
            laying.overlay.add_provided(place.clone(), path, bytes);
        }
        for gap in &self.module_gaps {
            self.lay_gap(&mut laying, gap, false)?;
        }
        let mut parts = Vec::new();
        for root in &needs.roots {
            let place =
                root.host.as_ref().map(|host| self.lay_host(&mut laying, host)).transpose()?;
            let (file, prefix) = (root.file.clone(), root.prefix.clone());
            parts.push(PlannedTests { file, prefix, place: place.unwrap_or(TestPlace::OwnCrate) });
        }
        let mut binaries = BTreeMap::new();
        for name in &needs.binaries {
            let own = self.lay_root(&mut laying, name, false)?;
            let root =
                own.map_or_else(|| self.lay_root(&mut laying, MAIN, true), |it| Ok(Some(it)))?;
            binaries.extend(root.map(|root| (name.clone(), root)));
        }
        let is_named = !needs.crate_names.is_empty();
        let is_in_binary =
            |root: &RelPath| *root == root_of(MAIN) || paths::is_within(root.as_str(), "src/bin");
        let has_binaries =
            !binaries.is_empty() || parts.iter().filter_map(PlannedTests::root).any(is_in_binary);
        let mut library = None;
        if is_named || has_binaries {
            let may_guess = is_named && laying.placed.is_empty();
            library = self.lay_root(&mut laying, LIBRARY, may_guess)?;
            laying.absent.extend((is_named && library.is_none()).then(|| LIBRARY.to_owned()));
        }

        let own = self.own_settings(laying.placed.first().map(|(file, _)| *file));
        let names = &needs.crate_names;
        let shared = own.library.as_ref().filter(|it| names.contains(it));
        let crate_name =
            needs.settings.library.as_ref().or(shared).or(names.first()).or(own.library.as_ref());
        let plan = TestPlan {
            crate_name: crate_name.map_or("program".to_owned(), String::clone),
            course: needs.settings.clone(),
            own,
            library: library.or_else(|| is_named.then(|| root_of(LIBRARY))),
            binaries,
            parts,
        };
        let Laying { overlay, absent, .. } = laying;
        let roots = plan
            .parts
            .iter()
            .filter_map(PlannedTests::root)
            .chain(&plan.library)
            .chain(plan.binaries.values());
        let tests =
            needs.files.iter().filter(|(_, (path, _))| self.given.provided.tests.contains(path));
        let roots = roots.chain(tests.map(|(place, _)| place)).unique();
        let roots =
            roots.filter_map(|root| Some(overlay.files.get_key_value(root)?.0)).collect_vec();
        let survey = RustSurvey::new(&overlay.files);
        let laid_out = survey.program(RustEntry::Tests(Box::new(plan)), survey.layout(roots));
        Ok(Driven {
            assembled: overlay.traced(laid_out, self.given.provided)?,
            absent,
            borrowed: Vec::new(),
        })
    }

    /// From the manifest of the package that holds `file`.
    fn own_settings(&self, file: Option<&RelPath>) -> PackageSettings {
        let holds = |manifest: &RelPath| {
            let folder = paths::folder(manifest.as_str());
            manifest.file_name() == MANIFEST
                && file.is_some_and(|it| paths::is_within(it.as_str(), folder))
        };
        let nearest =
            self.files.iter().filter(|(path, _)| holds(path)).max_by_key(|it| it.0.as_str().len());
        let own =
            nearest.and_then(|(_, bytes)| PackageSettings::read(bytes).ok()).unwrap_or_default();
        PackageSettings { tests: Vec::new(), test_dependencies: BTreeMap::new(), ..own }
    }
}

impl<'a> Survey<'a> for SurveyWithTests<'a> {
    fn candidates(&self) -> Vec<Candidate<'a>> {
        self.inner.candidates().into_iter().filter(|it| !self.is_aside(it.path)).collect()
    }

    fn assemble(&self, candidate: &Candidate<'a>) -> Result<Assembled, Clash> {
        self.inner.assemble(candidate)
    }

    fn drive(&self) -> Option<Result<Driven, Clash>> {
        Some(self.lay_out())
    }

    fn replaced(&self) -> &[Replaced<'a>] {
        self.inner.replaced()
    }

    fn lacking<'p>(&self, program: &Program, unused: Vec<&'p RelPath>) -> Vec<&'p RelPath> {
        self.inner.lacking(program, unused.into_iter().filter(|it| !self.is_aside(it)).collect())
    }
}
