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
#[cfg(not(target_os = "linux"))]
mod not_linux;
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
pub use self::linux::{Courier, Tree, Watch, Watcher};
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
#[cfg(not(target_os = "linux"))]
pub use self::not_linux::*;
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

/// Whether samples tell a program that sleeps from one that waits for a core.
pub const SEES_SLEEP: bool = cfg!(target_os = "linux");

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

/// For a short command that reads a whole class. The C library would otherwise ask the system for
/// each page that a thread needs, and make the other threads wait meanwhile.
pub fn expect_many_allocations() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    // SAFETY: the call takes only numbers.
    unsafe {
        libc::mallopt(libc::M_TOP_PAD, 32 << 20)
    };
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

#[cfg(not(target_os = "linux"))]
fn require_limits_only(plan: &super::protocol::Plan) -> Result<(), crate::error::Fault> {
    match plan.tier {
        crate::model::Tier::LimitsOnly => Ok(()),
        _ => Err(crate::error::Fault::new("it needs Linux")),
    }
}
