//! Zip archives.

use std::io::{self, Read, Seek, SeekFrom};
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use zip::result::ZipError;
use zip::unstable::read::ZipIterable;
use zip::{CompressionMethod, ZipArchive};

use super::budget::{ArchiveBudget, Counted};
use super::entry::{ArchiveEntry, EntryKind, Refusal, Visitor};
use super::limits;
use crate::prelude::*;

impl From<ZipError> for Refusal {
    fn from(cause: ZipError) -> Self {
        match cause {
            ZipError::InvalidPassword
            | ZipError::UnsupportedArchive(ZipError::PASSWORD_REQUIRED) => Self::encrypted(),
            ZipError::CompressionMethodNotSupported(_) | ZipError::UnsupportedArchive(_) => {
                Self::unknown_compression()
            }
            _ => Self::damaged(cause),
        }
    }
}

/// An open zip. Its clones share the list of its entries.
#[derive(Clone)]
pub struct Zip<R> {
    archive: ZipArchive<Capped<R>>,
    list_bytes: u64,
}

impl<R: Read + Seek> Zip<R> {
    pub fn open(mut file: R, budget: &ArchiveBudget) -> Result<Self, Refusal> {
        // Opening makes room for the whole list, so the number that it claims is checked first.
        let claimed = ZipIterable::try_new(&mut file, Default::default()).map_or(0, |it| it.len());
        budget.require_entries(claimed as u64)?;
        let left = Arc::new(AtomicU64::new(budget.list + 1));
        let opened = ZipArchive::new(Capped { file, left: Arc::clone(&left) });
        let list_bytes = budget.list + 1 - left.swap(u64::MAX, Relaxed);
        budget.require_list(list_bytes)?;
        budget.headers.take(list_bytes)?;
        let archive = opened?;
        budget.require_entries(archive.len() as u64)?;
        match archive.has_duplicate_names() {
            true => Err(Refusal::File("holds two files under one name".into())),
            false => Ok(Self { archive, list_bytes }),
        }
    }

    pub fn len(&self) -> usize {
        self.archive.len()
    }

    pub fn describe(&self, index: usize) -> Result<(String, EntryKind), Refusal> {
        let entry = self.archive.by_index_data(index)?;
        let name = entry.name().map_or_else(|_| decode(entry.name_raw()).0.into(), String::from);
        let kind = match (name.ends_with(['/', '\\']), entry.is_symlink()) {
            (true, _) => EntryKind::Folder,
            (_, true) => EntryKind::Link,
            _ => EntryKind::File,
        };
        Ok((name, kind))
    }

    pub fn visit_entry(
        &mut self,
        index: usize,
        budget: &ArchiveBudget,
        visit: Visitor<'_>,
    ) -> Result<(), Refusal> {
        if self.archive.by_index_data(index)?.encrypted() {
            return Err(Refusal::encrypted());
        }
        let (name, kind) = self.describe(index)?;
        let entry = self.archive.by_index(index)?;
        // These keep what they have unpacked, up to any size that the entry names, in a buffer
        // that grows by moving to one of twice the size.
        let remembers =
            matches!(entry.compression(), CompressionMethod::Lzma | CompressionMethod::Xz);
        let (size, mut held) = (entry.size(), budget.hold(0)?);
        let content =
            &mut Counted(entry, |bytes| held.grow_in_read(if remembers { 3 * bytes } else { 0 }));
        visit(ArchiveEntry { name: &name, kind, size, sequential: false, content })
            .map_err(|why| budget.explain(why))
    }
}

pub fn visit(
    file: impl Read + Seek,
    budget: &ArchiveBudget,
    visit: Visitor<'_>,
) -> Result<(), Refusal> {
    let mut zip = Zip::open(file, budget)?;
    let _list = budget.hold(zip.list_bytes + zip.len() as u64 * limits::MEMORY_OF_AN_ENTRY)?;
    (0..zip.len()).try_for_each(|index| zip.visit_entry(index, budget, visit))
}

/// A file that seems to end once so many bytes have been read from it.
#[derive(Clone)]
struct Capped<R> {
    file: R,
    left: Arc<AtomicU64>,
}

impl<R: Read> Read for Capped<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.file.by_ref().take(self.left.load(Relaxed)).read(buffer)?;
        self.left.fetch_sub(length as u64, Relaxed);
        Ok(length)
    }
}

impl<R: Seek> Seek for Capped<R> {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.file.seek(to)
    }
}

#[cfg(test)]
mod tests {
    use std::io::Cursor;

    use super::*;

    #[test]
    fn a_list_is_held_to_its_limits_and_the_files_are_not() {
        let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
        for number in 0..10 {
            zip.start_file(format!("{number:01000}"), zip::write::SimpleFileOptions::default())
                .unwrap();
        }
        let bytes = zip.finish().unwrap().into_inner();
        let opened = |entries, list| {
            let mut budget = ArchiveBudget::default();
            (budget.entries, budget.list) = (entries, list);
            format!("{:?}", visit(Cursor::new(&bytes), &budget, &mut |_| Ok(())))
        };
        assert_eq!(opened(10, 18_000), "Ok(())");
        assert!(opened(9, 18_000).contains("limit of 9 files"));
        assert!(opened(10, 9000).contains("MiB of names"));
    }
}
