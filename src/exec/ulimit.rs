//! The limits that the grader inherits, what programs need of each, and what a lack can cause.

use std::fmt;

use crate::prelude::*;

const MIB: u64 = 1 << 20;
/// macOS lets nobody have more.
const STACK_MIB: u64 = if cfg!(target_os = "macos") { 63 } else { 256 };
/// Room for the stacks of threads, which are allocated whole but seldom used.
const UNTOUCHED_MIB: u64 = 1536;
/// The threads of a runtime or a compiler, and of the supervisors.
const TASKS_OF_A_JOB: u64 = 64;

/// Three or four pipes to each supervisor that it keeps, and room to spare.
const FILES_OF_A_JOB: u64 = 64;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Ulimit {
    Stack,
    Cpu,
    AddressSpace,
    Data,
    FileSize,
    OpenFiles,
    Processes,
}

impl Ulimit {
    pub const ALL: [Self; 7] = [
        Self::Stack,
        Self::Cpu,
        Self::AddressSpace,
        Self::Data,
        Self::FileSize,
        Self::OpenFiles,
        Self::Processes,
    ];

    /// What a program with these limits is given, in bytes, seconds or a count.
    pub fn for_program(self, limits: &Limits) -> u64 {
        let beyond = |mib: u64, spare: u64| mib.saturating_add(spare).saturating_mul(MIB);
        match self {
            Self::Stack => STACK_MIB * MIB,
            // The kernel charges this one by whole ticks, which overstates it on a busy machine.
            Self::Cpu => limits.cpu_ms / 1000 * 4 + 5,
            // A runtime reserves gigabytes, and the allocator 64 MiB for each thread.
            Self::AddressSpace => beyond(limits.memory_mib, 8192),
            Self::Data => beyond(limits.memory_mib, UNTOUCHED_MIB),
            // Beyond the quota, so that a file which was cut short shows that the quota was passed.
            Self::FileSize => beyond(limits.disk_mib, 1),
            Self::OpenFiles => 1024,
            Self::Processes => limits.processes.saturating_add(TASKS_OF_A_JOB),
        }
    }

    /// A compiler is ours, so it is known to need less of some.
    fn for_compiler(self, limits: &Limits) -> u64 {
        match self {
            Self::Stack => 8 * MIB,
            Self::Cpu => limits.cpu_ms / 1000,
            Self::AddressSpace => (limits.memory_mib + 4096) * MIB,
            Self::OpenFiles => 256,
            Self::Processes => TASKS_OF_A_JOB,
            Self::Data | Self::FileSize => self.for_program(limits),
        }
    }
}

/// A hard limit that is lower than what we would give.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
pub struct Shortfall {
    pub limit: Ulimit,
    pub allowed: u64,
    pub needed: u64,
}

impl Shortfall {
    /// Running out of stack or time is a signal. Any other refusal can be caught, and then the
    /// program may end in any way.
    pub fn could_cause(&self, ending: Ending) -> bool {
        !matches!(self.limit, Ulimit::Stack | Ulimit::Cpu) || matches!(ending, Ending::Signalled(_))
    }
}

impl fmt::Display for Shortfall {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (flag, unit, what) = match self.limit {
            Ulimit::Stack => ('s', MIB, "MiB of stack"),
            Ulimit::Cpu => ('t', 1, "s of CPU time"),
            Ulimit::AddressSpace => ('v', MIB, "MiB of address space"),
            Ulimit::Data => ('d', MIB, "MiB of data"),
            Ulimit::FileSize => ('f', MIB, "MiB in a file"),
            Ulimit::OpenFiles => ('n', 1, "open files"),
            Ulimit::Processes => ('u', 1, "processes"),
        };
        let (allowed, needed) = ((self.allowed * 10 / unit) as f64 / 10.0, self.needed / unit);
        write!(f, "`ulimit -{flag}` allows {allowed} {what}, where {needed} may be needed")
    }
}

/// The hard limits that we were started under.
pub struct Inherited {
    pub(super) hard_limits: Vec<(Ulimit, u64)>,
    /// The limit on processes is shared with the user's other tasks, and among our jobs.
    pub(super) other_tasks: u64,
    pub(super) jobs: u64,
}

impl Inherited {
    pub fn short_for_program(&self, limits: Limits) -> Vec<Shortfall> {
        self.short_of(|limit| limit.for_program(&limits.with_spare_cpu()))
    }

    pub fn short_for_compiler(&self, limits: Limits) -> Vec<Shortfall> {
        self.short_of(|limit| limit.for_compiler(&limits))
    }

    /// How many programs fit under the limits on processes, and on our own open files.
    pub(super) fn most_jobs(&self) -> usize {
        let fitting = self.hard_limits.iter().filter_map(|&(limit, allowed)| match limit {
            Ulimit::Processes => Some(allowed.saturating_sub(self.other_tasks) / TASKS_OF_A_JOB),
            Ulimit::OpenFiles => Some(allowed / FILES_OF_A_JOB),
            _ => None,
        });
        fitting.min().map_or(usize::MAX, |it| it.try_into().unwrap_or(usize::MAX))
    }

    fn short_of(&self, need: impl Fn(Ulimit) -> u64) -> Vec<Shortfall> {
        let compared = self.hard_limits.iter().map(|&(limit, allowed)| {
            let needed = match limit {
                Ulimit::Processes => {
                    need(limit).saturating_mul(self.jobs).saturating_add(self.other_tasks)
                }
                _ => need(limit),
            };
            Shortfall { limit, allowed, needed }
        });
        compared.filter(|each| each.allowed < each.needed).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn short(limit: Ulimit, allowed: u64, other_tasks: u64) -> Option<Shortfall> {
        let inherited = Inherited { hard_limits: vec![(limit, allowed)], other_tasks, jobs: 2 };
        inherited.short_for_program(Limits::default()).pop()
    }

    #[test]
    fn only_a_limit_below_ours_is_short_and_it_explains_only_what_it_could_cause() {
        for (limit, enough, explains_an_exit) in [
            (Ulimit::Stack, STACK_MIB * MIB, false),
            (Ulimit::Cpu, 13, false),
            (Ulimit::AddressSpace, 8448 * MIB, true),
            (Ulimit::Data, 1792 * MIB, true),
            (Ulimit::FileSize, 65 * MIB, true),
            (Ulimit::OpenFiles, 1024, true),
            (Ulimit::Processes, 256, true),
        ] {
            assert_eq!(short(limit, enough, 0), None);
            let shortfall = short(limit, enough - 1, 0).unwrap();
            assert!(shortfall.could_cause(Ending::Signalled(9)));
            assert_eq!(shortfall.could_cause(Ending::Exited(0)), explains_an_exit, "{limit:?}");
        }
        assert!(short(Ulimit::Processes, 4096, 4000).is_some());
    }
}
