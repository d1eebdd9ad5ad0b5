//! 7z archives.

mod header;

use std::io::{self, Read, Seek};

use sevenz_rust2::{ArchiveReader, Password};

use super::budget::ArchiveBudget;
use super::entry::{ArchiveEntry, EntryKind, Refusal, Visitor, copy};
use super::limits::{self, MIB};

impl From<sevenz_rust2::Error> for Refusal {
    fn from(cause: sevenz_rust2::Error) -> Self {
        use sevenz_rust2::Error as E;
        match cause {
            E::PasswordRequired | E::MaybeBadPassword(_) => Self::encrypted(),
            E::UnsupportedCompressionMethod(method) if method.contains("AES") => Self::encrypted(),
            E::UnsupportedCompressionMethod(_) | E::Unsupported(_) => Self::unknown_compression(),
            E::MaxMemLimited { .. } => Self::File(format!(
                "needs more than the limit of {} MiB of memory to unpack",
                limits::MEMORY / MIB
            )),
            _ => Self::File("is damaged or cut short".into()),
        }
    }
}

pub fn visit(
    mut file: impl Read + Seek,
    budget: &ArchiveBudget,
    visit: Visitor<'_>,
) -> Result<(), Refusal> {
    let _memory = budget.hold(header::memory_needed(&mut file, budget)?)?;
    file.rewind().map_err(Refusal::Scratch)?;
    let memory_kib = (limits::MEMORY / 1024) as usize;
    let mut archive = ArchiveReader::new_with_memory_limit(file, Password::empty(), memory_kib)?;
    archive.set_thread_count(1);
    let mut outcome = Ok(());
    let read = archive.for_each_entries(|entry, content| {
        // A Unix mode rides in the upper half of the Windows attributes.
        let is_link = (entry.windows_attributes() >> 16) & 0o170_000 == 0o120_000;
        let kind = match (entry.is_directory(), is_link) {
            (true, _) => EntryKind::Folder,
            (_, true) => EntryKind::Link,
            _ => EntryKind::File,
        };
        let (name, size) = (entry.name(), entry.size());
        outcome = visit(ArchiveEntry { name, kind, size, sequential: true, content })
            .and_then(|()| budget.reading.take(size))
            .and_then(|()| copy(content, &mut io::sink()).map(drop));
        match outcome {
            Ok(()) => Ok(true),
            Err(_) => Err(sevenz_rust2::Error::FileNotFound),
        }
    });
    outcome.and(read.map_err(Refusal::from))
}
