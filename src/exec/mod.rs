//! Runs one program under limits, in a sandbox, and says what happened.
//!
//! ```text
//! grader ── plan, input ──▶ supervisor ── starts, meters, kills ──▶ program and descendants
//!        ◀─ report, output ─┘
//! ```
//!
//! The supervisor is this binary, started again for each program. Its standard input is also its
//! lifeline: when that closes, however the grader ended, it kills everything beneath it.
//! All that differs between operating systems is in [`platform`].

mod choice;
mod link;
mod platform;
mod protocol;
mod resident;
mod scratch;
mod series;
mod supervisor;

use std::ffi::OsString;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};

use serde::{Deserialize, Serialize};

use self::choice::Choice;
pub use self::choice::Refusal;
use self::link::Link;
pub use self::platform::memory_kills;
use self::protocol::{Mode, Plan, Request};
pub use self::resident::Resident;
pub use self::scratch::Scratch;
use self::scratch::ScratchRoot;
pub use self::series::Series;
use crate::error::Fault;
use crate::model::{Execution, Limits, Tier};

/// Which tier to use.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Containment {
    /// Full, else restricted, else a fault that names the flag for going without.
    Required,
    /// The best tier there is, even limits only: for running one's own code.
    BestEffort,
    Forced(Tier),
}

/// A program to run and all that it may touch.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Command {
    pub program: PathBuf,
    pub args: Vec<OsString>,
    /// Added to a clean environment: `PATH`, `LC_ALL`, and `HOME` and `TMPDIR` in the scratch.
    pub env: Vec<(String, OsString)>,
    /// Files and folders that it may read and execute, beside the system's, at their own paths.
    pub readable: Vec<PathBuf>,
    /// Folders, from [`Sandbox::scratch`], that it may write and that outlive it.
    pub writable: Vec<PathBuf>,
    /// Where it starts; by default, an empty writable folder of its own.
    pub folder: Option<PathBuf>,
    /// Enforced on the whole process tree as they stand: callers add their runtime's overhead.
    pub limits: Limits,
    /// Compilers set permissions on what they write, which running programs may not.
    pub is_compiler: bool,
    /// Refuses allocations far beyond the memory limit, even untouched. Not for a JVM, which
    /// reserves much more than it uses.
    pub caps_allocations: bool,
}

/// What a program is given, and what is taken from it afterwards.
#[derive(Debug, Clone, Copy, Default)]
pub struct Exchange<'a> {
    pub stdin: &'a [u8],
    /// Put in its working folder first.
    pub files: &'a [(&'a str, &'a [u8])],
    /// Read back from its working folder.
    pub collect: &'a [&'a str],
}

impl Exchange<'_> {
    fn mode(&self) -> Mode {
        Mode::Once { collect: self.collect.iter().map(|name| name.to_string()).collect() }
    }

    fn given_bytes(&self) -> u64 {
        self.files.iter().map(|(_, bytes)| bytes.len() as u64).sum()
    }
}

pub struct Sandbox {
    containment: Containment,
    secrets: Vec<PathBuf>,
    root: OnceLock<Result<Arc<ScratchRoot>, Fault>>,
    choice: OnceLock<Choice>,
    insists_on_guest: AtomicBool,
    /// The notice that a program ran as root with no sandbox, if one did.
    kept_root: OnceLock<String>,
}

impl Sandbox {
    /// Does no work until first used. `secrets` stay hidden even beneath a system folder.
    pub fn new(containment: Containment, secrets: Vec<PathBuf>) -> Self {
        let secrets = secrets.into_iter().map(|path| std::path::absolute(&path).unwrap_or(path));
        Self {
            containment,
            secrets: secrets.collect(),
            root: OnceLock::new(),
            choice: OnceLock::new(),
            insists_on_guest: AtomicBool::new(false),
            kept_root: OnceLock::new(),
        }
    }

    /// Makes it a fault, in the limits-only tier, to run a program as the grader's own user.
    pub fn insist_on_guest(&self) {
        self.insists_on_guest.store(true, Ordering::Relaxed);
    }

    /// The tier in force. The first call chooses it and runs the canary.
    pub fn tier(&self) -> Result<Tier, Fault> {
        self.choice().tier.clone()
    }

    /// The stronger tiers that were tried first, and why each could not be used.
    pub fn refusals(&self) -> &[Refusal] {
        &self.choice().refusals
    }

    /// One line for the user if programs were contained less than they might be. Starts nothing.
    pub fn notice(&self) -> Option<String> {
        self.kept_root.get().cloned().or_else(|| self.choice.get()?.notice())
    }

    /// An empty private folder, removed when dropped, or by the next run after a kill.
    pub fn scratch(&self) -> Result<Scratch, Fault> {
        self.root()?.folder()
    }

    pub fn run(&self, command: &Command, exchange: Exchange<'_>) -> Result<Execution, Fault> {
        self.run_in(self.tier()?, command, exchange)
    }

    /// Starts a program that serves requests over its standard streams. Only the memory,
    /// process and disk limits apply throughout; time is limited request by request.
    pub fn spawn(&self, command: &Command) -> Result<Resident, Fault> {
        let link = self.start(self.tier()?, command, Mode::Resident, 0)?;
        link.send(&Request::Start).map_err(|_| link.failure())?;
        Ok(Resident::new(link))
    }

    fn choice(&self) -> &Choice {
        self.choice.get_or_init(|| Choice::make(self))
    }

    fn root(&self) -> Result<&Arc<ScratchRoot>, Fault> {
        self.root.get_or_init(ScratchRoot::create).as_ref().map_err(Fault::clone)
    }

    fn run_in(
        &self,
        tier: Tier,
        command: &Command,
        exchange: Exchange<'_>,
    ) -> Result<Execution, Fault> {
        self.start(tier, command, exchange.mode(), exchange.given_bytes())?.run(exchange)
    }

    fn start(
        &self,
        tier: Tier,
        command: &Command,
        mode: Mode,
        given_bytes: u64,
    ) -> Result<Link, Fault> {
        let home = self.scratch()?;
        let plan = self.plan(tier, command, mode, given_bytes, &home)?;
        let is_canary = self.choice.get().is_none();
        if tier == Tier::LimitsOnly && !is_canary {
            self.check_guest(&plan)?;
        }
        Link::start(plan, home)
    }

    fn plan(
        &self,
        tier: Tier,
        command: &Command,
        mode: Mode,
        given_bytes: u64,
        home: &Scratch,
    ) -> Result<Plan, Fault> {
        Ok(Plan {
            tier,
            mode,
            command: command.clone(),
            home: home.path().to_owned(),
            given_bytes,
            scratch_root: self.root()?.path().to_owned(),
            has_guest: self.root()?.has_guest,
            secrets: self.secrets.clone(),
        })
    }

    /// With no sandbox, only running as another user keeps a program from our files.
    fn check_guest(&self, plan: &Plan) -> Result<(), Fault> {
        let obstacle = match platform::out_of_guests_reach(plan) {
            _ if !plan.has_guest => "the grader is not a root that can change user".to_owned(),
            Some(path) => format!("no other user can reach {}", path.display()),
            None => return Ok(()),
        };
        if self.insists_on_guest.load(Ordering::Relaxed) {
            return Err(Fault(format!("cannot run student code as another user: {obstacle}")));
        }
        if plan.has_guest {
            self.kept_root.get_or_init(|| format!("programs ran as root, since {obstacle}"));
        }
        Ok(())
    }
}

/// Called first in `main`: `Some` if this process was started as a supervisor, and has finished.
pub fn supervise_if_asked() -> Option<ExitCode> {
    (std::env::args_os().nth(1)? == supervisor::ARGUMENT).then(supervisor::main)
}

/// After an interrupt: kills every program and removes the scratch. Runs in progress and later
/// ones end in a [`Fault`], never in an [`Execution`].
pub fn shut_down() {
    link::cut_all();
    scratch::remove_all();
}

/// How many programs of this size the machine can run at once, by its memory and by its cores,
/// or the `granted` share of them.
pub fn default_jobs(granted: Option<NonZeroUsize>, memory_mib: u64) -> usize {
    let cores = granted.or_else(|| std::thread::available_parallelism().ok());
    let cores = cores.map_or(1, usize::from);
    jobs_within(cores, platform::available_memory_mib(), memory_mib)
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
