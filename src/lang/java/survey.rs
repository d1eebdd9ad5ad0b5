//! A submission's Java: where it can start, and which files each start needs.

use std::cell::OnceCell;
use std::cmp::Reverse;
use std::io::Cursor;

use super::instance_mains;
use super::names::mentions;
use super::outline::{Outline, Type};
use super::profile::{JavaEntry, PROFILE};
use crate::lang::lexer::is_in_word;
use crate::lang::survey::{
    Assembled, Candidate, Clash, Survey, copies_note, same_text, simple_name,
};
use crate::paths::{self, join};
use crate::prelude::*;

struct JavaFile<'a> {
    path: &'a RelPath,
    bytes: &'a [u8],
    outline: Outline,
    /// Found on first use, since most files belong to another problem.
    mentions: OnceCell<BTreeSet<String>>,
}

pub struct JavaSurvey<'a> {
    files: &'a FileSet,
    sources: Vec<JavaFile<'a>>,
    /// The sources that declare each qualified name.
    declarers: BTreeMap<String, Vec<usize>>,
    /// Each jar's classes, by qualified name.
    jars: Vec<(&'a RelPath, BTreeSet<String>)>,
    /// The classes in the problem's libraries.
    supplied: BTreeSet<String>,
    /// Sources and jars that repeat classes from the problem's libraries.
    library_copies: Vec<&'a RelPath>,
}

impl<'a> JavaSurvey<'a> {
    pub fn new(files: &'a FileSet, libraries: &FileSet) -> Self {
        let mut java = Self {
            files,
            sources: Vec::new(),
            declarers: BTreeMap::new(),
            jars: Vec::new(),
            supplied: libraries.iter().flat_map(|(path, bytes)| classes_in(path, bytes)).collect(),
            library_copies: Vec::new(),
        };
        for (path, bytes) in files {
            if paths::ending(path.as_str()) == "jar" {
                let classes = classes_in(path, bytes);
                match classes.is_disjoint(&java.supplied) {
                    true => java.jars.push((path, classes)),
                    false => java.library_copies.push(path),
                }
            } else if PROFILE.is_source(path.as_str()) {
                let outline = Outline::of(&String::from_utf8_lossy(bytes));
                let source = JavaFile { path, bytes, outline, mentions: OnceCell::new() };
                if java.supplied.contains(&source.qualified(source.title())) {
                    java.library_copies.push(path);
                    continue;
                }
                for name in source.declared() {
                    java.declarers.entry(name).or_default().push(java.sources.len());
                }
                java.sources.push(source);
            }
        }
        let outlines = java.sources.iter_mut().map(|each| (&mut each.outline, each.bytes));
        instance_mains::add(&mut outlines.collect_vec(), libraries);
        java
    }

    /// `entry`, then every source that it leads to.
    fn needed_by(&self, entry: usize, notes: &mut Vec<String>) -> Result<Vec<usize>, Clash> {
        let mut needed = vec![entry];
        let mut provided: BTreeSet<String> = self.sources[entry].declared().into_iter().collect();
        let mut next = 0;
        while let Some(&user) = needed.get(next) {
            next += 1;
            for name in self.sources[user].references() {
                let Some(declarers) = self.declarers.get(&name) else { continue };
                if !provided.contains(&name) {
                    let chosen = self.nearest(user, &name, declarers, notes)?;
                    provided.extend(self.sources[chosen].declared());
                    needed.push(chosen);
                }
            }
        }
        Ok(needed)
    }

    /// Of the files that declare `name`, the one that `user`'s own project would have compiled.
    fn nearest(
        &self,
        user: usize,
        name: &str,
        declarers: &[usize],
        notes: &mut Vec<String>,
    ) -> Result<usize, Clash> {
        let home = paths::folder(self.sources[user].path.as_str());
        let closeness = |index: &usize| {
            let source = &self.sources[*index];
            let folder = paths::folder(source.path.as_str());
            let shared = home.split('/').zip(folder.split('/')).take_while(|(a, b)| a == b);
            (shared.count(), folder == home, source.qualified(source.title()) == name)
        };
        let best = declarers.iter().map(closeness).max();
        let mut nearest: Vec<usize> =
            declarers.iter().copied().filter(|index| Some(closeness(index)) == best).collect();
        let path = |index: &usize| self.sources[*index].path;
        nearest.sort_by_key(|index| path(index).as_str().len());
        let (chosen, rivals) = (nearest[0], &nearest[1..]);
        let text = |index: &usize| &*self.files[path(index)];
        if !rivals.iter().all(|rival| same_text(text(rival), text(&chosen))) {
            let paths = nearest.iter().map(path).cloned().collect();
            return Err(Clash { name: name.to_owned(), paths });
        }
        notes.extend(copies_note(path(&chosen), rivals.iter().map(path)));
        Ok(chosen)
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
        for source in &self.sources {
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
        let entry = self.sources.partition_point(|source| source.path < candidate.path);
        let mut notes = Vec::new();
        let needed = self.needed_by(entry, &mut notes)?;
        let (mut files, mut original_paths) = (FileSet::new(), BTreeMap::new());
        let mut compile = Vec::new();
        for &index in &needed {
            let source = &self.sources[index];
            let place = source.place(&mut notes);
            if files.insert(place.clone(), self.files[source.path].clone()).is_some() {
                let first = original_paths.get(&place).unwrap_or(&place);
                let paths = vec![first.clone(), source.path.clone()];
                return Err(Clash { name: place.file_name().to_owned(), paths });
            }
            // The source path finds a class only by its file's name.
            let stem = paths::stem(place.as_str());
            if index == entry || source.outline.types.iter().any(|each| each.name != stem) {
                compile.push(place.clone());
            }
            if place != *source.path {
                original_paths.insert(place, source.path.clone());
            }
        }
        for (number, jar) in self.jars_used(&needed).into_iter().enumerate() {
            if let Some(place) = RelPath::new(&format!("lib/{number}.jar")) {
                files.insert(place.clone(), self.files[jar].clone());
                original_paths.insert(place, jar.clone());
            }
        }
        let sources = needed.iter().map(|&index| self.sources[index].path.clone()).collect();
        if !self.library_copies.is_empty() {
            let copies = listed(self.library_copies.iter().map(|path| path.as_str()));
            notes.push(format!("The course's own library was used in place of {copies}"));
        }
        let main_class = candidate.class.clone().unwrap_or_default();
        let entry = EntryPoint::new(&JavaEntry::Java { main_class, compile });
        let program = Program { language: PROFILE.id, entry, files, original_paths, sources };
        Ok(Assembled { program, notes })
    }

    /// Files named for a class that `program` uses and that no source, jar or library declares.
    fn lacking<'p>(&self, program: &Program, mut unused: Vec<&'p RelPath>) -> Vec<&'p RelPath> {
        let sources = || self.sources.iter().filter(|each| program.sources.contains(each.path));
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

impl JavaFile<'_> {
    fn mentions(&self) -> &BTreeSet<String> {
        self.mentions.get_or_init(|| mentions(&String::from_utf8_lossy(self.bytes)))
    }

    /// The type that the file is, or should be, named for.
    fn title(&self) -> &str {
        let stem = paths::without_copy_mark(paths::stem(self.path.as_str()));
        let rank = |each: &&Type| Reverse((each.is_public, each.name == stem, each.main.is_some()));
        self.outline.types.iter().min_by_key(rank).map_or(stem, |each| &each.name)
    }

    fn qualified(&self, name: &str) -> String {
        qualify(&self.outline.package, name)
    }

    /// A file too broken to declare anything still stands for its name, so that its errors show.
    fn declared(&self) -> Vec<String> {
        let types = self.outline.types.iter().map(|each| each.name.as_str());
        let names: BTreeSet<&str> = types.chain([self.title()]).collect();
        names.into_iter().map(|name| self.qualified(name)).collect()
    }

    /// Every qualified name that this file could be referring to.
    fn references(&self) -> Vec<String> {
        let Outline { package, imports, nested_types, .. } = &self.outline;
        let imported: BTreeSet<&str> =
            imports.iter().filter_map(|name| name.rsplit('.').next()).collect();
        let opened = imports.iter().filter_map(|name| name.strip_suffix(".*"));
        let opened = opened.filter(|package| !package.starts_with("java.")).take(64);
        let packages: BTreeSet<&str> = opened.chain([package.as_str()]).collect();
        let mut references = Vec::new();
        for name in self.mentions() {
            if name.contains('.') {
                references.push(name.clone());
            } else if !imported.contains(name.as_str()) && !nested_types.contains(name) {
                references.extend(packages.iter().map(|package| qualify(package, name)));
            }
        }
        references
    }

    /// The file's name for `javac`, without its ending.
    fn compiled_stem(&self) -> &str {
        let is_free = !self.outline.types.iter().any(|each| each.is_public);
        // A compact file's name becomes its class's.
        let cannot_name_a_class = |name: &str| {
            name.starts_with(char::is_numeric) || PROFILE.syntax.keywords.split(' ').contains(&name)
        };
        let is_plain = |name: &&str| {
            !name.is_empty()
                && name.chars().all(is_in_word)
                && !(self.outline.is_compact && cannot_name_a_class(name))
        };
        let choices = [is_free.then(|| paths::stem(self.path.as_str())), Some(self.title())];
        choices.into_iter().flatten().find(is_plain).unwrap_or("Source")
    }

    /// Where `javac` wants the file.
    fn place(&self, notes: &mut Vec<String>) -> RelPath {
        let (path, package) = (self.path.as_str(), &self.outline.package);
        let is_free = !self.outline.types.iter().any(|each| each.is_public);
        let name = format!("{}.java", self.compiled_stem());
        if name != self.path.file_name() {
            let why = if is_free { "" } else { ", the name of its public class" };
            notes.push(format!("{} was compiled as {}{why}", shown(path), shown(&name)));
        }
        if !package.is_empty() && folders_above_package(path, package).is_none() {
            let (path, package) = (shown(path), shown(package));
            notes.push(format!(
                "{path} is not in the folder of its package {package}; a copy was compiled there"
            ));
        }
        RelPath::new(&join(&package.replace('.', "/"), &name)).unwrap_or_else(|| self.path.clone())
    }
}

fn qualify(package: &str, name: &str) -> String {
    if package.is_empty() { name.to_owned() } else { format!("{package}.{name}") }
}

/// For a file that lies in its package's folders, how many other folders are above those.
pub fn matches_its_package(path: &str, source: &str) -> Option<usize> {
    let package = source.contains("package").then(|| Outline::of(source).package)?;
    folders_above_package(path, &package).filter(|_| !package.is_empty())
}

fn folders_above_package(path: &str, package: &str) -> Option<usize> {
    let folders: Vec<&str> = paths::folder(path).split('/').collect();
    folders.strip_suffix(&package.split('.').collect::<Vec<_>>()[..]).map(<[_]>::len)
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
