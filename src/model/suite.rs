//! What is scored, apart from what is run.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use serde::Serialize;
use wildmatch::WildMatch;

use super::execution::Limits;
use super::files::{DataFile, DataSources};
use super::marks::Marks;
use super::unit::UnitStep;

/// One thing that passes or does not, and earns its share of a problem's marks.
#[derive(Debug, Clone, Hash)]
pub struct Case {
    pub name: String,
    /// As [`super::UnitTest::row_of`].
    pub row_of: Option<String>,
    pub weight: Marks,
    /// Students see its verdict and nothing else.
    pub hidden: bool,
}

impl Case {
    /// A parameterised test's name stands for all of its rows.
    pub fn matches(&self, pattern: &WildMatch) -> bool {
        self.row_of.iter().chain([&self.name]).any(|name| pattern.matches(name))
    }
}

/// Cases that count only on a condition. It is a rule of scoring: every case runs regardless.
#[derive(Debug, Clone, Hash, Serialize)]
pub struct CaseGroup {
    pub name: String,
    pub cases: BTreeSet<String>,
    /// Its cases count only if all of them pass.
    pub all_or_nothing: bool,
    /// Every group that it needs, directly or through another.
    pub needs: Vec<String>,
}

impl CaseGroup {
    pub fn has(&self, case: &str) -> bool {
        self.cases.contains(case)
    }

    /// Whether it counts only if every case of `other`, which may be itself, passes.
    pub fn requires(&self, other: &Self) -> bool {
        if other.name == self.name { self.all_or_nothing } else { self.needs.contains(&other.name) }
    }
}

/// One run of a student's program, which decides one case or many. Each variant is a kind of test.
#[derive(Debug, Clone)]
pub enum Step {
    Output(OutputTest),
    Unit(UnitStep),
}

impl Step {
    /// The names of the cases that it decides.
    pub fn cases(&self) -> &[String] {
        match self {
            Self::Output(test) => std::slice::from_ref(&test.name),
            Self::Unit(step) => &step.cases,
        }
    }

    pub fn limits(&self) -> Limits {
        match self {
            Self::Output(test) => test.limits,
            Self::Unit(step) => step.limits,
        }
    }

    pub fn limits_mut(&mut self) -> &mut Limits {
        match self {
            Self::Output(test) => &mut test.limits,
            Self::Unit(step) => &mut step.limits,
        }
    }

    pub fn output_test(&self) -> Option<&OutputTest> {
        match self {
            Self::Output(test) => Some(test),
            Self::Unit(_) => None,
        }
    }
}

/// The files that a case may have. The first three are given to the program, and each makes a case.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum CaseFile {
    Input,
    Args,
    Files,
    Output,
    Outputs,
    Status,
    Stderr,
}

impl CaseFile {
    pub const ALL: [Self; 7] = [
        Self::Input,
        Self::Args,
        Self::Files,
        Self::Output,
        Self::Outputs,
        Self::Status,
        Self::Stderr,
    ];

    pub fn ending(self) -> &'static str {
        match self {
            Self::Input => "in",
            Self::Args => "args",
            Self::Files => "files",
            Self::Output => "out",
            Self::Outputs => "outputs",
            Self::Status => "rc",
            Self::Stderr => "err",
        }
    }

    pub fn is_given(self) -> bool {
        matches!(self, Self::Input | Self::Args | Self::Files)
    }

    pub fn is_folder(self) -> bool {
        matches!(self, Self::Files | Self::Outputs)
    }

    /// Whether a folder is named as one that holds a case's own files.
    pub fn names_a_folder(path: &Path) -> bool {
        let ending = path.extension().unwrap_or_default();
        [Self::Files, Self::Outputs].iter().any(|file| ending.eq_ignore_ascii_case(file.ending()))
    }
}

/// Gives the program an input, arguments and files, and judges what it prints and writes.
#[derive(Debug, Clone)]
pub struct OutputTest {
    /// Its case's: the path of its files within the suite, without their endings.
    pub name: String,
    /// Those that exist and are used.
    pub paths: BTreeMap<CaseFile, PathBuf>,
    /// Where the problem's `names` put each file, whether it is there or not.
    pub named: BTreeMap<CaseFile, PathBuf>,
    /// They follow the problem's.
    pub args: Vec<String>,
    /// Laid over the problem's.
    pub data: DataSources,
    /// The files that the program must write.
    pub outputs: DataSources,
    /// `None` while `NAME.rc` is empty, for `regen` to fill in.
    pub status: Option<i32>,
    pub limits: Limits,
    pub checking: CaseChecking,
    /// They follow the validator's own.
    pub validator_args: Vec<String>,
}

/// How the checker is used on one case.
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
pub struct CaseChecking {
    /// They follow the checker's own.
    pub args: Vec<String>,
    /// The number in `score.txt` that passes, if it is not 1. With 0, no score counts.
    pub full_score: Option<f64>,
}

impl CaseChecking {
    pub const USUAL: &Self = &Self { args: Vec::new(), full_score: None };
}

impl OutputTest {
    pub fn path(&self, file: CaseFile) -> Option<&Path> {
        self.paths.get(&file).map(PathBuf::as_path)
    }

    pub fn has(&self, file: CaseFile) -> bool {
        self.paths.contains_key(&file)
    }

    /// The file that makes it a case, by which messages name it.
    pub fn place(&self) -> &Path {
        self.paths.values().next().expect("a case has a file")
    }

    /// Where that file is, or would be.
    pub fn place_for(&self, file: CaseFile) -> PathBuf {
        let known = self.paths.get(&file).or(self.named.get(&file));
        known.cloned().unwrap_or_else(|| self.place().with_extension(file.ending()))
    }

    /// It is given nothing of its own but standard input.
    pub fn has_only_input(&self) -> bool {
        self.args.is_empty() && !self.has(CaseFile::Args) && !self.has(CaseFile::Files)
    }

    /// Whether it says yet what the program should print or write.
    pub fn has_expected(&self) -> bool {
        self.has(CaseFile::Output) || !self.outputs.is_empty()
    }

    /// Its output has a name that the grader never gives, so it is the author's own.
    pub fn has_own_output(&self) -> bool {
        let is_gold = |it: &Path| it.extension().is_some_and(|it| it.eq_ignore_ascii_case("gold"));
        self.path(CaseFile::Output).is_some_and(|path| !self.named.is_empty() || is_gold(path))
    }

    /// Samples have hand-written outputs.
    pub fn is_sample(&self) -> bool {
        self.name.split('/').any(|part| part.to_lowercase().starts_with("sample"))
    }
}

/// All that a run must end with. What is `None` is not judged.
#[derive(Debug, Clone, Default)]
pub struct Expected {
    /// Standard output, or the problem's output file.
    pub output: Option<Vec<u8>>,
    pub files: BTreeMap<String, ExpectedFile>,
    pub status: i32,
    pub stderr: Option<Vec<u8>>,
}

#[derive(Debug, Clone)]
pub struct ExpectedFile {
    pub saved: DataFile,
    /// As it is compared, unless it is binary.
    pub text: Option<Vec<u8>>,
}

impl ExpectedFile {
    pub fn compared(&self) -> &[u8] {
        self.text.as_deref().unwrap_or(&self.saved.bytes)
    }
}

impl Expected {
    /// That output and a clean exit.
    pub fn only(output: &[u8]) -> Self {
        Self { output: Some(output.to_vec()), ..Self::default() }
    }

    /// Whether printing the right output is all that it takes.
    pub fn is_only_output(&self) -> bool {
        self.files.is_empty() && self.status == 0 && self.stderr.is_none()
    }
}
