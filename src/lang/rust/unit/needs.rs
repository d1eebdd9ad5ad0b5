//! The course's side of a build of tests: its files as one package, and what they need of a student.

use super::attributes::Conditions;
use super::finding::TestFinder;
use super::items::{atoms, blanked, items, text_of};
use super::modules::modules;
use super::roots::{HostModule, MAIN, TestRoot, all_but, roots, settings_of, test_parts};
use crate::lang::provided::{Provided, ProvidedEntry};
use crate::lang::rust::gaps::{Frame, Gap, LIBRARY, MANIFEST, other_crates};
use crate::lang::rust::outline::module_name;
use crate::lang::rust::package::PackageSettings;
use crate::lang::rust::profile::PROFILE;
use crate::lang::rust::vendored::Supplied;
use crate::lang::toolchain::Libraries;
use crate::paths::{self, join};
use crate::prelude::*;

/// Where the suite's files lie among the provided ones.
pub const SUITE_FOLDER: &str = "unit tests";

/// How tests ask Cargo for the path of a binary.
pub const BINARY_VARIABLE: &str = "CARGO_BIN_EXE_";

pub struct TestNeeds {
    /// By place in the package: the path among the provided files, and the text.
    pub files: BTreeMap<RelPath, (RelPath, Arc<[u8]>)>,
    pub settings: PackageSettings,
    /// With their places in the package.
    pub roots: Vec<TestRoot>,
    /// What the tests may call the student's library, the likeliest first. Empty if they use none.
    pub crate_names: Vec<String>,
    /// Those that the tests start.
    pub binaries: BTreeSet<String>,
}

pub struct ModuleGap {
    pub gap: Gap,
    /// The tests name its file, so no other place will do.
    pub is_by_path: bool,
}

impl ModuleGap {
    pub fn at(place: RelPath, is_by_path: bool) -> Self {
        Self { gap: Gap { name: module_name(&place), crate_name: None, place }, is_by_path }
    }
}

impl TestNeeds {
    pub fn of(provided: &Provided, libraries: &Libraries) -> Self {
        let inner = |path: &RelPath| RelPath::new(paths::below(path.as_str(), SUITE_FOLDER));
        let suite =
            provided.tests.iter().filter_map(|it| Some((inner(it)?, provided.files[it].clone())));
        let mut suite: FileSet = suite.collect();
        let manifest = provided.code().find(|(path, _)| path.as_str() == MANIFEST);
        if let Some((path, bytes)) = manifest {
            suite.entry(path.clone()).or_insert_with(|| bytes.clone());
        }
        let (files, crate_names, binaries) = Default::default();
        let settings = settings_of(&suite);
        let mut needs = Self { files, settings, roots: Vec::new(), crate_names, binaries };
        for (path, bytes) in provided.code().filter(|(path, _)| path.file_name() != MANIFEST) {
            let place = if manifest.is_some() { path.to_string() } else { in_sources(path) };
            needs.files.extend(RelPath::new(&place).map(|it| (it, (path.clone(), bytes.clone()))));
        }
        needs.add_suite(&suite);

        let texts =
            suite.keys().filter(|it| PROFILE.is_source(it.as_str())).map(|it| text_of(&suite, it));
        let text = texts.collect_vec().join("\n");
        let strings = atoms(&text).into_iter().filter_map(|atom| atom.string());
        needs.binaries =
            strings.filter_map(|it| it.strip_prefix(BINARY_VARIABLE)).map(String::from).collect();
        let code = needs.files.iter().filter(|(place, _)| PROFILE.is_source(place.as_str()));
        let text = code.map(|(_, (_, bytes))| String::from_utf8_lossy(bytes)).join("\n");
        let named = other_crates(&PROFILE.syntax.tokens(&text)).into_iter().map(String::from);
        let PackageSettings { library, dependencies, test_dependencies, .. } = &needs.settings;
        let has_own_crates = needs.roots.iter().any(|root| root.host.is_none());
        needs.crate_names = match library {
            Some(name) => {
                Vec::from_iter(words_of_code(&text).contains(name.as_str()).then(|| name.clone()))
            }
            None if has_own_crates => {
                let supplied = Supplied::of(&libraries.crates);
                let is_declared = |name: &String| {
                    dependencies.contains_key(name) || test_dependencies.contains_key(name)
                };
                named.filter(|name| !supplied.has_library(name) && !is_declared(name)).collect()
            }
            None => Vec::new(),
        };
        needs
    }

    /// A starter's tests get a file of their own for each module that they belong in.
    fn add_suite(&mut self, suite: &FileSet) {
        let origin = |file: &RelPath| {
            RelPath::new(&join(SUITE_FOLDER, file.as_str())).unwrap_or(file.clone())
        };
        let finder = TestFinder::new(suite, Conditions(&self.settings.features));
        let mut others = suite.clone();
        others.retain(|path, _| path.as_str() != MANIFEST);
        for root in roots(suite, &self.settings) {
            let Some(host) = &root.host else {
                let tests = finder.in_modules(&root.modules(suite, finder.conditions));
                self.roots.extend(
                    tests.is_ok_and(|it| it.iter().any(|test| test.is_built)).then_some(root),
                );
                continue;
            };
            others.remove(&root.file);
            let (text, stem) = (text_of(suite, &root.file), paths::stem(root.file.as_str()));
            for part in test_parts(&finder, &root.file, text).unwrap_or_default() {
                let own = blanked(text, all_but(text, part.ranges));
                // The modules of an included file are looked for beside it.
                let folder = match items(&atoms(&own))
                    .iter()
                    .any(|it| it.kind == "mod" && it.body.is_empty())
                {
                    true => join(&root.home, &part.path.join("/")),
                    false => paths::folder(root.file.as_str()).to_owned(),
                };
                let name = [stem].into_iter().chain(part.path.iter().map(String::as_str)).join(".");
                let Some(file) = RelPath::new(&join(&folder, &format!("{name}.tests.rs"))) else {
                    continue;
                };
                self.files.insert(file.clone(), (origin(&root.file), own.as_bytes().into()));
                let prefix =
                    part.path.iter().fold(root.prefix.clone(), |all, it| format!("{all}{it}::"));
                let host = Some(HostModule {
                    path: [host.path.clone(), part.path].concat(),
                    ..host.clone()
                });
                self.roots.push(TestRoot { file, prefix, host, home: folder });
            }
        }
        self.files
            .extend(others.into_iter().map(|(path, bytes)| (path.clone(), (origin(&path), bytes))));
    }

    pub fn hosts(&self) -> impl Iterator<Item = &HostModule> {
        self.roots.iter().filter_map(|root| root.host.as_ref())
    }

    pub fn library_gap(&self) -> Gap {
        let crate_name = self.settings.library.clone().or(self.crate_names.first().cloned());
        Gap {
            name: LIBRARY.to_owned(),
            crate_name: Some(crate_name.unwrap_or_default()),
            place: root_of(LIBRARY),
        }
    }

    /// The modules that provided crates and the tests' own declare, and that the course lacks.
    pub fn module_gaps(&self) -> Vec<ModuleGap> {
        let files: FileSet =
            self.files.iter().map(|(place, (_, it))| (place.clone(), it.clone())).collect();
        let targets = self.hosts().filter_map(|host| host.target.as_deref());
        let started = self.binaries.iter().map(|name| self.target_of(name, &files));
        let has_modules = self.hosts().any(|host| host.target.is_none());
        let targets = targets.chain(started).chain([LIBRARY]).chain(has_modules.then_some(MAIN));
        let provided = targets.map(root_of).filter(|root| files.contains_key(root));
        let gaps = provided.unique().flat_map(|root| Frame::of(files.clone(), &root).gaps);
        let mut gaps = gaps.map(|gap| ModuleGap { gap, is_by_path: false }).collect_vec();
        for root in self.roots.iter().filter(|root| root.host.is_none()) {
            let all = modules(&files, &root.file, Conditions(&self.settings.features)).into_iter();
            let absent = all.filter(|it| it.is_built && !files.contains_key(&it.file));
            gaps.extend(absent.map(|it| ModuleGap::at(it.file, it.is_elsewhere)));
        }
        gaps
    }

    /// [`MAIN`], unless `files` have a binary of that name.
    fn target_of<'n>(&self, binary: &'n str, files: &FileSet) -> &'n str {
        if files.contains_key(&root_of(binary)) { binary } else { MAIN }
    }

    pub fn entry(&self, provided: &Provided) -> ProvidedEntry {
        let hosts = self.hosts().filter_map(|it| it.target.as_ref().or(it.path.first()));
        let library = (!self.crate_names.is_empty()).then_some(LIBRARY);
        let parts =
            hosts.map(String::as_str).chain(library).chain(self.binaries.first().map(|_| MAIN));
        let is_provided = |part: &&str| provided.code().any(|(path, _)| module_name(path) == *part);
        let parts = parts.filter(|part| !is_provided(part)).map(String::from);
        let path = provided.with_tests.first().or(provided.tests.first());
        ProvidedEntry {
            language: PROFILE.id,
            path: path.cloned().unwrap_or_else(|| root_of(LIBRARY)),
            names: self.library_gap().crate_name.into_iter().filter(|it| !it.is_empty()).collect(),
            class: None,
            has_main: true,
            files: provided.code().map(|(path, _)| path.clone()).collect(),
            parts: parts
                .chain(self.module_gaps().into_iter().map(|it| it.gap.name))
                .unique()
                .collect(),
            possible_parts: Vec::new(),
        }
    }
}

/// Where the library or a binary starts.
pub fn root_of(target: &str) -> RelPath {
    let folder = if matches!(target, LIBRARY | MAIN) { "src" } else { "src/bin" };
    let name = target.replace(['/', '\\', ':', '\0'], "_");
    RelPath::new(&format!("{folder}/{name}.rs"))
        .expect("it has no part that could leave the folder")
}

fn in_sources(path: &RelPath) -> String {
    join("src", paths::below(path.as_str(), "src"))
}

fn words_of_code(text: &str) -> BTreeSet<&str> {
    atoms(text).iter().filter_map(|atom| atom.word()).collect()
}
