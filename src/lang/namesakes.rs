//! Files that go by their names, as modules and headers do, and which of several counts.

use super::profile::Profile;
use super::provided::{Provided, is_edited};
use super::survey::{Clash, Replaced, same_text};
use crate::paths;
use crate::prelude::*;

/// A submission's copies of provided sources, told by their file names.
pub fn copies_of_provided<'a>(
    profile: &Profile,
    files: &'a FileSet,
    provided: &'a Provided,
) -> Vec<Replaced<'a>> {
    let copy = |(path, bytes): (&'a RelPath, &Arc<[u8]>)| {
        let namesakes = provided.files.iter().filter(|(by, _)| by.file_name() == path.file_name());
        let (by, original) = namesakes.max_by_key(|(by, _)| shared_end(by, path))?;
        let text = String::from_utf8_lossy(bytes).into_owned();
        let is_edited = is_edited(&text, &String::from_utf8_lossy(original));
        Some(Replaced { path, by, part: None, text, is_edited })
    };
    files.iter().filter(|(path, _)| profile.is_source(path.as_str())).filter_map(copy).collect()
}

fn shared_end(a: &RelPath, b: &RelPath) -> usize {
    a.as_str().rsplit('/').zip(b.as_str().rsplit('/')).take_while(|(a, b)| a == b).count()
}

/// Of the files that could each serve as `name`, the one fewest folders away from `folder`. Those
/// that are as near must be copies of it. With no folder to go by, all of them must.
pub fn nearest<'a>(
    name: &str,
    rivals: impl IntoIterator<Item = &'a RelPath>,
    folder: Option<&str>,
    files: &FileSet,
) -> Result<Option<&'a RelPath>, Clash> {
    let distance = |path: &&RelPath| {
        folder.map_or(0, |folder| steps_between(folder, paths::folder(path.as_str())))
    };
    let mut nearest = rivals.into_iter().min_set_by_key(distance);
    nearest.sort_by_key(|path| (path.as_str().matches('/').count(), path.as_str().len()));
    match nearest.iter().all(|path| same_text(&files[*path], &files[nearest[0]])) {
        true => Ok(nearest.first().copied()),
        false => {
            Err(Clash { name: name.to_owned(), paths: nearest.into_iter().cloned().collect() })
        }
    }
}

fn steps_between(from: &str, to: &str) -> usize {
    let [from, to] = [from, to].map(|it| it.split('/').filter(|it| !it.is_empty()).collect_vec());
    let shared = from.iter().zip(&to).take_while(|(a, b)| a == b).count();
    from.len() + to.len() - 2 * shared
}

/// Whether a file's `name` is the `main` that a course asks for, however its words are joined:
/// `bank_account` is `BankAccount`.
pub fn is_same_name(name: &str, main: &str) -> bool {
    let letters = |text: &str| text.replace(['_', '-', ' '], "").to_lowercase();
    letters(name) == letters(main)
}

/// By its name or its folder's.
pub fn is_a_test(path: &RelPath) -> bool {
    words_of(path.as_str()).any(|word| ["test", "tests", "spec"].contains(&&*word.to_lowercase()))
}
