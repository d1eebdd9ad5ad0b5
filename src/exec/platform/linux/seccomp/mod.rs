//! Compiles the system-call policy to a BPF filter, and installs it.
//!
//! One filter has to refuse, feign and defer to the supervisor, where `seccompiler` offers one
//! action a filter and no deferring.

mod policy;

use std::io;
use std::os::fd::{FromRawFd, OwnedFd};

use libc::{
    BPF_ABS, BPF_ALU, BPF_AND, BPF_JEQ, BPF_JGT, BPF_JMP, BPF_LD, BPF_RET, BPF_W, sock_filter,
};

pub use self::policy::wish;
use super::checked;
use crate::exec::protocol::Plan;
use crate::prelude::*;

/// The kernel's audit number for this architecture's own system calls.
const ARCHITECTURE: Option<u32> = if cfg!(target_arch = "x86_64") {
    Some(0xC000_003E)
} else if cfg!(target_arch = "aarch64") {
    Some(0xC000_00B7)
} else {
    None
};

/// Later calls appear not to exist, since the policy has not weighed them. So do the x32 ones.
const LAST_KNOWN_CALL: u32 = 450;

const CALLS_IN_A_BLOCK: usize = 8;

/// Offsets in `seccomp_data`. Arguments are read by their low halves.
const NUMBER: u32 = 0;
const ARCH: u32 = 4;
const ARGUMENTS: u32 = 16;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Action {
    Allow,
    Fail(i32),
    /// Reports success and does nothing.
    Feign,
    /// Waits until the supervisor allows it.
    Ask,
}

/// `argument & mask == value`.
#[derive(Debug, Clone, Copy)]
struct Condition {
    argument: u32,
    mask: u32,
    value: u32,
}

/// The first rule that matches decides; a call that matches none is allowed.
#[derive(Debug, Clone, Copy)]
struct Rule {
    call: libc::c_long,
    only_if: Option<Condition>,
    action: Action,
}

/// Call between fork and exec. Returns the descriptor for notifications, if there are any.
pub fn install(plan: &Plan, scopes_signals: bool) -> io::Result<Option<OwnedFd>> {
    let rules = policy::rules(plan, scopes_signals);
    if rules.iter().any(|rule| rule.action == Action::Ask)
        && let Ok(listener) = load(&rules, libc::SECCOMP_FILTER_FLAG_NEW_LISTENER)
    {
        // SAFETY: the kernel has just opened this descriptor for us.
        return Ok(Some(unsafe { OwnedFd::from_raw_fd(listener as i32) }));
    }
    if plan.tier == Tier::LimitsOnly {
        return Ok(None);
    }
    // A process can have only one listener, and some containers have taken it.
    let unasked: Vec<_> = rules.into_iter().filter(|rule| rule.action != Action::Ask).collect();
    load(&unasked, 0).map(|_| None)
}

fn load(rules: &[Rule], flags: libc::c_ulong) -> io::Result<libc::c_long> {
    let mut code = compile(rules, ARCHITECTURE.ok_or(io::ErrorKind::Unsupported)?);
    let program = libc::sock_fprog { len: code.len() as u16, filter: code.as_mut_ptr() };
    // Some kernels would otherwise slow the program down, to guard it against speculation.
    let flags = flags | libc::SECCOMP_FILTER_FLAG_SPEC_ALLOW;
    // SAFETY: `program` describes `code`, which outlives the call.
    checked(unsafe {
        libc::syscall(libc::SYS_seccomp, libc::SECCOMP_SET_MODE_FILTER, flags, &program)
    })
}

fn compile(rules: &[Rule], architecture: u32) -> Vec<sock_filter> {
    let step = |code: u32, k, jf| sock_filter { code: code as u16, jt: 0, jf, k };
    let load = |offset| step(BPF_LD | BPF_W | BPF_ABS, offset, 0);
    let skip_unless = |value, steps| step(BPF_JMP | BPF_JEQ, value, steps);
    let answer = |action| step(BPF_RET, encode(action), 0);
    let unknown = answer(Action::Fail(libc::ENOSYS));

    let mut code = vec![load(ARCH), sock_filter { jt: 1, ..skip_unless(architecture, 0) }, unknown];
    code.extend([load(NUMBER), step(BPF_JMP | BPF_JGT, LAST_KNOWN_CALL, 1), unknown]);
    let steps = |rule: &Rule| {
        let call = rule.call as u32;
        match rule.only_if {
            None => vec![skip_unless(call, 1), answer(rule.action)],
            Some(Condition { argument, mask, value }) => vec![
                skip_unless(call, 5),
                load(ARGUMENTS + 8 * argument),
                step(BPF_ALU | BPF_AND, mask, 0),
                skip_unless(value, 1),
                answer(rule.action),
                load(NUMBER),
            ],
        }
    };
    // The kernel tries a new filter on every call there is, so each should skip most of it.
    let by_call =
        grouped(rules.iter().map(|rule| (rule.call as u32, rule))).into_iter().collect_vec();
    for block in by_call.chunks(CALLS_IN_A_BLOCK) {
        let own =
            block.iter().flat_map(|(_, rules)| rules).flat_map(|rule| steps(rule)).collect_vec();
        let jt = u8::try_from(own.len() + 1).expect("a few calls have few rules");
        code.push(sock_filter { jt, ..step(BPF_JMP | BPF_JGT, block[block.len() - 1].0, 0) });
        code.extend(own);
        code.push(answer(Action::Allow));
    }
    code.push(answer(Action::Allow));
    code
}

fn encode(action: Action) -> u32 {
    match action {
        Action::Allow => libc::SECCOMP_RET_ALLOW,
        Action::Fail(errno) => libc::SECCOMP_RET_ERRNO | errno as u32,
        Action::Feign => libc::SECCOMP_RET_ERRNO,
        Action::Ask => libc::SECCOMP_RET_USER_NOTIF,
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn decide(code: &[sock_filter], call: u32, argument: u32) -> u32 {
        let (mut at, mut held) = (0, 0);
        loop {
            let sock_filter { code: kind, jt, jf, k } = code[at];
            let jump = |holds: bool| usize::from(if holds { jt } else { jf });
            at += 1;
            match u32::from(kind) {
                BPF_RET => return k,
                kind if kind == BPF_JMP | BPF_JEQ => at += jump(held == k),
                kind if kind == BPF_JMP | BPF_JGT => at += jump(held > k),
                kind if kind == BPF_ALU | BPF_AND => held &= k,
                _ if k == NUMBER => held = call,
                _ => held = if k == ARCH { 0 } else { argument },
            }
        }
    }

    proptest! {
        #![proptest_config(crate::seeded(64))]

        #[test]
        fn the_first_rule_that_matches_decides(
            written in prop::collection::vec((0..60_i32, prop::option::of(0..3_u32)), 0..80)
        ) {
            let rule = |(number, (call, value)): (usize, &(i32, Option<u32>))| Rule {
                call: (*call).into(),
                only_if: value.map(|value| Condition { argument: 0, mask: 3, value }),
                action: Action::Fail(number as i32),
            };
            let rules = written.iter().enumerate().map(rule).collect_vec();
            let code = compile(&rules, 0);
            for (call, argument) in (0..62).cartesian_product(0..3) {
                let first = rules.iter().find(|rule| {
                    rule.call as u32 == call && rule.only_if.is_none_or(|it| it.value == argument)
                });
                let expected = encode(first.map_or(Action::Allow, |rule| rule.action));
                prop_assert_eq!(decide(&code, call, argument), expected);
            }
        }
    }
}
