//! What was handed in that no program is given: reports, pictures, and files that are too large.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{Digest, FileSet, RelPath, digest_files};

#[derive(Debug, Clone, Default)]
pub struct Documents {
    pub read: FileSet,
    /// Each with its size.
    pub unread: BTreeMap<RelPath, (u64, NotKept)>,
}

/// Why markers have only a file's name and size.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum NotKept {
    TooLarge,
    /// The submission's other files have taken all the room.
    NoRoom,
    Damaged,
    /// A compiled program or library.
    Built,
}

impl Documents {
    /// `None` if there are none.
    pub fn digest(&self) -> Option<Digest> {
        let hash = Digest::builder("documents").field(digest_files(&self.read)).value(&self.unread);
        (!self.read.is_empty() || !self.unread.is_empty()).then(|| hash.finish())
    }
}

/// The media type of an image or PDF that browsers can show. Its name is no evidence.
pub fn viewable_type(bytes: &[u8]) -> Option<&'static str> {
    Some(match bytes {
        [0x89, b'P', b'N', b'G', ..] => "image/png",
        [0xFF, 0xD8, 0xFF, ..] => "image/jpeg",
        [b'G', b'I', b'F', b'8', b'7' | b'9', b'a', ..] => "image/gif",
        [b'R', b'I', b'F', b'F', _, _, _, _, b'W', b'E', b'B', b'P', ..] => "image/webp",
        [b'B', b'M', _, _, _, _, 0, 0, 0, 0, ..] => "image/bmp",
        _ if bytes.trim_ascii_start().starts_with(b"%PDF-") => "application/pdf",
        _ => return None,
    })
}
