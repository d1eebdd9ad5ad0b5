//! Proves that a file was only read, without reading it again.
//!
//! Times are no proof: a program can set them, and a write through a mapping need not move them.
//! Inotify hears of every change, and of every opening that would allow one.

use std::fs::{File, FileTimes, Metadata, Permissions};
use std::io;
use std::os::fd::{AsRawFd, OwnedFd};
use std::os::unix::fs::{MetadataExt, PermissionsExt, fchown};
use std::time::{Duration, SystemTime};

use rustix::fs::inotify::{self, CreateFlags, WatchFlags};

use super::checked;
use crate::exec::platform::{guest, unix};
use crate::prelude::*;

pub struct Watcher {
    inotify: OwnedFd,
    has_guest: bool,
}

pub struct Watch {
    id: i32,
    before: Metadata,
}

impl Watcher {
    pub fn new(has_guest: bool) -> Option<Self> {
        let inotify = inotify::init(CreateFlags::CLOEXEC | CreateFlags::NONBLOCK).ok()?;
        Some(Self { inotify, has_guest })
    }

    /// Makes the file look newly written for the program's user, and starts to watch it.
    pub fn watch(&self, path: &Path) -> Option<Watch> {
        let before = self.renew(path).ok()?;
        let changes = WatchFlags::MODIFY | WatchFlags::ATTRIB | WatchFlags::CLOSE_WRITE;
        let id = inotify::add_watch(&self.inotify, path, changes | WatchFlags::ONESHOT).ok()?;
        Some(Watch { id, before })
    }

    fn renew(&self, path: &Path) -> io::Result<Metadata> {
        let file = File::open(path)?;
        // Far enough back that a write moves it on any file system.
        let time = SystemTime::now() - Duration::from_secs(2);
        file.set_times(FileTimes::new().set_accessed(time).set_modified(time))?;
        file.set_permissions(Permissions::from_mode(0o644))?;
        if self.has_guest {
            fchown(&file, Some(guest::ID), Some(guest::ID))?;
        }
        file.metadata()
    }

    /// `path` may by now be another file, or lead through a link.
    pub fn was_only_read(&self, Watch { id, before }: Watch, path: &Path) -> bool {
        let facts = |it: &Metadata| (it.dev(), it.ino(), it.len(), it.modified().ok());
        let seems_so = path.symlink_metadata().is_ok_and(|now| facts(&now) == facts(&before))
            && unix::open_unfollowed(path).is_ok_and(|file| !is_open_for_writing(&file));
        // The first event ends a watch, so one that is still there has heard nothing.
        let heard_nothing = inotify::remove_watch(&self.inotify, id).is_ok();
        while rustix::io::read(&self.inotify, &mut [0; 1024]).is_ok() {}
        seems_so && heard_nothing
    }
}

/// A descriptor that was sent through a socket can outlive its process, and its closing is then
/// heard late. The kernel refuses a lease on such a file.
fn is_open_for_writing(file: &File) -> bool {
    // SAFETY: the call takes only numbers. The lease ends when `file` is closed.
    let leased = unsafe { libc::fcntl(file.as_raw_fd(), libc::F_SETLEASE, libc::F_RDLCK) };
    checked(leased.into()).is_err_and(|cause| cause.kind() == io::ErrorKind::WouldBlock)
}
