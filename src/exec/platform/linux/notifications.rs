//! The system calls that wait until the supervisor allows them: seccomp's notifications.
//!
//! A program can start a hundred threads and exit between two samples. Counting at each `clone`
//! makes the process limit exact, and the same for root as for anyone else.

use std::fs::{File, Permissions};
use std::io::{self, Read};
use std::mem;
use std::os::fd::{AsRawFd, OwnedFd};
use std::os::unix::fs::PermissionsExt;
use std::sync::atomic::{AtomicU64, Ordering};

use rustix::event::{PollFd, PollFlags};
use rustix::fs::{CWD, Mode, OFlags, ResolveFlags};
use walkdir::WalkDir;

use super::console::Console;
use super::courier::{Courier, receive};
use super::{procfs, seccomp};
use crate::exec::protocol::Plan;
use crate::prelude::*;

pub struct Notifications {
    socket: OwnedFd,
    limits: Limits,
    console: Option<Console>,
    /// A compiler's folders. It asks only to change modes, and a program never does.
    compiler_folders: Option<Vec<PathBuf>>,
    /// No fewer than the tasks alive, so most requests need no count.
    tasks_at_most: u64,
    /// Shared memory can be kept without being mapped, so it is charged when asked for.
    shared_bytes: u64,
    /// The most memory that any process had held when it exited.
    pub peak_kib: Arc<AtomicU64>,
}

impl Notifications {
    /// With the courier by which the program, before it execs, sends its seccomp listener.
    pub fn new(plan: &Plan, console: Option<Console>) -> io::Result<(Self, Courier)> {
        let (sender, socket) = Courier::pair()?;
        let compiler_folders = plan.command.is_compiler.then(|| plan.writable().cloned().collect());
        let notifications = Self {
            socket,
            limits: plan.command.limits,
            console,
            compiler_folders,
            tasks_at_most: 1,
            shared_bytes: 0,
            peak_kib: Arc::default(),
        };
        Ok((notifications, sender))
    }

    /// Answers requests on a thread of its own.
    pub fn serve(mut self, program: u32, stop: impl Fn(Ending) + Send + 'static) -> io::Result<()> {
        // A start that was retried has sent several; the last is the live one.
        let Some(listener) = std::iter::from_fn(|| receive(&self.socket)).last() else {
            return Ok(());
        };
        if self.console.is_some() {
            take_turns_on_one_core(&listener);
        }
        let serve = move || {
            while let Some(request) = next_request(&listener) {
                if let Some(folders) = &self.compiler_folders {
                    folders.iter().for_each(|folder| mark_executables(folder));
                    reply(&listener, request.id, 0);
                } else if let Some(limit) = self.weigh(&request, program) {
                    stop(limit);
                } else {
                    reply(&listener, request.id, libc::SECCOMP_USER_NOTIF_FLAG_CONTINUE as u32);
                }
            }
        };
        std::thread::Builder::new().spawn(serve).map(drop)
    }

    /// Gets ready for the request, or gives the limit that it would pass.
    fn weigh(&mut self, request: &libc::seccomp_notif, program: u32) -> Option<Ending> {
        let call = &request.data;
        if let Some((console, wish)) = self.console.as_mut().zip(seccomp::wish(call)) {
            console.prepare(request.pid, wish);
            return None;
        }
        if libc::c_long::from(call.nr) == libc::SYS_exit_group {
            self.peak_kib.fetch_max(procfs::peak_kib(request.pid), Ordering::Relaxed);
            return None;
        }
        if libc::c_long::from(call.nr) == libc::SYS_mmap {
            self.shared_bytes = self.shared_bytes.saturating_add(call.args[1]);
            return (self.shared_bytes >> 20 > self.limits.memory_mib)
                .then_some(Ending::MemoryLimit);
        }
        if self.tasks_at_most >= self.limits.processes {
            let processes = procfs::descendants(Some(program));
            self.tasks_at_most = processes.iter().map(|each| each.threads.len() as u64).sum();
        }
        self.tasks_at_most += 1;
        (self.tasks_at_most > self.limits.processes).then_some(Ending::ProcessLimit)
    }
}

/// Stands in for a linker's `chmod`, without trusting the name that it gave.
fn mark_executables(folder: &Path) {
    let mark = |path: &Path| -> io::Result<()> {
        let flags = OFlags::RDONLY | OFlags::NONBLOCK | OFlags::CLOEXEC;
        let file = rustix::fs::openat2(CWD, path, flags, Mode::empty(), ResolveFlags::NO_SYMLINKS)?;
        let (mut file, mut magic) = (File::from(file), [0; 4]);
        file.read_exact(&mut magic)?;
        if magic == *b"\x7FELF" {
            file.set_permissions(Permissions::from_mode(0o755))
        } else {
            Ok(())
        }
    };
    for entry in WalkDir::new(folder).into_iter().flatten().filter(|it| it.file_type().is_file()) {
        let _ = mark(entry.path());
    }
}

/// `None` once no process is left to ask.
fn next_request(listener: &OwnedFd) -> Option<libc::seccomp_notif> {
    loop {
        let mut waiting = [PollFd::new(listener, PollFlags::IN)];
        if rustix::event::poll(&mut waiting, None).is_err() {
            continue;
        }
        if !waiting[0].revents().contains(PollFlags::IN) {
            return None;
        }
        // SAFETY: the kernel wants a zeroed request, and writes only within it.
        unsafe {
            let mut request: libc::seccomp_notif = mem::zeroed();
            if libc::ioctl(listener.as_raw_fd(), libc::SECCOMP_IOCTL_NOTIF_RECV, &mut request) == 0
            {
                return Some(request);
            }
        }
    }
}

/// Makes each request several times cheaper, from Linux 6.6.
fn take_turns_on_one_core(listener: &OwnedFd) {
    const SYNC_WAKE_UP: libc::c_ulong = 1;
    // SAFETY: the call takes only numbers.
    unsafe { libc::ioctl(listener.as_raw_fd(), libc::SECCOMP_IOCTL_NOTIF_SET_FLAGS, SYNC_WAKE_UP) };
}

fn reply(listener: &OwnedFd, id: u64, flags: u32) {
    let mut response = libc::seccomp_notif_resp { id, val: 0, error: 0, flags };
    // SAFETY: the call reads only `response`. It fails harmlessly if the asker has been killed.
    unsafe { libc::ioctl(listener.as_raw_fd(), libc::SECCOMP_IOCTL_NOTIF_SEND, &mut response) };
}
