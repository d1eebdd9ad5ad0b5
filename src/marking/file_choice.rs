//! The file that a marker comments on.

use crate::prelude::*;
use crate::score::{Anchor, ReadableFile};

#[derive(Clone, Deserialize)]
#[serde(untagged)]
pub enum FileChoice {
    /// Among the student's files that take comments, since a path may give a hidden name away.
    Position(usize),
    /// A path, or the end of one.
    Named(String),
}

impl FileChoice {
    /// Its path in the submission, and the anchor of a comment on it.
    pub(super) fn anchored(
        &self,
        student: &StudentRecord,
        files: &[ReadableFile],
        line: Option<u32>,
    ) -> Result<(String, Anchor)> {
        let (path, bytes) = self.among(files)?;
        let anchor = Anchor::new(student.digest, files, path.as_str(), line).ok_or_else(|| {
            let lines = decode_lines(bytes).lines().count().max(1);
            Error::input(format!("the file ends at line {lines}"))
        })?;
        Ok((path.to_string(), anchor))
    }

    fn among<'f>(&self, files: &'f [ReadableFile]) -> Result<&'f ReadableFile> {
        match self {
            Self::Position(index) => {
                files.get(*index).ok_or_else(|| Error::input("that file is no longer there"))
            }
            Self::Named(given) => {
                let exact = files.iter().find(|(path, _)| path.as_str() == given);
                let ends_so =
                    |(path, _): &&ReadableFile| path.as_str().ends_with(&format!("/{given}"));
                let found = exact.or_else(|| files.iter().filter(ends_so).exactly_one().ok());
                let paths = files.iter().map(|(path, _)| path.as_str());
                found.ok_or_else(|| Error::input(no_such("source file", given, paths)))
            }
        }
    }
}
