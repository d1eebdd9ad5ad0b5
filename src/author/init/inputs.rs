//! Lists a folder's files, and tells inputs from outputs by their names.

use walkdir::{DirEntry, WalkDir};

use crate::prelude::*;
use crate::store::ResultsFolder;
use crate::unpack::kinds;
use crate::workspace::CONFIG_NAME;
use crate::{lang, paths};

/// The words that say what a file is.
const ROLE_WORDS: [(CaseFile, &str); 5] = [
    (CaseFile::Input, "in inp input inputs stdin"),
    (
        CaseFile::Output,
        "out output outputs stdout ans answer answers expected expect exp result results gold golden",
    ),
    (CaseFile::Args, "args argv arguments"),
    (CaseFile::Status, "rc exitcode"),
    (CaseFile::Stderr, "err stderr"),
];
/// These mean an output only as the one word of a name, as in `solution1.txt`.
pub const OUTPUT_NAMES: &str = "correct solution solutions sol soln";
/// Endings that say nothing of a file's part.
const DATA_ENDINGS: &str = "txt dat data csv";
const OTHER_ENDINGS: &str = "md rst tex htm html sh bat ps1 toml lock mk cmake log desc hint";
const OTHER_NAMES: &str =
    "readme notes license licence todo requirements cmakelists makefile handout statement";
const BUILT_FOLDERS: &str = "target build bin node_modules venv";
/// These mean students' work anywhere in a folder's name, and the next only at its end.
const DOWNLOAD_WORDS: &str = "submissions handins download downloads uploads";
const STUDENTS_FOLDERS: &str = "students class";
const TESTS_FOLDERS: &str = "test tests testcases cases suite suites";
const MOST_DEPTH: usize = 6;

/// What a file may be to a test.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum FileRole {
    Said(CaseFile),
    /// It may be an input, or data.
    Unsaid,
}

#[derive(Default)]
pub struct FolderFiles {
    /// Sorted. The folders that hold one test's own files are among them, but not what those hold.
    pub paths: Vec<String>,
    /// The folders that were not looked into.
    pub skipped: Vec<PathBuf>,
}

pub fn is_one_of(words: &str, word: &str) -> bool {
    words.split(' ').any(|each| each == word)
}

/// Leaves out the files and folders in `taken`.
pub fn list(folder: &Path, taken: &[PathBuf]) -> Result<FolderFiles> {
    let mut found = FolderFiles::default();
    let walk = WalkDir::new(folder).min_depth(1).max_depth(MOST_DEPTH).sort_by_file_name();
    let mut entries = walk.into_iter();
    while let Some(entry) = entries.next() {
        let entry: DirEntry = entry.map_err(in_file(folder))?;
        let (path, is_folder) = (entry.path(), entry.file_type().is_dir());
        let inside = path.strip_prefix(folder).ok().and_then(|it| RelPath::new(it.to_str()?));
        let name = entry.file_name().to_string_lossy();
        let is_wanted = || is_searched(path) || (entry.depth() > 1 && groups_tests(path));
        if is_folder && (!is_wanted() || taken.iter().any(|it| it == path)) {
            entries.skip_current_dir();
            found.skipped.push(path.to_owned());
        } else if taken.iter().any(|it| it == path) {
            found.skipped.push(path.to_owned());
        } else if is_folder && CaseFile::names_a_folder(path) {
            entries.skip_current_dir();
            found.paths.extend(inside.map(String::from));
        } else if path.is_file() && !name.starts_with('.') && kinds::clutter(&name, false).is_none()
        {
            found.paths.extend(inside.map(String::from));
        }
    }
    found.paths.sort();
    Ok(found)
}

/// It holds no tool's output, no students' work and no other course.
pub fn is_searched(folder: &Path) -> bool {
    let name = folder.file_name().unwrap_or_default().to_string_lossy();
    let has_results = |folder: &Path| ResultsFolder::is_in_use(folder);
    !(kinds::clutter(&name, true).is_some()
        || is_one_of(BUILT_FOLDERS, &name)
        || names_students(&name)
        || folder.join(CONFIG_NAME).exists()
        || has_results(folder)
        || (name == "results" && paths::entries(folder).any(|it| has_results(&it.path()))))
}

pub fn names_students(folder: &str) -> bool {
    let words = words(folder);
    words.iter().any(|word| is_one_of(DOWNLOAD_WORDS, word))
        || words.last().is_some_and(|word| is_one_of(STUDENTS_FOLDERS, word))
}

/// `tests/class/` and `tests/build/` are named after what they test.
fn groups_tests(folder: &Path) -> bool {
    let name = |path: &Path| path.file_name().unwrap_or_default().to_string_lossy().into_owned();
    let mut held = WalkDir::new(folder).into_iter().flatten().map(|it| name(it.path()));
    folder.parent().is_some_and(|it| is_one_of(TESTS_FOLDERS, &name(it).to_lowercase()))
        && (is_one_of(BUILT_FOLDERS, &name(folder)) || names_students(&name(folder)))
        && held.all(|it| !lang::is_code(&it) && !lang::is_built(&it))
}

/// Whether some file's name says that it is a test's input.
pub fn has_inputs(folder: &Path) -> Result<bool> {
    let is_given = |path: &String| matches!(role(path), Some(FileRole::Said(it)) if it.is_given());
    Ok(list(folder, &[])?.paths.iter().any(is_given))
}

/// The last word that says anything decides: `out-of-range.in`, `tests/expected/1.txt`.
pub fn role(path: &str) -> Option<FileRole> {
    let (name, ending) = (paths::file_name(path), paths::ending(path));
    let folder = [CaseFile::Files, CaseFile::Outputs].into_iter().find(|it| it.ending() == ending);
    if let Some(file) = folder.or(role_named(&ending)) {
        return Some(FileRole::Said(file));
    }
    if !may_be_of_a_test(path) {
        return None;
    }
    let own = words(name);
    let is_alone = own.iter().filter(|it| !is_number(it) && **it != ending).count() == 1;
    let mut said = own.iter().rev().filter_map(|word| role_named(word));
    let in_name = match own.iter().any(|word| word == "stderr") {
        true => Some(CaseFile::Stderr),
        false
            if is_alone
                && is_one_of(DATA_ENDINGS, &ending)
                && own.iter().any(|it| is_one_of(OUTPUT_NAMES, it)) =>
        {
            Some(CaseFile::Output)
        }
        // `input_no_args.txt` is an input, and `divide_err.txt` says nothing.
        false => (said.clone().find(|it| matches!(it, CaseFile::Input | CaseFile::Output)))
            .or_else(|| said.find(|it| is_alone || *it == CaseFile::Args)),
    };
    let in_folders = || words(paths::folder(path)).iter().rev().find_map(|word| role_named(word));
    (in_name.or_else(in_folders).map(FileRole::Said))
        .or(is_one_of(DATA_ENDINGS, &ending).then_some(FileRole::Unsaid))
}

/// Its name says what it is to a test.
pub fn is_said(path: &str) -> bool {
    matches!(role(path), Some(FileRole::Said(_)))
}

/// It is no code, document or archive.
pub fn may_be_of_a_test(path: &str) -> bool {
    !(lang::is_code(path)
        || lang::is_built(path)
        || kinds::is_document(path)
        || paths::without_archive_ending(path).is_some()
        || is_one_of(OTHER_ENDINGS, &paths::ending(path))
        || is_one_of(OTHER_NAMES, &paths::stem(path).to_lowercase()))
}

pub fn role_named(word: &str) -> Option<CaseFile> {
    ROLE_WORDS.iter().find(|(_, words)| is_one_of(words, word)).map(|(file, _)| *file)
}

/// Without the endings that say what it is: `a.in.txt` is `a`.
pub fn stem(mut path: &str) -> &str {
    while let Some((before, ending)) = path.rsplit_once('.') {
        let ending = ending.to_lowercase();
        let is_usual = is_one_of(DATA_ENDINGS, &ending) || CaseFile::names_a_folder(path.as_ref());
        if role_named(&ending).is_none() && !is_usual {
            break;
        }
        path = before;
    }
    path
}

/// In lower case, and numbers without their leading zeros.
pub fn words(text: &str) -> Vec<String> {
    let plain = |word: &str| word.parse::<u64>().map_or(word.to_lowercase(), |it| it.to_string());
    word_places(text).into_iter().map(|place| plain(&text[place])).collect()
}
