//! The full tier: private processes, network and IPC, and a root that holds only the view.

use std::ffi::CString;
use std::fs::{self, File};
use std::io;
use std::os::unix::fs::symlink;

use rustix::fs::StatVfsMountFlags;
use rustix::mount::{MountFlags, MountPropagationFlags, UnmountFlags};
use rustix::process::{DumpableBehavior, Signal};
use rustix::thread::UnshareFlags;
use rustix::{mount, process};

use super::view::{Grant, NULL_DEVICE, READABLE_DEVICES, View};
use super::{checked, fork_and_wait, unable_to, unshare};
use crate::exec::platform::MOST_FILES;
use crate::exec::protocol::{LENDING_FOLDER, Mode, Plan};
use crate::prelude::*;

const PLAIN: MountFlags = MountFlags::NOSUID.union(MountFlags::NODEV);

/// Returns as the first process of the new namespaces, whose end kills all the others.
pub fn enter(plan: &Plan) -> Result<(), Fault> {
    let view = View::of(plan);
    create()?;
    continue_in_child().map_err(unable_to("start a process in new namespaces"))?;
    let private = MountPropagationFlags::PRIVATE | MountPropagationFlags::REC;
    mount::mount_change("/", private).map_err(unable_to("mount in a new namespace"))?;
    // The program's folder on the host serves as the place to build on.
    stand_in_home(plan)?;
    let root = NewRoot(&plan.home);
    root.build(plan, &view)?;
    root.move_in().map_err(unable_to("change the root folder"))?;
    process::set_dumpable_behavior(DumpableBehavior::NotDumpable)
        .map_err(unable_to("keep programs from inspecting the sandbox"))
}

/// For one run of a fork server: covers the two folders that are not read-only with new ones.
pub fn renew(plan: &Plan) -> Result<(), Fault> {
    unshare(UnshareFlags::NEWNS).map_err(unable_to("create namespaces"))?;
    stand_in_home(plan)?;
    let root = NewRoot("/".as_ref());
    (root.home(plan).and_then(|()| root.processes()))
        .and_then(|()| Ok(process::chdir("/")?))
        .map_err(unable_to("mount a run's folders"))
}

/// Relative paths then lead into the host's folder, even once a mount covers it.
fn stand_in_home(plan: &Plan) -> Result<(), Fault> {
    std::env::set_current_dir(&plan.home).map_err(cannot("enter", &plan.home))
}

fn create() -> Result<(), Fault> {
    let (uid, gid) = (process::geteuid(), process::getegid());
    let spaces =
        UnshareFlags::NEWNS | UnshareFlags::NEWPID | UnshareFlags::NEWNET | UnshareFlags::NEWIPC;
    // Root needs no user namespace, and could not become the guest inside one.
    let spaces = if uid.is_root() { spaces } else { spaces | UnshareFlags::NEWUSER };
    unshare(spaces).map_err(unable_to("create namespaces"))?;
    if uid.is_root() {
        return Ok(());
    }
    let itself = |id: u32| format!("{id} {id} 1");
    fs::write("/proc/self/setgroups", "deny")
        .and_then(|()| fs::write("/proc/self/uid_map", itself(uid.as_raw())))
        .and_then(|()| fs::write("/proc/self/gid_map", itself(gid.as_raw())))
        .map_err(unable_to("set up a user namespace"))
}

/// Only a child can enter a new PID namespace. The parent waits for it and exits.
fn continue_in_child() -> io::Result<()> {
    match fork_and_wait()? {
        None => Ok(process::set_parent_process_death_signal(Some(Signal::KILL))?),
        Some(code) => std::process::exit(code),
    }
}

struct NewRoot<'a>(&'a Path);

impl NewRoot<'_> {
    fn build(&self, plan: &Plan, view: &View) -> Result<(), Fault> {
        let failed = |path: &Path, cause| Fault::io("mount", path, cause);
        tmpfs(self.0, "mode=755").map_err(|cause| failed(self.0, cause))?;
        let mut masks = Vec::new();
        for (path, grant) in &view.entries {
            match grant {
                Grant::Write if *path == plan.home => self.home(plan),
                Grant::Write => self.bind(path).map(drop),
                Grant::Read => self.bind(path).and_then(|target| make_read_only(&target)),
                Grant::Hide => self.mask(path).map(|mask| masks.extend(mask)),
            }
            .map_err(|cause| failed(path, cause))?;
        }
        for (link, target) in &view.links {
            // A link that lies inside a mounted folder is there already.
            let _ = self.make_parents(link).and_then(|link| symlink(target, link));
        }
        // Not before all that lies beneath them is in place.
        for mask in masks {
            remount_read_only(&mask).map_err(|cause| failed(&mask, cause))?;
        }
        self.devices().map_err(|cause| failed("/dev".as_ref(), cause))?;
        self.processes().map_err(|cause| failed("/proc".as_ref(), cause))
    }

    fn inside(&self, path: &Path) -> PathBuf {
        self.0.join(path.strip_prefix("/").unwrap_or(path))
    }

    fn make_parents(&self, path: &Path) -> io::Result<PathBuf> {
        let target = self.inside(path);
        fs::create_dir_all(target.parent().unwrap_or(self.0))?;
        Ok(target)
    }

    fn bind(&self, path: &Path) -> io::Result<PathBuf> {
        let target = self.make_parents(path)?;
        if !target.exists() {
            if path.is_dir() { fs::create_dir(&target)? } else { drop(File::create(&target)?) }
        }
        mount::mount_bind_recursive(path, &target)?;
        Ok(target)
    }

    /// Returns the empty folder that now covers `path`, if it is one.
    fn mask(&self, path: &Path) -> io::Result<Option<PathBuf>> {
        let target = self.inside(path);
        match target.metadata() {
            Ok(secret) if secret.is_dir() => {
                tmpfs(&target, "mode=755,size=4k,nr_inodes=1024").map(|()| Some(target))
            }
            Ok(_) => {
                mount::mount_bind(NULL_DEVICE, &target)?;
                make_read_only(&target).map(|()| None)
            }
            Err(_) => Ok(None),
        }
    }

    /// Call after [`stand_in_home`].
    fn home(&self, plan: &Plan) -> io::Result<()> {
        /// More than can be written between two samples, so that a program is stopped for passing
        /// its quota before it can die of a failed write.
        const MARGIN_MIB: u64 = 256;
        let target = self.inside(&plan.home);
        fs::create_dir_all(&target)?;
        if plan.mode == Mode::ForkServer {
            // Its runs find their loans here. Each covers it before its program starts.
            return Ok(mount::mount_bind(".", target)?);
        }
        if !plan.has_home_in_memory() {
            return Ok(mount::mount_bind(LENDING_FOLDER, target)?);
        }
        let given = plan.given;
        let given_bytes = given.bytes + given.entries * rustix::param::page_size() as u64;
        let size_mib = plan.command.limits.disk_mib.min(1 << 20) + MARGIN_MIB + (given_bytes >> 20);
        let inodes = 2 * MOST_FILES + given.entries;
        tmpfs(&target, &format!("mode=700,size={size_mib}m,nr_inodes={inodes}"))
    }

    fn devices(&self) -> io::Result<()> {
        for device in READABLE_DEVICES.iter().chain([&NULL_DEVICE]) {
            self.bind(device.as_ref())?;
        }
        let dev = self.inside("/dev".as_ref());
        [("fd", ""), ("stdin", "/0"), ("stdout", "/1"), ("stderr", "/2")]
            .iter()
            .try_for_each(|(name, fd)| symlink(format!("/proc/self/fd{fd}"), dev.join(name)))
    }

    fn processes(&self) -> io::Result<()> {
        let target = self.inside("/proc".as_ref());
        fs::create_dir_all(&target)?;
        Ok(mount::mount("proc", target, "proc", PLAIN | MountFlags::NOEXEC, c"hidepid=2")?)
    }

    fn move_in(&self) -> io::Result<()> {
        process::chdir(self.0)?;
        process::pivot_root(".", ".")?;
        mount::unmount(".", UnmountFlags::DETACH)?;
        process::chdir("/")?;
        Ok(mount::mount_remount("/", MountFlags::BIND | MountFlags::RDONLY | PLAIN, "")?)
    }
}

fn tmpfs(target: &Path, options: &str) -> io::Result<()> {
    Ok(mount::mount("tmpfs", target, "tmpfs", PLAIN, CString::new(options)?.as_c_str())?)
}

fn make_read_only(target: &Path) -> io::Result<()> {
    let attr_set = libc::MOUNT_ATTR_RDONLY | libc::MOUNT_ATTR_NOSUID | libc::MOUNT_ATTR_NODEV;
    let change = libc::mount_attr { attr_set, attr_clr: 0, propagation: 0, userns_fd: 0 };
    let name = CString::new(target.as_os_str().as_encoded_bytes())?;
    // SAFETY: the call reads only `name` and `change`, which outlive it.
    let result = unsafe {
        use libc::{AT_FDCWD, AT_RECURSIVE, SYS_mount_setattr};
        let (name, size) = (name.as_ptr(), size_of_val(&change));
        libc::syscall(SYS_mount_setattr, AT_FDCWD, name, AT_RECURSIVE, &change, size)
    };
    // Before Linux 5.12, only the topmost mount can be changed.
    checked(result).map(drop).or_else(|_| remount_read_only(target))
}

fn remount_read_only(target: &Path) -> io::Result<()> {
    let mut flags = PLAIN;
    // A user namespace may not clear the flags that the host set.
    if rustix::fs::statvfs(target)?.f_flag.contains(StatVfsMountFlags::NOEXEC) {
        flags |= MountFlags::NOEXEC;
    }
    Ok(mount::mount_remount(target, flags | MountFlags::BIND | MountFlags::RDONLY, "")?)
}
