//! A native program that waits, before any of its own code has run, and forks for each test.
//!
//! It serves only programs that use nothing but their standard streams. A run that ends by a signal
//! or takes half of a limit is left to a new process, so a fork never gives a verdict about a limit.
//! `forking.c` is its other half.

use std::ffi::OsString;
use std::time::Instant;
use std::{fs, io};

use super::toolchain::Invocation;
use super::wire::{Channel, HelperRequest};
use crate::exec::{Command, Sandbox, SiteUse, WorkSite};
use crate::prelude::*;

pub const SOURCE: &str = include_str!("forking.c");

/// It is `1` or `0`, so that a fork's stack is laid out as a new process's is.
pub const FORKS_VARIABLE: &str = "GRADER_FORKS";

const REPLY_MARK: i32 = i32::from_be_bytes(*b"fork");
const MOST_BYTES: usize = 1 << 20;

/// Whether a program was linked with [`SOURCE`].
pub fn is_linked_into(program: &[u8]) -> bool {
    memchr::memmem::find(program, FORKS_VARIABLE.as_bytes()).is_some()
}

/// What a language's forks can do.
#[derive(Clone, Copy)]
pub struct ForkRoom {
    /// As [`SOURCE`] was compiled with. With none, every fork has its parent's arguments.
    pub argument_bytes: usize,
    /// With the parent.
    pub processes: u64,
    /// A fork is given up after this much CPU time, if that is less than half of its limit.
    pub patience_ms: u64,
}

/// One thread's waiting program, and how it was started.
#[derive(Default)]
pub struct NativeParent(Option<(Command, Channel)>);

impl NativeParent {
    pub fn suits(&self, command: &Command, room: ForkRoom, invocation: Invocation<'_>) -> bool {
        let Invocation { exchange, limits, fresh, .. } = invocation;
        let has_room = |first: &Command| match room.argument_bytes {
            0 => first.args == command.args,
            most => first.args.len() == command.args.len() && joined(&command.args).len() <= most,
        };
        let first = self.0.as_ref().map(|(first, _)| first);
        let first = first.filter(|it| it.program == command.program).unwrap_or(command);
        !(fresh || exchange.echo)
            && exchange.stdin.len() <= MOST_BYTES
            && exchange.all_files().next().is_none()
            && exchange.collect.is_empty()
            && limits.cpu_ms >= 100
            && limits.memory_mib >= 16
            && first.limits.memory_mib == limits.memory_mib
            && has_room(first)
    }

    /// `None` if only a new process can say. The program must be alone in its folder.
    pub fn run(
        &mut self,
        sandbox: &Arc<Sandbox>,
        command: &Command,
        room: ForkRoom,
        Invocation { exchange, limits, .. }: Invocation<'_>,
    ) -> Option<Execution> {
        if self.0.as_ref().is_some_and(|(first, _)| first.program != command.program) {
            self.dismiss();
        }
        let start = || Some((command.clone(), start(sandbox, command, room)?));
        let (first, mut channel) = self.0.take().or_else(start)?;
        let (budget_ms, began) = (limits.cpu_ms / 2, Instant::now());
        let own_args = if room.argument_bytes > 0 { joined(&command.args) } else { Vec::new() };
        let mut request = HelperRequest::new();
        request.bytes(exchange.stdin).bytes(own_args);
        let read = |channel: &mut Channel| read_reply(channel, limits);
        let mut execution =
            channel.ask(Some(&request), budget_ms.min(room.patience_ms), read).ok()?;
        execution.usage.wall_ms = began.elapsed().as_millis() as u64;
        let Usage { cpu_ms, wall_ms, peak_memory_kib, .. } = execution.usage;
        let is_ordinary = cpu_ms <= budget_ms
            && wall_ms <= limits.wall_limit_ms() / 2
            && peak_memory_kib <= limits.memory_kib() / 2;
        self.0 = is_ordinary.then_some((first, channel));
        is_ordinary.then_some(execution)
    }

    fn dismiss(&mut self) {
        self.0.take().into_iter().for_each(|(_, channel)| channel.dismiss());
    }
}

impl Drop for NativeParent {
    fn drop(&mut self) {
        self.dismiss();
    }
}

fn joined(args: &[OsString]) -> Vec<u8> {
    args.iter().flat_map(|it| it.as_encoded_bytes().iter().copied().chain([0])).collect()
}

fn start(sandbox: &Arc<Sandbox>, command: &Command, room: ForkRoom) -> Option<Channel> {
    let (site, own_folder) =
        (WorkSite::new(sandbox, SiteUse::Running).ok()?, command.program.parent()?);
    let program = site.path().join(command.program.file_name()?);
    fs::hard_link(&command.program, &program).ok()?;
    let shared = command.readable.iter().filter(|it| *it != own_folder).cloned();
    let readable = shared.chain([site.path().to_owned()]).collect();
    let limits = Limits { processes: room.processes, ..command.limits };
    let mut command = Command { program, readable, limits, ..command.clone() };
    command.env.push((FORKS_VARIABLE.to_owned(), "1".into()));
    site.spawn(&command).ok().map(Channel::new)
}

fn read_reply(channel: &mut Channel, limits: Limits) -> io::Result<Execution> {
    let (mark, status) = (channel.number()?, channel.number()?);
    let (cpu_ms, peak_memory_kib) = (channel.count()?, channel.count()?);
    let lengths = [channel.count()?, channel.count()?];
    let most = limits.output_bytes.min(8 * MOST_BYTES as u64);
    // A signal is in the low byte, and an exit status in the next.
    if mark != REPLY_MARK || status & 0xFF != 0 || lengths.iter().any(|it| *it > most) {
        return Err(io::ErrorKind::InvalidData.into());
    }
    Ok(Execution {
        ending: Ending::Exited(status >> 8),
        stdout: channel.exactly(lengths[0] as usize)?,
        stderr: channel.exactly(lengths[1] as usize)?,
        files: BTreeMap::new(),
        usage: Usage { cpu_ms, peak_memory_kib, ..Usage::default() },
    })
}
