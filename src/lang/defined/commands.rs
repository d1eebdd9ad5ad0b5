//! The words of `build` and `run`, and what stands for what in them.

use std::ffi::OsString;

use super::keys::{BUILD, ENV, RUN};
use crate::lang::disk::as_argument;
use crate::lang::settings::SettingMistake;
use crate::paths;
use crate::prelude::*;

const SOURCES: &str = "sources";
const MEMORY: &str = "memory";
const NAMES: [&str; 6] = ["entry", SOURCES, "name", "folder", "program", MEMORY];

/// What `{program}` is called in the folder.
pub const PROGRAM: &str = "program";

const SHELL_WORDS: [&str; 8] = ["&&", "||", "|", ";", ">", "<", ">>", "2>&1"];

pub struct Placeholders<'a> {
    pub entry: &'a RelPath,
    pub sources: &'a [RelPath],
    /// Holds the sources, and what the build left.
    pub folder: &'a Path,
    pub memory_mib: u64,
}

impl Placeholders<'_> {
    pub fn words(&self, written: &[String]) -> Vec<OsString> {
        let filled = |word: &String| match pieces(word).collect_vec()[..] {
            [WordPart::Placeholder(SOURCES)] => self.sources.iter().map(as_argument).collect(),
            _ => vec![self.word(word)],
        };
        written.iter().flat_map(filled).collect()
    }

    /// The `PATH`, and then those that are `written` as NAME=VALUE.
    pub fn variables(&self, path: &OsString, written: &[String]) -> Vec<(String, OsString)> {
        let own = written.iter().filter_map(|it| it.split_once('='));
        let own = own.map(|(name, value)| (name.to_owned(), self.word(value)));
        [("PATH".to_owned(), path.clone())].into_iter().chain(own).collect()
    }

    /// In one pass, so that a placeholder in a student's file name stays text.
    pub fn word(&self, written: &str) -> OsString {
        let entry = self.entry;
        let filled = |piece| match piece {
            WordPart::Text(text) => OsString::from(text),
            WordPart::Placeholder("name") => {
                paths::stem(entry.as_str()).trim_start_matches(['-', '+', '@']).into()
            }
            WordPart::Placeholder("folder") => self.folder.into(),
            WordPart::Placeholder("program") => self.folder.join(PROGRAM).into(),
            WordPart::Placeholder(MEMORY) => self.memory_mib.to_string().into(),
            WordPart::Placeholder(_) => as_argument(entry),
        };
        pieces(written).map(filled).collect()
    }
}

#[derive(Clone, Copy)]
enum WordPart<'a> {
    Text(&'a str),
    Placeholder(&'a str),
}

/// Braces around anything but a word in lower case are text.
fn pieces(mut rest: &str) -> impl Iterator<Item = WordPart<'_>> {
    std::iter::from_fn(move || {
        let first = rest.chars().next()?;
        let is_a_word =
            |name: &str| name.len() > 1 && name.bytes().all(|it| it.is_ascii_lowercase());
        let named = rest.strip_prefix('{').and_then(|inside| inside.split_once('}'));
        let piece;
        (piece, rest) = match named.filter(|(name, _)| is_a_word(name)) {
            Some((name, after)) => (WordPart::Placeholder(name), after),
            None => (WordPart::Text(&rest[..first.len_utf8()]), &rest[first.len_utf8()..]),
        };
        Some(piece)
    })
}

pub fn placeholders_in(word: &str) -> impl Iterator<Item = &str> {
    pieces(word).filter_map(|piece| match piece {
        WordPart::Placeholder(name) => Some(name),
        WordPart::Text(_) => None,
    })
}

pub fn check(settings: &LanguageSettings) -> Result<(), SettingMistake> {
    let (run, build) = (settings.words(RUN), settings.words(BUILD));
    if run.is_empty() {
        let cause =
            "`run` must be the command that runs a program, such as [\"perl\", \"{entry}\"]";
        return Err((RUN, cause.into()));
    }
    for key in [RUN, BUILD] {
        check_command(settings.words(key), &NAMES).map_err(|why| (key, why))?;
    }
    let uses = |words: &[String], wanted: &dyn Fn(&str) -> bool| {
        words.iter().flat_map(|word| placeholders_in(word)).any(wanted)
    };
    if build.is_empty() && uses(run, &|name| name == PROGRAM) {
        return Err((RUN, "nothing makes {program}; add a `build`, or run {entry}".into()));
    }
    if build.is_empty() && !uses(run, &|name| name != MEMORY) {
        return Err((RUN, "`run` does not name the student's program; add \"{entry}\"".into()));
    }
    check_variables(settings.words(ENV), &NAMES).map_err(|why| (ENV, why))
}

/// `names` are the placeholders that it may have.
pub fn check_command(words: &[String], names: &[&str]) -> Result<(), String> {
    words.iter().try_for_each(|it| check_word(it, names))?;
    let Some(first) = words.first().filter(|it| it.contains(' ') && !Path::new(it).is_absolute())
    else {
        return Ok(());
    };
    let words = first.split_whitespace().map(|word| format!("\"{word}\"")).join(", ");
    Err(format!("there is no shell, so quote each word apart: [{words}]"))
}

pub fn check_variables(words: &[String], names: &[&str]) -> Result<(), String> {
    words.iter().try_for_each(|it| check_word(it, names))?;
    let is_a_variable = |it: &&String| it.split_once('=').is_some_and(|(name, _)| !name.is_empty());
    match words.iter().find(|it| !is_a_variable(it)) {
        Some(word) => Err(format!("`{word}` sets no variable; write it as NAME=VALUE")),
        None => Ok(()),
    }
}

fn check_word(word: &str, names: &[&str]) -> Result<(), String> {
    if SHELL_WORDS.contains(&word) {
        return Err(format!("`{word}` needs a shell, and there is none; run a script of your own"));
    }
    match placeholders_in(word).find(|name| !names.contains(name)) {
        Some(name) => Err(no_such("placeholder", name, names.iter().copied())),
        None if word.contains("{sources}") && word != "{sources}" => {
            Err("{sources} stands for several words, so it must be a word by itself".into())
        }
        None => Ok(()),
    }
}
