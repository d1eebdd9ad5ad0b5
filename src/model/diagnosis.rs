//! What the search for a mending edit comes to.

use itertools::Itertools;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Digest, Hunt, Marks};

#[derive(Debug, Clone, PartialEq, Hash, Serialize, Deserialize)]
pub struct Diagnosis {
    pub compiles: bool,
    /// Without any edit.
    pub before: Score,
    pub tests: usize,
    pub found: Option<Mend>,
    /// How many edits there were, and how many of them were tried.
    pub candidates: usize,
    pub tried: usize,
    pub out_of_time: bool,
    /// Of the settings and the instructor's programs that it was made with.
    pub basis: Option<Digest>,
}

/// How much of a mending edit a student is told.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum DiagnosisShown {
    #[default]
    Nothing,
    /// Where it is, and what it gains.
    Line,
    /// The edit too.
    Edit,
}

#[derive(Debug, Clone, Default, PartialEq, Hash, Serialize, Deserialize)]
pub struct Score {
    pub passed: usize,
    pub marks: Marks,
}

/// An edit that helps, as the whole suite showed in fresh processes.
#[derive(Debug, Clone, PartialEq, Hash, Serialize, Deserialize)]
pub struct Mend {
    pub edit: ChangedLines,
    pub score: Score,
    /// Where it passes every test, and the problem can be hunted.
    pub hunt: Option<Hunt>,
}

/// Whole lines, so that replacing the one text by the other makes the edit.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct ChangedLines {
    /// By its path in the submission.
    pub file: String,
    /// The first, from 1.
    pub line: usize,
    pub before: String,
    pub after: String,
    pub kind: EditKind,
}

impl ChangedLines {
    pub fn between(file: String, old: &str, new: &str, kind: EditKind) -> Self {
        let (old, new) = (old.split('\n').collect_vec(), new.split('\n').collect_vec());
        let same = |(a, b): &(&&str, &&str)| a == b;
        let mut start = old.iter().zip(&new).take_while(same).count();
        let mut end =
            old[start..].iter().rev().zip(new[start..].iter().rev()).take_while(same).count();
        // Added lines need a neighbour to stand by.
        if start + end == old.len() {
            (start, end) = if end > 0 { (start, end - 1) } else { (start - 1, end) };
        }
        let [before, after] = [old, new].map(|lines| lines[start..lines.len() - end].join("\n"));
        Self { file, line: start + 1, before, after, kind }
    }
}

impl Mend {
    pub fn only_fits_the_tests(&self) -> bool {
        self.hunt.as_ref().is_some_and(|hunt| hunt.found.is_some())
    }
}

/// In the order in which they are tried: the smallest and likeliest first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum EditKind {
    Import,
    Punctuation,
    Spelling,
    Declaration,
    Literal,
    Operator,
    Bound,
    Constant,
    Condition,
    Moved,
    Returned,
    Removed,
    Call,
    Index,
    Type,
    Order,
    Missing,
    Variable,
}

impl EditKind {
    /// It makes a source say what its writer meant, whether or not that is right.
    pub fn is_a_repair(self) -> bool {
        self <= Self::Declaration
    }

    pub fn in_words(self) -> &'static str {
        match self {
            Self::Import => "an import is missing",
            Self::Punctuation => "a mark is missing or misplaced",
            Self::Spelling => "a name is misspelt",
            Self::Declaration => "a declaration is misplaced or unused",
            Self::Literal => "the text differs from what is expected",
            Self::Operator => "another operator or word is needed",
            Self::Bound => "a value is off by one",
            Self::Constant => "another number is needed",
            Self::Condition => "the condition has a part too many",
            Self::Moved => "a statement is in the wrong block",
            Self::Returned => "the right value is not returned",
            Self::Removed => "a statement is one too many",
            Self::Call => "a call is missing or one too many",
            Self::Index => "an index is missing or one too many",
            Self::Type => "a value of another type is needed",
            Self::Order => "two things are the wrong way round",
            Self::Missing => "a step or a case is missing",
            Self::Variable => "another variable is needed",
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::seeded(256))]

        #[test]
        fn replacing_the_lines_makes_the_edit(old in "[ab\n]{0,8}", new in "[ab\n]{0,8}") {
            prop_assume!(old != new);
            let ChangedLines { line, before, after, .. } =
                ChangedLines::between(String::new(), &old, &new, EditKind::Moved);
            let mut lines = old.split('\n').collect_vec();
            let replaced = lines.splice(line - 1..line + before.matches('\n').count(), [&*after]);
            prop_assert_eq!(replaced.format("\n").to_string(), before);
            // An empty `after` stands for no line, as well as for a blank one.
            let filled = |text: &str| text.split_whitespace().join("\n");
            prop_assert_eq!(filled(&lines.join("\n")), filled(&new));
        }
    }
}
