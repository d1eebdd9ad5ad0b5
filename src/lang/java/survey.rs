//! A submission's Java: where it can start, and which files each start needs.

use std::cmp::Reverse;
use std::io::Cursor;

use super::copies;
use super::instance_mains;
use super::junit_jars::is_frameworks;
use super::outline::{Outline, Type};
use super::parts::Parts;
use super::profile::{JavaEntry, PROFILE};
use super::source_file::{Author, JavaFile, qualify};
use super::unit::add_resources;
use crate::lang::provided::{Provided, ProvidedContext};
use crate::lang::survey::{
    Assembled, Candidate, Clash, Driven, Replaced, Survey, copies_note, same_text, simple_name,
};
use crate::paths;
use crate::prelude::*;

pub struct JavaSurvey<'a> {
    files: &'a FileSet,
    given: ProvidedContext<'a>,
    /// The student's, then the provided ones.
    pub sources: Vec<JavaFile<'a>>,
    replaced: Vec<Replaced<'a>>,
    /// The package that the provided code is compiled in, if that is not its own.
    moved_to: Option<String>,
    /// The sources that declare each qualified name.
    pub declarers: BTreeMap<String, Vec<usize>>,
    /// Each jar's classes, by qualified name.
    jars: Vec<(&'a RelPath, BTreeSet<String>)>,
    /// The classes in the problem's libraries.
    pub supplied: BTreeSet<String>,
    /// Sources and jars that repeat classes from the problem's libraries.
    pub library_copies: Vec<&'a RelPath>,
}

impl<'a> JavaSurvey<'a> {
    pub fn new(files: &'a FileSet, libraries: &FileSet, given: ProvidedContext<'a>) -> Self {
        let supplied: BTreeSet<String> =
            libraries.iter().flat_map(|(path, bytes)| classes_in(path, bytes)).collect();
        // No class of a student's may stand in for the test framework's.
        let is_supplied = |class: &String| {
            supplied.contains(class)
                || (given.provided.test_entry.is_some() && is_frameworks(class))
        };
        let (mut own, mut jars, mut library_copies) = (Vec::new(), Vec::new(), Vec::new());
        for (path, bytes) in files {
            if paths::ending(path.as_str()) == "jar" {
                let classes = classes_in(path, bytes);
                match !classes.iter().any(is_supplied) {
                    true => jars.push((path, classes)),
                    false => library_copies.push(path),
                }
            } else if PROFILE.is_source(path.as_str()) {
                let source = JavaFile::new(path, bytes.clone(), Author::Student);
                match is_supplied(&source.qualified(source.title())) {
                    true => library_copies.push(path),
                    false => own.push(source),
                }
            }
        }
        let (provided, moved_to) = copies::provided_beside(&own, given);
        let (mut sources, replaced) = copies::without_copies(own, &provided);
        sources.extend(provided);
        let outlines = sources.iter_mut().map(|each| (&mut each.outline, &*each.bytes));
        instance_mains::add(&mut outlines.collect_vec(), libraries);
        let declared = sources.iter().enumerate().flat_map(|(index, source)| {
            source.declared().into_iter().map(move |name| (name, index))
        });
        let declarers = grouped(declared);
        Self {
            given,
            files,
            sources,
            replaced,
            moved_to,
            declarers,
            jars,
            supplied,
            library_copies,
        }
    }

    pub fn index_of(&self, path: &RelPath, is_provided: bool) -> usize {
        self.sources.partition_point(|each| (each.is_provided(), each.path) < (is_provided, path))
    }

    /// The `entries`, then every source that they lead to.
    pub fn needed_by(
        &self,
        entries: &[usize],
        notes: &mut Vec<String>,
    ) -> Result<Vec<usize>, Clash> {
        let mut needed = entries.to_vec();
        // A copy that could not be taken out of a student's file never stands for a provided class.
        let declared = |index: usize| {
            let is_provided = |it: &usize| self.sources[*it].is_provided();
            let names = self.sources[index].declared().into_iter();
            names.filter(move |name| {
                is_provided(&index) || !self.declarers[name].iter().any(is_provided)
            })
        };
        let mut present: BTreeSet<String> = entries.iter().copied().flat_map(declared).collect();
        let mut next = 0;
        while let Some(&user) = needed.get(next) {
            next += 1;
            let source = &self.sources[user];
            // A driver may load the student's classes by their names.
            let loaded = match self.given.provided.tests.contains(source.path) {
                true => Some(self.named_in_test(source)),
                false => source.is_provided().then(|| Parts::loaded_by_name(source)),
            };
            // Provided code lies in no folder of the student's, so it goes by the program's.
            let near = [source, &self.sources[entries[0]]].into_iter().find(|it| !it.is_provided());
            let near = near.map(|it| it.path).or(self.given.chosen);
            for name in source.references().into_iter().chain(loaded.into_iter().flatten()) {
                let Some(declarers) = self.declarers.get(&name) else { continue };
                if !present.contains(&name) {
                    let chosen = self.nearest(near, &name, declarers, notes)?;
                    present.extend(declared(chosen));
                    needed.push(chosen);
                }
            }
        }
        Ok(needed)
    }

    fn named_in_test(&self, test: &JavaFile<'_>) -> Vec<String> {
        let Provided { tests, files, .. } = self.given.provided;
        let data = tests.iter().filter(|path| !PROFILE.is_source(path.as_str()));
        let names = Parts::named_in_tests(test, &self.sources, data.map(|path| &*files[path]));
        self.declarers.keys().filter(|class| names.contains(simple_name(class))).cloned().collect()
    }

    /// A helper of the tests may be a model solution.
    fn borrowing_note(&self, needed: &[usize]) -> Option<String> {
        let is_a_helper = |name: &String| {
            let declarers =
                self.declarers.get(name).into_iter().flatten().map(|it| &self.sources[*it]);
            { declarers }.any(|it| it.is_provided() && self.given.provided.tests.contains(it.path))
        };
        self.given.provided.test_entry.as_ref()?;
        let own = needed.iter().map(|&index| &self.sources[index]).filter(|it| !it.is_provided());
        let borrowed: BTreeSet<_> =
            own.flat_map(JavaFile::references).filter(is_a_helper).collect();
        (!borrowed.is_empty())
            .then(|| format!("This work uses {}, which belongs to the tests", listed(borrowed)))
    }

    /// Of the files that declare `name`, the one that the project of the file `near` would have
    /// compiled.
    fn nearest(
        &self,
        near: Option<&RelPath>,
        name: &str,
        declarers: &[usize],
        notes: &mut Vec<String>,
    ) -> Result<usize, Clash> {
        let home = near.map(|path| paths::folder(path.as_str()));
        let closeness = |index: &usize| {
            let source = &self.sources[*index];
            let folder = paths::folder(source.path.as_str());
            let shared = home.into_iter().flat_map(|home| home.split('/')).zip(folder.split('/'));
            let shared = shared.take_while(|(a, b)| a == b).count();
            let is_chosen = self.given.driver.is_some() && self.given.chosen == Some(source.path);
            let is_titled = source.qualified(source.title()) == name;
            (source.is_provided(), is_chosen, shared, Some(folder) == home, is_titled)
        };
        let best = declarers.iter().map(closeness).max();
        let mut nearest: Vec<usize> =
            declarers.iter().copied().filter(|index| Some(closeness(index)) == best).collect();
        let path = |index: &usize| self.sources[*index].path;
        nearest.sort_by_key(|index| path(index).as_str().len());
        let (chosen, rivals) = (nearest[0], &nearest[1..]);
        let text = |index: &usize| &*self.sources[*index].bytes;
        if !rivals.iter().all(|rival| same_text(text(rival), text(&chosen))) {
            let paths = nearest.iter().map(path).cloned().collect();
            return Err(Clash { name: name.to_owned(), paths });
        }
        notes.extend(copies_note(path(&chosen), rivals.iter().map(path)));
        Ok(chosen)
    }

    /// Without a main class, the `entries` are unit tests.
    fn assemble_from(
        &self,
        entries: &[usize],
        main_class: Option<String>,
    ) -> Result<Assembled, Clash> {
        let mut notes = Vec::new();
        let needed = self.needed_by(entries, &mut notes)?;
        let mut program = Program::new(PROFILE.id, EntryPoint::new(&()));
        let mut compile = Vec::new();
        for &index in &needed {
            let source = &self.sources[index];
            let mut unsaid = Vec::new();
            let place = source.place(if source.is_provided() { &mut unsaid } else { &mut notes });
            if program.files.insert(place.clone(), source.bytes.clone()).is_some() {
                let paths = vec![program.original(&place).clone(), source.path.clone()];
                return Err(Clash { name: place.file_name().to_owned(), paths });
            }
            // The source path finds a class only by its file's name, and only if code names it.
            let stem = paths::stem(place.as_str());
            let is_loaded = |name: &String| source.qualified(stem) == *name;
            let mut users =
                needed.iter().map(|&it| &self.sources[it]).filter(|it| it.is_provided());
            if entries.contains(&index)
                || source.is_provided()
                || source.outline.types.iter().any(|each| each.name != stem)
                || users.any(|user| Parts::loaded_by_name(user).iter().any(is_loaded))
            {
                compile.push(place.clone());
            }
            if source.is_provided() {
                self.given.provided.add_to(&mut program, source.path, place, source.bytes.clone());
                continue;
            }
            program.sources.push(source.path.clone());
            if place != *source.path {
                program.original_paths.insert(place, source.path.clone());
            }
        }
        for (number, jar) in self.jars_used(&needed).into_iter().enumerate() {
            if let Some(place) = RelPath::new(&format!("lib/{number}.jar")) {
                program.files.insert(place.clone(), self.files[jar].clone());
                program.original_paths.insert(place, jar.clone());
            }
        }
        if !self.library_copies.is_empty() {
            let copies = listed(self.library_copies.iter().map(|path| path.as_str()));
            notes.push(format!("The course's own library was used in place of {copies}"));
        }
        notes.extend(self.borrowing_note(&needed));
        let moved_to = self.moved_to.clone().filter(|_| !program.provided.is_empty());
        notes.extend(moved_to.as_ref().map(|it| copies::moved_note(self.given.provided, it)));
        program.entry = EntryPoint::new(&match main_class {
            Some(main_class) => JavaEntry::Java { main_class, compile },
            None => {
                add_resources(&mut program, self.files, self.given.provided);
                JavaEntry::Tests { package: moved_to }
            }
        });
        Ok(Assembled { program, notes })
    }

    /// The jars with classes that the sources use and do not declare. A jar built from the
    /// sources themselves is stale output, not a library.
    fn jars_used(&self, needed: &[usize]) -> Vec<&'a RelPath> {
        if self.jars.is_empty() {
            return Vec::new();
        }
        let sources = || needed.iter().map(|&index| &self.sources[index]);
        let declared: BTreeSet<String> = sources().flat_map(JavaFile::declared).collect();
        let references: BTreeSet<String> = sources().flat_map(JavaFile::references).collect();
        let mut jars: Vec<_> = (self.jars.iter())
            .filter(|(_, classes)| classes.is_disjoint(&declared))
            .filter(|(_, classes)| !classes.is_disjoint(&references))
            .collect();
        jars.sort_by_key(|(_, classes)| Reverse(classes.len()));
        jars.into_iter().map(|(path, _)| *path).collect()
    }
}

impl<'a> Survey<'a> for JavaSurvey<'a> {
    /// One for each file, and one more for each further class with a main.
    fn candidates(&self) -> Vec<Candidate<'a>> {
        let mut candidates = Vec::new();
        for source in self.sources.iter().filter(|each| !each.is_provided()) {
            let title = source.title();
            let types = &source.outline.types;
            let mains = || types.iter().filter(|each| each.main.is_some());
            let first = mains().find(|each| each.name == title).or(mains().next());
            let candidate = |names: Vec<String>, class: Option<&Type>| {
                let main = class.and_then(|class| class.main.as_deref());
                let main = main.or(source.outline.is_compact.then(|| source.compiled_stem()));
                Candidate {
                    path: source.path,
                    names,
                    has_main: main.is_some(),
                    is_broken: source.outline.is_broken,
                    is_test: source.outline.is_test(),
                    is_notes: paths::stem(source.path.as_str()) == "package-info",
                    language: PROFILE.id,
                    class: Some(source.qualified(main.unwrap_or(title))),
                }
            };
            let stem = paths::without_copy_mark(paths::stem(source.path.as_str()));
            let names = [Some(title), Some(stem), first.map(|class| class.name.as_str())];
            candidates
                .push(candidate(names.into_iter().flatten().map(String::from).collect(), first));
            let others = mains().filter(|each| Some(*each) != first);
            candidates.extend(others.map(|class| candidate(vec![class.name.clone()], Some(class))));
        }
        candidates
    }

    fn assemble(&self, candidate: &Candidate<'a>) -> Result<Assembled, Clash> {
        let main_class = candidate.class.clone().unwrap_or_default();
        self.assemble_from(&[self.index_of(candidate.path, false)], Some(main_class))
    }

    fn drive(&self) -> Option<Result<Driven, Clash>> {
        let driver = self.given.driver?;
        let (entry, tests) = (self.index_of(&driver.path, true), &self.given.provided.with_tests);
        let entries = match tests.is_empty() {
            true => vec![entry],
            false => tests.iter().map(|path| self.index_of(path, true)).collect(),
        };
        let main_class =
            driver.class.as_ref().map(|it| self.sources[entry].qualified(simple_name(it)));
        Some(self.assemble_from(&entries, main_class).map(|assembled| {
            let used = self.sources.iter().filter(|each| is_in(&assembled.program, each));
            let declared = used.flat_map(JavaFile::declared).collect_vec();
            let is_absent = |part: &&String| declared.iter().all(|it| simple_name(it) != *part);
            let [absent, borrowed] = [&driver.parts, &driver.possible_parts]
                .map(|parts| parts.iter().filter(is_absent).cloned().collect());
            Driven { assembled, absent, borrowed }
        }))
    }

    fn replaced(&self) -> &[Replaced<'a>] {
        &self.replaced
    }

    /// Files named for a class that `program` uses and that no source, jar or library declares.
    fn lacking<'p>(&self, program: &Program, mut unused: Vec<&'p RelPath>) -> Vec<&'p RelPath> {
        let sources = || self.sources.iter().filter(|each| is_in(program, each));
        let in_jars = self
            .jars
            .iter()
            .filter(|(path, _)| program.original_paths.values().any(|used| used == *path));
        let in_jars = in_jars.flat_map(|(_, classes)| classes);
        let known = self.declarers.keys().chain(&self.supplied).chain(in_jars);
        let known: BTreeSet<&str> = (known.map(|name| simple_name(name)))
            .chain(sources().flat_map(|each| &each.outline.nested_types).map(String::as_str))
            .collect();
        let mentions = sources().flat_map(JavaFile::mentions).map(String::as_str);
        let undeclared: BTreeSet<&str> = mentions.filter(|name| !known.contains(name)).collect();
        unused.retain(|path| {
            let name = path.file_name().to_lowercase();
            undeclared.contains(paths::bare_name(path.as_str()))
                && (name.contains(".java") || name.ends_with(".class"))
        });
        unused
    }
}

fn is_in(program: &Program, source: &JavaFile<'_>) -> bool {
    match source.is_provided() {
        true => program.provided.contains(&source.place(&mut Vec::new())),
        false => program.sources.contains(source.path),
    }
}

/// The qualified names of the classes in a jar or a source file.
fn classes_in(path: &RelPath, bytes: &[u8]) -> BTreeSet<String> {
    if paths::ending(path.as_str()) != "jar" {
        let outline = Outline::of(&String::from_utf8_lossy(bytes));
        return outline.types.iter().map(|each| qualify(&outline.package, &each.name)).collect();
    }
    let Ok(jar) = zip::ZipArchive::new(Cursor::new(bytes)) else { return BTreeSet::new() };
    (jar.file_names().flatten())
        .filter_map(|name| Some(name.strip_suffix(".class")?.replace('/', ".")))
        .filter(|class| !class.ends_with("module-info"))
        .collect()
}
