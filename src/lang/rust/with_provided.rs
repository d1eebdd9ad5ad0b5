//! A submission's Rust, where the problem provides some too.

use super::gaps::{Frame, Gap, LIBRARY, MANIFEST};
use super::manifest;
use super::outline::{RustFile, module_name};
use super::overlay::{Overlay, with_provided_modules};
use super::profile::PROFILE;
use super::survey::RustSurvey;
use crate::lang::provided::{ProvidedContext, is_edited};
use crate::lang::survey::{Assembled, Candidate, Clash, Driven, Replaced, Survey, same_text};
use crate::paths::{self, join, resolve};
use crate::prelude::*;

pub struct SurveyWithProvided<'a> {
    files: &'a FileSet,
    pub own: RustSurvey<'a>,
    given: ProvidedContext<'a>,
    /// The driver's.
    frame: Option<Frame>,
    pub replaced: Vec<Replaced<'a>>,
}

impl<'a> SurveyWithProvided<'a> {
    pub fn new(files: &'a FileSet, given: ProvidedContext<'a>) -> Self {
        let settings = || manifest::edition_and_dependencies(files);
        let frame = given.driver.map(|it| Frame::new(&given.provided.files, &it.path, settings));
        Self::framed(files, given, frame)
    }

    pub fn framed(files: &'a FileSet, given: ProvidedContext<'a>, frame: Option<Frame>) -> Self {
        let mut survey =
            Self { files, own: RustSurvey::new(files), given, frame, replaced: Vec::new() };
        survey.replaced = survey.find_copies();
        survey
    }

    fn find_copies(&self) -> Vec<Replaced<'a>> {
        let provided = self.given.provided;
        let gaps = self.frame.iter().flat_map(|frame| &frame.gaps);
        let work = gaps.filter_map(|gap| self.filler(gap).ok()?).collect_vec();
        // Another problem's project has files of the same names.
        let is_near_the_work = |path: &RelPath| {
            let within = |it: &&RelPath| paths::is_within(path.as_str(), project_of(it));
            work.is_empty() || work.iter().any(within)
        };
        let mut copies = Vec::new();
        for (path, bytes) in self.files.iter().filter(|(path, _)| is_near_the_work(path)) {
            let text = String::from_utf8_lossy(bytes);
            let namesakes =
                provided.code().filter(|(it, _)| is_namesake(it, path) && !work.contains(&path));
            let edits =
                namesakes.map(|(by, it)| (is_edited(&text, &String::from_utf8_lossy(it)), by));
            if let Some((is_edited, by)) = edits.min() {
                copies.push(Replaced { path, by, part: None, text: text.into(), is_edited });
            } else if self.is_a_root(path) {
                for (by, text) in with_provided_modules(&text, provided).1 {
                    let is_edited = is_edited(&text, &String::from_utf8_lossy(&provided.files[by]));
                    let part = Some(format!("mod {}", module_name(by)));
                    copies.push(Replaced { path, by, part, text, is_edited });
                }
            }
        }
        copies
    }

    fn is_a_root(&self, path: &RelPath) -> bool {
        let has_main = |outline: &RustFile| outline.has_main && self.frame.is_none();
        self.own.outlines.get(path).is_some_and(|it| has_main(it) || module_name(path) == LIBRARY)
    }

    fn text_of(&self, path: &RelPath) -> Arc<[u8]> {
        let text = String::from_utf8_lossy(&self.files[path]);
        match self.is_a_root(path) {
            true => with_provided_modules(&text, self.given.provided).0.as_bytes().into(),
            false => self.files[path].clone(),
        }
    }

    /// The student's file for a gap.
    pub fn filler(&self, gap: &Gap) -> Result<Option<&'a RelPath>, Clash> {
        let sources = || {
            self.own.outlines.keys().copied().filter(|it| !self.files[*it].trim_ascii().is_empty())
        };
        let named = |name: &str| {
            sources().filter(|it| module_name(it).replace('-', "_") == name).collect_vec()
        };
        let mut found = named(&gap.name);
        if let Some(name) = gap.crate_name.as_ref().filter(|_| found.is_empty()) {
            let libraries = self.own.manifests.iter().filter_map(|it| it.library.as_ref());
            found = sources().filter(|path| libraries.clone().any(|(_, it)| it == *path)).collect();
            found.extend(named(name).into_iter().filter(|_| self.own.manifests.is_empty()));
        }
        if let Some(chosen) = self.given.chosen.filter(|it| self.own.outlines.contains_key(it)) {
            let mut gaps = self.frame.iter().flat_map(|frame| &frame.gaps);
            let is_anothers = gaps.any(|it| it.name == module_name(chosen));
            if found.contains(&chosen) || (found.is_empty() && !is_anothers) {
                return Ok(Some(chosen));
            }
            keep_if_any(&mut found, |it| project_of(it) == project_of(chosen));
        }
        let manifests = &self.own.manifests;
        keep_if_any(&mut found, |path| manifests.iter().all(|it| !it.other_roots.contains(path)));
        keep_if_any(&mut found, |path| self.own.binary_at(path).is_none());
        // Of several packages, the one that has the library's name.
        keep_if_any(&mut found, |path| {
            let mut libraries = manifests.iter().filter_map(|it| it.library.as_ref());
            libraries.any(|(name, it)| it == *path && Some(name) == gap.crate_name.as_ref())
        });
        found.sort_by_key(|path| path.as_str().len());
        match found.iter().all(|path| same_text(&self.files[*path], &self.files[found[0]])) {
            true => Ok(found.first().copied()),
            false => Err(Clash {
                name: gap.place.file_name().to_owned(),
                paths: found.into_iter().cloned().collect(),
            }),
        }
    }

    /// The provided files, with each gap filled that the student has a file for; and the others.
    fn fill(&self, frame: &Frame) -> Result<(Overlay<'a>, Vec<String>), Clash> {
        let (mut overlay, mut absent, mut used) = (Overlay::default(), Vec::new(), Vec::new());
        frame.files.iter().for_each(|(path, it)| overlay.add_provided(path.clone(), path, it));
        for gap in &frame.gaps {
            let Some(path) = self.filler(gap)?.filter(|it| !used.contains(it)) else {
                absent.push(gap.name.clone());
                continue;
            };
            used.push(path);
            self.move_into_gap(&mut overlay, path, gap);
        }
        Ok((overlay, absent))
    }

    /// Gives the place that the file got.
    pub fn move_into_gap(
        &self,
        overlay: &mut Overlay<'a>,
        file: &'a RelPath,
        gap: &Gap,
    ) -> RelPath {
        // These have their modules beside them.
        let is_a_folder = ["mod", "lib", "main"].contains(&paths::stem(file.as_str()));
        let folder = gap
            .place
            .as_str()
            .strip_suffix(".rs")
            .filter(|_| is_a_folder && gap.crate_name.is_none());
        let place = folder.and_then(|folder| RelPath::new(&join(folder, "mod.rs")));
        let place = place.unwrap_or_else(|| gap.place.clone());
        self.move_in(overlay, file, &place);
        place
    }

    /// Puts a student's file at `place`, and those that it brings in as far from it as they were.
    pub fn move_in(&self, overlay: &mut Overlay<'a>, file: &'a RelPath, place: &RelPath) {
        overlay.add_own(place.clone(), file, self.text_of(file));
        let from =
            paths::folder(file.as_str()).split('/').filter(|it| !it.is_empty()).collect_vec();
        for (was, path) in self.own.layout([file]).into_iter().skip(1) {
            let parts = was.as_str().split('/').collect_vec();
            let shared = from.iter().zip(&parts).take_while(|(a, b)| a == b).count();
            let way = "../".repeat(from.len() - shared) + &parts[shared..].join("/");
            if let Some(place) =
                resolve(paths::folder(place.as_str()), &way).and_then(|it| RelPath::new(&it))
            {
                overlay.add_own(place, path, self.files[path].clone());
            }
        }
    }

    /// The student's program as a binary of the provided package.
    fn in_provided_package(&self, root: &'a RelPath, place: &RelPath) -> Result<Assembled, Clash> {
        let mut files = self.given.provided.files.clone();
        files.insert(place.clone(), Arc::default());
        let mut frame = Frame::of(files, place);
        frame.files.remove(place);
        let (mut overlay, _) = self.fill(&frame)?;
        self.move_in(&mut overlay, root, place);
        if let Some((library, place)) = self.library_with(root).zip(RelPath::new("src/lib.rs")) {
            self.move_in(&mut overlay, library, &place);
        }
        overlay.assemble(place, self.given.provided)
    }

    /// The student's program, with the provided modules beside its roots.
    fn with_provided_beside(&self, root: &'a RelPath) -> Result<Assembled, Clash> {
        let (mut overlay, provided) = (Overlay::default(), &self.given.provided.files);
        let packages = provided.keys().filter(|path| path.file_name() == MANIFEST).collect_vec();
        let roots = [root].into_iter().chain(self.library_with(root));
        let homes = roots.map(|it| paths::folder(it.as_str())).collect_vec();
        for (path, bytes) in provided {
            let is_in = |it: &&RelPath| paths::is_within(path.as_str(), paths::folder(it.as_str()));
            let places = match packages.iter().any(is_in) {
                true => vec![join(project_of(root), path.as_str())],
                false => homes
                    .iter()
                    .map(|home| join(home, paths::below(path.as_str(), "src")))
                    .collect(),
            };
            for place in places.iter().filter_map(|place| RelPath::new(place)) {
                overlay.add_provided(place, path, bytes);
            }
        }
        self.files.keys().for_each(|path| overlay.add_own(path.clone(), path, self.text_of(path)));
        overlay.assemble(root, self.given.provided)
    }

    fn library_with(&self, root: &RelPath) -> Option<&'a RelPath> {
        let (_, place) = self.own.manifests[self.own.binary_at(root)?.0].library.as_ref()?;
        self.files.get_key_value(place).map(|(path, _)| path)
    }
}

impl<'a> Survey<'a> for SurveyWithProvided<'a> {
    fn candidates(&self) -> Vec<Candidate<'a>> {
        let mut candidates = self.own.candidates();
        candidates.retain(|each| {
            !self.replaced.iter().any(|it| it.path == each.path && it.part.is_none())
        });
        candidates
    }

    fn assemble(&self, candidate: &Candidate<'a>) -> Result<Assembled, Clash> {
        let (root, provided) = (candidate.path, &self.given.provided.files);
        let place = root.as_str().find("src/bin/").map_or("src/main.rs", |at| &root.as_str()[at..]);
        match RelPath::new(place) {
            // Beside a driver, the student's own programs are only traced.
            _ if self.frame.is_some() => self.own.assemble(candidate),
            Some(place) if provided.keys().any(|path| path.as_str() == MANIFEST) => {
                self.in_provided_package(root, &place)
            }
            _ => self.with_provided_beside(root),
        }
    }

    fn drive(&self) -> Option<Result<Driven, Clash>> {
        let (driver, frame) = self.given.driver.zip(self.frame.as_ref())?;
        Some(self.fill(frame).and_then(|(overlay, absent)| {
            let assembled = overlay.assemble(&driver.path, self.given.provided)?;
            Ok(Driven { assembled, absent, borrowed: Vec::new() })
        }))
    }

    fn replaced(&self) -> &[Replaced<'a>] {
        &self.replaced
    }

    fn lacking<'p>(&self, program: &Program, unused: Vec<&'p RelPath>) -> Vec<&'p RelPath> {
        let all = Program { sources: program.files.keys().cloned().collect(), ..program.clone() };
        RustSurvey::new(&program.files).lacking(&all, unused)
    }
}

fn is_namesake(provided: &RelPath, own: &RelPath) -> bool {
    match [provided, own].map(|path| PROFILE.is_source(path.as_str())) {
        [true, true] => module_name(provided) == module_name(own),
        _ => provided.file_name() == MANIFEST && own.file_name() == MANIFEST,
    }
}

/// The folder above its `src`, or else its own.
pub fn project_of(path: &RelPath) -> &str {
    let folder = paths::folder(path.as_str());
    let mut folders =
        std::iter::successors(Some(folder), |it| (!it.is_empty()).then(|| paths::folder(it)));
    folders.find(|it| paths::file_name(it) == "src").map_or(folder, paths::folder)
}

fn keep_if_any<T>(items: &mut Vec<T>, is_better: impl Fn(&T) -> bool) {
    if items.iter().any(&is_better) {
        items.retain(is_better);
    }
}
