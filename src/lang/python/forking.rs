//! An interpreter that waits, ready to open one program, and forks for each of its runs.
//!
//! It has half of a run's time, memory and disk, and room for one child. A run that wants more, or
//! ends oddly, ends it too and is left to a new interpreter, so it never gives a verdict about a
//! limit. `helpers/sitecustomize.py` is its other half.

use std::io;

use memchr::memmem;

use super::checking::REPLY_MARK;
use super::forkable::PythonForkPlan;
use super::toolchain::PythonToolchain;
use crate::exec::{Command, EVERY_FILE};
use crate::lang::toolchain::Invocation;
use crate::lang::wire::{Channel, HelperRequest};
use crate::paths;
use crate::prelude::*;

/// Of input and data. Beside passing on more, an interpreter's start is a small cost.
const MOST_GIVEN_BYTES: usize = 1 << 20;

const MOST_OUTPUT_BYTES: u64 = 8 << 20;

/// Errors that the parent's own limits, or its place in the sandbox, may have caused.
const DOUBTFUL_ERRORS: [&str; 4] = ["MemoryError", "OSError", "PermissionError", "BlockingIOError"];

pub struct PythonParent {
    channel: Channel,
    limits: Limits,
}

/// Whether a fork could settle this run.
pub fn suits_a_fork(invocation: Invocation<'_>) -> bool {
    let Invocation { exchange, limits, fresh, .. } = invocation;
    let given = exchange.stdin.len() + exchange.all_files().map(|(_, it)| it.len()).sum::<usize>();
    // Under tighter limits, an interpreter's start could decide the verdict.
    let is_roomy = limits.cpu_ms >= 200 && limits.memory_mib >= 64 && limits.disk_mib >= 4;
    cfg!(target_os = "linux")
        && is_roomy
        && given <= MOST_GIVEN_BYTES
        && !(fresh || exchange.echo || exchange.collect.contains(&EVERY_FILE))
}

impl PythonParent {
    /// `command` would run the program, whose `files` go in each run's folder.
    pub fn start(
        python: &PythonToolchain,
        command: &Command,
        plan: &PythonForkPlan,
        files: &[(String, Arc<[u8]>)],
        limits: Limits,
    ) -> Option<Self> {
        let hook = python.hook_folder()?;
        let mut command = Command { limits: Limits { processes: 2, ..limits }, ..command.clone() };
        let others = command.env.extract_if(.., |(name, _)| name == "PYTHONPATH");
        let folders = [hook.into()].into_iter().chain(others.map(|(_, folder)| folder));
        let folders = std::env::join_paths(folders).ok()?;
        command.env.push(("PYTHONPATH".into(), folders));
        command.readable.push(hook.to_owned());
        let mut channel = Channel::new(python.sandbox.spawn(&command, &NO_DATA).ok()?);
        python.count(|counters| counters.forking_interpreters += 1);
        let mut request = HelperRequest::new();
        (request.texts(&plan.preloaded))
            .files(files.iter().map(|(name, bytes)| (name, bytes)))
            .number(plan.may_leave_early.into())
            .number(plan.may_be_prepared.into());
        channel.ask(Some(&request), limits.cpu_ms, |_| Ok(())).ok()?;
        Some(Self { channel, limits })
    }

    pub fn suits(&self, limits: Limits) -> bool {
        (self.limits.memory_mib, self.limits.disk_mib) == (limits.memory_mib, limits.disk_mib)
    }

    /// `None` if only a new interpreter can say. This one is then of no more use.
    pub fn run(&mut self, invocation: Invocation<'_>) -> Option<Execution> {
        let Invocation { args, exchange, limits, .. } = invocation;
        let files = exchange.all_files().map(|(name, bytes)| {
            let is_a_folder = bytes.is_empty() && paths::file_name(name) == FOLDER_KEEPER;
            (if is_a_folder { name.trim_end_matches(FOLDER_KEEPER) } else { name }, bytes)
        });
        let wanted =
            exchange.collect.iter().map(|it| RelPath::new(it).filter(|own| own.as_str() == *it));
        wanted.collect::<Option<Vec<_>>>()?;
        let most_output = limits.output_bytes.min(MOST_OUTPUT_BYTES);
        let mut request = HelperRequest::new();
        (request.texts(args).bytes(exchange.stdin))
            .files(files.collect_vec().into_iter())
            .texts(exchange.collect)
            .number(most_output as usize)
            .number((limits.disk_mib.min(32) << 19) as usize);
        let budget_ms = limits.cpu_ms / 2;
        let execution = self.channel.ask(Some(&request), budget_ms, read_reply).ok()?;
        let Execution { usage, stderr, files, .. } = &execution;
        let is_ordinary = usage.cpu_ms <= budget_ms
            && usage.wall_ms <= limits.wall_limit_ms() / 2
            && usage.peak_memory_kib <= limits.memory_kib() / 2
            && files.values().all(|file| file.len() as u64 <= most_output)
            && DOUBTFUL_ERRORS.iter().all(|it| memmem::find(stderr, it.as_bytes()).is_none());
        is_ordinary.then_some(execution)
    }
}

fn read_reply(channel: &mut Channel) -> io::Result<Execution> {
    // An installation that prints as it starts does so in every run.
    if !channel.skip_to(REPLY_MARK, &mut Vec::new(), 0)? {
        return Err(io::ErrorKind::InvalidData.into());
    }
    let status = channel.number()?;
    let (cpu_ms, wall_ms, peak_memory_kib) = (channel.count()?, channel.count()?, channel.count()?);
    Ok(Execution {
        ending: Ending::Exited(status),
        stdout: channel.bytes()?,
        stderr: channel.bytes()?,
        files: channel.files()?.into_iter().collect(),
        usage: Usage { cpu_ms, wall_ms, waited_ms: 0, peak_memory_kib },
    })
}
