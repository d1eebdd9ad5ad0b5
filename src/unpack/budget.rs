//! What reading archives may cost in time and memory, apart from the files that are kept.

use std::cell::{Cell, RefCell};
use std::io::{self, Read};

use super::entry::Refusal;
use super::limits::{self, MIB};

/// Shared by all the archives of one upload, however they are nested.
pub struct ArchiveBudget {
    /// In one archive's list, clutter included.
    pub entries: usize,
    /// The bytes of that list.
    pub list: u64,
    pub reading: Quota,
    pub headers: Quota,
    memory: Quota,
    /// A library passes on only that a read failed, so the reason is kept here.
    passed: RefCell<Option<String>>,
}

pub struct Quota {
    whole: u64,
    left: Cell<u64>,
    /// Completes "over the limit of 5 MiB …".
    of: &'static str,
}

impl Quota {
    pub fn new(bytes: u64, of: &'static str) -> Self {
        Self { whole: bytes, left: Cell::new(bytes), of }
    }

    pub fn take(&self, bytes: u64) -> Result<(), Refusal> {
        self.require(bytes).map(|()| self.left.set(self.left.get() - bytes))
    }

    /// Refuses now what would be refused after reading it.
    pub fn require(&self, bytes: u64) -> Result<(), Refusal> {
        if bytes > self.left.get() { Err(Refusal::over_limit(self.limit())) } else { Ok(()) }
    }

    pub fn refill(&self) {
        self.left.set(self.whole);
    }

    fn limit(&self) -> String {
        format!("{} MiB {}", self.whole / MIB, self.of)
    }
}

impl Default for ArchiveBudget {
    fn default() -> Self {
        Self::new(limits::ENTRIES_WITH_CLUTTER, limits::LIST, limits::READING, limits::HEADERS)
    }
}

impl ArchiveBudget {
    pub fn for_download() -> Self {
        // Both a compressed tar and what it unpacks to are read.
        let reading = 2 * limits::DOWNLOAD;
        Self::new(limits::DOWNLOAD_ENTRIES, limits::DOWNLOAD_LIST, reading, reading)
    }

    fn new(entries: usize, list: u64, reading: u64, headers: u64) -> Self {
        Self {
            entries,
            list,
            reading: Quota::new(reading, "read from archives"),
            headers: Quota::new(headers, "of headers"),
            memory: Quota::new(limits::MEMORY, "of memory to unpack"),
            passed: RefCell::new(None),
        }
    }

    pub fn require_entries(&self, entries: u64) -> Result<(), Refusal> {
        match entries > self.entries as u64 {
            true => Err(Refusal::over_limit(format!("{} files in an archive", self.entries))),
            false => Ok(()),
        }
    }

    pub fn require_list(&self, bytes: u64) -> Result<(), Refusal> {
        match bytes > self.list {
            true => Err(Refusal::over_limit(format!("{} MiB of names", self.list / MIB))),
            false => Ok(()),
        }
    }

    /// The memory is free again when the result is dropped.
    pub fn hold(&self, bytes: u64) -> Result<HeldMemory<'_>, Refusal> {
        self.memory.take(bytes).map(|()| HeldMemory { budget: self, bytes })
    }

    /// As [`Quota::take`], inside a read. [`ArchiveBudget::explain`] has the reason afterwards.
    pub fn take_in_read(&self, quota: &Quota, bytes: usize) -> io::Result<()> {
        quota.take(bytes as u64).map_err(|_| {
            self.passed.replace(Some(quota.limit()));
            io::ErrorKind::QuotaExceeded.into()
        })
    }

    /// Counts every byte that is read from `content`.
    pub fn counted<'a>(&'a self, content: impl Read + 'a) -> impl Read + 'a {
        Counted(content, |bytes| self.take_in_read(&self.reading, bytes))
    }

    /// Names the limit, if that is why a read failed.
    pub fn explain(&self, why: Refusal) -> Refusal {
        self.passed.take().map_or(why, Refusal::over_limit)
    }
}

pub struct HeldMemory<'a> {
    budget: &'a ArchiveBudget,
    bytes: u64,
}

impl HeldMemory<'_> {
    pub fn grow_in_read(&mut self, bytes: usize) -> io::Result<()> {
        self.budget.take_in_read(&self.budget.memory, bytes).map(|()| self.bytes += bytes as u64)
    }
}

impl Drop for HeldMemory<'_> {
    fn drop(&mut self) {
        self.budget.memory.left.update(|left| left + self.bytes);
    }
}

/// A reader that tells a function the length of each read, which may refuse it.
pub struct Counted<R, F>(pub R, pub F);

impl<R: Read, F: FnMut(usize) -> io::Result<()>> Read for Counted<R, F> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.0.read(buffer)?;
        self.1(length).map(|()| length)
    }
}
