//! Which system calls a program may make: those that namespaces and Landlock leave open.

use libc::*;

use super::{Action, Condition, Rule};
use crate::exec::platform::linux::console::Wish;
use crate::exec::protocol::{Mode, Plan};
use crate::prelude::*;

const REFUSE: Action = Action::Fail(EPERM);

#[rustfmt::skip]
const NEVER: &[c_long] = &[
    // The network, and services on this machine.
    SYS_socket, SYS_connect, SYS_bind, SYS_io_uring_setup,
    // Other processes.
    SYS_ptrace, SYS_process_vm_readv, SYS_process_vm_writev, SYS_process_madvise, SYS_kcmp,
    SYS_pidfd_getfd, SYS_perf_event_open, SYS_migrate_pages, SYS_move_pages,
    // Scheduling: a program could slow a neighbour, or starve itself to escape a verdict.
    SYS_setpriority, SYS_ioprio_set, SYS_sched_setaffinity, SYS_sched_setscheduler,
    SYS_sched_setparam, SYS_sched_setattr,
    // Things that outlive a program or that a neighbour could open.
    SYS_shmget, SYS_shmat, SYS_shmctl, SYS_semget, SYS_semop, SYS_semtimedop, SYS_semctl,
    SYS_msgget, SYS_msgsnd, SYS_msgrcv, SYS_msgctl, SYS_mq_open, SYS_mq_unlink,
    SYS_add_key, SYS_request_key, SYS_keyctl,
    // Memory that no process is charged for.
    SYS_memfd_create, SYS_memfd_secret,
    // Watching and marking files, which Landlock does not govern.
    SYS_inotify_add_watch, SYS_fanotify_init, SYS_open_by_handle_at,
    SYS_setxattr, SYS_lsetxattr, SYS_fsetxattr, SYS_removexattr, SYS_lremovexattr, SYS_fremovexattr,
    // The kernel at large.
    SYS_unshare, SYS_setns, SYS_mount, SYS_bpf, SYS_userfaultfd, SYS_syslog, SYS_sync, SYS_syncfs,
];

/// The calls that can take bytes from a pipe, which is their first argument.
const READ: &[c_long] = &[SYS_read, SYS_readv, SYS_preadv2, SYS_splice, SYS_tee, SYS_vmsplice];
const WAIT: &[c_long] = &[SYS_ppoll, SYS_pselect6, SYS_epoll_pwait, SYS_epoll_pwait2];

/// Calls that newer architectures leave out.
#[cfg(target_arch = "x86_64")]
mod legacy {
    use libc::*;
    pub const FORK: &[c_long] = &[SYS_fork, SYS_vfork];
    pub const OPEN: &[c_long] = &[SYS_open];
    pub const CHMOD: &[c_long] = &[SYS_chmod];
    pub const TOUCH: &[c_long] = &[SYS_chown, SYS_lchown, SYS_utime, SYS_utimes, SYS_futimesat];
    pub const WAIT: &[c_long] = &[SYS_poll, SYS_select, SYS_epoll_wait];
}

#[cfg(not(target_arch = "x86_64"))]
mod legacy {
    use libc::c_long;
    pub const FORK: &[c_long] = &[];
    pub const OPEN: &[c_long] = &[];
    pub const CHMOD: &[c_long] = &[];
    pub const TOUCH: &[c_long] = &[];
    pub const WAIT: &[c_long] = &[];
}

#[derive(Default)]
struct SyscallRules(Vec<Rule>);

pub(super) fn rules(plan: &Plan, scopes_signals: bool) -> Vec<Rule> {
    let mut policy = SyscallRules::default();
    // Its flags are out of a filter's sight; the C library falls back to `clone`.
    policy.always(&[SYS_clone3], Action::Fail(ENOSYS));
    if plan.echoes() {
        policy.when(SYS_read, is(2, 0), Action::Allow);
        policy.always(&[READ, WAIT, legacy::WAIT].concat(), Action::Ask);
        policy.when(SYS_ioctl, is(1, FIONREAD as c_int), Action::Ask);
    }
    if plan.tier != Tier::LimitsOnly {
        policy.confine();
    }
    if plan.tier == Tier::Restricted {
        policy.guard_files(plan.command.is_compiler);
        policy.always(&[SYS_setsid, SYS_setpgid], REFUSE);
        if !scopes_signals {
            policy.guard_signals();
        }
    }
    // A wait for an answer can be interrupted, and a shell that a compiler starts would not retry.
    if !plan.command.is_compiler {
        // A failed exec exits with 1 before anybody answers, and would wait for ever.
        policy.when(SYS_exit_group, is(0, 1), Action::Allow);
        // It is for the peak memory, which a resident measures for each of its children itself.
        if plan.mode != Mode::Resident {
            policy.always(&[SYS_exit_group], Action::Ask);
        }
        policy.always(&[SYS_clone], Action::Ask);
        policy.always(legacy::FORK, Action::Ask);
        policy.when(SYS_mmap, has(3, MAP_SHARED | MAP_ANONYMOUS), Action::Ask);
    }
    policy.0
}

/// What a call that was held for the echo's sake wants. `None` for any other.
pub fn wish(call: &seccomp_data) -> Option<Wish> {
    let (number, fd) = (c_long::from(call.nr), call.args[0] as c_int);
    if READ.contains(&number) {
        Some(Wish::Read(fd))
    } else if number == SYS_ioctl {
        Some(Wish::Count(fd))
    } else {
        (WAIT.contains(&number) || legacy::WAIT.contains(&number)).then_some(Wish::Wait)
    }
}

impl SyscallRules {
    fn confine(&mut self) {
        self.always(NEVER, REFUSE);
        self.when(SYS_clone, has(0, CLONE_NEWUSER), REFUSE);
        // It could take disk space without making a file any longer.
        self.always(&[SYS_fallocate], Action::Fail(EOPNOTSUPP));
        self.only(SYS_prlimit64, [is(0, 0)], REFUSE);
        // A datagram socket can send to any address, even when made as one of a pair.
        let kind = |kind: c_int| Condition { argument: 1, mask: 0xF, value: kind as u32 };
        self.only(SYS_socketpair, [SOCK_STREAM, SOCK_SEQPACKET].map(kind), REFUSE);
        let harmless = [FIONREAD, FIONBIO, FIOCLEX, FIONCLEX].map(|it| is(1, it as c_int));
        self.only(SYS_ioctl, harmless, Action::Fail(ENOTTY));
        // A lease on a file of the toolchain would stall everyone who opens it.
        self.when(SYS_fcntl, is(1, F_SETLEASE), REFUSE);
    }

    /// Landlock does not govern modes, owners and times, nor truncation before Linux 6.2.
    fn guard_files(&mut self, is_compiler: bool) {
        let by_name = if is_compiler { Action::Feign } else { REFUSE };
        let chmods = [&[SYS_fchmodat, SYS_fchmod], legacy::CHMOD].concat();
        if is_compiler {
            // Some linkers mark their output executable afterwards. We do it for them.
            self.always(&chmods, Action::Ask);
        }
        // Copying a file ends with these, and must not fail.
        self.always(&[SYS_fchmod, SYS_fchown], Action::Feign);
        self.always(&chmods, by_name);
        self.always(&[SYS_fchownat, SYS_utimensat], by_name);
        self.always(legacy::TOUCH, by_name);

        self.always(&[SYS_truncate], REFUSE);
        self.always(&[SYS_openat2], Action::Fail(ENOSYS));
        let opens = legacy::OPEN.iter().map(|&call| (call, 1)).chain([(SYS_openat, 2)]);
        for (call, argument) in opens {
            for not_writing in [O_RDONLY, O_WRONLY | O_RDWR] {
                let mask = (O_TRUNC | O_WRONLY | O_RDWR) as u32;
                let value = (O_TRUNC | not_writing) as u32;
                self.when(call, Condition { argument, mask, value }, REFUSE);
            }
        }
    }

    /// Before Linux 6.12, Landlock lets signals out. Allow only those to the program's own id.
    fn guard_signals(&mut self) {
        const F_SETOWN_EX: c_int = 15;
        let own = std::process::id() as c_int;
        self.only(SYS_kill, [is(0, own), is(0, -own), is(0, 0)], REFUSE);
        for call in [SYS_tkill, SYS_tgkill, SYS_rt_sigqueueinfo, SYS_rt_tgsigqueueinfo] {
            self.only(call, [is(0, own)], REFUSE);
        }
        self.always(&[SYS_pidfd_send_signal], REFUSE);
        self.when(SYS_fcntl, is(1, F_SETOWN), REFUSE);
        self.when(SYS_fcntl, is(1, F_SETOWN_EX), REFUSE);
    }

    fn always(&mut self, calls: &[c_long], action: Action) {
        self.0.extend(calls.iter().map(|&call| Rule { call, only_if: None, action }));
    }

    fn when(&mut self, call: c_long, condition: Condition, action: Action) {
        self.0.push(Rule { call, only_if: Some(condition), action });
    }

    fn only(
        &mut self,
        call: c_long,
        allowed: impl IntoIterator<Item = Condition>,
        otherwise: Action,
    ) {
        allowed.into_iter().for_each(|condition| self.when(call, condition, Action::Allow));
        self.always(&[call], otherwise);
    }
}

fn is(argument: u32, value: c_int) -> Condition {
    Condition { argument, mask: u32::MAX, value: value as u32 }
}

fn has(argument: u32, flags: c_int) -> Condition {
    Condition { argument, mask: flags as u32, value: flags as u32 }
}
