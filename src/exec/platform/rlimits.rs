//! The kernel's limits on a process: those that we were started under, and those that we set.

use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

use crate::exec::protocol::{Mode, Plan};
use crate::exec::ulimit::Ulimit;

fn resource(limit: Ulimit) -> Resource {
    match limit {
        Ulimit::Stack => Resource::Stack,
        Ulimit::Cpu => Resource::Cpu,
        Ulimit::AddressSpace => Resource::As,
        Ulimit::Data => Resource::Data,
        Ulimit::FileSize => Resource::Fsize,
        Ulimit::OpenFiles => Resource::Nofile,
        Ulimit::Processes => Resource::Nproc,
    }
}

pub fn hard_limit(limit: Ulimit) -> Option<u64> {
    getrlimit(resource(limit)).maximum
}

/// For the grader, and so for all that it starts.
pub fn lift_soft_limits() {
    // Each program gets its own stack limit, and the size of ours is settled.
    for limit in Ulimit::ALL.into_iter().filter(|limit| *limit != Ulimit::Stack) {
        let maximum = hard_limit(limit);
        let _ = setrlimit(resource(limit), Rlimit { current: maximum, maximum });
    }
    extern "C" fn carry_on(_signal: libc::c_int) {}
    // A file past `ulimit -f` is then an error that we can report. Unlike ignoring the signal,
    // a handler is not passed on to programs.
    // SAFETY: the handler does nothing.
    unsafe { libc::signal(libc::SIGXFSZ, carry_on as *const () as libc::sighandler_t) };
}

/// Backstops that the kernel enforces between our samples. Call between fork and exec.
pub fn set_limits(plan: &Plan) {
    let set = |limit: Ulimit| lower(resource(limit), limit.for_program(&plan.command.limits));
    lower(Resource::Core, 0);
    [Ulimit::OpenFiles, Ulimit::Stack].into_iter().for_each(set);
    // A file that it was given may grow by the whole quota.
    let file_bytes = Ulimit::FileSize.for_program(&plan.command.limits);
    lower(Resource::Fsize, file_bytes.saturating_add(plan.given.bytes));
    // The kernel would count the echo's time too.
    if plan.mode != Mode::Resident && !plan.echoes() {
        set(Ulimit::Cpu);
    }
    if plan.command.caps_allocations {
        set(Ulimit::Data);
    }
}

/// Sets a limit for good, or the nearest to it that our own hard limit allows.
pub fn lower(resource: Resource, value: u64) {
    let value = Some(value.min(getrlimit(resource).maximum.unwrap_or(u64::MAX)));
    // Some systems refuse some limits; the supervisor's own measurements still apply.
    let _ = setrlimit(resource, Rlimit { current: value, maximum: value });
}
