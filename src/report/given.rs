//! What a test gave a program, in the words that every report uses for it.

use crate::prelude::*;

pub const DIALOGUE: &str = "Console, with the input as it was typed";
const NOT_KEPT: &str = "(Not shown, because the tests have changed since this one was run.)";

/// A list of files has one a line if it is wider than this, and is cut short after this many.
const WIDTH: usize = 72;
const MOST_FILES: usize = 12;

/// Students get one only from [`super::visibility`].
#[derive(Default, PartialEq)]
pub struct ShownGiven<'a> {
    pub input: Option<&'a str>,
    pub args: &'a [String],
    own_files: &'a [String],
    shared_files: &'a [String],
    excerpts: Option<&'a BTreeMap<String, String>>,
    /// The test has been given something else since.
    pub has_changed: bool,
}

impl<'a> ShownGiven<'a> {
    /// What it was given for this result, which may be of an earlier version of the `suite`.
    pub fn as_run(suite: Option<&'a SuiteRecord>, result: &ProblemRecord, case: &str) -> Self {
        let now = Self::of(suite, case);
        match suite.and_then(|it| it.versions().find(|it| it.digest == result.suite)) {
            Some(own) => {
                let then = Self::of(Some(own), case);
                Self { has_changed: then != now, ..then }
            }
            None if now.input.is_some() => Self { has_changed: true, ..Self::default() },
            None => Self::default(),
        }
    }

    /// In the latest version of the `suite`.
    pub fn of(suite: Option<&'a SuiteRecord>, case: &str) -> Self {
        let Some(suite) = suite else { return Self::default() };
        let given = suite.given.get(case);
        Self {
            input: suite.inputs.get(case).map(String::as_str),
            args: given.map_or(&[], |it| &it.args),
            own_files: given.map_or(&[], |it| &it.files),
            shared_files: &suite.files,
            excerpts: given.map(|it| &it.excerpts),
            has_changed: false,
        }
    }

    /// All that the working folder held, the test's own first.
    pub fn files(&self) -> impl Iterator<Item = &'a str> {
        let names = self.own_files.iter().chain(self.shared_files);
        let as_folder =
            |name: &'a str| name.strip_suffix(FOLDER_KEEPER).filter(|it| it.ends_with('/'));
        names.map(move |name| as_folder(name).unwrap_or(name)).unique()
    }

    /// Each with its caption.
    pub fn listings(&self) -> Vec<(String, String)> {
        let mut listings = Vec::new();
        if !self.args.is_empty() {
            let words = self.args.iter().map(|arg| quoted(arg)).join(" ");
            listings.push(("Command line".to_owned(), format!("PROGRAM {}", clip(&words, 1000))));
        }
        let mut names = self.files().take(MOST_FILES).map(shown).collect_vec();
        let more = self.files().count() - names.len();
        names.extend((more > 0).then(|| format!("and {more} more")));
        if !names.is_empty() {
            let on_one_line = names.join(", ");
            let names =
                if on_one_line.chars().count() > WIDTH { names.join("\n") } else { on_one_line };
            listings.push(("Files in the working folder".to_owned(), names));
        }
        let excerpts = self.excerpts.into_iter().flatten();
        listings.extend(excerpts.map(|(name, text)| (format!("Given in {name}"), text.clone())));
        // An empty input is worth a mention only if the test has nothing else.
        let input = self.input.filter(|input| !input.is_empty() || listings.is_empty());
        listings.extend(input.map(|input| ("Input".to_owned(), input.to_owned())));
        if self.has_changed && listings.is_empty() {
            return vec![("Input".to_owned(), NOT_KEPT.to_owned())];
        }
        let when = if self.has_changed { ", before the test was changed" } else { "" };
        listings.into_iter().map(|(caption, text)| (caption + when, text)).collect()
    }
}

/// The caption, saying so if the text under it is not whole.
pub fn of_excerpt(caption: &str, text: &str) -> String {
    format!("{caption}{}", if is_cut(text) { " (cut short)" } else { "" })
}
