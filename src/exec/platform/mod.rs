//! The seam between the portable supervisor and the operating system.
//!
//! Every platform supplies the names exported here. Only Linux can confine a program; the
//! others measure and kill, which is the limits-only tier.

#[cfg(unix)]
mod guest;
#[cfg(target_os = "linux")]
mod linux;
#[cfg(target_os = "macos")]
mod macos;
#[cfg(unix)]
mod rlimits;
#[cfg(unix)]
mod unix;
#[cfg(windows)]
mod windows;

use std::fs::File;
use std::io::{self, Seek, Write};
use std::time::Duration;

#[cfg(unix)]
pub use self::guest::out_of_guests_reach;
#[cfg(target_os = "linux")]
pub use self::linux::{Tree, Watch, Watcher};
#[cfg(target_os = "linux")]
pub use self::linux::{available_memory_mib, enter};
#[cfg(target_os = "linux")]
pub use self::linux::{fork_for_each_run, input_file};
#[cfg(target_os = "linux")]
pub use self::linux::{memory_kills, own_binary, tasks_of_program_user};
#[cfg(target_os = "macos")]
pub use self::macos::{Tree, available_memory_mib};
#[cfg(target_os = "macos")]
pub use self::macos::{enter, input_file, own_binary};
#[cfg(unix)]
pub use self::rlimits::{hard_limit, lift_soft_limits};
#[cfg(unix)]
pub use self::unix::{HOME_VARIABLES, ending};
#[cfg(unix)]
pub use self::unix::{environment, free_bytes};
#[cfg(unix)]
pub use self::unix::{is_drop_box, is_ours, is_root};
#[cfg(unix)]
pub use self::unix::{kill_group, make_private};
#[cfg(unix)]
pub use self::unix::{open_unfollowed, open_up, real_path};
#[cfg(windows)]
pub use self::windows::*;

/// How many files and folders a program may add, whatever their size.
pub const MOST_FILES: u64 = 4096;

/// A running program and its descendants, at one moment.
#[derive(Debug, Clone, Default)]
pub struct Sample {
    /// Since the start, including processes that have ended.
    pub cpu: Duration,
    /// The longest that one thread has waited for a core since the last sample.
    pub newly_waited: Duration,
    /// Whether any thread is running or would be, given a core.
    pub is_runnable: bool,
    /// Whether any thread is held up by a disk, or for memory to be freed.
    pub awaits_disk: bool,
    pub memory_kib: u64,
    /// The part of `memory_kib` that is the first thread's stack.
    pub stack_kib: u64,
    /// Processes and threads.
    pub tasks: u64,
    /// In files that are open but have been deleted.
    pub unlinked_bytes: u64,
}

/// What the system recorded for a tree that has ended.
#[derive(Debug, Clone, Copy, Default)]
pub struct Totals {
    pub cpu: Duration,
    pub peak_kib: u64,
    /// The part of standard output that is the echo of the input.
    pub echoed_bytes: u64,
}

fn cannot_echo(cause: impl std::fmt::Display) -> crate::error::Fault {
    crate::error::Fault(format!(
        "`echo_input` cannot work here for this program: {cause}; grade on Linux 5.5 or later, \
         directly or in an ordinary container"
    ))
}

/// `file`, ready to be read from its start.
fn filled(mut file: File, bytes: &[u8]) -> io::Result<File> {
    file.write_all(bytes)?;
    file.rewind()?;
    Ok(file)
}

/// Only the Linux tiers have fork servers.
#[cfg(not(target_os = "linux"))]
pub fn fork_for_each_run<Plan>(
    _tier: crate::model::Tier,
    _read_plan: impl FnOnce() -> Result<Plan, crate::error::Fault>,
) -> Result<Plan, crate::error::Fault> {
    Err(crate::error::Fault::new("a fork server needs Linux"))
}

/// Only Linux can vouch that a file was not changed.
#[cfg(not(target_os = "linux"))]
pub enum Watcher {}

#[cfg(not(target_os = "linux"))]
pub struct Watch;

#[cfg(not(target_os = "linux"))]
impl Watcher {
    pub fn new(_has_guest: bool) -> Option<Self> {
        None
    }

    pub fn watch(&self, _path: &std::path::Path) -> Option<Watch> {
        match *self {}
    }

    pub fn was_only_read(&self, _watch: Watch, _path: &std::path::Path) -> bool {
        match *self {}
    }
}

#[cfg(not(target_os = "linux"))]
impl Tree {
    pub fn open_console(
        &mut self,
        _plan: &super::protocol::Plan,
        _input: Vec<u8>,
        _stdout: &io::PipeWriter,
    ) -> Result<io::PipeReader, crate::error::Fault> {
        Err(cannot_echo("this system does not say when a program reads"))
    }
}

/// Only Linux counts them.
#[cfg(not(target_os = "linux"))]
pub fn tasks_of_program_user() -> u64 {
    0
}

/// Only Linux counts them.
#[cfg(not(target_os = "linux"))]
pub fn memory_kills() -> Option<u64> {
    None
}

#[cfg(not(target_os = "linux"))]
fn require_limits_only(plan: &super::protocol::Plan) -> Result<(), crate::error::Fault> {
    match plan.tier {
        crate::model::Tier::LimitsOnly => Ok(()),
        _ => Err(crate::error::Fault::new("it needs Linux")),
    }
}
