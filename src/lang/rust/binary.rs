//! Runs a built Rust program.

use std::ffi::OsString;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};

use memchr::memmem;

use super::profile::RustEntry;
use super::quick_link::ARGUMENT_BYTES;
use super::secrecy::HiddenNames;
use crate::exec::{Command, Exchange, ForkServers, Sandbox, Scratch};
use crate::lang::disk;
use crate::lang::file_names::FileNames;
use crate::lang::forking::{self, ForkRoom, NativeParent};
use crate::lang::toolchain::{Executable, Invocation, Session};
use crate::prelude::*;

const BUILT_NAME: &str = "program";

const THREAD_STACK_BYTES: usize = 16 << 20;

/// With the threads of a test harness.
const FORK_ROOM: ForkRoom =
    ForkRoom { argument_bytes: ARGUMENT_BYTES, processes: 6, patience_ms: u64::MAX };

/// A longer run gains little by being forked, and a loop should not be waited for twice.
const OPTIMISED_PATIENCE_MS: u64 = 20;

/// How a build is started sooner.
#[derive(Clone, Default)]
pub struct BinaryStart {
    /// A fault in its run leaves the test to the optimised build.
    pub may_give_up: bool,
    pub is_optimised: bool,
    pub shared_std: Option<PathBuf>,
    pub may_fork: bool,
}

pub struct Binary {
    sandbox: Arc<Sandbox>,
    folder: Scratch,
    path: PathBuf,
    env: Vec<(String, OsString)>,
    names: FileNames,
    hidden: HiddenNames,
    start: BinaryStart,
    /// Until a fork has ended oddly.
    may_fork: AtomicBool,
}

pub fn file_name(stem: &str) -> String {
    format!("{stem}{}", std::env::consts::EXE_SUFFIX)
}

pub fn as_built(bytes: Arc<[u8]>) -> FileSet {
    RelPath::new(BUILT_NAME).map(|name| (name, bytes)).into_iter().collect()
}

impl Binary {
    pub fn install(
        sandbox: Arc<Sandbox>,
        program: &Program,
        built: &FileSet,
        start: &BinaryStart,
    ) -> Result<Self, Fault> {
        let bytes = built.values().next().ok_or_else(|| Fault::new("the build has no program"))?;
        let folder = sandbox.scratch()?;
        let path = folder.path().join(file_name(BUILT_NAME));
        disk::write_program(&path, bytes)?;
        let (names, hidden) = (file_names(program), HiddenNames::of(program));
        // Threads get 2 MiB unless told, too little for the depth that we promise.
        let env = vec![("RUST_MIN_STACK".to_owned(), THREAD_STACK_BYTES.to_string().into())];
        let may_fork = (start.may_fork && forking::is_linked_into(bytes)).into();
        Ok(Self { sandbox, folder, path, env, names, hidden, start: start.clone(), may_fork })
    }

    fn fork(
        &self,
        session: &mut Session,
        command: &Command,
        invocation: Invocation<'_>,
    ) -> Result<Option<Execution>, Fault> {
        let mut room =
            ForkRoom { processes: command.limits.processes.min(FORK_ROOM.processes), ..FORK_ROOM };
        if self.start.is_optimised {
            room.patience_ms = OPTIMISED_PATIENCE_MS;
        }
        // A program that may be forked cannot look at its folder.
        let exchange = Exchange { data: &NO_DATA, files: &[], ..invocation.exchange };
        let (invocation, parent) =
            (Invocation { exchange, ..invocation }, session.kept::<NativeParent>());
        if !(self.may_fork.load(Relaxed) && parent.suits(command, room, invocation)) {
            return Ok(None);
        }
        let began = Instant::now();
        let forked = parent.run(&self.sandbox, command, room, invocation);
        self.may_fork.fetch_and(forked.is_some(), Relaxed);
        // A new process would only be as slow again.
        if self.start.may_give_up
            && forked.is_none()
            && began.elapsed() > Duration::from_millis(command.limits.cpu_ms / 2)
        {
            return Err(Fault::new("the program is too slow without optimising"));
        }
        Ok(forked)
    }

    /// Another program, which this one may start by its name.
    pub fn put_on_path(&mut self, name: &str, bytes: &[u8]) -> Result<(), Fault> {
        let folder = self.folder.path();
        let path = std::env::join_paths([folder, "/usr/bin".as_ref(), "/bin".as_ref()]);
        self.env.push(("PATH".to_owned(), path.map_err(cannot("use", folder))?));
        disk::write_program(&folder.join(file_name(name)), bytes)
    }
}

impl Executable for Binary {
    fn run(&self, session: &mut Session, invocation: Invocation<'_>) -> Result<Execution, Fault> {
        let limits = invocation.limits;
        let command = Command {
            program: self.path.clone(),
            args: invocation.args.iter().map(Into::into).collect(),
            readable: [self.folder.path().to_owned()]
                .into_iter()
                .chain(self.start.shared_std.clone())
                .collect(),
            limits: Limits { processes: limits.processes + 1, ..limits },
            env: self.env.clone(),
            caps_allocations: true,
            ..Command::default()
        };
        let (sandbox, exchange) = (&self.sandbox, invocation.exchange);
        let mut execution = match self.fork(session, &command, invocation)? {
            Some(execution) => execution,
            None if invocation.fresh => sandbox.run(&command, exchange)?,
            None => session.kept::<ForkServers>().run(sandbox, &command, exchange)?,
        };
        if self.start.may_give_up && execution.ending == Ending::NOT_LOADED {
            return Err(Fault::new("the program may not have found Rust's standard library"));
        }
        let says = |words: &str| memmem::find(&execution.stderr, words.as_bytes()).is_some();
        if allocation_was_refused(&execution) {
            execution.ending = Ending::MemoryLimit;
        } else if execution.ending == Ending::Exited(101) && says("failed to spawn thread") {
            execution.ending = Ending::ProcessLimit;
        }
        let stderr = self.hidden.unquoted(without_thread_ids(&execution.stderr));
        execution.stderr = self.names.restore(&stderr);
        Ok(execution)
    }
}

pub fn file_names(program: &Program) -> FileNames {
    let package = program.entry.read::<RustEntry>().folder();
    FileNames::of_paths(program, |path| Some(path.as_str().strip_prefix(&package)?.to_owned()))
}

/// The runtime says so and aborts.
pub fn allocation_was_refused(execution: &Execution) -> bool {
    let aborted = match execution.ending {
        Ending::Signalled(_) => true,
        Ending::Exited(code) => cfg!(windows) && code != 0,
        _ => false,
    };
    aborted && memmem::find(&execution.stderr, b"memory allocation of ").is_some()
}

/// A panic says `thread 'main' (4711) panicked`, with another number on each run.
fn without_thread_ids(stderr: &[u8]) -> Vec<u8> {
    let mut kept = Vec::with_capacity(stderr.len());
    for line in stderr.split_inclusive(|&byte| byte == b'\n') {
        let id = (line.starts_with(b"thread '").then(|| memmem::find(line, b"' (")).flatten())
            .and_then(|quote| {
                let digits = line[quote + 3..].iter().take_while(|c| c.is_ascii_digit()).count();
                let close = quote + 3 + digits;
                (line.get(close) == Some(&b')')).then_some((quote, close))
            });
        match id {
            Some((quote, close)) => kept.extend([&line[..=quote], &line[close + 1..]].concat()),
            None => kept.extend_from_slice(line),
        }
    }
    kept
}
