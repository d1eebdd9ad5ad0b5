//! The instructor's sources, which are built with each submission and replace its copies of them.

use std::cmp::Reverse;
use std::ops::Range;

use crate::prelude::*;

pub static NOT_PROVIDED: Provided = Provided {
    files: FileSet::new(),
    hidden: BTreeSet::new(),
    entries: Vec::new(),
    tests: BTreeSet::new(),
    with_tests: BTreeSet::new(),
    test_entry: None,
};

/// A problem's provided code, read once for a whole class.
#[derive(Clone, Default)]
pub struct Provided {
    pub files: FileSet,
    /// Those of `files` whose text no student may see.
    pub hidden: BTreeSet<RelPath>,
    pub entries: Vec<ProvidedEntry>,
    /// In a build of unit tests, those of `files` that `unit_tests` gave.
    pub tests: BTreeSet<RelPath>,
    /// Those of `tests` that have a test in them, and are no mere helpers.
    pub with_tests: BTreeSet<RelPath>,
    /// In a build of unit tests, they are the driver.
    pub test_entry: Option<ProvidedEntry>,
}

/// A provided file that `main` could name. One that a problem starts in is its *driver*.
#[derive(Clone)]
pub struct ProvidedEntry {
    pub language: &'static str,
    pub path: RelPath,
    /// As [`super::Candidate::names`].
    pub names: Vec<String>,
    /// As [`super::Candidate::class`].
    pub class: Option<String>,
    /// Its own, or perhaps one that it inherits.
    pub has_main: bool,
    /// The provided files that it is built from.
    pub files: Vec<RelPath>,
    /// The classes or modules that those use and lack, which are the students' *parts*.
    pub parts: Vec<String>,
    /// Names that are the standard library's, unless students write their own.
    pub possible_parts: Vec<String>,
}

impl ProvidedEntry {
    pub fn likely_parts(&self) -> impl Iterator<Item = &str> {
        let names = if self.parts.is_empty() { &self.possible_parts } else { &self.parts };
        names.iter().map(String::as_str)
    }
}

impl Provided {
    /// `None` if there is none, so that it changes no digest of a course without any.
    pub fn digest(&self) -> Option<Digest> {
        (!self.files.is_empty()).then(|| digest_files(&self.files))
    }

    /// Its files that are no part of the unit tests.
    pub fn code(&self) -> impl Iterator<Item = (&RelPath, &Arc<[u8]>)> {
        self.files.iter().filter(|(path, _)| !self.tests.contains(path))
    }

    /// For messages, after "the".
    pub fn title(&self) -> &'static str {
        if self.test_entry.is_some() { "test code" } else { "provided code" }
    }

    /// Puts its file at `path` into `program`, at `place` and with `text`.
    pub fn add_to(&self, program: &mut Program, path: &RelPath, place: RelPath, text: Arc<[u8]>) {
        if self.hidden.contains(path) {
            program.hidden.insert(place.clone());
        }
        if self.tests.contains(path) {
            program.tests.insert(place.clone());
        }
        program.provided.insert(place.clone());
        program.files.insert(place, text);
    }
}

/// What one search for a program is given, beside the submission.
#[derive(Clone, Copy)]
pub struct ProvidedContext<'a> {
    pub provided: &'a Provided,
    pub main: Option<&'a str>,
    /// The problem's driver in this language.
    pub driver: Option<&'a ProvidedEntry>,
    /// The file that an instructor chose, among several that could serve.
    pub chosen: Option<&'a RelPath>,
    /// The mains of the assignment's other problems.
    pub other_mains: &'a [&'a str],
    /// What the assignment's other problems need of students, and this one does not.
    pub other_parts: &'a [&'a str],
    /// The problem's, for this language.
    pub settings: &'a LanguageSettings,
}

impl ProvidedContext<'_> {
    pub const NOTHING: ProvidedContext<'static> = ProvidedContext {
        provided: &NOT_PROVIDED,
        main: None,
        driver: None,
        chosen: None,
        other_mains: &[],
        other_parts: &[],
        settings: &USUAL_SETTINGS,
    };
}

/// The line breaks of `text` alone, so that what follows keeps its line numbers.
pub fn line_breaks(text: &str) -> String {
    text.matches('\n').collect()
}

/// `text` with each range replaced, and every line where it was. A range within another is dropped.
pub fn edited(text: &str, edits: impl IntoIterator<Item = (Range<usize>, String)>) -> String {
    let order = |(range, _): &(Range<usize>, String)| (range.start, Reverse(range.end));
    let (mut result, mut copied) = (String::with_capacity(text.len()), 0);
    for (range, new) in edits.into_iter().sorted_by_key(order) {
        if range.start >= copied || range.end > copied {
            let start = range.start.max(copied);
            result.extend([&text[copied..start], &new, &line_breaks(&text[start..range.end])]);
            copied = range.end;
        }
    }
    result + &text[copied..]
}

/// Whether a copy differs by more than an editor's or a system's doing.
pub fn is_edited(copy: &str, original: &str) -> bool {
    !copy.split_whitespace().eq(original.split_whitespace())
}

/// Whose doing one error in provided code is.
pub enum Blame {
    /// In their terms.
    Student(String),
    Course,
    /// It may follow from another error.
    Unknown,
}

/// What a failed build comes to, given the blame for each of its errors in provided code. If the
/// student's code has errors too, `absent` has the classes or modules that those could not find.
/// The `account` tells of every error, and `shown` of those outside hidden code; neither quotes that.
pub fn verdict_on(
    program: &Program,
    blames: Vec<Blame>,
    absent: Option<Vec<String>>,
    account: &str,
    shown: &str,
) -> BuildFailure {
    const MOST_REASONS: usize = 10;
    let reason = |blame: &Blame| match blame {
        Blame::Student(reason) => Some(reason.clone()),
        _ => None,
    };
    let reasons = blames.iter().filter_map(reason).unique().take(MOST_REASONS).collect_vec();
    let is_unexplained = reasons.is_empty() && absent.is_none() && !blames.is_empty();
    if is_unexplained || blames.iter().any(|blame| matches!(blame, Blame::Course)) {
        return own_error(program, account);
    }
    let heading: String = reasons.iter().map(|reason| format!("error: {reason}\n")).collect();
    let message = if heading.is_empty() { shown.to_owned() } else { format!("{heading}\n{shown}") };
    let absent = absent.into_iter().flatten().unique().take(MOST_REASONS);
    let outside =
        absent.map(OutsideCause::AbsentCode).chain(reasons.into_iter().map(OutsideCause::Misfit));
    BuildFailure::Rejected(message.trim_end().to_owned(), outside.collect())
}

/// For an error in provided code that nothing of the student's explains. `message` is the
/// compiler's, which only staff get if it may be about hidden code.
pub fn own_error(program: &Program, message: &str) -> BuildFailure {
    let (code, key) = if program.tests.is_empty() {
        ("provided code", "provided")
    } else {
        ("test code", "unit_tests")
    };
    let what = format!(
        "The course's {code} does not compile with this submission, and the cause may be a mistake \
         in the course's set-up."
    );
    let remedy = format!(
        "mend `{key}` or add what it lacks to `libraries`, and grade again; or, if the submission \
         is at fault, use `grader marks override`"
    );
    let mut why = Explanation::new(what, &remedy);
    let start = excerpt(message.as_bytes(), 12, 200);
    match program.hidden.is_empty() {
        true => why.for_all += &format!("\n{}\n", start.trim_end()),
        false => why.for_staff += &format!("\n{start}"),
    }
    BuildFailure::NeedsAttention(why)
}
