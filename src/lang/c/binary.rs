//! Runs a built program, and then its sanitized twin if the course wants that.

use std::ffi::OsString;

use memchr::memmem;

use super::compiler::{CCompiler, path_word, words};
use super::incident::{AT, Incident};
use super::options::Sanitizing;
use super::runtime::{CRuntime, RuntimePart};
use super::shelf::CShelf;
use super::{formats, hints, messages};
use crate::exec::{Command, Exchange, ForkServers, Scratch};
use crate::lang::toolchain::{CaseNote, Executable, Invocation, Session};
use crate::lang::{disk, locate};
use crate::prelude::*;
use crate::threads::Memo;

/// Among what a build gives.
pub const PLAIN: &str = "program";
pub const SANITIZED: &str = "sanitized";

const ABORTED: Ending = Ending::Signalled(6);
const SEGMENTATION_FAULT: Ending = Ending::Signalled(11);
/// What the dynamic loader exits with.
const NOT_LOADED: Ending = Ending::Exited(127);
const MOST_PLACES: usize = 8;

/// Our own code handles signals and finds leaks.
const ASAN_OPTIONS: &str = "detect_leaks=0:handle_segv=0:handle_sigbus=0:handle_sigfpe=0:\
    use_sigaltstack=0:symbolize=0:quarantine_size_mb=64:detect_stack_use_after_return=1:\
    detect_odr_violation=0:verify_asan_link_order=0";

pub struct CBinary {
    compiler: Arc<CCompiler>,
    /// Their folders last as long as they do.
    _supplies: (Arc<CRuntime>, Arc<CShelf>),
    folder: Scratch,
    readable: Vec<PathBuf>,
    library_path: OsString,
    is_watched: bool,
    sanitize: Option<Sanitizing>,
    has_twin: bool,
    static_bytes: u64,
    program: Program,
    /// For the frames of one of the two programs. Most tests crash in the same place.
    places: Memo<(&'static str, Vec<u64>), Result<Vec<String>, Fault>>,
}

impl CBinary {
    pub fn install(
        compiler: Arc<CCompiler>,
        supplies: (Arc<CRuntime>, Arc<CShelf>),
        watch: Option<PathBuf>,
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
        let libraries =
            ours[1..].iter().chain(&shelf.library_folders).chain(&compiler.library_folders);
        Ok(Self {
            library_path: std::env::join_paths(libraries.unique())
                .map_err(cannot("use", folder.path()))?,
            readable: ours
                .into_iter()
                .chain(shelf.readable())
                .chain(compiler.readable.clone())
                .collect(),
            is_watched: watch.is_some(),
            has_twin: find(SANITIZED).is_some(),
            static_bytes: formats::static_bytes(plain),
            program: program.clone(),
            places: Memo::new(),
            compiler,
            _supplies: supplies,
            folder,
            sanitize,
        })
    }

    fn start(
        &self,
        name: &str,
        session: &mut Session,
        Invocation { args, exchange, limits, fresh }: Invocation<'_>,
    ) -> Result<(Execution, Vec<Incident>), Fault> {
        let mut env = vec![("LD_LIBRARY_PATH".to_owned(), self.library_path.clone())];
        let mut set = |name: &str, value: &str| env.push((name.into(), value.into()));
        match name {
            SANITIZED => set("ASAN_OPTIONS", ASAN_OPTIONS),
            _ if self.is_watched => set("LD_PRELOAD", RuntimePart::Preloaded.file_name()),
            _ => {}
        }
        if exchange.echo {
            set("GRADER_ECHO", "1");
        }
        let command = Command {
            program: locate::program_in(self.folder.path(), name),
            args: args.iter().map(Into::into).collect(),
            env,
            readable: self.readable.clone(),
            limits: Limits { processes: limits.processes + 1, ..limits },
            caps_allocations: name == PLAIN,
            fixes_addresses: true,
            ..Command::default()
        };
        let sandbox = &self.compiler.sandbox;
        let mut execution = match fresh {
            true => sandbox.run(&command, exchange)?,
            false => session.kept::<ForkServers>().run(sandbox, &command, exchange)?,
        };
        let incidents = Incident::extract(&mut execution.stderr);
        let loader = format!("{}: error while loading", path_word(&command.program));
        if let Some(cause) = execution
            .stderr
            .strip_prefix(loader.as_bytes())
            .filter(|_| execution.ending == NOT_LOADED)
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
        let (mut execution, incidents) = self.start(PLAIN, session, invocation)?;
        let refusal = incidents.iter().position(|it| it.kind == "refused");
        let says = |words: &str| memmem::find(&execution.stderr, words.as_bytes()).is_some();
        let is_too_large = self.static_bytes >> 20 > invocation.limits.memory_mib;
        let has_crashed = matches!(execution.ending, Ending::Signalled(_));
        let is_out_of_memory = match execution.ending {
            ABORTED => says("std::bad_alloc"),
            // The kernel would not start it.
            SEGMENTATION_FAULT => is_too_large && incidents.is_empty(),
            _ => false,
        };
        if refusal.is_some() || is_out_of_memory {
            execution.ending = Ending::MemoryLimit;
        }
        let told = refusal.or(incidents.len().checked_sub(1).filter(|_| has_crashed));
        let account = told
            .map(|at| self.account(PLAIN, &incidents[at..=at], &execution.stderr))
            .transpose()?;
        self.hide_assertions(&mut execution.stderr);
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
        let (twin, incidents) =
            self.start(SANITIZED, session, Invocation { limits, exchange, ..invocation })?;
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
        let note = match self.account(SANITIZED, &incidents[first..], &twin.stderr)? {
            Some(account) if is_verdict => {
                execution.ending = if has_crashed { execution.ending } else { ABORTED };
                append(&mut execution.stderr, Some(account));
                None
            }
            Some(account) => hints::from_account(&self.program, account.as_bytes()),
            None if has_crashed => None,
            None if !matches!(twin.ending, Ending::Exited(_)) => {
                execution.ending = if is_verdict { twin.ending } else { execution.ending };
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

    /// Of the first of `incidents`, with what the others say of the block that it is about.
    fn account(
        &self,
        name: &'static str,
        incidents: &[Incident],
        stderr: &[u8],
    ) -> Result<Option<String>, Fault> {
        let Some(mut account) = incidents.first().and_then(|it| it.heading(stderr)) else {
            return Ok(None);
        };
        for (number, incident) in incidents.iter().enumerate().take(3) {
            let lead = match &*incident.kind {
                _ if number == 0 => "",
                "freed" => "\nIt was freed",
                "allocated" => "\nIt was allocated",
                _ => break,
            };
            let places = self.places.get(&(name, incident.frames.clone()), || {
                self.find_places(name, &incident.frames)
            })?;
            account += if places.is_empty() { "" } else { lead };
            account.extend(places.iter().map(|place| format!("\n{AT}{place}")));
        }
        Ok(Some(account))
    }

    /// Those in the program's own sources, as `list.c:12, in push`.
    fn find_places(&self, name: &str, frames: &[u64]) -> Result<Vec<String>, Fault> {
        let Some(tool) = self.compiler.tool("addr2line").filter(|_| !frames.is_empty()) else {
            return Ok(Vec::new());
        };
        let addresses = frames.iter().dedup().map(|it| format!("{it:x}")).join(" ");
        let args = words(&format!("-f -i -C -e {name} {addresses}"));
        let folder = self.folder.path();
        let command = self.compiler.command(&tool, &args, folder, &[folder.to_owned()]);
        let run = self.compiler.run_command(&Command { writable: Vec::new(), ..command })?;
        let place = |(function, place): (&str, &str)| {
            let (file, line) = place.split(" (discriminator").next()?.rsplit_once(':')?;
            let file = messages::file_named(&self.program, "", file)
                .filter(|_| is_number(line) && line != "0")?;
            let function = function
                .split(['(', '<', '['])
                .next()
                .filter(|_| !self.program.hidden.contains(file));
            let function = function
                .filter(|it| !it.is_empty() && *it != "??")
                .map(|it| format!(", in {}", shown(it)));
            Some(format!("{file}:{line}{}", function.unwrap_or_default()))
        };
        Ok(run.stdout.lines().tuples().filter_map(place).dedup().take(MOST_PLACES).collect())
    }

    /// A failed assertion quotes its condition.
    fn hide_assertions(&self, stderr: &mut Vec<u8>) {
        for path in &self.program.hidden {
            let place = format!("{}:", path.file_name());
            let cut = |line: &[u8]| match memmem::find(line, place.as_bytes()) {
                Some(at) if memmem::find(line, b"Assertion ").is_some() => {
                    let number = line[at + place.len()..]
                        .iter()
                        .take_while(|it| it.is_ascii_digit())
                        .count();
                    [&line[..at + place.len() + number], b": Assertion failed.\n"].concat()
                }
                _ => line.to_vec(),
            };
            *stderr = stderr.split_inclusive(|byte| *byte == b'\n').flat_map(cut).collect();
        }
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
