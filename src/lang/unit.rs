//! What the grader asks of a language that has unit tests.
//!
//! The tests are built with a submission as provided code is. A run's arguments are the
//! [`UnitTest::selector`]s of its tests, and its [`Execution`] carries a [`UnitReport`] for each test
//! that it began.

use super::project::ProjectRules;
use super::provided::{Provided, ProvidedEntry};
use super::survey::Clash;
use super::toolchain::Libraries;
use crate::prelude::*;

/// Among an execution's files. No file that is collected has such a name.
const REPORTS: &str = "/reports";

const QUOTED_LINES: usize = 8;

pub trait UnitTesting: Sync {
    fn projects(&self) -> &'static ProjectRules;

    /// Files and folders, by their paths in a project, that belong with its tests wherever in it
    /// `unit_tests` points.
    fn beside_tests(&self) -> &'static [&'static str];

    /// For a language whose tests may be written inside the code that they test: the folder that
    /// keeps them apart from that code among the provided files. Provided code may then have tests
    /// too, and [`UnitTesting::list`] gives each such file without its code.
    fn folder_apart(&self) -> Option<&'static str> {
        None
    }

    /// Whether a file that is no source may hold tests, so that a suite needs no source at all.
    fn has_tests_in_text(&self) -> bool {
        false
    }

    /// The name among the provided files of one of the suite's that only describes code which
    /// students write, and so must not take the place of theirs.
    fn name_apart(&self, _: &UnitSuite, _path: &RelPath) -> Option<RelPath> {
        None
    }

    /// Lists the tests among `files`, which are named from their project's folder, and drops the
    /// files that are no part of them. It needs no toolchain. An error starts with a file's name.
    fn list(&self, files: FileSet) -> Result<TestListing, String>;

    /// The suite's files without the tests that are written at `places`, and without whatever only
    /// those use. Every line stays where it was.
    fn without(&self, suite: &UnitSuite, places: &BTreeSet<&CodePlace>) -> FileSet;

    /// What `provided`, which includes [`Provided::tests`], needs of students.
    fn entry(&self, provided: &Provided, libraries: &Libraries) -> Result<ProvidedEntry, Clash>;

    /// Refuses `provided` code that holds tests which were not listed.
    fn check_provided(&self, _: &Provided) -> Result<(), String> {
        Ok(())
    }

    /// The problem's `libraries`, with the framework that this machine has for the suite. The
    /// fault for a missing one says how to install it.
    fn libraries(&self, suite: &UnitSuite, given: &Libraries) -> Result<Libraries, Fault>;

    /// What [`UnitTesting::libraries`] would use. Nothing, where the toolchain runs tests itself.
    fn frameworks(
        &self,
        _: &UnitSuite,
        _given: &Libraries,
        _: &LanguageSettings,
    ) -> Result<Vec<Framework>, Fault> {
        Ok(Vec::new())
    }

    /// Whether a pack takes its [`Framework::installed`] files along.
    fn packs_frameworks(&self) -> bool {
        true
    }

    /// How a message about [`UnitOutcome::Unbuilt`] starts.
    fn for_missing_code(&self) -> &'static str {
        "The test could not be compiled"
    }

    /// What the suite adds to [`super::language::Language::gradescope_wants`].
    fn gradescope_wants(&self, _: &UnitSuite) -> Vec<String> {
        Vec::new()
    }
}

/// A test framework, or a library that goes with one.
pub struct Framework {
    pub name: &'static str,
    pub version: Option<String>,
    /// The folders that its files come from. `None` is the problem's `libraries`.
    pub places: Vec<Option<PathBuf>>,
    /// Those of its files that the course lacks, as they could be put among its `libraries`.
    pub installed: FileSet,
}

#[derive(Default)]
pub struct TestListing {
    pub files: FileSet,
    pub tests: Vec<UnitTest>,
    /// About what looks like a test and is none. Each starts with a file's name.
    pub warnings: Vec<String>,
}

/// How one test went. Its texts are bounded, and name the student's own files and no scratch path.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct UnitReport {
    pub selector: String,
    pub outcome: UnitOutcome,
    /// The assertion's or the error's, or what is missing.
    pub message: String,
    /// Expected and actual, where the assertion gives both.
    pub values: Option<(String, String)>,
    /// Where the test was when it failed.
    pub assertion: Option<Quote>,
    /// The innermost line of the student's that was running.
    pub own_line: Option<Quote>,
    /// Without the framework's frames.
    pub trace: String,
    /// On either stream.
    pub printed: String,
    pub cpu_ms: u64,
    /// What a test that failed gave itself all the same.
    #[serde(default)]
    pub credit: Option<Credit>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum UnitOutcome {
    Passed,
    /// An assertion did not hold.
    Failed,
    /// An error that the test did not expect.
    Threw,
    /// It needs something that the student's code lacks.
    Unbuilt,
    /// It gave up part of the way through, which a student's code can bring about.
    Skipped,
    /// It was not compiled or not run, and nothing of the student's is known to be the cause.
    Refused,
    /// The process ended during it, and the execution's ending says how.
    #[default]
    Unfinished,
}

impl UnitReport {
    pub fn attach(reports: &[Self], execution: &mut Execution) {
        let json = serde_json::to_vec(reports).expect("a report is plain data");
        execution.files.insert(REPORTS.to_owned(), json);
    }

    pub fn all_in(execution: &Execution) -> Vec<Self> {
        let json = execution.files.get(REPORTS);
        json.and_then(|json| serde_json::from_slice(json).ok()).unwrap_or_default()
    }
}

/// Whether `tests` is `whole`, or what is left of that without its code.
pub fn are_tests_of(tests: (&RelPath, &[u8]), whole: (&RelPath, &[u8])) -> bool {
    let is_within = |(part, line): (&str, &str)| line.contains(part.trim());
    let [part, text] = [tests.1, whole.1].map(String::from_utf8_lossy);
    tests.0.file_name() == whole.0.file_name()
        && part.trim_end().lines().count() <= text.lines().count()
        && part.lines().zip(text.lines()).all(is_within)
}

/// The statement at a `line` of one of the program's files, under the name that its author gave
/// that. `None` in provided code that is hidden for its own sake.
pub fn quote(program: &Program, place: &RelPath, line: usize) -> Option<Quote> {
    if program.hidden.contains(place) && !program.tests.contains(place) {
        return None;
    }
    let text = String::from_utf8_lossy(program.files.get(place)?);
    let lines = text.lines().collect_vec();
    let at = line.checked_sub(1).filter(|at| *at < lines.len())?;
    let goes_on = |at: usize| lines.get(at).is_some_and(|it| it.trim_start().starts_with('.'));
    let first = (0..=at).rev().take(QUOTED_LINES / 2).find(|at| !goes_on(*at)).unwrap_or(at);
    let mut depth = 0;
    let last = (first..lines.len()).take(QUOTED_LINES).find(|&each| {
        let count = |bracket| lines[each].matches(bracket).count().cast_signed();
        depth += count('(') - count(')');
        each >= at && depth <= 0 && !goes_on(each + 1)
    });
    let statement = textwrap::dedent(&lines[first..=last.unwrap_or(at)].join("\n"));
    let file = match program.provided.contains(place) {
        true => place.file_name(),
        false => program.original(place).as_str(),
    };
    let text = excerpt(statement.trim_end().as_bytes(), QUOTED_LINES, 200);
    Some(Quote { file: visible(file), line, text: text.trim_end().to_owned() })
}

/// Drops each data file that the `hidden` tests' strings name, and the `visible` ones' do not. A
/// string may give its name, its folder, or the start of a name that is made as the test runs.
pub fn drop_data_of_hidden(files: &mut FileSet, hidden: &[&str], visible: &[&str]) {
    const SHORTEST_START: usize = 2;
    let [hidden, visible] = [hidden, visible]
        .map(|strings| strings.iter().flat_map(|it| it.split(['/', '\\'])).collect::<HashSet<_>>());
    let whole_names: HashSet<String> =
        files.keys().flat_map(|path| path.as_str().split('/')).map(str::to_owned).collect();
    files.retain(|path, _| {
        let (name, stem) = (path.file_name(), crate::paths::stem(path.as_str()));
        let is_named = |strings: &HashSet<&str>| {
            let starts = strings.iter().filter(|it| !whole_names.contains(**it));
            let mut starts = starts.filter_map(|it| it.split(['%', '{']).next());
            strings.contains(name)
                || strings.contains(stem)
                || starts.any(|start| start.len() >= SHORTEST_START && name.starts_with(start))
        };
        let mut folders = path.as_str().split('/');
        let is_filed_away = folders.any(|it| hidden.contains(it) && !visible.contains(it));
        super::is_code(path.as_str()) || is_named(&visible) || !(is_named(&hidden) || is_filed_away)
    });
}
