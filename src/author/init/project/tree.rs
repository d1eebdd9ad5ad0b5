//! The files of a folder, and which of its folders hold a starter, a solution or an autograder.

use walkdir::{DirEntry, WalkDir};

use crate::author::init::inputs;
use crate::author::init::plain::without_solution;
use crate::config::AUTOGRADER;
use crate::lang::{self, ProjectRules};
use crate::paths;
use crate::prelude::*;
use crate::unpack::kinds;

const MOST_DEPTH: usize = 16;
pub const VENDOR: &str = "vendor";

const SOLUTION_WORDS: [&str; 7] =
    ["solution", "solutions", "soln", "sol", "solved", "reference", "answer"];
const NO_SOLUTION_WORDS: [&str; 9] = [
    "wrong",
    "incorrect",
    "incomplete",
    "partial",
    "bad",
    "buggy",
    "broken",
    "student",
    "students",
];
const STARTER_WORDS: [&str; 6] = ["starter", "skeleton", "template", "handout", "stub", "scaffold"];
const FILLER_WORDS: [&str; 8] =
    ["code", "files", "model", "sample", "official", "instructor", "staff", "student"];
const AUTOGRADER_WORDS: [&str; 6] =
    ["src", "source", "autograder", "grader", "gradescope", "grading"];
const TEST_WORDS: [&str; 8] =
    ["test", "tests", "testing", "spec", "specs", "junit", "unittest", "unittests"];

pub struct ProjectTree {
    pub folder: PathBuf,
    /// Of its files, without what tools and students left there.
    pub paths: Vec<String>,
    /// The folder itself comes first.
    pub parts: Vec<ProjectPart>,
}

/// A folder that may be a project, or some of one.
#[derive(PartialEq, Eq)]
pub struct ProjectPart {
    pub folder: String,
    pub kind: PartKind,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum PartKind {
    Whole,
    Autograder,
    Starter,
    Solution,
}

impl ProjectTree {
    pub fn of(folder: &Path) -> Self {
        let inside =
            |entry: &DirEntry| RelPath::new(entry.path().strip_prefix(folder).ok()?.to_str()?);
        let is_searched = |entry: &DirEntry| {
            entry.depth() == 0
                || inside(entry).is_some_and(|path| is_searched(entry, path.as_str()))
        };
        let walk =
            WalkDir::new(folder).follow_links(true).max_depth(MOST_DEPTH).sort_by_file_name();
        // What cannot be read is reported if the settings come to name it.
        let entries = walk.into_iter().filter_entry(is_searched).flatten();
        let files = entries.filter(|entry| entry.file_type().is_file());
        let paths = files.filter_map(|entry| inside(&entry)).map(String::from).collect_vec();
        let mut tree = Self { folder: folder.to_owned(), paths, parts: Vec::new() };
        tree.parts = tree.find_parts();
        tree
    }

    fn find_parts(&self) -> Vec<ProjectPart> {
        let has_script = |folder: &str| self.has(&paths::join(folder, AUTOGRADER));
        let part = |folder: String, kind| ProjectPart { folder, kind };
        let own = if has_script("") { PartKind::Autograder } else { PartKind::Whole };
        let mut parts = vec![part(String::new(), own)];
        let mut inner = self.folders_in("");
        inner.retain(|it| {
            own == PartKind::Whole && has_script(it) && has_word(it, &AUTOGRADER_WORDS)
        });
        parts.extend(inner.into_iter().take(1).map(|it| part(it, PartKind::Autograder)));
        let folders = parts.iter().flat_map(|it| self.folders_in(&it.folder)).collect_vec();
        let (named, others): (Vec<_>, Vec<_>) =
            folders.iter().partition(|it| kind_of(it).is_some());
        let testings = lang::languages().filter_map(|it| it.unit_testing());
        let build_files = testings.flat_map(|it| it.projects().build_files).collect_vec();
        // `hw1-solution` is one exercise of several, unless nothing beside it is another's.
        let is_another = |folder: &&String| {
            has_script(folder) && parts.iter().all(|part| part.folder != **folder)
                || build_files.iter().any(|(name, _)| self.has(&paths::join(folder, name)))
        };
        let labels = named.iter().map(|it| label_of(it)).filter(|it| !it.is_empty());
        let is_one_exercise = labels.dedup().count() <= 1 && !others.iter().any(is_another);
        let named = named.into_iter().filter(|it| is_one_exercise || label_of(it).is_empty());
        parts.extend(named.filter_map(|folder| Some(part(folder.clone(), kind_of(folder)?))));
        parts
    }

    fn folders_in(&self, folder: &str) -> Vec<String> {
        let tops = self.within(folder).filter_map(|it| paths::below(it, folder).split_once('/'));
        tops.map(|(top, _)| paths::join(folder, top)).dedup().collect()
    }

    pub fn has(&self, path: &str) -> bool {
        self.paths.iter().any(|it| it == path)
    }

    /// The file at `place`, or the files below it.
    pub fn within<'a>(&'a self, place: &str) -> impl Iterator<Item = &'a str> + Clone {
        self.paths.iter().map(String::as_str).filter(move |it| is_at(it, place))
    }

    pub fn text(&self, path: &str) -> Result<String> {
        Ok(decode_lines(&read_file(&self.folder.join(path))?))
    }

    pub fn autograder(&self) -> Option<&ProjectPart> {
        self.parts.iter().find(|part| part.kind == PartKind::Autograder)
    }

    /// Its files that no other part has.
    pub fn files_of<'a>(&'a self, part: &ProjectPart) -> impl Iterator<Item = &'a str> + Clone {
        let is_inner = |it: &&ProjectPart| it.folder.len() > part.folder.len();
        let inner = self.parts.iter().filter(is_inner).collect_vec();
        self.within(&part.folder)
            .filter(move |path| !inner.iter().any(|it| is_at(path, &it.folder)))
    }

    /// Each one's path, and the name of the kind of project.
    pub fn build_files(
        &self,
        part: &ProjectPart,
        rules: &ProjectRules,
    ) -> Vec<(String, &'static str)> {
        let all =
            rules.build_files.iter().map(|(name, kind)| (paths::join(&part.folder, name), *kind));
        all.filter(|(path, _)| self.has(path)).collect()
    }
}

fn is_searched(entry: &DirEntry, path: &str) -> bool {
    let (name, is_folder) = (paths::file_name(path), entry.file_type().is_dir());
    // A package may have any name.
    let is_a_package = paths::folder(path).split('/').any(|it| it == "src" || is_a_test_folder(it));
    let is_apart =
        is_folder && (name == VENDOR || !(is_a_package || inputs::is_searched(entry.path())));
    !name.starts_with('.') && kinds::clutter(name, is_folder).is_none() && !is_apart
}

fn kind_of(folder: &str) -> Option<PartKind> {
    let name = paths::file_name(folder);
    let starter = has_word(name, &STARTER_WORDS).then_some(PartKind::Starter);
    is_a_solution_name(name).then_some(PartKind::Solution).or(starter)
}

/// What a folder's name says beyond its kind.
fn label_of(folder: &str) -> String {
    let general = [&SOLUTION_WORDS[..], &STARTER_WORDS, &FILLER_WORDS].concat();
    words_of(paths::file_name(folder)).filter(|word| !has_word(word, &general)).join("-")
}

/// Whether `path` is `place`, or lies below it.
pub fn is_at(path: &str, place: &str) -> bool {
    path == place || paths::is_within(path, place)
}

fn has_word(name: &str, words: &[&str]) -> bool {
    words_of(name).any(|word| words.contains(&word.to_lowercase().as_str()))
}

pub fn is_a_solution_name(name: &str) -> bool {
    has_word(name, &SOLUTION_WORDS) && !has_word(name, &NO_SOLUTION_WORDS)
}

pub fn is_a_test_folder(name: &str) -> bool {
    has_word(name, &TEST_WORDS)
}

/// The name of the file that `name` would be a finished version of: `RefStack`, `stack_solution`.
pub fn without_solution_mark(name: &str) -> Option<String> {
    let (stem, ending) = name.rsplit_once('.').filter(|_| lang::is_source(name))?;
    let rest = Some(without_solution(stem)).filter(|rest| !rest.is_empty() && rest != stem)?;
    Some(format!("{rest}.{ending}"))
}
