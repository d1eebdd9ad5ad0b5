//! Runs one program under limits, in a sandbox, and says what happened.
//!
//! ```text
//! grader ── plan, input ──▶ supervisor ── starts, meters, kills ──▶ program and descendants
//!        ◀─ report, output ─┘
//! ```
//!
//! The supervisor is this binary, started again for each program. Its standard input is also its
//! lifeline: when that closes, however the grader ended, it kills everything beneath it.
//! Large data files do not pass through it: they are lent, on disk.
//! What the sandbox does differently on each operating system is in [`platform`].

mod choice;
mod client;
mod command;
mod cores;
mod delivery;
mod fork_server;
pub mod interrupt;
mod kept;
mod lending;
mod platform;
mod protocol;
mod resident;
mod sandbox;
mod scratch;
mod site;
mod supervisor;
mod ulimit;

use std::num::NonZeroUsize;
use std::process::ExitCode;

pub use choice::Containment;
pub use command::{Command, EVERY_FILE, Exchange};
pub use cores::{Cores, Sleepers};
pub use sandbox::Sandbox;

pub use self::choice::MissingTier;
pub use self::kept::{ForkServers, SiteUse};
pub use self::platform::{expect_many_allocations, lift_soft_limits, memory_kills};
pub use self::resident::Resident;
pub use self::scratch::{Scratch, clear_leftovers};
pub use self::site::WorkSite;
pub use self::ulimit::{Inherited, Shortfall, Ulimit};

/// Called first in `main`: `Some` if this process was started as a supervisor, and has finished.
pub fn supervise_if_asked() -> Option<ExitCode> {
    (std::env::args_os().nth(1)? == supervisor::ARGUMENT).then(supervisor::main)
}

/// The limits that `jobs` programs at once would be under, whatever we set.
pub fn inherited_limits(jobs: usize) -> Inherited {
    let finite = |limit| Some((limit, platform::hard_limit(limit)?));
    Inherited {
        hard_limits: Ulimit::ALL.into_iter().filter_map(finite).collect(),
        other_tasks: platform::tasks_of_program_user(),
        jobs: jobs as u64,
    }
}

/// How many programs of this size the machine can run at once, by its memory and by its cores,
/// or the `granted` share of them.
pub fn default_jobs(granted: Option<NonZeroUsize>, memory_mib: u64) -> usize {
    let cores = granted.or_else(|| std::thread::available_parallelism().ok());
    let cores = cores.map_or(1, usize::from);
    jobs_within(cores, platform::available_memory_mib(), memory_mib)
}

/// How many programs of this size the machine has room for, if all but `jobs` of them sleep.
pub fn most_programs(jobs: usize, memory_mib: u64) -> usize {
    /// Each takes some work to start, so a core could not keep many more going.
    const FOR_A_CORE: usize = 16;
    let most = jobs.saturating_mul(FOR_A_CORE);
    // Half is left for the rest of the machine, and for what is kept between tests.
    let fitting = jobs_within(most, platform::available_memory_mib().map(|it| it / 2), memory_mib);
    fitting.min(inherited_limits(jobs).most_jobs()).max(jobs)
}

fn jobs_within(cores: usize, available_mib: Option<u64>, memory_mib: u64) -> usize {
    /// A job also holds a runtime or a compiler.
    const OVERHEAD_MIB: u64 = 256;
    let fitting = available_mib.map(|mib| mib / memory_mib.saturating_add(OVERHEAD_MIB));
    fitting.map_or(cores, |fitting| fitting.clamp(1, cores as u64) as usize)
}

#[cfg(test)]
mod tests {
    use super::jobs_within;

    #[test]
    fn jobs_are_bounded_by_cores_and_by_memory() {
        assert_eq!(jobs_within(8, Some(64_000), 256), 8);
        assert_eq!(jobs_within(8, Some(2048), 256), 4);
        assert_eq!(jobs_within(8, Some(300), 256), 1);
        assert_eq!(jobs_within(8, None, 256), 8);
    }
}
