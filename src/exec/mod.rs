//! Runs one program under limits, in a sandbox, and says what happened.

use std::ffi::OsString;
use std::io::{Read, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use crate::error::Fault;
use crate::model::{Ending, Execution, Limits, Tier, Usage};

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
#[derive(Debug, Clone, Default)]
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

pub struct Sandbox {}

impl Sandbox {
    /// Does no work until first used. `secrets` stay hidden even beneath a system folder.
    pub fn new(containment: Containment, secrets: Vec<PathBuf>) -> Self {
        todo!()
    }

    /// The tier in force. The first call chooses it and runs the canary.
    pub fn tier(&self) -> Result<Tier, Fault> {
        todo!()
    }

    /// An empty private folder, removed when dropped, or by the next run after a kill.
    pub fn scratch(&self) -> Result<Scratch, Fault> {
        todo!()
    }

    pub fn run(&self, command: &Command, exchange: Exchange<'_>) -> Result<Execution, Fault> {
        todo!()
    }

    /// Starts a program that serves requests over its standard streams. Only the memory,
    /// process and disk limits apply throughout; time is limited request by request.
    pub fn spawn(&self, command: &Command) -> Result<Resident, Fault> {
        todo!()
    }
}

pub struct Scratch {}

impl Scratch {
    pub fn path(&self) -> &Path {
        todo!()
    }
}

/// A long-lived sandboxed program; `Send`, and killed with all its descendants when dropped.
/// Writes go to its standard input and reads come from its standard output. Both fail, rather
/// than block for ever, once it has ended or outrun its allowance.
pub struct Resident {}

impl Resident {
    /// Kills it unless `allow` is called again within `cpu_ms` more of CPU time and the matching
    /// wall-clock backstop. `None` lets it idle. Cheap enough to call for every request.
    pub fn allow(&mut self, cpu_ms: Option<u64>) {
        todo!()
    }

    /// Kills it if need be, and says how it ended, with the start of its standard error.
    pub fn finish(self) -> Result<(Ending, Usage, Vec<u8>), Fault> {
        todo!()
    }
}

impl Read for Resident {
    fn read(&mut self, buffer: &mut [u8]) -> std::io::Result<usize> {
        todo!()
    }
}

impl Write for Resident {
    fn write(&mut self, bytes: &[u8]) -> std::io::Result<usize> {
        todo!()
    }

    fn flush(&mut self) -> std::io::Result<()> {
        todo!()
    }
}

/// Called first in `main`: `Some` if this process was started as a supervisor, and has finished.
pub fn supervise_if_asked() -> Option<ExitCode> {
    None
}

/// After an interrupt: kills every program and removes the scratch. Runs in progress and later
/// ones end in a [`Fault`], never in an [`Execution`].
pub fn shut_down() {}

/// How many programs of this size the machine can run at once, by its cores and its memory.
pub fn default_jobs(memory_mib: u64) -> usize {
    2
}
