//! Lays out a submission as the package that a course's tests were written for.

use super::attributes::Conditions;
use super::modules::modules;
use super::needs::{ModuleGap, TestNeeds, root_of};
use super::own_files::OwnFiles;
use super::roots::{HostModule, MAIN};
use crate::lang::provided::ProvidedContext;
use crate::lang::rust::gaps::{Gap, LIBRARY};
use crate::lang::rust::overlay::Overlay;
use crate::lang::rust::profile::RustEntry;
use crate::lang::rust::survey::RustSurvey;
use crate::lang::rust::test_plan::{PlannedTests, TestPlace, TestPlan};
use crate::lang::survey::{Assembled, Candidate, Clash, Driven, Replaced, Survey};
use crate::lang::toolchain::Libraries;
use crate::paths;
use crate::prelude::*;

pub struct SurveyWithTests<'a> {
    given: ProvidedContext<'a>,
    needs: TestNeeds,
    module_gaps: Vec<ModuleGap>,
    own: OwnFiles<'a>,
}

/// The package so far.
#[derive(Default)]
struct Laying<'a> {
    overlay: Overlay<'a>,
    /// The student's files that were given a place.
    placed: Vec<&'a RelPath>,
    absent: Vec<String>,
}

impl<'a> SurveyWithTests<'a> {
    pub fn new(files: &'a FileSet, libraries: &Libraries, given: ProvidedContext<'a>) -> Self {
        let needs = TestNeeds::of(given.provided, libraries);
        let module_gaps = needs.module_gaps();
        let own =
            OwnFiles::new(files, given, module_gaps.iter().map(|it| it.gap.clone()).collect());
        Self { given, needs, module_gaps, own }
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
        let Some(file) = self.own.for_gap(&gap, may_guess)? else {
            return Ok(None);
        };
        self.own.survey.move_in(&mut laying.overlay, file, &place);
        laying.placed.push(file);
        Ok(Some(place))
    }

    fn lay_gap(
        &self,
        laying: &mut Laying<'a>,
        ModuleGap { gap, is_by_path }: &ModuleGap,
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
        let file = self.own.for_gap(gap, may_guess)?;
        laying.absent.extend(file.is_none().then(|| gap.name.clone()));
        Ok(file.map(|file| {
            laying.placed.push(file);
            if !is_by_path {
                return self.own.survey.move_into_gap(&mut laying.overlay, file, gap);
            }
            self.own.survey.move_in(&mut laying.overlay, file, &gap.place);
            gap.place.clone()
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
            let gap = ModuleGap::at(place, false);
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
            let is_all =
                self.module_gaps.len() == 1 && gap.is_by_path && needs.crate_names.is_empty();
            self.lay_gap(&mut laying, gap, is_all)?;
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

        // Work that lacks the one module which these tests are for is still the work.
        if laying.placed.is_empty() && parts.iter().any(|it| it.root().is_none()) {
            for target in [LIBRARY, MAIN] {
                library = library
                    .map_or_else(|| self.lay_root(&mut laying, target, false), |it| Ok(Some(it)))?;
            }
        }

        let own = laying.placed.first().map(|it| self.own.settings_for(it)).unwrap_or_default();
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
}

impl<'a> Survey<'a> for SurveyWithTests<'a> {
    fn candidates(&self) -> Vec<Candidate<'a>> {
        self.own.candidates()
    }

    fn assemble(&self, candidate: &Candidate<'a>) -> Result<Assembled, Clash> {
        self.own.survey.assemble(candidate)
    }

    fn drive(&self) -> Option<Result<Driven, Clash>> {
        Some(self.lay_out())
    }

    fn replaced(&self) -> &[Replaced<'a>] {
        &self.own.replaced
    }

    fn lacking<'p>(&self, program: &Program, unused: Vec<&'p RelPath>) -> Vec<&'p RelPath> {
        self.own
            .survey
            .lacking(program, unused.into_iter().filter(|it| !self.own.is_aside(it)).collect())
    }
}
