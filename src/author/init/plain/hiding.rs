//! Hides the tests whose names say that students are not to see them.

use toml_edit::value;

use super::pairing::PairedTest;
use crate::author::init::exercise::Exercise;
use crate::author::init::inputs::{is_one_of, words};
use crate::author::init::settings::subtable;
use crate::paths;
use crate::prelude::*;

const HIDDEN_WORDS: &str = "hidden secret private";

/// `name_of` gives the name that a test's case will have.
pub fn hide(
    exercise: &mut Exercise,
    tests: &[PairedTest],
    name_of: impl Fn(&PairedTest) -> String,
) {
    let says_so = |path: &str| words(path).iter().any(|word| is_one_of(HIDDEN_WORDS, word));
    let (hidden, shown): (Vec<_>, Vec<_>) = tests.iter().partition(|test| says_so(test.path()));
    // A word that every test has may be the exercise's subject, unless it is a folder's whole name.
    let is_filed = |test: &PairedTest| {
        paths::folder(test.path()).split('/').any(|it| is_one_of(HIDDEN_WORDS, &it.to_lowercase()))
    };
    if hidden.is_empty() || (shown.is_empty() && !tests.iter().all(is_filed)) {
        return;
    }
    let pattern =
        |name: String| match word_places(&name).into_iter().find(|it| says_so(&name[it.clone()])) {
            _ if shown.is_empty() => "*".to_owned(),
            // So that a test that is put beside them is hidden too.
            Some(word) => format!("{}*", &name[..word.end]),
            None => name,
        };
    for pattern in hidden.iter().map(|test| pattern(name_of(test))).unique() {
        subtable(&mut exercise.settings, "cases", &pattern).insert("hidden", value(true));
    }
    exercise.notes.push(format!(
        "Going by its name, {} is hidden from students{}; `cases` sets this.",
        hidden[0].path(),
        if hidden.len() > 1 { format!(", with {} more", hidden.len() - 1) } else { String::new() }
    ));
}
