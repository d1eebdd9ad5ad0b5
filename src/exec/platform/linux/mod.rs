//! Linux: namespaces, Landlock and seccomp, and a process tree that nothing can leave.

mod access;
mod console;
mod courier;
mod fork_server;
mod identity;
mod namespaces;
mod notifications;
mod procfs;
mod seccomp;
mod view;
mod watcher;

use std::fs::{self, File};
use std::io::{self, PipeReader, PipeWriter, Write};
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, ExitStatus};
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};

use rustix::fs::{MemfdFlags, SealFlags};
use rustix::process::{Resource, Signal, WaitOptions};
use rustix::thread::UnshareFlags;

use self::access::Access;
use self::console::{Console, Screen};
pub use self::courier::Courier;
pub use self::fork_server::fork_for_each_run;
use self::identity::Privileges;
use self::notifications::Notifications;
use self::procfs::{Census, HeldCalls};
pub use self::procfs::{available_memory_mib, memory_kills, tasks_of_program_user};
pub use self::watcher::{Watch, Watcher};
use super::{Sample, Totals, cannot_echo, guest, rlimits, unix};
use crate::exec::protocol::Plan;
use crate::prelude::*;

/// Works even if the binary has since been replaced. Under another name, a supervisor outlasts
/// `killall grader` and can clean up after it.
pub fn own_binary() -> io::Result<Command> {
    let mut command = Command::new("/proc/self/exe");
    command.arg0("supervisor").env_clear();
    // Its threads allocate little, and an arena for each would slow every start.
    command.env("MALLOC_ARENA_MAX", "1");
    command.envs(std::env::var_os("LD_LIBRARY_PATH").map(|path| ("LD_LIBRARY_PATH", path)));
    Ok(command)
}

/// A file in memory that the program can read but not change.
pub fn input_file(bytes: &[u8], _scratch: &Path) -> io::Result<File> {
    let flags = MemfdFlags::CLOEXEC | MemfdFlags::ALLOW_SEALING;
    let file = super::filled(rustix::fs::memfd_create("input", flags)?.into(), bytes)?;
    rustix::fs::fcntl_add_seals(&file, SealFlags::WRITE | SealFlags::GROW | SealFlags::SHRINK)?;
    Ok(file)
}

/// Sets the supervisor up, while it has one thread. In the full tier it returns in a new process.
pub fn enter(plan: &Plan) -> Result<(), Fault> {
    unix::detach();
    if plan.has_guest {
        guest::share_readable(plan)?;
    }
    if plan.tier == Tier::Full {
        namespaces::enter(plan)?;
    }
    adopt_orphans(plan.tier)
}

fn adopt_orphans(tier: Tier) -> Result<(), Fault> {
    let adopted = rustix::process::set_child_subreaper(Some(rustix::process::getpid()));
    match adopted {
        Err(cause) if tier != Tier::LimitsOnly => {
            Err(unable_to("keep track of the processes that a program starts")(cause))
        }
        _ => Ok(()),
    }
}

/// A program and all its descendants, which stay beneath the supervisor even when orphaned.
#[derive(Default)]
pub struct Tree {
    notifications: Option<Notifications>,
    console: Option<Console>,
    screen: Option<Arc<Screen>>,
    census: Census,
    has_guest: bool,
    peak_at_exit_kib: Arc<AtomicU64>,
    /// Landlock's rule for the program's folder in /proc lasts only while that stays cached.
    _pinned: Option<File>,
}

impl Tree {
    /// Gives a standard input whose lines are echoed to `stdout` as they are read. Call it first.
    pub fn open_console(
        &mut self,
        plan: &Plan,
        input: Vec<u8>,
        stdout: &PipeWriter,
    ) -> Result<PipeReader, Fault> {
        let (console, stdin) =
            Console::new(input, stdout, plan.given.bytes).map_err(cannot_echo)?;
        self.screen = Some(Arc::clone(&console.screen));
        self.census.held_calls = Some(Arc::clone(&console.excused));
        self.console = Some(console);
        Ok(stdin)
    }

    /// Arranges for `command` to start with all its restrictions in force.
    pub fn confine(&mut self, plan: &Plan, command: &mut Command) -> Result<(), Fault> {
        let identity = Privileges::choose(plan)?;
        let access = Access::prepare(plan)?;
        let (notifications, sender) = Notifications::new(plan, self.console.take())
            .map_err(unable_to("open a socket pair"))?;
        self.peak_at_exit_kib = Arc::clone(&notifications.peak_kib);
        self.notifications = Some(notifications);
        self.has_guest = plan.has_guest;
        self.census.scratch_root.clone_from(&plan.scratch_root);
        // A compiler's peak is never shown, so only its limit needs an exact count.
        if plan.command.is_compiler {
            self.census.may_overcount_to_kib = plan.command.limits.memory_kib();
        }
        // Outside a user namespace this limit counts all the user's tasks, so it is only a net
        // beneath the notifications and the census.
        let most_tasks =
            (procfs::tasks_on_machine() + 4096).saturating_add(plan.command.limits.processes);
        let plan = plan.clone();
        let restrict = move || {
            rlimits::set_limits(&plan);
            rlimits::lower(Resource::Nproc, most_tasks);
            // If the machine runs out of memory, the kernel should take the program first.
            let _ = fs::write("/proc/self/oom_score_adj", "1000");
            if plan.command.fixes_addresses {
                // SAFETY: the call takes only a number. Some containers refuse it.
                unsafe { libc::personality(libc::ADDR_NO_RANDOMIZE as libc::c_ulong) };
            }
            access.iter().try_for_each(Access::enforce)?;
            identity.assume().map_err(unable_to("give up privileges"))?;
            // A change of user clears this, so it comes after.
            let _ = rustix::process::set_parent_process_death_signal(Some(Signal::KILL));
            let scopes_signals = access.as_ref().is_some_and(Access::scopes_signals);
            let listener =
                seccomp::install(&plan, scopes_signals).map_err(unable_to("use seccomp"))?;
            if plan.echoes() && listener.is_none() {
                return Err(cannot_echo("seccomp's notifications are missing or already in use"));
            }
            listener
                .map_or(Ok(()), |it| sender.send(&it))
                .map_err(unable_to("send the seccomp listener"))
        };
        let explained = move || {
            restrict().map_err(|fault: Fault| {
                let _ = write!(io::stderr(), "{fault}");
                io::Error::from_raw_os_error(libc::EPERM)
            })
        };
        // SAFETY: the supervisor has one thread until the program has started, so the forked
        // child may allocate and take locks.
        unsafe { command.process_group(0).pre_exec(explained) };
        Ok(())
    }

    /// `stop` is called from another thread if the program asks for more than its limits allow.
    pub fn follow(
        &mut self,
        child: &Child,
        stop: impl Fn(Ending) + Send + 'static,
    ) -> io::Result<()> {
        self._pinned = File::open(format!("/proc/{}", child.id())).ok();
        self.census.program = child.id();
        if self.has_guest {
            identity::look_as_guest();
        }
        self.notifications
            .take()
            .map_or(Ok(()), |notifications| notifications.serve(child.id(), stop))
    }

    pub fn sample(&mut self) -> Sample {
        self.census.take()
    }

    /// Kills and reaps everything. Only then does the kernel's account include the orphans.
    pub fn end(&mut self, child: &mut Child) -> io::Result<(ExitStatus, Totals)> {
        unix::kill_group(child.id());
        let _ = child.kill();
        let status = child.wait()?;
        let deadline = Instant::now() + Duration::from_secs(30);
        loop {
            match rustix::process::wait(WaitOptions::NOHANG) {
                Ok(Some(_)) => continue,
                Ok(None) if Instant::now() > deadline => return Err(io::ErrorKind::TimedOut.into()),
                Ok(None) => {}
                Err(_) => return Ok((status, self.totals(status))),
            }
            for pid in procfs::descendants(None).iter().filter_map(|each| unix::pid(each.pid)) {
                let _ = rustix::process::kill_process(pid, Signal::KILL);
            }
            std::thread::sleep(Duration::from_millis(1));
        }
    }

    /// The kernel's peak is never below the size of the supervisor that the program was forked
    /// from, so the peak read at the program's own exit is better, where there is one.
    fn totals(&self, status: ExitStatus) -> Totals {
        let echoed_bytes = self.screen.as_deref().map_or(0, Screen::close);
        let excused = self.census.held_calls.as_deref().map(HeldCalls::cost).unwrap_or_default();
        let reaped = unix::reaped();
        let totals = Totals { cpu: reaped.cpu.saturating_sub(excused), echoed_bytes, ..reaped };
        match self.peak_at_exit_kib.load(Ordering::Relaxed) {
            peak_kib @ 1.. if status.code().is_some() => Totals { peak_kib, ..totals },
            _ => totals,
        }
    }
}

/// Call while the supervisor has one thread.
fn unshare(spaces: UnshareFlags) -> io::Result<()> {
    // SAFETY: no caller unshares the table of descriptors, and there is no other thread.
    Ok(unsafe { rustix::thread::unshare_unsafe(spaces) }?)
}

/// Call while the supervisor has one thread. `None` in the child; in the parent, its exit code.
fn fork_and_wait() -> io::Result<Option<i32>> {
    // SAFETY: there is no other thread, so the child may do all that the parent could.
    if checked(unsafe { libc::fork() }.into())? == 0 {
        return Ok(None);
    }
    let ended = rustix::process::wait(WaitOptions::empty())?;
    Ok(Some(ended.and_then(|(_, status)| status.exit_status()).unwrap_or(1)))
}

fn unable_to<E: std::fmt::Display>(action: &str) -> impl Fn(E) -> Fault {
    move |cause| Fault(format!("cannot {action}: {cause}"))
}

/// The result of a C call that returns a negative number on failure.
fn checked(result: libc::c_long) -> io::Result<libc::c_long> {
    if result < 0 { Err(io::Error::last_os_error()) } else { Ok(result) }
}
