//! What a diagnosis comes to.

use super::edits::EditKind;
use crate::prelude::*;

#[derive(Debug, Clone, Serialize, Deserialize)]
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
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Score {
    pub passed: usize,
    pub marks: Marks,
}

/// An edit that helps, as the whole suite showed in fresh processes.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Mend {
    pub edit: ChangedLines,
    pub score: Score,
    /// Where it passes every test, and the problem can be hunted.
    pub hunt: Option<Hunt>,
}

/// Whole lines, so that replacing the one text by the other makes the edit.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct ChangedLines {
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
