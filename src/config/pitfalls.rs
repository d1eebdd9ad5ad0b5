//! Ways of saving a text file that right programs trip on, when they get it byte for byte.

use std::fs::File;
use std::io::Read;

use encoding_rs::{UTF_16BE, UTF_16LE, WINDOWS_1252};

use crate::prelude::*;

/// Every command loads the course, so only the start of each file is looked at.
const BYTES_READ: usize = 16 << 10;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Pitfall {
    Marked,
    NotUtf8,
    Crlf,
}

impl Pitfall {
    pub fn warning(self, paths: &BTreeSet<PathBuf>) -> String {
        let (who, what, fix) = match self {
            Self::Marked => ("most", "byte-order mark or the UTF-16", "as UTF-8 without a mark"),
            Self::NotUtf8 => ("many", "encoding", "as UTF-8"),
            Self::Crlf => ("many", "CRLF line endings", "with LF line endings"),
        };
        format!(
            "programs get data files byte for byte, and {who} will trip on the {what} of {}; save \
             {fix}, or set `raw_files = true` if that is the exercise",
            listed(paths.iter().map(|path| path.to_string_lossy()))
        )
    }
}

pub fn pitfalls(path: &Path) -> impl Iterator<Item = Pitfall> + use<> {
    let mut start = Vec::new();
    // A file that cannot be read is reported when a test needs it.
    let _ = File::open(path).and_then(|file| file.take(BYTES_READ as u64).read_to_end(&mut start));
    found_in(&path.to_string_lossy(), &start)
}

fn found_in(name: &str, start: &[u8]) -> impl Iterator<Item = Pitfall> + use<> {
    let start = match str::from_utf8(start) {
        // The cut fell within a character.
        Err(at) if start.len() == BYTES_READ && at.error_len().is_none() => {
            &start[..at.valid_up_to()]
        }
        _ => start,
    };
    let (text, encoding) = decode(start);
    // Nearly any bytes are letters in UTF-16, but few are ASCII.
    let is_wide = [UTF_16LE, UTF_16BE].contains(&encoding)
        && 2 * text.chars().filter(char::is_ascii).count() > text.chars().count();
    let is_marked = (is_wide || start.starts_with(BOM)) && reads_as_text(start);
    let signs = [
        is_marked.then_some(Pitfall::Marked),
        (encoding == WINDOWS_1252 && is_text(name, start)).then_some(Pitfall::NotUtf8),
        (text.contains("\r\n") && (is_marked || is_text(name, start))).then_some(Pitfall::Crlf),
    ];
    signs.into_iter().flatten()
}

#[cfg(test)]
mod tests {
    use super::Pitfall::*;
    use super::*;

    #[test]
    fn only_text_has_pitfalls() {
        let long = "a".to_owned() + &"é".repeat(BYTES_READ);
        for (name, start, found) in [
            ("grid", &b"1 2\r\n3 4\r\n"[..], &[Crlf][..]),
            ("a.csv", b"\xEF\xBB\xBFa,b\r\n", &[Marked, Crlf]),
            ("a.txt", b"caf\xE9\n", &[NotUtf8]),
            ("a.txt", &long.as_bytes()[..BYTES_READ], &[]),
            ("a.png", b"\x89PNG\r\n\x1A\n", &[]),
            ("a.dat", b"\x01\x02\r\n", &[]),
        ] {
            assert_eq!(found_in(name, start).collect_vec(), found, "{name}");
        }
    }
}
