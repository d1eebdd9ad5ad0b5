//! Finds a comment's line again in a later version of the work.
//!
//! An anchor needs nothing but itself, so every marker's copy of the results puts a comment in the
//! same place. Where it cannot tell which line is meant, it names none.

use super::landmarks::{Surroundings, fingerprints};
use crate::lang;
use crate::prelude::*;

const QUOTED_CHARACTERS: usize = 200;

/// A file that takes comments.
pub type ReadableFile = (RelPath, Arc<[u8]>);

/// What a comment was made on.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Anchor {
    Known {
        /// The short hash of the submission.
        submission: String,
        /// The line's text, unless the comment is on the whole file.
        quote: Option<String>,
        /// For a whole file, those of its longest line, by which it is known if it is renamed.
        surroundings: Surroundings,
        /// The other files that could have been taken for this one.
        lookalikes: Vec<RelPath>,
    },
    /// It was made without an anchor, on a version that cannot be found.
    Unknown,
}

/// Where a comment is in the work as it is now.
#[derive(Debug, Clone, Default, PartialEq, Hash, Serialize)]
pub struct CommentPlace {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub line: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub adrift: Option<Adrift>,
}

/// Why a comment could not follow.
#[derive(Debug, Clone, PartialEq, Hash, Serialize)]
#[serde(tag = "kind", rename_all = "kebab-case")]
pub enum Adrift {
    /// It keeps its old place, which may now be another line's.
    MayHaveMoved,
    /// What it was made on is not in the work any more.
    Lost { submission: String, file: String, line: Option<u32>, quote: Option<String> },
}

impl Anchor {
    /// `None` if there is no such file or line.
    pub fn new(
        submission: Digest,
        files: &[ReadableFile],
        file: &str,
        line: Option<u32>,
    ) -> Option<Self> {
        let (own, bytes) = files.iter().find(|(path, _)| path.as_str() == file)?;
        let text = decode_lines(bytes);
        let lines = text.lines().pad_using(1, |_| "").collect_vec();
        let index = match line {
            Some(line) => (line as usize).checked_sub(1).filter(|index| *index < lines.len())?,
            None => lines.iter().position_max_by_key(|line| line.trim().len())?,
        };
        let surroundings = Surroundings::of(&lines, index);
        let is_alike = |(path, bytes): &&ReadableFile| {
            let has_the_line = || surroundings.find_elsewhere(&fingerprints(bytes)).is_some();
            path != own && (shared_ending(path.as_str(), file) > 0 || has_the_line())
        };
        let lookalikes = files.iter().filter(is_alike).map(|(path, _)| path.clone()).collect();
        let quote =
            line.map(|_| clip(&shown_text(own, lines[index].trim()), QUOTED_CHARACTERS).into());
        Some(Self::Known { submission: submission.short(), quote, surroundings, lookalikes })
    }

    pub fn is_on(&self, version: Digest) -> bool {
        matches!(self, Self::Known { submission, .. } if *submission == version.short())
    }

    /// The place in `files` of a comment that was made at `file` and `line`.
    pub fn follow(&self, files: &[ReadableFile], file: &str, line: Option<u32>) -> CommentPlace {
        let Self::Known { submission, quote, surroundings, lookalikes } = self else {
            let adrift = Some(Adrift::MayHaveMoved);
            return CommentPlace { file: Some(file.to_owned()), line, adrift };
        };
        let likeness = |path: &RelPath| shared_ending(path.as_str(), file);
        let is_another = |path: &RelPath| {
            let claims = lookalikes.iter().map(|it| shared_ending(path.as_str(), it.as_str()));
            claims.max() >= Some(likeness(path).max(1))
        };
        let candidates = || files.iter().filter(|(path, _)| !is_another(path));
        // While the file keeps its name, a copy that still has the old line is only a backup.
        let namesakes = candidates().filter(|(path, _)| likeness(path) > 0);
        let found = match namesakes.max_set_by_key(|(path, _)| likeness(path))[..] {
            [(path, bytes)] => Some((path, surroundings.find(&fingerprints(bytes)))),
            [] => (candidates())
                .map(|(path, bytes)| (path, surroundings.find_elsewhere(&fingerprints(bytes))))
                .filter(|(_, index)| index.is_some())
                .exactly_one()
                .ok(),
            _ => None,
        };
        let index = found.and_then(|(_, index)| index).filter(|_| line.is_some());
        let is_lost = found.is_none() || index.is_some() != line.is_some();
        let (submission, quote) = (submission.clone(), quote.clone());
        CommentPlace {
            file: found.map(|(path, _)| path.to_string()),
            line: index.map(|index| index as u32 + 1),
            adrift: is_lost.then(|| Adrift::Lost { submission, file: file.into(), line, quote }),
        }
    }
}

impl CommentPlace {
    /// With any warning. `before_line` comes between the file and the line's number.
    pub fn in_words(&self, before_line: &str) -> Option<String> {
        let file = self.file.as_ref().filter(|_| !matches!(self.adrift, Some(Adrift::Lost { .. })));
        let line = self.line.map(|line| format!("{before_line}{line}")).unwrap_or_default();
        let warning = self.adrift.as_ref().map(Adrift::in_words);
        unless_blank(&file.map(|file| visible(file) + &line).into_iter().chain(warning).join("; "))
    }

    /// The file and line, if they are beyond doubt.
    pub fn sure_line(&self) -> Option<(&str, u32)> {
        self.file.as_deref().zip(self.line).filter(|_| self.adrift.is_none())
    }
}

impl Adrift {
    /// For the student and the marker alike.
    pub fn in_words(&self) -> String {
        let Self::Lost { file, line, quote, .. } = self else {
            return "the code has changed since this comment was made, so it may have moved".into();
        };
        let name = visible(crate::paths::file_name(file));
        let Some(line) = line else {
            return format!("made on {name}, which is not in the latest version");
        };
        let quote = quote.as_deref().and_then(unless_blank);
        let quote = quote.map_or("was blank".to_owned(), |it| format!("read “{it}”"));
        format!(
            "made on line {line} of an earlier {name}, and could not be followed to the latest \
             version; the line {quote}"
        )
    }
}

/// Code has every invisible character spelled out. Prose is left as its writer saw it.
pub fn shown_text(path: &RelPath, text: &str) -> String {
    if lang::is_source(path.as_str()) { printable(text) } else { printable_prose(text) }
}

/// How many folder and file names two paths share at their ends. The same path beats all others.
pub fn shared_ending(one: &str, other: &str) -> usize {
    if one == other {
        return usize::MAX;
    }
    let pairs = one.rsplit('/').zip(other.rsplit('/'));
    pairs.take_while(|(one, other)| one.eq_ignore_ascii_case(other)).count()
}

#[cfg(test)]
mod tests {
    use super::*;

    const CODE: &str =
        "import sys\ntotal = 0\nfor line in sys.stdin:\n    total += 1\nprint(total)\n";

    fn files(texts: &[(&str, &str)]) -> Vec<ReadableFile> {
        let file = |&(path, text): &(&str, &str)| {
            (RelPath::new(path).unwrap(), Arc::from(text.as_bytes()))
        };
        texts.iter().map(file).collect()
    }

    /// Where a comment on the first of the `old` files goes.
    fn followed(old: &[(&str, &str)], line: Option<u32>, new: &[(&str, &str)]) -> Option<String> {
        let anchor = Anchor::new(Digest::of(""), &files(old), old[0].0, line).unwrap();
        let CommentPlace { file, line, adrift } = anchor.follow(&files(new), old[0].0, line);
        assert!(adrift.is_none() || line.is_none());
        adrift.is_none().then(|| format!("{}:{}", file.unwrap(), line.unwrap_or(0)))
    }

    #[test]
    fn a_comment_follows_its_file_into_a_folder_or_under_another_name() {
        let longer = format!("# one\r\n# two\r\n{}", CODE.replace("    ", "\t"));
        for path in ["a.py", "lab/A.py", "count.py"] {
            let new = [(path, &*longer), ("other.py", "total += 1\n")];
            assert_eq!(followed(&[("a.py", CODE)], Some(4), &new), Some(format!("{path}:6")));
            assert_eq!(followed(&[("a.py", CODE)], None, &new), Some(format!("{path}:0")));
        }
        assert_eq!(followed(&[("a.py", CODE)], None, &[("b.py", "pass\n")]), None);
    }

    #[test]
    fn a_comment_never_jumps_to_a_twin_of_its_file() {
        let old = [("p1/main.py", CODE), ("p2/main.py", CODE), ("copy.py", CODE)];
        assert_eq!(followed(&old, Some(4), &old[1..]), None);
        let wrapped = [("lab/p2/main.py", CODE), ("lab/p1/main.py", CODE)];
        assert_eq!(followed(&old, Some(4), &wrapped).unwrap(), "lab/p1/main.py:4");
        let renamed = [("p1/count.py", CODE), old[1], old[2]];
        assert_eq!(followed(&old, Some(4), &renamed).unwrap(), "p1/count.py:4");

        let mended = CODE.replace("+= 1", "+= 2");
        let with_backup = [("a.py", &*mended), ("a_old.py", CODE)];
        assert_eq!(followed(&[("a.py", CODE)], Some(4), &with_backup), None);
    }
}
