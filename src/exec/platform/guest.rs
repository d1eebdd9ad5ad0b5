//! Root runs programs as a guest: a user with no account, who owns nothing outside the scratch.

use std::fs::{self, Metadata, Permissions};
use std::io;
use std::os::unix::fs::{MetadataExt, PermissionsExt, lchown};

use walkdir::WalkDir;

use crate::exec::protocol::Plan;
use crate::prelude::*;

/// Beside `nobody`, whom services use, and within the ids that a rootless container maps.
pub const ID: u32 = 65533;

/// Lets the guest read what the program is given from the scratch, whatever our umask.
pub fn share_readable(plan: &Plan) -> Result<(), Fault> {
    for path in plan.readable().filter(|path| path.starts_with(&plan.scratch_root)) {
        let mut parents = path.ancestors().skip(1).take_while(|it| *it != plan.scratch_root);
        (parents.try_for_each(|parent| share(parent, &parent.symlink_metadata()?)))
            .and_then(|()| for_each_of_ours(path, share))
            .map_err(cannot("share", path))?;
    }
    Ok(())
}

pub fn hand_over_writable(plan: &Plan) -> Result<(), Fault> {
    for folder in plan.writable() {
        for_each_of_ours(folder, |path, _| lchown(path, Some(ID), Some(ID)))
            .map_err(cannot("hand over", folder))?;
    }
    Ok(())
}

fn share(path: &Path, metadata: &Metadata) -> io::Result<()> {
    let wanted = if metadata.mode() & 0o100 == 0 { 0o044 } else { 0o055 };
    if metadata.uid() != 0 || metadata.is_symlink() || metadata.mode() & wanted == wanted {
        return Ok(());
    }
    fs::set_permissions(path, Permissions::from_mode(metadata.mode() | wanted))
}

/// Visits contents before their folder, and never enters a folder of the guest's, where a name
/// could turn into a link between our look and our change.
fn for_each_of_ours(
    top: &Path,
    visit: impl Fn(&Path, &Metadata) -> io::Result<()>,
) -> io::Result<()> {
    let walk = WalkDir::new(top).follow_root_links(false).into_iter();
    let ours =
        walk.filter_entry(|entry| entry.path().symlink_metadata().is_ok_and(|it| it.uid() == 0));
    for entry in ours.flatten().collect::<Vec<_>>().iter().rev() {
        match entry.path().symlink_metadata().and_then(|it| visit(entry.path(), &it)) {
            Err(cause) if cause.kind() != io::ErrorKind::NotFound => return Err(cause),
            _ => {}
        }
    }
    Ok(())
}

/// Something that the program needs, and that file modes keep from the guest.
pub fn out_of_guests_reach(plan: &Plan) -> Option<&Path> {
    let is_reachable = |path: &Path, needed| {
        let Ok(real) = path.canonicalize() else { return true };
        let mut parents = real.ancestors().skip(1).chain(path.ancestors().skip(1));
        permits(&real, needed) && parents.all(|parent| permits(parent, 0o1))
    };
    if !is_reachable(&plan.scratch_root, 0o1) {
        return plan.scratch_root.parent();
    }
    let outside = plan.readable().filter(|path| !path.starts_with(&plan.scratch_root));
    outside.map(PathBuf::as_path).find(|path| {
        let is_entered_or_run = path.is_dir() || *path == plan.command.program;
        !is_reachable(path, if is_entered_or_run { 0o5 } else { 0o4 })
    })
}

fn permits(path: &Path, needed: u32) -> bool {
    path.metadata().is_ok_and(|it| {
        let shift = match (it.uid(), it.gid()) {
            (ID, _) => 6,
            (_, ID) => 3,
            _ => 0,
        };
        (it.mode() >> shift) & needed == needed
    })
}

/// Call between fork and exec.
pub fn become_guest() -> io::Result<()> {
    // SAFETY: these calls take only numbers, and an empty list.
    let failed = unsafe {
        // Opening /dev/stdin checks who owns the pipe.
        for stream in 0..3 {
            libc::fchown(stream, ID, ID);
        }
        libc::setgroups(0, std::ptr::null()) != 0 || libc::setgid(ID) != 0 || libc::setuid(ID) != 0
    };
    if failed { Err(io::Error::last_os_error()) } else { Ok(()) }
}

/// Whether root may become the guest, kill its processes and remove its files.
#[cfg(target_os = "linux")]
pub fn has_the_means() -> bool {
    use rustix::thread::CapabilitySet as Set;
    holds(Set::SETUID | Set::SETGID | Set::KILL | Set::DAC_OVERRIDE)
}

#[cfg(target_os = "linux")]
pub fn holds(wanted: rustix::thread::CapabilitySet) -> bool {
    rustix::thread::capabilities(None).is_ok_and(|held| held.effective.contains(wanted))
}
