//! One Java source: what it declares and uses, and where `javac` wants it.

use std::borrow::Cow;
use std::cell::OnceCell;
use std::cmp::Reverse;

use super::names::mentions;
use super::outline::{Outline, Type};
use super::profile::PROFILE;
use crate::lang::lexer::is_in_word;
use crate::paths::{self, join};
use crate::prelude::*;

pub struct JavaFile<'a> {
    /// In the submission, or among the provided files.
    pub path: &'a RelPath,
    pub bytes: Arc<[u8]>,
    pub author: Author,
    pub outline: Outline,
    /// Found on first use, since most files belong to another problem.
    mentions: OnceCell<BTreeSet<String>>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Author {
    Student,
    Instructor,
    /// The student's, once copies of provided classes were taken out of it.
    Both,
}

impl<'a> JavaFile<'a> {
    pub fn new(path: &'a RelPath, bytes: Arc<[u8]>, author: Author) -> Self {
        let outline = Outline::of(&String::from_utf8_lossy(&bytes));
        Self { path, bytes, author, outline, mentions: OnceCell::new() }
    }

    pub fn text(&self) -> Cow<'_, str> {
        String::from_utf8_lossy(&self.bytes)
    }

    pub fn is_provided(&self) -> bool {
        self.author == Author::Instructor
    }

    pub fn mentions(&self) -> &BTreeSet<String> {
        self.mentions.get_or_init(|| mentions(&self.text()))
    }

    /// The type that the file is, or should be, named for.
    pub fn title(&self) -> &str {
        let stem = paths::without_copy_mark(paths::stem(self.path.as_str()));
        let rank = |each: &&Type| Reverse((each.is_public, each.name == stem, each.main.is_some()));
        self.outline.types.iter().min_by_key(rank).map_or(stem, |each| &each.name)
    }

    pub fn qualified(&self, name: &str) -> String {
        qualify(&self.outline.package, name)
    }

    /// A file too broken to declare anything still stands for its name, so that its errors show.
    pub fn declared(&self) -> Vec<String> {
        let types = self.outline.types.iter().map(|each| each.name.as_str());
        let names: BTreeSet<&str> = types.chain([self.title()]).collect();
        names.into_iter().map(|name| self.qualified(name)).collect()
    }

    /// Every qualified name that this file could be referring to.
    pub fn references(&self) -> Vec<String> {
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
    pub fn compiled_stem(&self) -> &str {
        let is_free = !self.outline.types.iter().any(|each| each.is_public);
        // A compact file's name becomes its class's.
        let cannot_name_a_class =
            |name: &str| name.starts_with(char::is_numeric) || PROFILE.syntax.is_keyword(name);
        let is_plain = |name: &&str| {
            !name.is_empty()
                && name.chars().all(is_in_word)
                && !(self.outline.is_compact && cannot_name_a_class(name))
        };
        // Its own name may be that of the provided class that was taken out of it.
        let is_free = is_free && self.author != Author::Both;
        let choices = [is_free.then(|| paths::stem(self.path.as_str())), Some(self.title())];
        choices.into_iter().flatten().find(is_plain).unwrap_or("Source")
    }

    /// Where `javac` wants the file.
    pub fn place(&self, notes: &mut Vec<String>) -> RelPath {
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

pub fn qualify(package: &str, name: &str) -> String {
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
