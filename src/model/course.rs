//! A validated `grader.toml`. Paths here are absolute.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::sync::Arc;

use jiff::tz::TimeZone;
use jiff::{SignedDuration, Timestamp};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::names::FileNaming;
use super::suite::{Case, CaseGroup, OutputTest, Step};
use super::{
    CodeRules, DataSources, DiagnosisShown, Digest, Limits, Marks, ProblemLanguages, ProblemRecord,
    SettingPlace, SettingsById, StyleChecker, UnitSuite,
};
use crate::text::no_such;

/// The name of the one assignment in a file that declares none.
pub const DEFAULT_ASSIGNMENT: &str = "default";

#[derive(Debug, Clone)]
pub struct Course {
    /// The `grader.toml` itself.
    pub config: PathBuf,
    /// The folder that holds it.
    pub root: PathBuf,
    /// Its `[languages.ID]` tables. Each problem has them too, with its own over them.
    pub languages: SettingsById,
    /// In the file's order; never empty.
    pub assignments: Vec<Assignment>,
}

#[derive(Debug, Clone)]
pub struct Assignment {
    pub name: String,
    pub title: String,
    /// Changes whenever the settings file does.
    pub revision: Digest,
    pub problems: Vec<Problem>,
    /// Its settings name them. Otherwise it has all of the course's, until it is graded.
    pub lists_problems: bool,
    /// Parts that a person marks once for the whole assignment, with their maximums.
    pub manual: Vec<(String, Marks)>,
    /// From the lowest to the highest.
    pub levels: Vec<Level>,
    pub policy: Policy,
    /// The rubric that markers start from.
    pub rubric: Option<PathBuf>,
    /// Where markers' work is kept, if not in the results folder.
    pub marks_folder: Option<PathBuf>,
}

impl Assignment {
    /// The marks from tests, at most.
    pub fn automatic_maximum(&self) -> Marks {
        self.problems.iter().map(|problem| problem.marks.clone()).sum()
    }

    pub fn problem(&self, id: &str) -> Result<&Problem, String> {
        let ids = self.problems.iter().map(|problem| problem.id.as_str());
        self.problems.iter().find(|it| it.id == id).ok_or_else(|| no_such("problem", id, ids))
    }
}

/// Reached by passing every test of every problem listed.
#[derive(Debug, Clone)]
pub struct Level {
    pub name: String,
    pub problems: Vec<String>,
}

#[derive(Debug, Clone)]
pub struct Policy {
    /// For times written without a zone, in settings and in LMS downloads. UTC unless set.
    pub time_zone: TimeZone,
    pub due: Option<Deadline>,
    pub grace: SignedDuration,
    /// Work handed in after this earns nothing.
    pub cut_off: Option<Deadline>,
    pub late_penalty: Option<LatePenalty>,
    pub compile_failure: CompileFailure,
    pub uploads: UploadRule,
}

/// A time as it was written. It includes the whole minute, or second, that it names.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Deadline {
    pub time: Timestamp,
    /// Its seconds were written, as in `16:00:00`.
    pub to_the_second: bool,
}

impl Deadline {
    /// The last instant that meets it.
    pub fn end(self) -> Timestamp {
        self.end_after(SignedDuration::ZERO)
    }

    pub fn end_after(self, delay: SignedDuration) -> Timestamp {
        let is_minute = !self.to_the_second && self.time.as_second() % 60 == 0;
        let last_second = self.time.as_second() + if is_minute { 59 } else { 0 };
        (Timestamp::new(last_second, 999_999_999).and_then(|end| end.checked_add(delay)))
            .unwrap_or(Timestamp::MAX)
    }
}

/// `percent` for each period or part of one after the due date, up to `max_percent`.
#[derive(Debug, Clone)]
pub struct LatePenalty {
    pub percent: Marks,
    pub per: LatePeriod,
    pub of: PenaltyBase,
    pub max_percent: Marks,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum LatePeriod {
    #[default]
    Day,
    Hour,
    /// The same penalty however late.
    Once,
}

/// What a late penalty is a percentage of.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum PenaltyBase {
    /// The mark that the student earned.
    #[default]
    Earned,
    /// The assignment's maximum.
    Maximum,
}

/// What gets 0 when a problem does not compile.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum CompileFailure {
    #[default]
    Problem,
    Assignment,
}

/// Which of a student's uploads counts.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum UploadRule {
    #[default]
    Latest,
    /// The latest by the student's deadline, or failing that the latest.
    LatestOnTime,
    /// Every upload, oldest first, later files replacing earlier ones.
    Overlay,
}

#[derive(Debug, Clone)]
pub struct Problem {
    pub id: String,
    pub title: String,
    /// Without it, a submission's only main is used.
    pub main: Option<String>,
    pub languages: ProblemLanguages,
    /// The folder of inputs and outputs; or, where there are only unit tests, their place.
    pub suite: PathBuf,
    pub layout: SuiteLayout,
    /// With these, the suite is only the files of its folder that fit them.
    pub names: Option<FileNaming>,
    pub unit_tests: Option<Arc<UnitSuite>>,
    /// What is scored, sorted by name. No student's code can change the list.
    pub cases: Vec<Case>,
    /// What is run. Each case is decided by exactly one step.
    pub steps: Vec<Step>,
    /// In the file's order. They may overlap.
    pub groups: Vec<CaseGroup>,
    pub marks: Marks,
    /// Parts that a person marks, with their maximums.
    pub manual: Vec<(String, Marks)>,
    /// For inputs that are not in the suite; each step carries its own.
    pub limits: Limits,
    pub comparison: Comparison,
    /// A wrong output earns its share of right lines, or what the checker scores it.
    pub partial_credit: bool,
    pub io: ProgramIo,
    /// Suite files are used byte for byte, not as UTF-8 text with LF line endings.
    pub raw_files: bool,
    /// Programs get their inputs with CRLF line endings.
    pub crlf_input: bool,
    /// Files, and folders of them, that every test finds in its working folder.
    pub files: Vec<PathBuf>,
    /// What those hold.
    pub data: DataSources,
    /// Folders of sources, or built libraries, that submissions may use.
    pub libraries: Vec<PathBuf>,
    /// A folder of vendored crates that submissions may use.
    pub crates: Option<PathBuf>,
    pub provided: ProvidedPlaces,
    pub checker: Option<Tool>,
    pub reference: Option<Tool>,
    pub generator: Option<Tool>,
    pub validator: Option<Tool>,
    /// Known solutions, in `right/` and `wrong/`, or in a folder for each verdict.
    pub solutions: Option<PathBuf>,
    /// A failure that the whole class shares is theirs, whatever its cause seems to be.
    pub trust_setup: bool,
    pub style: Vec<StyleChecker>,
    pub rules: CodeRules,
    pub stop_after_timeouts: Option<usize>,
    /// The cases by which programs' speeds are compared.
    pub timed: BTreeSet<String>,
    pub show_diagnosis: DiagnosisShown,
}

impl Problem {
    pub fn case(&self, name: &str) -> Option<&Case> {
        self.cases
            .binary_search_by(|case| case.name.as_str().cmp(name))
            .ok()
            .map(|at| &self.cases[at])
    }

    /// Nothing says that a case which has left the suite was not hidden.
    pub fn hides(&self, case: &str) -> bool {
        self.case(case).is_none_or(|case| case.hidden)
    }

    pub fn output_tests(&self) -> impl Iterator<Item = &OutputTest> {
        self.steps.iter().filter_map(Step::output_test)
    }

    /// Whether its expected outputs are the author's own, which a reference may only confirm.
    pub fn keeps_outputs_of(&self, test: &OutputTest) -> bool {
        test.is_sample() || self.layout == SuiteLayout::Kattis || test.has_own_output()
    }

    /// Broken rules or style findings cost marks.
    pub fn deducts_for_code(&self) -> bool {
        (!self.rules.list.is_empty() && !self.rules.deduction.is_zero())
            || self.style.iter().any(|checker| checker.scoring.is_some())
    }

    /// Those that read the language of this result's program.
    pub fn style_checkers_of<'a>(
        &'a self,
        result: &'a ProblemRecord,
    ) -> impl Iterator<Item = &'a StyleChecker> {
        let language = result.program.as_ref().map(|program| program.language.as_str());
        self.style.iter().filter(move |checker| Some(&*checker.language) == language)
    }

    pub fn has_only_unit_tests(&self) -> bool {
        self.unit_tests.is_some() && self.output_tests().next().is_none()
    }

    /// Where its tests of every kind lie.
    pub fn test_places(&self) -> impl Iterator<Item = &PathBuf> {
        [&self.suite].into_iter().chain(self.unit_tests.iter().flat_map(|suite| &suite.places))
    }
}

/// Whose conventions a suite's folder follows.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum SuiteLayout {
    /// Every case in the folder counts, and NAME.out is its expected output.
    #[default]
    Plain,
    /// The data/ of a Kattis package: NAME.ans comes first, and is never replaced.
    Kattis,
}

/// Where the instructor's sources lie that are built with each submission.
#[derive(Debug, Clone, Default)]
pub struct ProvidedPlaces {
    /// Files and folders, and whether each is kept from students.
    pub places: Vec<(PathBuf, bool)>,
    /// For mistakes that show only once the files are read.
    pub setting: SettingPlace,
}

impl ProvidedPlaces {
    pub fn paths(&self) -> impl Iterator<Item = &PathBuf> {
        self.places.iter().map(|(path, _)| path)
    }

    pub fn hidden(&self) -> impl Iterator<Item = &PathBuf> {
        self.places.iter().filter(|(_, is_hidden)| *is_hidden).map(|(path, _)| path)
    }
}

/// One of the instructor's own programs, built like a submission.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Tool {
    /// A folder, an archive or one source file.
    pub path: PathBuf,
    pub main: Option<String>,
    pub args: Vec<String>,
}

/// How a program gets its input and gives its output, beside the standard streams.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize)]
pub struct ProgramIo {
    /// The input is also this file in the working folder.
    pub input_file: Option<String>,
    /// Given to the program; `{input}` stands for the input file's name.
    pub args: Vec<String>,
    /// The output is this file instead of standard output.
    pub output_file: Option<String>,
    /// Each line of input shows in standard output where the program asks for it.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub echo_input: bool,
    /// Standard output will do in place of the output file.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub allow_stdout: bool,
    /// Standard error is judged, so all of it is kept.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub check_stderr: bool,
    /// Other files that are read back afterwards.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub outputs: Vec<String>,
}

impl ProgramIo {
    /// The problem's, with what one test adds.
    pub fn for_test(&self, test: &OutputTest) -> Self {
        let outputs = test.outputs.keys().map(ToString::to_string).collect();
        Self { args: [&self.args[..], &test.args].concat(), outputs, ..self.clone() }
    }

    /// As the program gets them.
    pub fn filled_in_args(&self) -> Vec<String> {
        let Some(name) = &self.input_file else { return self.args.clone() };
        self.args.iter().map(|arg| arg.replace("{input}", name)).collect()
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize)]
pub struct Comparison {
    pub mode: CompareMode,
    pub ignore_case: bool,
    pub ignore_punctuation: bool,
    /// Numbers may differ by this much, absolutely or relative to the expected one.
    pub float_tolerance: Option<f64>,
    #[serde(skip_serializing_if = "ToleranceKind::is_either")]
    pub tolerance_kind: ToleranceKind,
    pub any_order: bool,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum ToleranceKind {
    /// Whichever of the others allows more.
    #[default]
    Either,
    /// The same for every number.
    Absolute,
    /// A share of the expected number.
    Relative,
}

impl ToleranceKind {
    pub fn is_either(&self) -> bool {
        *self == Self::Either
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum CompareMode {
    /// Forgives line endings, a byte-order mark, trailing spaces and trailing blank lines.
    #[default]
    Lines,
    /// Byte for byte.
    Exact,
    /// Forgives all spacing between tokens, line breaks included.
    Tokens,
    /// Each expected line is found, in order, and never inside a longer word or number.
    Contains,
    /// The same numbers in the same order, by value, whatever the words between them.
    Numbers,
    /// The expected file is a regular expression that the whole output must match.
    Regex,
}

impl CompareMode {
    /// Expected files describe an output rather than being one, so a program's output can be
    /// checked against them but can never stand in for them.
    pub fn is_hand_written(self) -> bool {
        matches!(self, Self::Contains | Self::Regex)
    }
}

/// The entry that an instructor chose for each problem of one student.
pub type ChosenMains = BTreeMap<String, String>;
