//! What every Unix has: process groups and file modes.

use std::ffi::OsString;
use std::fs::{self, File, Metadata, Permissions};
use std::io;
use std::os::unix::fs::{MetadataExt, OpenOptionsExt, PermissionsExt};
use std::os::unix::process::ExitStatusExt;
use std::process::ExitStatus;
use std::time::Duration;

use rustix::process::{Pid, Signal};

use super::{Totals, guest};
use crate::paths;
use crate::prelude::*;

pub const HOME_VARIABLES: &[&str] = &["HOME", "TMPDIR"];

pub fn environment() -> Vec<(OsString, OsString)> {
    vec![("PATH".into(), "/usr/bin:/bin:/usr/local/bin".into())]
}

/// Cuts the supervisor off from the terminal and from all that the grader inherited.
pub fn detach() {
    let _ = rustix::process::setsid();
    rustix::process::umask(rustix::fs::Mode::from_raw_mode(0o022));
    let names = paths::entries("/dev/fd");
    for fd in names.filter_map(|entry| entry.file_name().to_str()?.parse::<i32>().ok()) {
        if fd > 2 {
            // SAFETY: sets a flag only, and fails harmlessly if the descriptor is not open.
            unsafe { libc::fcntl(fd, libc::F_SETFD, libc::FD_CLOEXEC) };
        }
    }
}

pub fn pid(id: u32) -> Option<Pid> {
    Pid::from_raw(id.try_into().ok()?)
}

pub fn kill_group(leader: u32) {
    if let Some(leader) = pid(leader) {
        let _ = rustix::process::kill_process_group(leader, Signal::KILL);
    }
}

pub fn ending(status: ExitStatus) -> Ending {
    match status.signal() {
        Some(libc::SIGXFSZ) => Ending::DiskLimit,
        Some(signal) => Ending::Signalled(signal),
        None => Ending::Exited(status.code().unwrap_or(-1)),
    }
}

/// The usage of every descendant that has been waited for.
pub fn reaped() -> Totals {
    // SAFETY: all zeroes is a valid `rusage`, and the call writes only within it.
    let usage = unsafe {
        let mut usage: libc::rusage = std::mem::zeroed();
        libc::getrusage(libc::RUSAGE_CHILDREN, &mut usage);
        usage
    };
    let time = |time: libc::timeval| Duration::new(time.tv_sec as u64, time.tv_usec as u32 * 1000);
    let units_in_a_kib = if cfg!(target_vendor = "apple") { 1024 } else { 1 };
    Totals {
        cpu: time(usage.ru_utime) + time(usage.ru_stime),
        peak_kib: usage.ru_maxrss as u64 / units_in_a_kib,
        ..Totals::default()
    }
}

pub fn free_bytes(folder: &Path) -> Option<u64> {
    let disk = rustix::fs::statvfs(folder).ok().filter(|disk| disk.f_blocks > 0)?;
    let has_no_inodes = disk.f_files > 0 && disk.f_favail == 0;
    Some(if has_no_inodes { 0 } else { disk.f_bavail.saturating_mul(disk.f_frsize) })
}

pub fn real_path(path: &Path) -> io::Result<PathBuf> {
    path.canonicalize()
}

/// Closes a folder to other users. Root's guest may pass through, but not look around.
/// Returns whether there is such a guest: in some containers, root is the only user.
pub fn make_private(folder: &Path) -> io::Result<bool> {
    let has_guest =
        can_change_user() && std::os::unix::fs::chown(folder, None, Some(guest::ID)).is_ok();
    fs::set_permissions(folder, Permissions::from_mode(if has_guest { 0o710 } else { 0o700 }))?;
    Ok(has_guest)
}

fn can_change_user() -> bool {
    // A container may leave its root without the means.
    #[cfg(target_os = "linux")]
    if !super::guest::has_the_means() {
        return false;
    }
    is_root()
}

pub fn is_root() -> bool {
    rustix::process::geteuid().is_root()
}

pub fn is_ours(metadata: &Metadata) -> bool {
    metadata.uid() == rustix::process::geteuid().as_raw()
}

/// Lets us empty a folder of ours. Root needs no such help.
pub fn open_up(folder: &Path) {
    if !is_root() {
        let _ = fs::set_permissions(folder, Permissions::from_mode(0o700));
    }
}

/// Whether a folder can be filled but not listed.
pub fn is_drop_box(folder: &Path) -> bool {
    folder.symlink_metadata().is_ok_and(|it| it.is_dir() && it.mode() & 0o700 == 0o300)
}

pub fn open_unfollowed(path: &Path) -> io::Result<File> {
    File::options().read(true).custom_flags(libc::O_NOFOLLOW | libc::O_NONBLOCK).open(path)
}
