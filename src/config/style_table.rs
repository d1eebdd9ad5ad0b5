//! A `[style.ID]` table as it is written. These comments are also the JSON Schema's descriptions.

use schemars::JsonSchema;

use super::values::{Amount, Positive};
use crate::prelude::*;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct StyleTable {
    /// The checker and its arguments, word by word; there is no shell. {sources} stands for the student's files.
    pub command: Vec<String>,
    /// The id of the language whose programs it reads.
    pub language: String,
    /// How it prints its findings.
    pub format: StyleFormat,
    /// Files, or the contents of folders, that it finds in its working folder, such as its settings.
    #[serde(default)]
    pub files: Vec<String>,
    /// The ids of the problems that it checks; all unless given.
    pub problems: Option<Vec<String>>,
    /// For each of its rules that suggests a rubric item, that item's id.
    #[serde(default)]
    pub rubric: BTreeMap<String, String>,
    /// Marks lost for each finding. Without it, findings move no mark.
    pub deduct: Option<Amount>,
    /// The most marks that its findings can cost in one problem; needed with `deduct`.
    pub deduct_max: Option<Amount>,
    /// CPU seconds a program; 30 unless given.
    pub time_limit: Option<Positive>,
    /// Its variables, each as NAME=VALUE.
    #[serde(default)]
    pub env: Vec<String>,
    /// More files and folders of this machine that it must read.
    #[serde(default)]
    pub readable: Vec<String>,
    /// Ubuntu's packages that install it on Gradescope.
    #[serde(default)]
    pub gradescope_packages: Vec<String>,
}
