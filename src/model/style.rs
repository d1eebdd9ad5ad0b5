//! A course's style checkers, and what they find.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{DataFiles, Digest, Marks, RelPath};

#[derive(Debug, Clone)]
pub struct StyleChecker {
    pub id: String,
    /// The id of the language whose programs it reads.
    pub language: String,
    /// Of all in the course that decides its findings: not of `rubric`, nor of `scoring`.
    pub digest: Digest,
    /// The id of the rubric item that each of its rules suggests.
    pub rubric: BTreeMap<String, String>,
    /// Without it, findings move no mark.
    pub scoring: Option<StyleScoring>,
    pub command: Arc<StyleCommand>,
    /// Ubuntu's, which install it.
    pub gradescope_packages: Vec<String>,
}

/// How a checker is run and read.
#[derive(Debug)]
pub struct StyleCommand {
    /// These three are as they were written. There is at least one word.
    pub words: Vec<String>,
    pub env: Vec<String>,
    pub readable: Vec<String>,
    /// The folder that paths in them start from.
    pub course: PathBuf,
    pub format: StyleFormat,
    pub cpu_ms: u64,
    /// The course's files in its working folder.
    pub files: DataFiles,
    /// Where those lie, and its program if that is the course's own script.
    pub places: Vec<PathBuf>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum StyleFormat {
    /// SARIF 2.1.0.
    Sarif,
    /// Checkstyle's XML, which many other tools write too.
    Checkstyle,
    /// Clippy's messages as JSON.
    Clippy,
    /// A line for each finding: FILE:LINE: MESSAGE.
    Lines,
}

/// Taken from the marks for the problem's tests.
#[derive(Debug, Clone)]
pub struct StyleScoring {
    pub per_finding: Marks,
    pub most: Marks,
}

/// What one checker made of one program. Its text has been through `text::printable`.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct StyleReport {
    /// A [`StyleChecker::id`].
    pub checker: String,
    /// The [`StyleChecker::digest`] that it was made with.
    pub settings: Digest,
    /// In the order of the code; only the first ones, where there are very many.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub findings: Vec<StyleFinding>,
    /// How many there were, kept or not.
    pub total: usize,
    /// Why the checker gave no result, as a sentence for anyone, such as that it is not installed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub trouble: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct StyleFinding {
    /// As its users know it, such as `MagicNumber` or `F401`; the checker's id if it names none.
    pub rule: String,
    /// One of the program's sources.
    pub file: RelPath,
    /// From 1; `None` for the whole file.
    pub line: Option<u32>,
    pub message: String,
}
