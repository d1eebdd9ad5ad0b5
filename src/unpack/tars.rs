//! Tar archives.

use std::cell::Cell;
use std::io::{self, Read};

use tar::EntryType;

use super::budget::{ArchiveBudget, Counted, Quota};
use super::entry::{ArchiveEntry, EntryKind, Refusal, Visitor, copy};
use super::limits;
use crate::prelude::*;

pub fn visit(
    stream: &mut dyn Read,
    budget: &ArchiveBudget,
    visit: Visitor<'_>,
) -> Result<(), Refusal> {
    // The library reads an entry's long names, pax records and sparse map whole, before it gives
    // us the entry. So all that is read outside a file's content is held to a limit.
    let (in_header, header) = (Cell::new(true), Quota::new(limits::HEADER, "in a file's header"));
    let mut tar = tar::Archive::new(Counted(stream, |bytes| {
        let mut quotas = [&header, &budget.headers].into_iter().filter(|_| in_header.get());
        quotas.try_for_each(|quota| budget.take_in_read(quota, bytes))
    }));
    let mut names = 0;
    for entry in tar.entries().map_err(Refusal::damaged)? {
        let mut entry = entry.map_err(Refusal::damaged)?;
        names += entry.path_bytes().len() as u64;
        budget.require_list(names)?;
        let name = decode(&entry.path_bytes()).0.into_owned();
        let kind = match entry.header().entry_type() {
            EntryType::XGlobalHeader => continue,
            EntryType::Directory => EntryKind::Folder,
            EntryType::Regular if name.ends_with('/') => EntryKind::Folder,
            EntryType::Regular | EntryType::Continuous | EntryType::GNUSparse => EntryKind::File,
            EntryType::Symlink => EntryKind::Link,
            EntryType::Link => EntryKind::HardLink,
            _ => EntryKind::Special,
        };
        let (size, target) = (entry.size(), entry.link_name_bytes().unwrap_or_default().to_vec());
        // A sparse file's holes take no reading, but as long to pass over.
        if entry.header().entry_type().is_gnu_sparse() {
            budget.reading.take(size)?;
        }
        in_header.set(false);
        let content: &mut dyn Read = match kind {
            EntryKind::Link | EntryKind::HardLink => &mut &target[..],
            _ => &mut entry,
        };
        visit(ArchiveEntry { name: &name, kind, size, sequential: true, content })?;
        copy(&mut entry, &mut io::sink())?;
        in_header.set(true);
        header.refill();
    }
    Ok(())
}
