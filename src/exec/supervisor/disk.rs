//! The program's disk quota, and telling it apart from a host disk that is full.

use std::io::ErrorKind;

use walkdir::WalkDir;

use crate::exec::platform;
use crate::exec::platform::MOST_FILES;
use crate::exec::protocol::Plan;
use crate::exec::scratch::unusable;
use crate::prelude::*;

/// With less room than this, a write may have failed through no fault of the program's.
const LEAST_FREE_BYTES: u64 = 16 << 20;

#[derive(Debug, Clone, Copy, Default)]
struct Use {
    bytes: u64,
    files: u64,
}

pub struct Disk {
    folders: Vec<PathBuf>,
    /// One of the folders that is on the host's disk, if any is.
    on_host: Option<PathBuf>,
    /// What was there at the start, plus the quota.
    allowed: Use,
}

impl Disk {
    pub fn new(plan: &Plan) -> Result<Self, Fault> {
        let folders: Vec<_> = plan.writable().cloned().collect();
        let is_in_memory = |folder: &PathBuf| plan.has_home_in_memory() && *folder == plan.home;
        let on_host = folders.iter().find(|folder| !is_in_memory(folder)).cloned();
        let before = measure(&folders, u64::MAX).unwrap_or_default();
        let bytes =
            before.bytes.saturating_add(plan.command.limits.disk_mib.saturating_mul(1 << 20));
        let allowed = Use { bytes, files: before.files + MOST_FILES };
        let disk = Self { folders, on_host, allowed };
        disk.check_host()?;
        Ok(disk)
    }

    /// `unlinked_bytes` are in files that are open but no longer in any folder.
    pub fn is_exceeded(&self, unlinked_bytes: u64) -> bool {
        measure(&self.folders, self.allowed.files)
            .is_none_or(|used| used.bytes.saturating_add(unlinked_bytes) > self.allowed.bytes)
    }

    pub fn check_host(&self) -> Result<(), Fault> {
        let Some(folder) = &self.on_host else { return Ok(()) };
        match platform::free_bytes(folder) {
            Some(free) if free < LEAST_FREE_BYTES => {
                let base = folder.ancestors().nth(2).unwrap_or(folder);
                Err(unusable(base, &"its disk is full"))
            }
            _ => Ok(()),
        }
    }
}

/// `None` if there are too many files, or if some are out of sight.
fn measure(folders: &[PathBuf], most_files: u64) -> Option<Use> {
    let mut used = Use::default();
    for entry in folders.iter().flat_map(WalkDir::new) {
        let metadata = match entry.and_then(|entry| entry.metadata()) {
            Ok(metadata) => metadata,
            Err(error) => match error.io_error().map(|cause| cause.kind()) {
                Some(ErrorKind::InvalidFilename) => return None,
                Some(ErrorKind::PermissionDenied)
                    if error.path().is_some_and(platform::is_drop_box) =>
                {
                    return None;
                }
                _ => continue,
            },
        };
        used.files += 1;
        if metadata.is_file() {
            used.bytes = used.bytes.saturating_add(metadata.len());
        }
        if used.files > most_files {
            return None;
        }
    }
    Some(used)
}
