//! Compiles a source once for all the programs that have it, such as a student's helper class.
//!
//! Its classes are taken from an earlier compile only if nothing that it names can differ, and are
//! kept only if the program is seen to use them. In any doubt, and on any error, all is compiled.

use std::collections::VecDeque;
use std::sync::Mutex;

use super::class_file::ClassFile;
use super::outline::Outline;
use super::profile::PROFILE;
use crate::lang::lexer::Token::Word;
use crate::paths;
use crate::prelude::*;
use crate::threads::lock;

/// A student's programs are compiled close together, among those of the other jobs.
const MOST_KEPT: usize = 64;

#[derive(Default)]
pub struct RecentCompiles(Mutex<VecDeque<Arc<PastCompile>>>);

struct PastCompile {
    libraries: Digest,
    sources: FileSet,
    classes: FileSet,
}

/// By source, the classes that it compiled to.
pub struct SharedFiles(BTreeMap<RelPath, FileSet>);

impl RecentCompiles {
    pub fn keep(&self, libraries: Digest, sources: &FileSet, classes: &FileSet) {
        let (sources, classes) = (sources.clone(), classes.clone());
        let mut recent = lock(&self.0);
        recent.push_back(Arc::new(PastCompile { libraries, sources, classes }));
        if recent.len() > MOST_KEPT {
            recent.pop_front();
        }
    }

    /// From the compile that has most in common with `sources`.
    pub fn shared_with(&self, libraries: Digest, sources: &FileSet) -> Option<SharedFiles> {
        let common = |past: &PastCompile| {
            let same =
                sources.iter().filter(|(path, bytes)| past.sources.get(*path) == Some(bytes));
            same.map(|(_, bytes)| bytes.len()).sum::<usize>()
        };
        let recent =
            lock(&self.0).iter().filter(|it| it.libraries == libraries).cloned().collect_vec();
        let past = recent.iter().max_by_key(|past| common(past)).filter(|past| common(past) > 0)?;
        Some(past.shared_with(sources)).filter(|shared| !shared.0.is_empty())
    }
}

impl PastCompile {
    fn shared_with(&self, sources: &FileSet) -> SharedFiles {
        // An import of a whole package compiles only where that has some source.
        let folders = |files: &FileSet| -> BTreeSet<String> {
            files.keys().map(|path| paths::folder(path.as_str()).to_owned()).collect()
        };
        if folders(sources) != folders(&self.sources) {
            return SharedFiles(BTreeMap::new());
        }
        let (mut candidates, mut differing) = (Vec::new(), HashSet::new());
        let only_earlier = self.sources.iter().filter(|(path, it)| sources.get(*path) != Some(it));
        for (path, bytes) in sources.iter().chain(only_earlier) {
            let (text, stem) = (String::from_utf8_lossy(bytes), paths::stem(path.as_str()));
            let declared = Outline::of(&text).types.into_iter().map(|it| it.name).collect_vec();
            let is_same = self.sources.get(path) == sources.get(path);
            let classes = if is_same { self.classes_of(path) } else { FileSet::new() };
            // Other types could be found as classes, where they could not be as sources.
            if declared == [stem] && !classes.is_empty() && !text.contains("\\u") {
                candidates.push((path, named_by(&text, &classes), classes));
            } else {
                differing.extend(declared.into_iter().chain([stem.to_owned()]));
            }
        }
        while let Some(at) =
            candidates.iter().position(|(_, names, _)| !names.is_disjoint(&differing))
        {
            differing.insert(paths::stem(candidates.swap_remove(at).0.as_str()).to_owned());
        }
        SharedFiles(
            candidates.into_iter().map(|(path, _, classes)| (path.clone(), classes)).collect(),
        )
    }

    fn classes_of(&self, source: &RelPath) -> FileSet {
        let is_its = |(path, bytes): &(&RelPath, &Arc<[u8]>)| {
            paths::folder(path.as_str()) == paths::folder(source.as_str())
                && ClassFile::parse(bytes)
                    .is_some_and(|it| it.source_file() == Some(source.file_name()))
        };
        self.classes
            .iter()
            .filter(is_its)
            .map(|(path, bytes)| (path.clone(), bytes.clone()))
            .collect()
    }
}

impl SharedFiles {
    pub fn count(&self) -> usize {
        self.0.len()
    }

    pub fn has(&self, source: &RelPath) -> bool {
        self.0.contains_key(source)
    }

    pub fn classes(&self) -> FileSet {
        self.0.values().flat_map(Clone::clone).collect()
    }

    /// With the classes that were compiled beside them, if `javac` would have come to every one.
    pub fn joined_with(mut self, mut classes: FileSet, roots: &[RelPath]) -> Option<FileSet> {
        let mut used = mentioned_by(&classes);
        while !self.0.is_empty() {
            let is_used = |source: &&RelPath| {
                roots.contains(source) || used.contains(source.as_str().trim_end_matches(".java"))
            };
            let next = self.0.keys().find(is_used)?.clone();
            let its_classes = self.0.remove(&next)?;
            used.extend(mentioned_by(&its_classes));
            classes.extend(its_classes);
        }
        Some(classes)
    }
}

/// Its words, and the simple names of the classes that it came to use.
fn named_by(source: &str, classes: &FileSet) -> HashSet<String> {
    let tokens = PROFILE.syntax.tokens(source).into_iter();
    let words = tokens.filter_map(|token| if let Word(word) = token { Some(word) } else { None });
    let used = mentioned_by(classes);
    let outermost = used.iter().filter_map(|class| paths::file_name(class).split('$').next());
    words.chain(outermost).map(str::to_owned).collect()
}

/// As in `shapes/Circle`.
fn mentioned_by(classes: &FileSet) -> HashSet<String> {
    let parsed = classes.values().filter_map(|bytes| ClassFile::parse(bytes)).collect_vec();
    parsed.iter().flat_map(ClassFile::mentions).map(str::to_owned).collect()
}
