//! Puts the student's own file names into compiler messages and stack traces.

use std::path::MAIN_SEPARATOR_STR;

use crate::prelude::*;

/// Rewrites `NAME:LINE` wherever a tool's name for a file is not the student's.
#[derive(Debug, Clone, Default)]
pub struct FileNames {
    /// The tool's name and the student's, longest first.
    pairs: Vec<(String, String)>,
}

impl FileNames {
    /// For a tool that shows each file's path as `shown` gives it.
    pub fn of_paths(program: &Program, shown: impl Fn(&RelPath) -> Option<String>) -> Self {
        let pair = |path| {
            let original = program.original(path);
            Some((shown(path)?.replace('/', MAIN_SEPARATOR_STR), original.to_string()))
        };
        Self::new(program.files.keys().filter_map(pair))
    }

    /// For stack traces, which give a file's name without its folder.
    pub fn of_bare_names(program: &Program) -> Self {
        let names = |(now, before): (&RelPath, &RelPath)| {
            (now.file_name().to_owned(), before.file_name().to_owned())
        };
        Self::new(program.original_paths.iter().map(names))
    }

    fn new(pairs: impl Iterator<Item = (String, String)>) -> Self {
        let mut pairs: Vec<_> = pairs.filter(|(shown, own)| shown != own).collect();
        pairs.sort_by_key(|(shown, _)| std::cmp::Reverse(shown.len()));
        Self { pairs }
    }

    pub fn restore(&self, text: &[u8]) -> Vec<u8> {
        let mut restored = Vec::with_capacity(text.len());
        let mut copied = 0;
        for colon in memchr::memchr_iter(b':', text) {
            let before = &text[copied..colon];

            let rename = self.pairs.iter().find_map(|(shown, own)| {
                let lead = before.strip_suffix(shown.as_bytes())?;
                (!lead.last().copied().is_some_and(continues_a_path)).then_some((lead, own))
            });
            if let Some((lead, own)) = rename {
                restored.extend_from_slice(lead);
                restored.extend_from_slice(own.as_bytes());
                copied = colon;
            }
        }
        restored.extend_from_slice(&text[copied..]);
        restored
    }

    pub fn restore_text(&self, text: &str) -> String {
        String::from_utf8_lossy(&self.restore(text.as_bytes())).into_owned()
    }
}

fn continues_a_path(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || !byte.is_ascii() || b"/\\_-.$".contains(&byte)
}

/// Makes paths beneath a scratch folder relative to it.
pub fn without_folder(text: &str, folder: &Path) -> String {
    let folder = folder.to_string_lossy();
    text.replace(&format!("{folder}{MAIN_SEPARATOR_STR}"), "").replace(&*folder, ".")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_whole_names_are_restored_and_only_once() {
        let pairs = [("A.java", "B.java"), ("B.java", "b (2).java")];
        let names = FileNames::new(pairs.into_iter().map(|(a, b)| (a.into(), b.into())));
        let trace = "at A.f(A.java:3) at B.g(B.java:4) at BA.h(BA.java:5)";
        let restored = "at A.f(B.java:3) at B.g(b (2).java:4) at BA.h(BA.java:5)";
        assert_eq!(names.restore_text(trace), restored);
    }
}
