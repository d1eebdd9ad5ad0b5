//! Large data files, which are lent to a run rather than copied for it.
//!
//! A copy is moved into the program's folder, where it is a file like any other. Afterwards it is
//! moved back for a later run, but only if the system can vouch that it was just read. So there
//! are as many copies as runs at once, and one more for each run that changes its own.

use std::fs;
use std::io;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering};

use super::platform::{self, Watch, Watcher};
use super::scratch::{Scratch, unusable};
use crate::prelude::*;
use crate::threads::lock;

/// A smaller file is as quick to copy.
const LEAST_LENT_BYTES: usize = 128 << 10;

/// With less room than this on the disk, a copy is not worth keeping.
const LEAST_FREE_BYTES: u64 = 256 << 20;

pub fn is_worth_lending(file: &DataFile) -> bool {
    file.bytes.len() >= LEAST_LENT_BYTES
}

pub struct Lender {
    /// Holds the copies that no run has. It is scratch, so no program may look in.
    folder: Scratch,
    spare: Mutex<HashMap<Digest, Vec<PathBuf>>>,
    taken_back: AtomicU64,
    /// Without one, every run gets a new copy.
    watcher: Option<Watcher>,
}

pub struct Loan {
    digest: Digest,
    path: PathBuf,
    watch: Option<Watch>,
}

impl Lender {
    pub fn new(folder: Scratch, has_guest: bool) -> Self {
        let watcher = Watcher::new(has_guest);
        Self { folder, spare: Mutex::default(), taken_back: 0.into(), watcher }
    }

    /// Puts a clean copy at `path`, in a scratch folder that no program has had yet.
    pub fn lend(&self, file: &DataFile, path: PathBuf) -> Result<Loan, Fault> {
        self.place(file, &path).map_err(|cause| match cause.kind() {
            io::ErrorKind::StorageFull => unusable(&std::env::temp_dir(), &cause),
            _ => Fault::io("write", &path, cause),
        })?;
        let watch = self.watcher.as_ref().and_then(|watcher| watcher.watch(&path));
        Ok(Loan { digest: file.digest, path, watch })
    }

    fn place(&self, file: &DataFile, path: &Path) -> io::Result<()> {
        path.parent().map_or(Ok(()), fs::create_dir_all)?;
        let spare = lock(&self.spare).get_mut(&file.digest).and_then(Vec::pop);
        match spare {
            Some(spare) if fs::rename(&spare, path).is_ok() => Ok(()),
            _ => fs::write(path, &file.bytes),
        }
    }

    /// Call when the program and all its descendants are dead.
    pub fn take_back(&self, Loan { digest, path, watch }: Loan) {
        let Some((watcher, watch)) = self.watcher.as_ref().zip(watch) else { return };
        let is_short = |free| free < LEAST_FREE_BYTES;
        if !watcher.was_only_read(watch, &path)
            || platform::free_bytes(self.folder.path()).is_some_and(is_short)
        {
            return;
        }
        let number = self.taken_back.fetch_add(1, Ordering::Relaxed);
        let spare = self.folder.path().join(number.to_string());
        if fs::rename(&path, &spare).is_ok() {
            lock(&self.spare).entry(digest).or_default().push(spare);
        }
    }
}
