//! `grader.toml` as it is written. These comments are also the JSON Schema's descriptions.

use schemars::JsonSchema;

use super::languages::{LanguageChoice, LanguageTables};
use super::style_table::StyleTable;
use super::values::{
    Amount, Count, Moment, PathOr, PathOrList, Positive, ProvidedTable, ToolTable,
};
use crate::prelude::*;

/// A course for grader. Paths are relative to this file.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(title = "grader.toml")]
pub struct CourseFile {
    /// The version of this file's format; 1 unless given.
    #[serde(rename = "format")]
    pub _format: Option<u32>,
    /// Each program that students write, by its id.
    #[serde(default)]
    pub problems: BTreeMap<String, ProblemTable>,
    /// Groups of problems handed in together. Without any, all problems form one.
    #[serde(default)]
    pub assignments: BTreeMap<String, AssignmentTable>,
    /// Settings for a built-in language, or the definition of another.
    #[serde(default)]
    pub languages: LanguageTables,
    /// Style checkers, by their ids.
    #[serde(default)]
    pub style: BTreeMap<String, StyleTable>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ProblemTable {
    /// Shown in reports.
    pub title: Option<String>,
    /// The class, file or binary to run. Without it, the submission's only main.
    pub main: Option<String>,
    /// The languages that students may use, as a list or each with settings; all unless given.
    pub languages: Option<LanguageChoice>,
    /// The folder of NAME.in and NAME.out files; suites/ID unless given.
    pub suite: Option<String>,
    /// Whose conventions the suite's folder follows.
    #[serde(default)]
    pub layout: SuiteLayout,
    /// What the suite's files are called, if not NAME.in and NAME.out. A * stands for NAME.
    pub names: Option<NamesTable>,
    /// The file or folder of the course's unit tests, or a list of them; beside `suite`, or instead of it and of `main`.
    pub unit_tests: Option<PathOrList>,
    /// Mark the unit tests that are disabled or ignored, too.
    pub run_disabled: Option<bool>,
    /// Run the unit tests of each class or file together, so that one sees what another left.
    #[serde(default)]
    pub shared_state: bool,
    /// Shared among the tests by weight; 100 unless given.
    pub marks: Option<Amount>,
    /// Parts that a person marks, with their maximums.
    #[serde(default)]
    pub manual: BTreeMap<String, Amount>,
    /// CPU seconds a test; 2 unless given.
    pub time_limit: Option<Positive>,
    /// Once a program has run out of time on this many tests, its later ones fail without being run.
    pub stop_after_timeouts: Option<Count>,
    /// MiB; for a language with a managed heap, the heap. 256 unless given.
    pub memory_limit: Option<Count>,
    /// MiB of output a test; 8 unless given.
    pub output_limit: Option<Positive>,
    /// Processes and threads; 64 unless given.
    pub process_limit: Option<Count>,
    /// MiB of files that a test may write; 64 unless given.
    pub disk_limit: Option<Count>,
    /// Settings for the cases whose names match a pattern with * and ?. Later ones win.
    #[serde(default)]
    pub cases: BTreeMap<String, CaseTable>,
    /// Groups of cases that count only together, or only if other groups pass.
    #[serde(default)]
    pub groups: BTreeMap<String, GroupTable>,
    /// How output is compared.
    #[serde(default)]
    pub compare: CompareMode,
    /// Forgive letter case.
    #[serde(default)]
    pub ignore_case: bool,
    /// Forgive the punctuation of sentences, but not symbols that are part of the answer.
    #[serde(default)]
    pub ignore_punctuation: bool,
    /// Numbers may differ by this much, absolutely or relative to the expected one.
    pub float_tolerance: Option<f64>,
    /// Makes `float_tolerance` only absolute, or only relative.
    #[serde(default)]
    pub tolerance_kind: ToleranceKind,
    /// Accept the lines in any order.
    #[serde(default)]
    pub any_order: bool,
    /// A wrong output earns its share of right lines, or what the checker writes in score.txt.
    #[serde(default)]
    pub partial_credit: bool,
    /// A program that judges output in place of a comparison: exit 42 accepts, 43 rejects.
    pub checker: Option<PathOr<ToolTable>>,
    /// Use suite files byte for byte, not as UTF-8 text with LF line endings.
    #[serde(default)]
    pub raw_files: bool,
    /// Give programs their inputs with CRLF line endings, however the files were saved.
    #[serde(default)]
    pub crlf_input: bool,
    /// Also give the input as a file of this name in the working folder.
    pub input_file: Option<String>,
    /// The program's arguments; {input} stands for a file that holds the input.
    #[serde(default)]
    pub args: Vec<String>,
    /// Judge this file instead of standard output.
    pub output_file: Option<String>,
    /// Accept the right output on standard output too, in place of `output_file`.
    #[serde(default)]
    pub allow_stdout: bool,
    /// Judge standard error too, in the cases that have a NAME.err.
    #[serde(default)]
    pub check_stderr: bool,
    /// Expected outputs are console logs: each line of input shows where the program asks for it.
    #[serde(default)]
    pub echo_input: bool,
    /// Files, or the contents of folders, that every test finds in its working folder.
    #[serde(default)]
    pub files: Vec<String>,
    /// The instructor's sources, as files or folders, built with each submission; `main` may name one.
    #[serde(default)]
    pub provided: Vec<PathOr<ProvidedTable>>,
    /// Folders of sources, or built libraries, that submissions may use.
    #[serde(default)]
    pub libraries: Vec<String>,
    /// A folder of vendored crates, which submissions and tests may use with no network.
    pub crates: Option<String>,
    /// The solution that writes expected outputs, built like a submission.
    pub reference: Option<String>,
    /// The reference's entry, if it is not `main`.
    pub reference_main: Option<String>,
    /// A program that prints an input, given a seed and a size after its own arguments.
    pub generator: Option<PathOr<ToolTable>>,
    /// A program that reads an input and exits 42 if it is valid.
    pub validator: Option<PathOr<ToolTable>>,
    /// A folder of known solutions for `grader audit`, in right/ and wrong/, or filed by verdict.
    pub solutions: Option<String>,
    /// Give marks even if the whole class fails in a way that suggests a mistake in these settings.
    #[serde(default)]
    pub trust_setup: bool,
    /// Names or pieces of code that a program may not use, such as "ArrayList" or "unsafe".
    #[serde(default)]
    pub forbid: Vec<String>,
    /// Those that it must use.
    #[serde(default)]
    pub require: Vec<String>,
    /// Marks lost for each broken rule; none unless given.
    pub rule_deduction: Option<Amount>,
    /// The large cases, by names or patterns, on which markers see each program's speed.
    #[serde(default)]
    pub timed: Vec<String>,
    /// What students' feedback tells of an edit that `grade --diagnose` found.
    #[serde(default)]
    pub show_diagnosis: DiagnosisShown,
}

#[derive(Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct NamesTable {
    /// Standard input, such as "input*.txt".
    #[serde(rename = "in")]
    pub input: Option<String>,
    /// Arguments.
    pub args: Option<String>,
    /// The folder of a case's data files.
    pub files: Option<String>,
    /// The expected output, such as "output*.txt".
    pub out: String,
    /// The folder of files that the program must write.
    pub outputs: Option<String>,
    /// The exit status.
    pub rc: Option<String>,
    /// Standard error.
    pub err: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct CaseTable {
    /// CPU seconds.
    pub time_limit: Option<Positive>,
    /// MiB.
    pub memory_limit: Option<Count>,
    /// Its share of the problem's marks; 1 unless given.
    pub weight: Option<Amount>,
    /// Students see its verdict and nothing else.
    pub hidden: Option<bool>,
    /// The program's arguments after the problem's, unless the case has a NAME.args.
    pub args: Option<Vec<String>>,
    /// The checker's arguments after its own.
    pub checker_args: Option<Vec<String>>,
    /// The validator's arguments after its own.
    pub validator_args: Option<Vec<String>>,
    /// The number in the checker's score.txt that earns the whole case; 1 unless given. 0 ignores it.
    pub full_score: Option<Amount>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct GroupTable {
    /// The names of its cases, or patterns with * and ?.
    pub cases: Vec<String>,
    /// The weight of the whole group, which its cases share in proportion to their own.
    pub weight: Option<Amount>,
    /// Its cases count only if all of them pass.
    #[serde(default)]
    pub all_or_nothing: bool,
    /// Its cases count only if every case of these groups passes, and of the groups that they need.
    #[serde(default)]
    pub needs: Vec<String>,
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct AssignmentTable {
    /// Shown in reports.
    pub title: Option<String>,
    /// Problem ids, in order; unless given, all that the course has when it is first graded.
    pub problems: Option<Vec<String>>,
    /// Parts that a person marks once for the whole assignment, with their maximums.
    #[serde(default)]
    pub manual: BTreeMap<String, Amount>,
    /// Each level, with the problems that must pass every test to reach it.
    #[serde(default)]
    pub levels: BTreeMap<String, Vec<String>>,
    /// The rubric file that markers start from.
    pub rubric: Option<String>,
    /// Where markers' work is kept; marks/ in the results folder unless given.
    pub marks_folder: Option<String>,
    /// What gets 0 when a problem does not compile.
    #[serde(default)]
    pub compile_failure: CompileFailure,
    /// Which of a student's uploads counts.
    #[serde(default)]
    pub uploads: UploadRule,
    /// For times without a zone, here and in LMS downloads, such as "America/Toronto".
    pub time_zone: Option<String>,
    /// The deadline, such as "2027-01-29 16:00".
    pub due: Option<Moment>,
    /// Minutes after the deadline that still count as on time.
    pub grace_minutes: Option<u32>,
    /// Work handed in after this earns nothing.
    pub cut_off: Option<Moment>,
    /// Percent lost for each `late_per`, or part of one.
    pub late_penalty: Option<Amount>,
    /// How often the late penalty is taken.
    #[serde(default)]
    pub late_per: LatePeriod,
    /// What the late penalty is a percentage of.
    #[serde(default)]
    pub late_of: PenaltyBase,
    /// The most percent that lateness can cost; 100 unless given.
    pub late_max: Option<Amount>,
}
