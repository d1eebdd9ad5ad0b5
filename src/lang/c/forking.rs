//! A loaded program that waits, before any of its own code has run, and forks for each test.
//!
//! It serves only programs that use nothing but their standard streams. A run that ends by a signal
//! or takes half of a limit is left to a new process, so a fork never gives a verdict about a limit.
//! `runtime/start.c` is its other half.

use std::io;
use std::time::Instant;

use super::formats;
use crate::exec::{Command, Sandbox};
use crate::lang::toolchain::Invocation;
use crate::lang::wire::{Channel, HelperRequest};
use crate::prelude::*;

/// It is `1` or `0`, so that a fork's stack is laid out as a new process's is.
pub const FORKS_VARIABLE: &str = "GRADER_FORKS";

const REPLY_MARK: i32 = i32::from_be_bytes(*b"fork");
const MOST_BYTES: usize = 1 << 20;

/// What leaves nothing behind, and cannot tell a file from a pipe. Our own part needs `syscall`.
const HARMLESS: &str = "stdin stdout stderr printf fprintf vprintf vfprintf sprintf snprintf \
    vsprintf vsnprintf puts fputs putchar putc fputc fwrite fflush perror scanf fscanf sscanf getchar \
    getc fgetc fgets gets getline getdelim ungetc fread feof ferror setbuf setvbuf malloc calloc \
    realloc free exit abort atexit qsort bsearch rand srand time clock abs labs llabs atoi atol atoll \
    atof tolower toupper sqrt sqrtf pow powf exp log log2 log10 sin cos tan sincos atan atan2 asin \
    acos hypot floor ceil round trunc fabs fmod fmax fmin syscall errno_location assert_fail \
    stack_chk_fail libc_start_main libc_single_threaded gmon_start gxx_personality_v0";
const HARMLESS_FAMILIES: [&str; 8] =
    ["str", "stp", "mem", "is", "ctype_", "cxa_", "ITM_", "Unwind_"];
/// In the names of the rest of C++'s library.
const NOTICING: [&str; 6] =
    ["fstream", "filebuf", "basic_file", "filesystem", "thread", "in_avail"];

pub fn can_fork(program: &[u8]) -> bool {
    let is_harmless = |symbol: &&str| {
        let name = symbol.trim_matches('_').trim_end_matches("_chk");
        let name = name.trim_start_matches("isoc99_").trim_start_matches("isoc23_");
        match symbol.starts_with("_Z") {
            true => !NOTICING.iter().any(|it| symbol.contains(it)),
            false => {
                HARMLESS.split_whitespace().any(|it| it == name)
                    || (name != "isatty" && HARMLESS_FAMILIES.iter().any(|it| name.starts_with(it)))
            }
        }
    };
    let imports = formats::imports(program).unwrap_or_default();
    imports.contains(&"syscall")
        && imports.iter().all(is_harmless)
        && memchr::memmem::find(program, FORKS_VARIABLE.as_bytes()).is_some()
}

/// One thread's waiting program, and how it was started.
#[derive(Default)]
pub struct CParent(Option<(Command, Channel)>);

impl CParent {
    pub fn suits(&self, command: &Command, invocation: Invocation<'_>) -> bool {
        let Invocation { exchange, limits, fresh, .. } = invocation;
        let is_as_started = |(first, _): &(Command, Channel)| {
            first.program != command.program
                || (&first.args, first.limits.memory_mib) == (&command.args, limits.memory_mib)
        };
        !(fresh || exchange.echo)
            && exchange.stdin.len() <= MOST_BYTES
            && exchange.all_files().next().is_none()
            && exchange.collect.is_empty()
            && limits.cpu_ms >= 100
            && limits.memory_mib >= 16
            && self.0.as_ref().is_none_or(is_as_started)
    }

    /// `None` if only a new process can say.
    pub fn run(
        &mut self,
        sandbox: &Sandbox,
        command: &Command,
        Invocation { exchange, limits, .. }: Invocation<'_>,
    ) -> Option<Execution> {
        let kept = self.0.take().filter(|(first, _)| first.program == command.program);
        let (first, mut channel) = kept.or_else(|| start(sandbox, command))?;
        let (budget_ms, began) = (limits.cpu_ms / 2, Instant::now());
        let mut request = HelperRequest::new();
        let read = |channel: &mut Channel| read_reply(channel, limits);
        let mut execution =
            channel.ask(Some(request.bytes(exchange.stdin)), budget_ms, read).ok()?;
        execution.usage.wall_ms = began.elapsed().as_millis() as u64;
        let Usage { cpu_ms, wall_ms, peak_memory_kib, .. } = execution.usage;
        let is_ordinary = cpu_ms <= budget_ms
            && wall_ms <= limits.wall_limit_ms() / 2
            && peak_memory_kib <= limits.memory_kib() / 2;
        self.0 = is_ordinary.then_some((first, channel));
        is_ordinary.then_some(execution)
    }
}

fn start(sandbox: &Sandbox, command: &Command) -> Option<(Command, Channel)> {
    let mut command =
        Command { limits: Limits { processes: 2, ..command.limits }, ..command.clone() };
    command.env.push((FORKS_VARIABLE.to_owned(), "1".into()));
    let resident = sandbox.spawn(&command, &NO_DATA).ok()?;
    Some((command, Channel::new(resident)))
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
