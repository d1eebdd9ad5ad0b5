//! A submission's Rust: where it can start, and which files each start needs.

use super::cargo::Manifest;
use super::outline::RustFile;
use super::profile::{PROFILE, RustEntry};
use crate::lang::survey::{Assembled, Candidate, Clash, Survey, same_text};
use crate::paths::{self, join, resolve};
use crate::prelude::*;

pub struct RustSurvey<'a> {
    files: &'a FileSet,
    pub outlines: BTreeMap<&'a RelPath, RustFile>,
    pub manifests: Vec<Manifest<'a>>,
    /// Sources by their paths without a copy mark such as `-1`, and in lower case, since case
    /// does not matter on Windows or macOS.
    restored: BTreeMap<String, Vec<&'a RelPath>>,
}

/// Where each file of a crate goes, and where it came from; the root first.
type Placement<'a> = Vec<(RelPath, &'a RelPath)>;

impl<'a> RustSurvey<'a> {
    pub fn new(files: &'a FileSet) -> Self {
        let sources = || files.iter().filter(|(path, _)| PROFILE.is_source(path.as_str()));
        let restored = grouped(sources().map(|(path, _)| (restored_path(path), path)));
        let manifests = files.keys().filter(|path| path.file_name() == "Cargo.toml");
        Self {
            files,
            outlines: sources().map(|(path, bytes)| (path, RustFile::of(bytes))).collect(),
            manifests: manifests.map(|path| Manifest::read(path, files)).collect(),
            restored,
        }
    }

    /// The program that starts in `root`, which is a Cargo binary if a manifest says so.
    pub fn assemble_root(&self, root: &'a RelPath) -> Result<Assembled, Clash> {
        match self.binary_at(root) {
            Some((manifest, binary)) => self.assemble_binary(manifest, binary, root),
            None => self.assemble_file(root),
        }
    }

    /// The number of its manifest, and its name.
    pub fn binary_at(&self, root: &RelPath) -> Option<(usize, &str)> {
        self.manifests.iter().enumerate().find_map(|(number, manifest)| {
            Some((number, manifest.binaries.iter().find(|(_, path)| *path == root)?.0.as_str()))
        })
    }

    fn assemble_file(&self, root: &'a RelPath) -> Result<Assembled, Clash> {
        let mut layout = self.layout([root]);
        // The file's name becomes the crate's, which must be an identifier.
        let name = paths::without_copy_mark(paths::stem(root.as_str()))
            .replace(|c: char| !c.is_alphanumeric() && c != '-', "_");
        let name = if name.is_empty() { "main" } else { &name };
        let place = RelPath::new(&join(paths::folder(root.as_str()), &format!("{name}.rs")));
        layout[0].0 = place.unwrap_or_else(|| root.clone());
        self.program(RustEntry::Rustc { root: layout[0].0.clone() }, layout)
    }

    fn assemble_binary(
        &self,
        manifest: usize,
        binary: &str,
        root: &'a RelPath,
    ) -> Result<Assembled, Clash> {
        let packages = self.packages_with(manifest);
        let shared = packages.iter().flat_map(|each| each.shared_roots.iter().copied());
        let mut layout = self.layout([root].into_iter().chain(shared));
        for package in &packages {
            let lock = self.file(&join(package.folder(), "Cargo.lock"));
            layout.extend([package.path].into_iter().chain(lock).map(|path| (path.clone(), path)));
        }
        let manifest = self.manifests[manifest].path.clone();
        let mut assembled =
            self.program(RustEntry::Cargo { manifest, binary: binary.into() }, layout)?;
        // Cargo wants every target to exist. Empty, they cannot tie this problem to another's code.
        for package in packages {
            let binaries = package.binaries.iter().map(|(_, root)| *root);
            for other in binaries.chain(package.other_roots.iter().copied()) {
                assembled.program.files.entry(other.clone()).or_default();
            }
        }
        Ok(assembled)
    }

    /// A package, the rest of its workspace, and what they depend on by path.
    fn packages_with(&self, first: usize) -> Vec<&Manifest<'a>> {
        let mut packages = vec![&self.manifests[first]];
        let mut next = 0;
        while let Some(&package) = packages.get(next) {
            next += 1;
            let holds = |outer: &Manifest<'_>, inner: &Manifest<'_>| {
                outer.is_workspace && paths::is_within(inner.path.as_str(), outer.folder())
            };
            for other in &self.manifests {
                let is_named = package.dependencies.iter().any(|folder| folder == other.folder());
                if (is_named || holds(other, package) || holds(package, other))
                    && packages.iter().all(|known| known.path != other.path)
                {
                    packages.push(other);
                }
            }
        }
        packages
    }

    pub fn program(&self, entry: RustEntry, layout: Placement<'a>) -> Result<Assembled, Clash> {
        let (mut files, mut original_paths) = (FileSet::new(), BTreeMap::new());
        let (mut sources, mut notes) = (Vec::new(), Vec::new());
        for (place, path) in &layout {
            if let Some(known) = files.get(place) {
                if same_text(known, &self.files[*path]) {
                    continue;
                }
                let rivals = layout.iter().filter(|(other, _)| other == place);
                let paths = rivals.map(|(_, path)| (*path).clone()).collect();
                return Err(Clash { name: place.file_name().to_owned(), paths });
            }
            files.insert(place.clone(), self.files[*path].clone());
            if PROFILE.is_source(path.as_str()) {
                sources.push((*path).clone());
            }
            if place != *path {
                let name = shown(place.file_name());
                notes.push(format!("{} was compiled as {name}", shown(path.as_str())));
                original_paths.insert(place.clone(), (*path).clone());
            }
        }
        let empty = Program::new(PROFILE.id, EntryPoint::new(&entry));
        let program = Program { files, original_paths, sources, ..empty };
        Ok(Assembled { program, notes })
    }

    pub fn layout(&self, roots: impl IntoIterator<Item = &'a RelPath>) -> Placement<'a> {
        let mut layout: Placement<'a> =
            roots.into_iter().map(|root| (root.clone(), root)).collect();
        let mut seen: BTreeSet<&RelPath> = layout.iter().map(|(_, path)| *path).collect();
        let mut next = 0;
        while let Some(&(_, path)) = layout.get(next) {
            next += 1;
            layout.extend(self.children(path).into_iter().filter(|(_, child)| seen.insert(child)));
        }
        layout
    }

    /// The files that `path` may bring in. Its modules lie beside it if it is a root or a `mod.rs`
    /// and in a folder of its name if not, and the compiler ignores the wrong guess.
    pub fn children(&self, path: &RelPath) -> Placement<'a> {
        let Some(outline) = self.outlines.get(path) else { return Vec::new() };
        let folder = paths::folder(path.as_str());
        let homes = [join(folder, paths::stem(path.as_str())), folder.to_owned()];
        let mut children = Placement::new();
        for (module, home) in outline.modules.iter().flat_map(|m| homes.iter().map(move |h| (m, h)))
        {
            for place in [format!("{module}.rs"), format!("{module}/mod.rs")] {
                let Some(place) = RelPath::new(&join(home, &place)) else { continue };
                let copies =
                    self.restored.get(&place.as_str().to_lowercase()).into_iter().flatten();
                children.extend(copies.map(|copy| (place.clone(), *copy)));
            }
        }
        for name in &outline.named_files {
            // A leading slash follows `env!("CARGO_MANIFEST_DIR")`.
            let packages = self.manifests.iter().map(Manifest::folder);
            let bases = packages.filter(|_| name.starts_with('/')).chain([folder]);
            let found = bases.filter_map(|base| self.file(&resolve(base, name)?));
            children.extend(found.map(|file| (file.clone(), file)));
        }
        children
    }

    fn file(&self, path: &str) -> Option<&'a RelPath> {
        self.files.get_key_value(&RelPath::new(path)?).map(|(path, _)| path)
    }
}

impl<'a> Survey<'a> for RustSurvey<'a> {
    /// Every Cargo binary, and every other file that is not just a module.
    fn candidates(&self) -> Vec<Candidate<'a>> {
        let stem = |path: &RelPath| paths::without_copy_mark(paths::stem(path.as_str())).to_owned();
        let mut candidates = Vec::new();
        let mut taken: BTreeSet<&RelPath> = BTreeSet::new();
        for manifest in &self.manifests {
            taken.extend(&manifest.shared_roots);
            for (binary, path) in &manifest.binaries {
                taken.insert(path);
                let stem = Some(stem(path)).filter(|stem| stem != "main");
                candidates.push(Candidate {
                    path,
                    names: [binary.clone()].into_iter().chain(stem).collect(),
                    has_main: true,
                    is_broken: false,
                    is_test: false,
                    is_notes: false,
                    language: PROFILE.id,
                    class: None,
                });
            }
        }
        let tests: BTreeSet<&RelPath> =
            self.manifests.iter().flat_map(|each| each.other_roots.iter().copied()).collect();
        let modules: BTreeSet<&RelPath> = (self.outlines.keys())
            .flat_map(|path| self.children(path).into_iter().filter(move |(_, each)| each != path))
            .map(|(_, path)| path)
            .collect();
        let in_cargo: BTreeSet<&RelPath> =
            self.layout(taken.iter().copied()).into_iter().map(|(_, path)| path).collect();
        for (&path, outline) in &self.outlines {
            // One program may be another's module, but a Cargo binary's module is only that.
            let is_module =
                modules.contains(path) && (!outline.has_main || in_cargo.contains(path));
            if !taken.contains(path) && !is_module {
                candidates.push(Candidate {
                    path,
                    names: vec![stem(path)],
                    has_main: outline.has_main,
                    is_broken: outline.is_broken,
                    is_test: tests.contains(path),
                    is_notes: false,
                    language: PROFILE.id,
                    class: None,
                });
            }
        }
        candidates
    }

    fn assemble(&self, candidate: &Candidate<'a>) -> Result<Assembled, Clash> {
        let binary = (candidate.names[0].clone(), candidate.path);
        match self.manifests.iter().position(|manifest| manifest.binaries.contains(&binary)) {
            Some(manifest) => self.assemble_binary(manifest, &binary.0, candidate.path),
            None => self.assemble_file(candidate.path),
        }
    }

    /// Files named for a module or included file that `program` names and does not have.
    fn lacking<'p>(&self, program: &Program, mut unused: Vec<&'p RelPath>) -> Vec<&'p RelPath> {
        let outlines = program.sources.iter().filter_map(|path| self.outlines.get(path));
        let named = outlines.flat_map(|each| each.modules.iter().chain(&each.named_files));
        let parts = program.files.keys().flat_map(|path| path.as_str().split('/'));
        let present: BTreeSet<&str> = parts.map(paths::stem).collect();
        let undeclared = &named.map(|name| paths::stem(name)).collect::<BTreeSet<_>>() - &present;
        unused.retain(|path| undeclared.contains(paths::bare_name(path.as_str())));
        unused
    }
}

fn restored_path(path: &RelPath) -> String {
    let stem = paths::without_copy_mark(paths::stem(path.as_str()));
    join(paths::folder(path.as_str()), &format!("{stem}.rs")).to_lowercase()
}
