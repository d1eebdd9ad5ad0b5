//! What staff are advised to do. Commands are kept apart from the words around them, which may
//! quote a student, so that nothing has to find a command in prose.

use super::StudentId;
use crate::text::quoted;

/// The options of `grader settle` that have a mended copy graded.
pub const PATCHED: &str = "--patched FOLDER";

/// A command line of ours. A word in capitals is for the reader to replace.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub struct StaffCommand {
    /// Such as `marks link`.
    pub verb: &'static str,
    pub student: Option<StudentId>,
    /// Those after the student, not yet quoted.
    pub arguments: Vec<String>,
    /// Already quoted.
    pub options: String,
}

impl StaffCommand {
    pub fn new(verb: &'static str) -> Self {
        Self { verb, ..Self::default() }
    }

    pub fn about(verb: &'static str, student: &StudentId) -> Self {
        Self { student: Some(student.clone()), ..Self::new(verb) }
    }

    pub fn settle(student: &StudentId, options: &str) -> Self {
        Self::about("settle", student).options(options)
    }

    pub fn argument(mut self, argument: &str) -> Self {
        self.arguments.push(argument.to_owned());
        self
    }

    pub fn options(self, options: &str) -> Self {
        Self { options: options.to_owned(), ..self }
    }

    /// As it is typed. `course_options` choose the assignment.
    pub fn line(&self, course_options: &str) -> String {
        let given = || self.student.iter().map(|id| &id.0).chain(&self.arguments);
        let arguments = given().map(|it| quoted(it)).collect::<Vec<_>>().join(" ");
        let (options, course) = (self.options.as_str(), course_options.trim_start());
        let parts = match given().any(|it| it.starts_with('-')) {
            true => [options, course, "--", &arguments],
            false => [&arguments, options, course, ""],
        };
        let words = ["grader", self.verb].into_iter().chain(parts).filter(|it| !it.is_empty());
        words.collect::<Vec<_>>().join(" ")
    }

    /// As a sentence quotes it.
    pub fn mention(&self) -> String {
        format!("`{}`", self.line(""))
    }
}

/// What an instructor can do about one submission.
#[derive(Debug, Clone)]
pub struct Remedy {
    pub words: String,
    /// Of each `grader settle` that the words advise.
    pub settle_options: Vec<String>,
}

impl Remedy {
    /// The command and no other words.
    pub fn settle(student: &StudentId, options: &str) -> Self {
        Self::advising(&StaffCommand::settle(student, options).mention(), options)
    }

    pub fn advising(words: &str, settle_options: &str) -> Self {
        Self { words: words.to_owned(), settle_options: vec![settle_options.to_owned()] }
    }

    pub fn after(self, words: &str) -> Self {
        Self::from(words).then(self)
    }

    pub fn then(mut self, more: impl Into<Self>) -> Self {
        let more = more.into();
        self.words += &more.words;
        self.settle_options.extend(more.settle_options);
        self
    }
}

impl From<&str> for Remedy {
    fn from(words: &str) -> Self {
        Self { words: words.to_owned(), settle_options: Vec::new() }
    }
}

impl From<&String> for Remedy {
    fn from(words: &String) -> Self {
        words.as_str().into()
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::seeded(256))]

        #[test]
        fn any_id_stays_one_word_and_is_never_an_option(id in "-?[ -~é]{1,12}") {
            let command = StaffCommand::settle(&StudentId(id.clone()), PATCHED);
            let words = shlex::split(&command.line(" --assignment lab")).unwrap();
            let options = ["--patched", "FOLDER", "--assignment", "lab"];
            let expected = match id.starts_with('-') {
                true => [&["grader", "settle"], &options[..], &["--", &id]].concat(),
                false => [&["grader", "settle", &id], &options[..]].concat(),
            };
            prop_assert_eq!(words, expected);
        }
    }
}
