//! One entry of an archive of any kind, and why reading may stop.

use std::fmt::Display;
use std::io::{self, Read};

use crate::prelude::*;

/// Why reading stopped.
#[derive(Debug)]
pub enum Refusal {
    /// Completes a sentence that starts with the file's name.
    File(String),
    /// A whole sentence.
    Said(String),
    /// Our own scratch space failed.
    Scratch(io::Error),
}

impl Refusal {
    pub fn damaged(cause: impl Display) -> Self {
        Self::File(format!("is damaged or cut short ({cause})"))
    }

    /// `limit` is as in "6 archives".
    pub fn over_limit(limit: impl Display) -> Self {
        Self::File(format!("is over the limit of {limit}"))
    }

    pub fn unknown_compression() -> Self {
        Self::File("uses a kind of compression that cannot be read".into())
    }

    pub fn encrypted() -> Self {
        Self::File("is encrypted with a password".into())
    }

    /// Blames `name`, unless something inside it has been blamed already.
    pub fn of(self, name: &str) -> Self {
        match self {
            Self::File(what) => Self::Said(format!("{} {what}", shown(name))),
            other => other,
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum EntryKind {
    File,
    Folder,
    /// Its content is the path of its target, from its own folder.
    Link,
    /// Its content is the path of an earlier entry, from the archive's top.
    HardLink,
    /// A FIFO or device.
    Special,
}

pub struct ArchiveEntry<'a> {
    /// As the archive gives it: it may be absolute or climb.
    pub name: &'a str,
    pub kind: EntryKind,
    /// As the archive claims.
    pub size: u64,
    /// It has to be decompressed even if it is not wanted.
    pub sequential: bool,
    pub content: &'a mut dyn Read,
}

pub type Visitor<'a> = &'a mut dyn FnMut(ArchiveEntry<'_>) -> Result<(), Refusal>;

/// Like `io::copy`, but tells a damaged source from a full disk.
pub fn copy(from: &mut dyn Read, to: &mut dyn io::Write) -> Result<u64, Refusal> {
    let mut buffer = vec![0; 1 << 16];
    let mut total = 0;
    loop {
        match from.read(&mut buffer).map_err(Refusal::damaged)? {
            0 => return Ok(total),
            length => {
                to.write_all(&buffer[..length]).map_err(Refusal::Scratch)?;
                total += length as u64;
            }
        }
    }
}
