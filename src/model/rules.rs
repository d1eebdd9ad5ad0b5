//! What a course forbids or requires in a program's code, and how a program stands.

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::{Marks, RelPath};
use crate::text::{listed, visible};

#[derive(Debug, Clone, Default)]
pub struct CodeRules {
    pub list: Vec<CodeRule>,
    /// For each one that is broken, from the marks for the problem's tests.
    pub deduction: Marks,
}

#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct CodeRule {
    /// A name or a piece of code, as the course wrote it.
    pub text: String,
    pub is_required: bool,
}

/// One rule, held against one program.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct RuleCheck {
    #[serde(flatten)]
    pub rule: CodeRule,
    /// The first few, in order.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub uses: Vec<CodeLine>,
    /// It was looked for in the source's tokens, which cannot tell whose a name is.
    pub by_tokens: bool,
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct CodeLine {
    /// By its path in the submission.
    pub file: RelPath,
    /// From 1.
    pub line: u32,
}

impl CodeRules {
    /// The checks that fail, of rules that the course still has.
    pub fn broken<'a>(&'a self, checks: &'a [RuleCheck]) -> impl Iterator<Item = &'a RuleCheck> {
        let is_broken = |it: &&RuleCheck| it.uses.is_empty() == it.rule.is_required;
        checks.iter().filter(is_broken).filter(|it| self.list.contains(&it.rule))
    }
}

/// These speak of a broken one.
impl RuleCheck {
    /// Follows a subject, such as a problem's id.
    pub fn offence(&self) -> String {
        let text = visible(&self.rule.text);
        match self.rule.is_required {
            true => format!("does not use `{text}`, which is required"),
            false => format!("uses `{text}`, which is forbidden"),
        }
    }

    pub fn caveat(&self) -> &'static str {
        if self.by_tokens { " (going by the source's tokens)" } else { "" }
    }

    /// The offence, with its lines.
    pub fn in_words(&self) -> String {
        let lines = self.uses.iter().map(|it| format!("{}:{}", it.file.file_name(), it.line));
        let lines = lines.collect_vec();
        let place =
            if lines.is_empty() { String::new() } else { format!(", at {}", listed(lines)) };
        format!("{}{place}{}", self.offence(), self.caveat())
    }
}
