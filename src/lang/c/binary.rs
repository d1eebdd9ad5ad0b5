//! Runs a built program, and then its sanitized twin if the course wants that.

use std::ffi::OsString;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use memchr::memmem;

use super::compiler::CCompiler;
use super::forkable::can_fork;
use super::incident::Incident;
use super::options::Sanitizing;
use super::runtime::{CRuntime, RuntimePart};
use super::shelf::CShelf;
use super::tracer::CTracer;
use super::{formats, hints};
use crate::exec::{Command, Exchange, ForkServers, Scratch};
use crate::lang::forking::{FORKS_VARIABLE, ForkRoom, NativeParent};
use crate::lang::toolchain::{CaseNote, Executable, Invocation, Session};
use crate::lang::{disk, locate};
use crate::prelude::*;

/// Among what a build gives.
pub const PLAIN: &str = "program";
pub const SANITIZED: &str = "sanitized";

const OWN_NAME: &str = "./program";
/// Symbols of a program that may start threads.
const THREAD_SIGNS: [&str; 4] = ["pthread_create", "thrd_create", "_M_start_thread", "libgomp"];

/// Arguments that lay elsewhere than in a new process could change what a faulty program does.
const FORK_ROOM: ForkRoom = ForkRoom { argument_bytes: 0, processes: 2, patience_ms: u64::MAX };

const SEGMENTATION_FAULT: Ending = Ending::Signalled(11);

/// Our own code handles signals and finds leaks. Each call of a deep recursion searches the whole
/// of the sanitizer's own stack, so that is small.
const ASAN_OPTIONS: &str = "detect_leaks=0:handle_segv=0:handle_sigbus=0:handle_sigfpe=0:\
    use_sigaltstack=0:symbolize=0:quarantine_size_mb=64:detect_stack_use_after_return=1:\
    max_uar_stack_size_log=16:detect_odr_violation=0:verify_asan_link_order=0";

#[derive(Clone, Copy, PartialEq, Eq)]
enum CStart {
    Plain,
    /// With our library preloaded.
    Watched,
    Sanitized,
    /// Slow, but it traces what the C library allocates, as for `getline`, to the caller.
    Unwinding,
}

pub struct CBinary {
    compiler: Arc<CCompiler>,
    /// Their folders last as long as they do.
    supplies: (Arc<CRuntime>, Arc<CShelf>),
    folder: Scratch,
    readable: Vec<PathBuf>,
    libraries: Vec<PathBuf>,
    can_be_watched: bool,
    /// Until a fork has ended oddly.
    may_fork: AtomicBool,
    sanitize: Option<Sanitizing>,
    has_twin: bool,
    has_threads: bool,
    static_bytes: u64,
    tracer: CTracer,
}

impl CBinary {
    pub fn install(
        compiler: Arc<CCompiler>,
        supplies: (Arc<CRuntime>, Arc<CShelf>),
        can_be_watched: bool,
        always_fresh: bool,
        sanitize: Option<Sanitizing>,
        program: &Program,
        built: &FileSet,
    ) -> Result<Self, Fault> {
        let (folder, (runtime, shelf)) = (compiler.sandbox.scratch()?, &supplies);
        for (name, bytes) in built {
            disk::write_program(&locate::program_in(folder.path(), name.as_str()), bytes)?;
        }
        let find = |name| built.iter().find(|(it, _)| it.as_str() == name).map(|it| it.1);
        let plain = find(PLAIN).ok_or_else(|| Fault::new("the build has no program"))?;
        let ours = [folder.path(), runtime.folder.path()].map(Path::to_owned);
        let is_contained = compiler.sandbox.tier()? != Tier::LimitsOnly;
        Ok(Self {
            libraries: [&shelf.library_folders[..], &compiler.library_folders].concat(),
            may_fork: (is_contained && !always_fresh && can_fork(plain)).into(),
            readable: ours
                .into_iter()
                .chain(shelf.readable())
                .chain(compiler.readable.clone())
                .collect(),
            can_be_watched,
            has_threads: THREAD_SIGNS.iter().any(|it| memmem::find(plain, it.as_bytes()).is_some()),
            has_twin: find(SANITIZED).is_some(),
            static_bytes: formats::static_bytes(plain),
            tracer: CTracer::new(compiler.clone(), program, folder.path()),
            compiler,
            supplies,
            folder,
            sanitize,
        })
    }

    fn start(
        &self,
        start: CStart,
        session: &mut Session,
        invocation: Invocation<'_>,
    ) -> Result<(Execution, Vec<Incident>), Fault> {
        let Invocation { args, exchange, limits, fresh } = invocation;
        let (runtime, is_watched) =
            (&self.supplies.0, start == CStart::Watched && self.can_be_watched);
        let watch =
            is_watched.then(|| runtime.get(&self.compiler, RuntimePart::Preloaded)).transpose()?;
        // The loader would cut a path at a space, so it finds our library by its name.
        let libraries = self
            .libraries
            .iter()
            .map(PathBuf::as_path)
            .chain(watch.iter().flat_map(|it| it.parent()));
        let libraries =
            std::env::join_paths(libraries.unique()).map_err(cannot("use", self.folder.path()))?;
        let (name, asan_options) = match start {
            CStart::Plain | CStart::Watched => (PLAIN, None),
            CStart::Sanitized => (SANITIZED, Some(ASAN_OPTIONS.into())),
            CStart::Unwinding => {
                (SANITIZED, Some(format!("{ASAN_OPTIONS}:fast_unwind_on_malloc=0").into()))
            }
        };
        let env = [
            ("LD_LIBRARY_PATH", Some(libraries).filter(|it| !it.is_empty())),
            ("LD_PRELOAD", watch.and_then(|it| it.file_name().map(OsString::from))),
            (FORKS_VARIABLE, Some("0".into())),
            ("ASAN_OPTIONS", asan_options),
            ("GRADER_ECHO", exchange.echo.then(|| "1".into())),
        ];
        let command = Command {
            program: locate::program_in(self.folder.path(), name),
            // Its real path is another on each run.
            name: Some(OWN_NAME.into()),
            args: args.iter().map(Into::into).collect(),
            env: env.into_iter().filter_map(|(name, it)| Some((name.into(), it?))).collect(),
            readable: self.readable.clone(),
            limits: Limits { processes: limits.processes + 1, ..limits },
            caps_allocations: name == PLAIN,
            fixes_addresses: true,
            ..Command::default()
        };
        let sandbox = &self.compiler.sandbox;
        let parent = session.kept::<NativeParent>();
        let mut forked = None;
        if start == CStart::Plain
            && self.may_fork.load(Relaxed)
            && parent.suits(&command, FORK_ROOM, invocation)
        {
            forked = parent.run(sandbox, &command, FORK_ROOM, invocation);
            self.may_fork.fetch_and(forked.is_some(), Relaxed);
            runtime.forked_runs.fetch_add(forked.iter().len(), Relaxed);
        }
        let mut execution = match forked {
            Some(execution) => execution,
            None if fresh => sandbox.run(&command, exchange)?,
            None => session.kept::<ForkServers>().run(sandbox, &command, exchange)?,
        };
        let incidents = Incident::extract(&mut execution.stderr);
        let loader = format!("{OWN_NAME}: error while loading");
        if let Some(cause) = execution
            .stderr
            .strip_prefix(loader.as_bytes())
            .filter(|_| execution.ending == Ending::NOT_LOADED)
        {
            return Err(Fault(format!(
                "the program could not load{}; install that, or correct `link`",
                snippet(cause)
            )));
        }
        Ok((execution, incidents))
    }

    fn run_plain(
        &self,
        session: &mut Session,
        invocation: Invocation<'_>,
    ) -> Result<Execution, Fault> {
        // Our library sets the size of threads' stacks, and unbuffers the output for an echo.
        let is_watched = self.has_threads || invocation.exchange.echo;
        let first = if is_watched { CStart::Watched } else { CStart::Plain };
        let (mut execution, mut incidents) = self.start(first, session, invocation)?;
        let has_failed = matches!(execution.ending, Ending::Signalled(_) | Ending::Exited(1..));
        if has_failed && !is_watched && self.can_be_watched {
            let (again, seen) = self.start(CStart::Watched, session, invocation)?;
            // It explains the first run only if it went the same way.
            if again.ending == execution.ending || seen.iter().any(|it| it.kind == "refused") {
                incidents = seen;
            }
        }
        let refusal = incidents.iter().position(|it| it.kind == "refused");
        let says = |words: &str| memmem::find(&execution.stderr, words.as_bytes()).is_some();
        let is_too_large = self.static_bytes >> 20 > invocation.limits.memory_mib;
        let has_crashed = matches!(execution.ending, Ending::Signalled(_));
        let is_out_of_memory = match execution.ending {
            Ending::ABORTED => says("std::bad_alloc"),
            // The kernel would not start it.
            SEGMENTATION_FAULT => is_too_large && incidents.is_empty(),
            _ => false,
        };
        if refusal.is_some() || is_out_of_memory {
            execution.ending = Ending::MemoryLimit;
        }
        let told = refusal.or(incidents.len().checked_sub(1).filter(|_| has_crashed));
        let account = told
            .map(|at| self.tracer.account(PLAIN, &incidents[at..=at], &execution.stderr))
            .transpose()?;
        self.tracer.hide_assertions(&mut execution.stderr);
        append(&mut execution.stderr, account.flatten());
        Ok(execution)
    }

    /// Adds what the sanitizers find to the plain program's `execution`.
    fn check(
        &self,
        session: &mut Session,
        invocation: Invocation<'_>,
        execution: &mut Execution,
    ) -> Result<(), Fault> {
        let own = invocation.limits;
        let limits = Limits {
            cpu_ms: own.cpu_ms.saturating_mul(10),
            wall_ms: own.wall_ms.map(|it| it.saturating_mul(10)),
            memory_mib: own.memory_mib.saturating_mul(4).saturating_add(256),
            output_bytes: own.output_bytes.saturating_add(1 << 20),
            ..own
        };
        let exchange = Exchange { collect: &[], ..invocation.exchange };
        let invocation = Invocation { limits, exchange, ..invocation };
        let (twin, mut incidents) = self.start(CStart::Sanitized, session, invocation)?;
        let is_leak = |it: &&Incident| it.kind == "leak";
        if let Some(leak) = incidents.last().filter(is_leak)
            && self.tracer.places(SANITIZED, leak)?.is_empty()
        {
            let (_, traced) = self.start(CStart::Unwinding, session, invocation)?;
            incidents = if traced.last().filter(is_leak).is_some() { traced } else { incidents };
        }
        if twin.ending == Ending::Starved {
            return Err(Fault::new("the machine was too busy to run the sanitizers; grade again"));
        }
        if incidents.first().is_none_or(|it| it.kind != "started") {
            let said = excerpt(twin.stderr.trim_ascii(), 4, 200);
            return Err(Fault(format!(
                "the sanitizers cannot start on this machine; mend that, or take out `sanitize`:\n{said}"
            )));
        }
        let is_verdict = self.sanitize == Some(Sanitizing::Verdict);
        let has_crashed = matches!(execution.ending, Ending::Signalled(_));
        // Larger frames may overflow the stack, and a crash of both needs no second account.
        let is_news = |it: &Incident| match &*it.kind {
            "address" | "undefined" | "leak" => true,
            "stack" => false,
            _ => !has_crashed && matches!(twin.ending, Ending::Signalled(_)),
        };
        let first = incidents.iter().position(is_news).unwrap_or(incidents.len());
        let note = match self.tracer.account(SANITIZED, &incidents[first..], &twin.stderr)? {
            Some(account) if is_verdict => {
                execution.ending = if has_crashed { execution.ending } else { Ending::ABORTED };
                append(&mut execution.stderr, Some(account));
                None
            }
            Some(account) => hints::from_account(&self.tracer.program, account.as_bytes()),
            None if has_crashed => None,
            None if !matches!(twin.ending, Ending::Exited(_)) => {
                // A right program may be a hundred times as slow here.
                Some(unchecked("With the sanitizers, the program reached a limit and was not checked to its end."))
            }
            None => (twin.stdout != execution.stdout).then(|| {
                let text = "With the sanitizers, the program printed something else. It may use a value that it never set.";
                Hint::new("unsteady-output", false, text)
            }),
        };
        note.iter().for_each(|note| CaseNote::attach(note, execution));
        Ok(())
    }
}

fn append(stderr: &mut Vec<u8>, account: Option<String>) {
    if let Some(account) = account {
        stderr.extend(stderr.last().is_some_and(|byte| *byte != b'\n').then_some(b'\n'));
        stderr.extend(account.bytes().chain([b'\n']));
    }
}

fn unchecked(why: &str) -> Hint {
    Hint::new("unchecked", true, why)
}

impl Executable for CBinary {
    fn run(&self, session: &mut Session, invocation: Invocation<'_>) -> Result<Execution, Fault> {
        let mut execution = self.run_plain(session, invocation)?;
        let has_ended = matches!(execution.ending, Ending::Exited(_) | Ending::Signalled(_));
        if self.has_twin && has_ended {
            self.check(session, invocation, &mut execution)?;
        } else if self.sanitize.is_some() && !self.has_twin {
            let note = unchecked(
                "The program does not compile with the sanitizers, so it was not checked.",
            );
            CaseNote::attach(&note, &mut execution);
        }
        Ok(execution)
    }
}
