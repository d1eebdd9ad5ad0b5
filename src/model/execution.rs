//! What happened when a program ran, with no judgement of it.

use std::collections::BTreeMap;
use std::fmt;

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Limits {
    /// CPU time of the whole process tree.
    pub cpu_ms: u64,
    /// In place of the wall-clock limit that follows from `cpu_ms`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub wall_ms: Option<u64>,
    /// For a language with a managed heap, the heap.
    pub memory_mib: u64,
    /// For each of standard output, standard error and a collected file.
    pub output_bytes: u64,
    /// Processes and threads, beyond those that the language's runtime needs.
    pub processes: u64,
    pub disk_mib: u64,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            cpu_ms: 2000,
            wall_ms: None,
            memory_mib: 256,
            output_bytes: 8 << 20,
            processes: 64,
            disk_mib: 64,
        }
    }
}

impl Limits {
    pub fn memory_kib(&self) -> u64 {
        self.memory_mib.saturating_mul(1024)
    }

    pub fn wall_limit_ms(&self) -> u64 {
        self.wall_ms.unwrap_or(self.cpu_ms.saturating_mul(2).saturating_add(1000))
    }

    /// With a quarter more CPU time, and no more time on the wall clock.
    pub fn with_spare_cpu(self) -> Self {
        Self { cpu_ms: self.cpu_ms + self.cpu_ms / 4, wall_ms: Some(self.wall_limit_ms()), ..self }
    }

    /// A run this slow could time out on another machine.
    pub fn is_near(&self, usage: &Usage) -> bool {
        usage.cpu_ms * 4 >= self.cpu_ms * 3
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Execution {
    pub ending: Ending,
    pub stdout: Vec<u8>,
    pub stderr: Vec<u8>,
    /// Those of the files asked for that the program left as regular files.
    pub files: BTreeMap<String, Vec<u8>>,
    pub usage: Usage,
}

/// A limit that was reached outranks the exit status.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Ending {
    Exited(i32),
    Signalled(i32),
    CpuLimit,
    /// Asleep or stuck until the wall-clock backstop.
    WallLimit,
    /// The same, and asleep for so much of that time that no load can explain it.
    Asleep,
    /// A unit test took longer than it allows itself, which is by the wall clock.
    OwnTimeout,
    MemoryLimit,
    OutputLimit,
    ProcessLimit,
    DiskLimit,
    /// The machine was too busy to give the program its CPU time. Never the student's fault.
    Starved,
}

impl Ending {
    pub const ABORTED: Self = Self::Signalled(6);
    /// What the dynamic loader exits with.
    pub const NOT_LOADED: Self = Self::Exited(127);
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Usage {
    pub cpu_ms: u64,
    pub wall_ms: u64,
    /// Time spent ready to run but waiting for a core; 0 where the platform cannot tell.
    pub waited_ms: u64,
    pub peak_memory_kib: u64,
}

/// How well student code is contained, from the weakest to the strongest.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Tier {
    LimitsOnly,
    Restricted,
    Full,
}

/// As it is stored.
impl fmt::Display for Tier {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}
