//! Just enough reading of a student's source to support a hint.

use crate::model::{Program, RelPath};
use crate::text::visible;

/// Each source of the program, under the name that the student gave it.
pub fn sources(program: &Program) -> impl Iterator<Item = (&RelPath, &[u8])> {
    program.files.iter().filter_map(|(path, bytes)| {
        let own = program.original_paths.get(path).unwrap_or(path);
        program.sources.contains(own).then_some((own, &**bytes))
    })
}

/// One source without comments, the insides of literals, or spacing that separates no words.
pub struct Code {
    name: String,
    pub text: String,
    /// Where each line starts in `text`.
    line_starts: Vec<usize>,
}

impl Code {
    pub fn all(program: &Program) -> Vec<Self> {
        sources(program).map(|(path, source)| Self::new(path, source)).collect()
    }

    fn new(path: &RelPath, source: &[u8]) -> Self {
        let (mut text, mut line_starts) = (String::new(), vec![0]);
        let mut rest = source;
        while let Some(&byte) = rest.first() {
            let (piece, after) = rest.split_at(ignored_length(rest).unwrap_or(1).min(rest.len()));
            let is_gap = piece.len() > 1 || byte.is_ascii_whitespace();
            let joins_words = text.ends_with(is_in_word)
                && after.first().is_some_and(|next| is_in_word(*next as char));
            if !is_gap {
                text.push(if byte.is_ascii() { byte as char } else { '_' });
            } else if joins_words {
                text.push(' ');
            }
            line_starts.extend(memchr::memchr_iter(b'\n', piece).map(|_| text.len()));
            rest = after;
        }
        Self { name: visible(path.file_name().as_bytes()), text, line_starts }
    }

    /// Where `pattern` occurs, other than as the end of a longer name.
    pub fn find<'a>(&'a self, pattern: &'a str) -> impl Iterator<Item = usize> + 'a {
        let places = self.text.match_indices(pattern).map(|(at, _)| at);
        places.filter(|at| !self.text[..*at].ends_with(is_in_word))
    }

    /// As in `Main.java:12`.
    pub fn place(&self, at: usize) -> String {
        format!("{}:{}", self.name, self.line_starts.partition_point(|start| *start <= at))
    }

    /// The part of the statement at `at` that comes before it.
    pub fn lead(&self, at: usize) -> &str {
        self.text[..at].rsplit([';', '{', '}']).next().unwrap_or_default()
    }

    /// Where each block that holds `at` opens, the innermost last.
    pub fn blocks_around(&self, at: usize) -> Vec<usize> {
        let mut open = Vec::new();
        for (place, brace) in self.text[..at].match_indices(['{', '}']) {
            match brace {
                "{" => open.push(place),
                _ => drop(open.pop()),
            }
        }
        open
    }
}

pub fn is_in_word(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_'
}

/// The name with which `text` ends.
pub fn last_word(text: &str) -> &str {
    &text[text.trim_end_matches(is_in_word).len()..]
}

/// The length of the comment or literal with which `source` starts.
fn ignored_length(source: &[u8]) -> Option<usize> {
    let until = |end: &[u8], from: usize| {
        memchr::memmem::find(&source[from..], end).map_or(source.len(), |at| from + at + end.len())
    };
    match source {
        [b'/', b'/', ..] => Some(until(b"\n", 2)),
        [b'/', b'*', ..] => Some(until(b"*/", 2)),
        [b'"', b'"', b'"', ..] => Some(until(b"\"\"\"", 3)),
        [b'\'', b'\\', _, b'\'', ..] => Some(4),
        [b'\'', _, b'\'', ..] => Some(3),
        [b'"', ..] => {
            let mut at = 1;
            while source.get(at).is_some_and(|byte| *byte != b'"') {
                at += if source[at] == b'\\' { 2 } else { 1 };
            }
            Some(at + 1)
        }
        _ => None,
    }
}
