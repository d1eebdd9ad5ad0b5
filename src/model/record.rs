//! What a run found. It holds verdicts, never marks, so reweighting reruns nothing.
//!
//! Text that came from a program is bounded and has been through `text::printable` or
//! `text::visible`. It still needs escaping in a page or CSV, and must be kept from students
//! for a hidden case.

use std::collections::BTreeMap;
use std::fmt;

use serde::{Deserialize, Serialize};

use super::{
    Credit, Diagnosis, Digest, DigestBuilder, DisplacedUpload, Failure, Hint, Identity,
    OutsideCause, RelPath, RuleCheck, StudentId, StyleChecker, StyleReport, Submission, Tier,
    digest_files,
};

pub const RECORD_FORMAT: u32 = 1;

#[derive(Debug, Clone, PartialEq, Hash, Serialize, Deserialize)]
pub struct RunRecord {
    pub format: u32,
    pub assignment: String,
    /// Each download or folder that students came from.
    pub origins: Vec<Origin>,
    /// Each problem's suite, as of the latest run.
    pub suites: BTreeMap<String, SuiteRecord>,
    /// Sorted by id.
    pub students: Vec<StudentRecord>,
}

impl RunRecord {
    pub fn origin_of(&self, student: &StudentRecord) -> Option<&Origin> {
        self.origins.iter().find(|origin| origin.path == student.origin)
    }

    pub fn facts_for(&self, student: &StudentRecord) -> DownloadFacts {
        self.origin_of(student).and_then(|origin| origin.facts).unwrap_or_default()
    }

    /// Every student's result on every problem.
    pub fn results(&self) -> impl Iterator<Item = &ProblemRecord> {
        self.students.iter().flat_map(|student| &student.problems)
    }

    pub fn has_fault(&self) -> bool {
        self.results().any(|result| result.status == Status::GraderFault)
    }

    pub fn student(&self, id: &StudentId) -> Option<&StudentRecord> {
        self.students.iter().find(|student| student.identity.id == *id)
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Origin {
    pub path: String,
    /// The id of its LMS, or of another layout.
    pub layout: String,
    /// Format 1 may lack them; they are filled in as it is read.
    #[serde(default)]
    pub facts: Option<DownloadFacts>,
    /// The LMS's own id or title for the assignment, where the download gives one.
    pub lms_assignment: Option<String>,
    /// Entries that fit no student, each with the reason.
    pub unmatched: Vec<String>,
}

/// What lateness, merging and the roster need to know about a kind of download.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct DownloadFacts {
    pub untimed: Untimed,
    /// Its ids appear in no gradebook.
    pub private_ids: bool,
    /// [`Origin::lms_assignment`] is a number that no other course has, rather than a title.
    pub unique_assignment: bool,
    #[serde(default)]
    pub id_of: IdOf,
}

/// Whose id an entry of a download carries.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum IdOf {
    /// Whoever handed it in. A group's id is no student's.
    #[default]
    Owner,
    /// A student's, who may stand for a whole group. Only the name tells.
    StudentOrMember,
    /// Perhaps no student's, though it may equal one's. It counts only if the name fits too.
    StudentOrOther,
}

/// What it means when an upload has no time.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Untimed {
    #[default]
    NotGiven,
    /// The LMS flags all late work.
    OnTimeUnlessFlagged,
    /// The LMS gives every time, so this one could not be read.
    Unreadable,
}

#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct SuiteRecord {
    /// Covers the cases and every setting that decides a verdict.
    pub digest: Digest,
    /// An excerpt of each case's input, by case name.
    pub inputs: BTreeMap<String, String>,
    /// The names of the data files that every case is given.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub files: Vec<String>,
    /// By case name, for those that are given more than an input.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub given: BTreeMap<String, GivenRecord>,
    /// Its earlier versions, for as long as somebody's result is of one.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub earlier: Vec<SuiteRecord>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reference_times: Option<ReferenceTimes>,
}

#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct ReferenceTimes {
    pub language: String,
    /// For each timed case that it passes.
    pub cpu_ms: BTreeMap<String, u64>,
}

impl SuiteRecord {
    /// Itself, and then those that are kept with it.
    pub fn versions(&self) -> impl Iterator<Item = &Self> {
        [self].into_iter().chain(&self.earlier)
    }
}

/// What one case gives a program, beside its input and the problem's data files.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct GivenRecord {
    /// All of them, the problem's included.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub args: Vec<String>,
    /// The names of its own data files, and of the file that holds its input.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub files: Vec<String>,
    /// Of the first few of its own data files that are text, by name.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub excerpts: BTreeMap<String, String>,
}

#[derive(Debug, Clone, PartialEq, Hash, Serialize, Deserialize)]
pub struct StudentRecord {
    pub identity: Identity,
    /// The [`Origin::path`] that it came from.
    #[serde(default)]
    pub origin: String,
    /// Of the whole submission, after repairs.
    pub digest: Digest,
    /// Of its [`super::Documents`], which `digest` leaves out.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub documents: Option<Digest>,
    /// Where a patched copy was graded, the digest that the student's own files have.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub unpatched: Option<Digest>,
    /// Earlier uploads, oldest first, unless a person has chosen the one that counts.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub displaced: Vec<DisplacedUpload>,
    pub notes: Vec<String>,
    /// In the assignment's order.
    pub problems: Vec<ProblemRecord>,
}

impl StudentRecord {
    /// Starts the one note that is for staff alone, since it names another student.
    pub const NOTE_ON_OTHERS: &str = "Graded apart from";

    /// With no problem graded yet.
    pub fn of(submission: &Submission, origin: &str) -> Self {
        Self {
            identity: submission.identity.clone(),
            origin: origin.to_owned(),
            digest: digest_files(&submission.files),
            documents: submission.documents.digest(),
            unpatched: submission.unpatched,
            displaced: submission.displaced.clone(),
            notes: Vec::new(),
            problems: Vec::new(),
        }
    }

    /// Of all that markers are shown, documents included.
    pub fn hand_in(&self) -> Digest {
        let with = |documents| Digest::builder("hand-in").field(self.digest).field(documents);
        self.documents.map_or(self.digest, |documents| with(documents).finish())
    }

    /// The short hash of what the student handed in, which an instructor's patch does not change.
    pub fn handed_in(&self) -> String {
        self.unpatched.unwrap_or(self.digest).short()
    }

    /// Whether this is the work that had that hash. Older records know only a patched copy's.
    pub fn is_work(&self, handed_in: &str) -> bool {
        self.handed_in() == handed_in || self.digest.short() == handed_in
    }

    pub fn problem(&self, id: &str) -> Option<&ProblemRecord> {
        self.problems.iter().find(|problem| problem.id == id)
    }
}

#[derive(Debug, Clone, PartialEq, Hash, Serialize, Deserialize)]
pub struct ProblemRecord {
    pub id: String,
    pub status: Status,
    /// The compiler's message, or why the problem is missing or withheld.
    pub message: Option<String>,
    /// In its place for the student, where it has advice that only staff can follow.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub student_message: Option<String>,
    /// Of each `grader settle` that `message` advises.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub settle_options: Vec<String>,
    /// The [`SuiteRecord::digest`] that it was graded against.
    pub suite: Digest,
    pub program: Option<ProgramRecord>,
    /// One for each case of that suite, or none if no test ran.
    pub cases: Vec<CaseRecord>,
    /// What `hunt` found, if it ran.
    pub hunt: Option<Hunt>,
    /// What might explain a compile error or a pass, other than the student's code.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub outside: Vec<OutsideCause>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub before_doubt: Option<BeforeDoubt>,
    /// For a program that compiles once warnings are not errors, how its tests then go.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub if_warnings_forgiven: Vec<CaseRecord>,
    /// Where it is withheld with no program, the [`digest_code`] of each source alone; sorted.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub candidates: Vec<Digest>,
    /// From each of the problem's style checkers that reads the program's language.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub style: Vec<StyleReport>,
    /// For a program that compiles, one for each rule that the problem had.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub rules: Vec<RuleCheck>,
    /// What `grade --diagnose` came to, if it ran.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub diagnosis: Option<Box<Diagnosis>>,
}

/// What a result was before doubt about the set-up withheld it, so that the doubt can be lifted.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct BeforeDoubt {
    pub status: Status,
    pub message: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub student_message: Option<String>,
}

impl ProblemRecord {
    pub fn passed(&self) -> usize {
        count_passed(&self.cases)
    }

    /// Graded, with every test passed.
    pub fn is_solved(&self) -> bool {
        self.status == Status::Graded && !self.cases.is_empty() && self.passed() == self.cases.len()
    }

    /// Some test passed so slowly that another machine might time it out.
    pub fn is_near_limit(&self) -> bool {
        self.cases.iter().any(|case| case.near_limit)
    }

    /// Its cases, if warnings alone kept it from compiling.
    pub fn despite_warnings(&self) -> Option<&[CaseRecord]> {
        let cases = &*self.if_warnings_forgiven;
        (self.status == Status::CompileError && !cases.is_empty()).then_some(cases)
    }

    pub fn has_notes(&self) -> bool {
        self.cases.iter().any(|case| case.note.is_some())
    }

    /// Every test passes, and yet the hunt found an input that the program gets wrong.
    pub fn passes_but_is_wrong(&self) -> bool {
        self.is_solved() && self.hunt.iter().any(|hunt| hunt.found.is_some())
    }
}

impl StyleChecker {
    /// Its report on a program, unless that was made with other settings.
    pub fn report_in<'a>(&self, result: &'a ProblemRecord) -> Option<&'a StyleReport> {
        result.style.iter().find(|it| it.checker == self.id && it.settings == self.digest)
    }
}

/// Of the sources' contents, whatever their names.
pub fn digest_code(sources: impl IntoIterator<Item = impl AsRef<[u8]>>) -> Digest {
    sources.into_iter().fold(Digest::builder("code"), DigestBuilder::field).finish()
}

#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct ProgramRecord {
    pub language: String,
    /// Paths in the submission, entry first.
    pub sources: Vec<RelPath>,
    /// Of the contents of `sources` alone: it changes when this problem's code does.
    pub digest: Digest,
    /// Of all that was built, with its entry, libraries and project files.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub whole_digest: Option<Digest>,
    /// The compiler's version; `None` if it was not found.
    pub toolchain: Option<String>,
    /// The weakest tier that any of its steps ran in.
    pub sandbox: Option<Tier>,
    /// The entries, in other languages, that it won over.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub passed_over: Vec<RelPath>,
}

#[derive(Debug, Clone, PartialEq, Hash, Serialize, Deserialize)]
pub struct CaseRecord {
    pub name: String,
    pub verdict: Verdict,
    pub cpu_ms: u64,
    pub peak_memory_kib: u64,
    /// Passed, but close to the time limit.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub near_limit: bool,
    /// It had a new process, so its time can be compared with others'.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub timed: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub failure: Option<Box<Failure>>,
    /// What the run showed that is no part of its verdict, such as a leak.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub note: Option<Box<Hint>>,
}

pub fn count_passed<'a>(cases: impl IntoIterator<Item = &'a CaseRecord>) -> usize {
    cases.into_iter().filter(|case| case.verdict == Verdict::Passed).count()
}

impl CaseRecord {
    /// Only a wrong output earns any: a crash or a timeout never does.
    pub fn credit(&self) -> Option<Credit> {
        self.failure.as_ref()?.credit.filter(|_| self.verdict == Verdict::WrongOutput)
    }

    /// Keeps only what a mark is worked out from.
    pub fn drop_details(&mut self) {
        let marking = self.failure.take().map(|it| Failure {
            credit: it.credit,
            outside: it.outside,
            ..Failure::default()
        });
        self.failure = marking.filter(|it| *it != Failure::default()).map(Box::new);
        self.note = None;
    }

    /// With no measurements.
    pub fn failed(name: &str, verdict: Verdict, failure: Failure) -> Self {
        let (name, failure) = (name.to_owned(), Some(Box::new(failure)));
        Self {
            name,
            verdict,
            cpu_ms: 0,
            peak_memory_kib: 0,
            near_limit: false,
            timed: false,
            failure,
            note: None,
        }
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Hunt {
    /// Inputs on which the program agreed with the reference.
    pub agreed: u64,
    pub found: Option<Counterexample>,
    /// Of the instructor's programs and the settings that it was made with.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub basis: Option<Digest>,
    /// Its find is, or may be, a hidden test's input.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_secret: bool,
}

/// A small input that the program gets wrong.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Counterexample {
    pub input: String,
    pub expected: String,
    pub actual: String,
    pub verdict: Verdict,
    pub message: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Status {
    Graded,
    CompileError,
    Missing,
    NeedsAttention,
    GraderFault,
}

impl Status {
    /// There is no mark yet, not even 0.
    pub fn is_withheld(self) -> bool {
        matches!(self, Self::NeedsAttention | Self::GraderFault)
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Verdict {
    Passed,
    WrongOutput,
    Crashed,
    TimeLimit,
    MemoryLimit,
    OutputLimit,
    ResourceLimit,
    /// The program had run out of time too often already.
    NotRun,
    GraderFault,
}

impl Verdict {
    /// It says something of how hard the test is.
    pub fn is_of_a_run(self) -> bool {
        !matches!(self, Self::NotRun | Self::GraderFault)
    }
}

/// As it is stored.
impl fmt::Display for Status {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

/// As it is stored.
impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}
