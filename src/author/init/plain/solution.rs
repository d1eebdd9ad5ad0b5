//! Finds the instructor's programs, and chooses an exercise's solution among them.

use super::portions::{Portion, SOLUTION_WORDS, labels_of};
use crate::author::init::inputs::{FolderFiles, is_one_of, words};
use crate::intake::{self, Located, Wanted};
use crate::lang::{self, Libraries, ProvidedContext};
use crate::paths;
use crate::prelude::*;

const STARTER_WORDS: &str = "starter skeleton template stub handout";
/// A larger file is a test or data, and no part of a program.
const MOST_BYTES: u64 = 1 << 20;

/// All the code in a folder.
pub struct FolderCode {
    submission: Submission,
    /// The files in which a program starts.
    pub entries: Vec<String>,
}

pub struct PlainSolution {
    pub program: Program,
    /// By their paths in the folder.
    pub files: FileSet,
    /// It is what students start from, so it only says what the program is called.
    pub is_starter: bool,
}

impl FolderCode {
    pub fn of(folder: &Path, listed: &FolderFiles) -> Result<Self> {
        // Beside loose sources, an archive is students' work or a handout.
        let has_sources = listed.paths.iter().any(|path| lang::is_source(path));
        let is_no_code = |path: &&String| match paths::without_archive_ending(path) {
            Some(_) => has_sources || !says(SOLUTION_WORDS, path),
            None => folder.join(path).metadata().is_ok_and(|it| it.len() > MOST_BYTES),
        };
        let ignored = listed.paths.iter().filter(is_no_code).map(|path| folder.join(path));
        let ignored = ignored.chain(listed.skipped.iter().cloned()).collect_vec();
        let mut submission = intake::load_one(folder, &ignored)?;
        if folder.join(&submission.wrapper).is_dir() {
            let wrapper = std::mem::take(&mut submission.wrapper);
            let as_on_disk = |(path, bytes): (RelPath, _)| {
                Some((RelPath::new(&paths::join(&wrapper, path.as_str()))?, bytes))
            };
            submission.files = submission.files.into_iter().filter_map(as_on_disk).collect();
        }
        let sources = submission.files.iter().filter(|(path, _)| lang::is_source(path.as_str()));
        let by_folder = sources.map(|(path, bytes)| {
            (paths::folder(path.as_str()).to_owned(), (path.clone(), bytes.clone()))
        });
        let entries =
            grouped(by_folder).into_values().flat_map(|it| entries(&FileSet::from_iter(it)));
        Ok(Self { entries: entries.collect(), submission })
    }

    pub fn sources(&self) -> impl Iterator<Item = &str> {
        self.submission.files.keys().map(RelPath::as_str).filter(|path| lang::is_source(path))
    }

    /// The error says why no program could be chosen.
    pub fn solution(
        &self,
        portion: &Portion,
        main: Option<&str>,
    ) -> Result<Option<PlainSolution>, String> {
        let is_alone = portion.labels.is_empty();
        if self.sources().next().is_none() || (!is_alone && portion.entries.is_empty()) {
            return Ok(None);
        }
        let main = main.map(lang::without_extension);
        let mut entries = portion.entries.iter().map(String::as_str).collect_vec();
        entries.retain(|entry| main.is_none_or(|main| is_called(entry, main)));
        let likeliest = entries.iter().max_set_by_key(|it| {
            (!says(STARTER_WORDS, it), says(SOLUTION_WORDS, it), !it.contains('/'))
        });
        let chosen = match likeliest[..] {
            [entry] => self.locate(portion.folder_of(entry), Some(entry), main),
            _ => None,
        };
        let whole = || is_alone.then(|| self.locate("", None, main)).flatten();
        let Some(program) = chosen.or_else(whole) else {
            let sources = if is_alone { listed(self.sources()) } else { listed(entries) };
            let what = main.map_or("with a main".to_owned(), |main| format!("named {main}"));
            return Err(format!("there is not exactly one program {what} in {sources}"));
        };
        let paths = program.files.keys().map(|path| program.original(path));
        let files =
            paths.filter_map(|path| Some((path.clone(), self.submission.files.get(path)?.clone())));
        let is_starter = main.is_none()
            && program.sources.iter().all(|it| says(STARTER_WORDS, paths::folder(it.as_str())));
        Ok(Some(PlainSolution { files: files.collect(), is_starter, program }))
    }

    fn locate(&self, folder: &str, entry: Option<&str>, main: Option<&str>) -> Option<Program> {
        let mut submission = self.submission.clone();
        let is_rival = |path: &str| {
            entry.is_some_and(|it| says(STARTER_WORDS, path) && !says(STARTER_WORDS, it))
        };
        submission.files.retain(|path, _| {
            paths::is_within(path.as_str(), folder) && !is_rival(paths::folder(path.as_str()))
        });
        submission.chosen_mains.extend(entry.map(|entry| (String::new(), entry.to_owned())));
        let none = Libraries::new(FileSet::new());
        let wanted = Wanted { only_problem: main.is_none(), ..Wanted::alone("", main, &none) };
        let Located::Found { program, .. } = intake::locate(&submission, wanted) else {
            return None;
        };
        Some(*program)
    }

    /// The file or folder that holds `solution` and no other program. It is never the course's own
    /// folder, which would take in students' work.
    pub fn place_of(
        &self,
        solution: &PlainSolution,
        folder: &Path,
        is_root: bool,
        classes: &[String],
    ) -> Option<String> {
        let own = solution.files.keys().map(RelPath::as_str).collect_vec();
        if !own.iter().all(|path| folder.join(path).is_file()) {
            return None;
        }
        let holds_no_other = |home: &&str| {
            let mut others = self.entries.iter().filter(|it| !own.contains(&&***it)).chain(classes);
            !others.any(|it| paths::is_within(it, home))
        };
        let (inner, top) = (common_folder(&own), own.first()?.split_once('/').map(|it| it.0));
        let top = top.filter(|top| !inner.is_empty() && labels_of(top).is_empty());
        let home = top.filter(holds_no_other);
        let fallback = || match own[..] {
            // A program called `main` goes by its folder's name.
            [only] if inner.is_empty() || !labels_of(paths::stem(only)).is_empty() => Some(only),
            [only] => Some(inner).filter(holds_no_other).or(Some(only)),
            _ => Some(inner).filter(|it| !(is_root && it.is_empty())).filter(holds_no_other),
        };
        home.or_else(fallback).map(str::to_owned)
    }
}

impl PlainSolution {
    pub fn entry(&self) -> &str {
        self.program.sources.first().map_or("", RelPath::as_str)
    }

    pub fn main(&self) -> Option<String> {
        lang::with_id(self.program.language).main_of(&self.program)
    }

    /// The quoted texts in its code that could be paths.
    pub fn quoted_paths(&self) -> Vec<String> {
        let texts = self.program.texts().map(|(_, bytes)| decode_lines(bytes)).collect_vec();
        let lines = texts.iter().flat_map(|text| text.lines()).filter(|it| !it.starts_with('#'));
        let pieces = lines.flat_map(|line| line.split(['"', '\'']).skip(1).step_by(2));
        let is_a_path = |piece: &&str| {
            piece.chars().all(|c| c.is_alphanumeric() || "._-/\\ ".contains(c))
                && piece.trim() == *piece
        };
        pieces.filter(is_a_path).filter_map(RelPath::new).map(String::from).unique().collect()
    }
}

pub fn is_called(entry: &str, main: &str) -> bool {
    let (name, main) = (paths::stem(entry), lang::without_extension(main));
    lang::of_source(entry).is_some_and(|language| language.is_called(name, main))
}

fn says(list: &str, path: &str) -> bool {
    words(path).iter().any(|word| is_one_of(list, word))
}

/// The deepest folder that holds all of `paths`.
pub fn common_folder<'p>(paths: &[&'p str]) -> &'p str {
    let mut folder = paths.first().map_or("", |first| paths::folder(first));
    while !paths.iter().all(|path| paths::is_within(path, folder)) {
        folder = paths::folder(folder);
    }
    folder
}

fn entries(files: &FileSet) -> Vec<String> {
    let none = Libraries::new(FileSet::new());
    let candidates = lang::languages()
        .flat_map(|it| it.survey(files, &none, ProvidedContext::NOTHING).candidates());
    let mains = candidates.filter(|it| it.has_main && !it.is_test);
    mains.map(|it| it.path.to_string()).unique().collect()
}
