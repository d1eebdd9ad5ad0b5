//! One problem's code, as found in a submission.

use std::collections::{BTreeMap, BTreeSet};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::digest::Digest;
use super::files::{FileSet, RelPath, digest_files};
use super::outside::OutsideCause;
use super::submission::Explanation;

/// The sources of one problem, laid out ready to compile.
#[derive(Debug, Clone)]
pub struct Program {
    /// The id of its language.
    pub language: &'static str,
    pub entry: EntryPoint,
    pub files: FileSet,
    /// For each file that was moved or renamed, its path in the submission.
    pub original_paths: BTreeMap<RelPath, RelPath>,
    /// The source files that make up the program, by their paths in the submission, entry first.
    /// Provided code is not among them.
    pub sources: Vec<RelPath>,
    /// Those of `files` that are the instructor's.
    pub provided: BTreeSet<RelPath>,
    /// Those of `provided` whose text no message may show.
    pub hidden: BTreeSet<RelPath>,
    /// Those of `provided` that belong to the unit tests.
    pub tests: BTreeSet<RelPath>,
    /// The submission's sources that neither it nor another problem uses.
    pub spare: BTreeSet<RelPath>,
    /// The entries, in other languages, that it won over.
    pub passed_over: Vec<RelPath>,
}

impl Program {
    /// With no files yet.
    pub fn new(language: &'static str, entry: EntryPoint) -> Self {
        let (files, original_paths, sources, provided, hidden, tests, spare) = Default::default();
        let passed_over = Vec::new();
        Self {
            language,
            entry,
            files,
            original_paths,
            sources,
            provided,
            hidden,
            tests,
            spare,
            passed_over,
        }
    }

    /// A checker's is part of its suite's digest, which saved results hold.
    pub fn digest(&self) -> Digest {
        let hash = Digest::builder("program").field(&self.entry.0).value(&self.original_paths);
        let hash = hash.field(digest_files(&self.files));
        match self.provided.is_empty() {
            true => hash.finish(),
            false => hash.value(&self.provided).value(&self.hidden).finish(),
        }
    }

    /// The name that the student gave one of [`Program::files`].
    pub fn original<'a>(&'a self, path: &'a RelPath) -> &'a RelPath {
        self.original_paths.get(path).unwrap_or(path)
    }

    /// `path` is among the problem's provided files, whose folders may differ when they are built.
    pub fn uses_provided(&self, path: &RelPath) -> bool {
        self.provided.iter().any(|place| place.file_name() == path.file_name())
    }

    /// Each source's text, under the name that the student gave it, entry first.
    pub fn texts(&self) -> impl Iterator<Item = (&RelPath, &[u8])> {
        self.sources.iter().map(|own| (own, &*self.files[self.compiled_as(own)]))
    }

    pub fn compiled_as<'a>(&'a self, own: &'a RelPath) -> &'a RelPath {
        self.original_paths.iter().find(|(_, from)| *from == own).map_or(own, |(to, _)| to)
    }
}

/// Where a program starts, in a form that only its own language reads.
#[derive(Debug, Clone)]
pub struct EntryPoint(String);

impl EntryPoint {
    pub fn new(start: &impl Serialize) -> Self {
        Self(serde_json::to_string(start).expect("an entry point is plain data"))
    }

    pub fn read<T: DeserializeOwned>(&self) -> T {
        serde_json::from_str(&self.0).expect("a language reads only what it wrote")
    }
}

pub type Build<T> = Result<T, BuildFailure>;

#[derive(Debug, Clone, Serialize, Deserialize, thiserror::Error)]
pub enum BuildFailure {
    /// The compiler's message, with the student's own file names, or the limit that it reached;
    /// and what might explain it, other than the student's code.
    #[error("{0}")]
    Rejected(String, Vec<OutsideCause>),
    /// Not the student's fault as far as we can tell, such as a library that we lack.
    #[error("{0}")]
    NeedsAttention(Explanation),
}
