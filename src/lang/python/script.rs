//! Runs a program, in a fork where that cannot be noticed and otherwise in a new interpreter.

use std::sync::Weak;
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;

use super::forkable::PythonForkPlan;
use super::forking::{PythonParent, suits_a_fork};
use super::modules::module_name;
use super::profile::PythonStart;
use super::toolchain::PythonToolchain;
use super::traceback::{PythonPaths, PythonTraceback};
use crate::exec::{Command, Exchange, ForkServers};
use crate::lang::compiling;
use crate::lang::toolchain::{Executable, Invocation, Libraries, Session};
use crate::paths;
use crate::prelude::*;

/// Enough for a generator, a validator, a reference and a checker to take turns.
const MOST_PARENTS: usize = 4;

/// After this many forks in a row that settled nothing, the program's runs are all fresh.
const MOST_MISSES: u32 = 2;

/// How Python says that it could not set itself up.
const NEVER_STARTED: [&str; 3] =
    ["Fatal Python error: init", "Python path configuration:", "error while loading shared"];

pub struct PythonScript {
    python: Arc<PythonToolchain>,
    /// Without a test's arguments and limits.
    command: Command,
    /// What its working folder gets. Hidden code is there only as bytecode.
    files: Vec<(String, Arc<[u8]>)>,
    paths: PythonPaths,
    fork_plan: Option<Arc<PythonForkPlan>>,
    /// It only saves time: a fork and a new interpreter give the same result.
    misses: AtomicU32,
}

/// A session's waiting interpreters, each with the plan of its program, the latest used last.
#[derive(Default)]
struct PythonParents(Vec<(Weak<PythonForkPlan>, PythonParent)>);

impl PythonScript {
    pub fn new(
        python: Arc<PythonToolchain>,
        program: &Program,
        start: &PythonStart,
        built: &FileSet,
        libraries: &Libraries,
    ) -> Result<Self, Fault> {
        let laid = |path: &RelPath| match program.hidden.contains(path) {
            true => Some((format!("{path}c"), built.get(path)?.clone())),
            false => Some((path.to_string(), program.files[path].clone())),
        };
        let mut command = python.interpreter.command();
        command.args = match paths::folder(start.file.as_str()) {
            "" => laid(&start.file).map(|(name, _)| name.into()).into_iter().collect(),
            _ => vec!["-m".into(), module_name(&start.file).into()],
        };
        if let Some(folder) = python.library_folder(libraries)? {
            command.env.push(("PYTHONPATH".into(), folder.path().into()));
            command.readable.push(folder.path().to_owned());
        }
        // Only the sandbox makes sure that nothing of one run is still there in the next.
        let may_fork = !python.always_fresh && python.sandbox.tier()? != Tier::LimitsOnly;
        let plan = || PythonForkPlan::of(program, start, &libraries.files);
        Ok(Self {
            command,
            files: program.files.keys().filter_map(laid).collect(),
            paths: PythonPaths::new(&python.sandbox, &python.interpreter, program)?,
            fork_plan: may_fork.then(plan).flatten().map(Arc::new),
            misses: AtomicU32::new(0),
            python,
        })
    }

    fn run_forked(&self, session: &mut Session, invocation: Invocation<'_>) -> Option<Execution> {
        let plan = self.fork_plan.as_ref()?;
        let Invocation { exchange, limits, .. } = invocation;
        let is_own = |name: &str| self.files.iter().any(|(own, _)| own == name);
        if self.misses.load(Relaxed) >= MOST_MISSES
            || !suits_a_fork(invocation)
            || exchange.all_files().any(|(name, _)| is_own(name))
        {
            return None;
        }
        let PythonParents(parents) = session.kept();
        let at = parents.iter().position(|(own, _)| own.as_ptr() == Arc::as_ptr(plan));
        let kept = at.map(|at| parents.remove(at).1).filter(|parent| parent.suits(limits));
        let start = || PythonParent::start(&self.python, &self.command, plan, &self.files, limits);
        let settled = kept.or_else(start).and_then(|mut it| Some((it.run(invocation)?, it)));
        let Some((execution, parent)) = settled else {
            self.misses.fetch_add(1, Relaxed);
            return None;
        };
        self.misses.store(0, Relaxed);
        self.python.count(|counters| counters.forked_runs += 1);
        parents.push((Arc::downgrade(plan), parent));
        parents.drain(..parents.len().saturating_sub(MOST_PARENTS));
        Some(execution)
    }

    fn run_fresh(
        &self,
        session: &mut Session,
        invocation: Invocation<'_>,
    ) -> Result<Execution, Fault> {
        let Invocation { args, exchange, limits, fresh } = invocation;
        let limits = Limits { processes: limits.processes + 1, ..limits };
        let mut command = Command { limits, ..self.command.clone() };
        command.args.extend(args.iter().map(Into::into));
        command.env.extend(exchange.echo.then(|| ("PYTHONUNBUFFERED".into(), "1".into())));
        let own = self.files.iter().map(|(name, bytes)| (name.as_str(), &**bytes));
        let files = &own.chain(exchange.files.iter().copied()).collect_vec();
        let (sandbox, exchange) = (&self.python.sandbox, Exchange { files, ..exchange });
        self.python.count(|counters| counters.fresh_interpreters += 1);
        let mut execution = match fresh || self.python.always_fresh {
            true => sandbox.run(&command, exchange)?,
            false => session.kept::<ForkServers>().run(sandbox, &command, exchange)?,
        };
        if matches!(execution.ending, Ending::Exited(1..)) {
            self.refuse_if_never_started(&execution.stderr, command)?;
        }
        let error = PythonTraceback::last_in(&execution.stderr);
        if execution.ending == Ending::Exited(1)
            && error.is_some_and(|it| it.kind.ends_with("MemoryError"))
        {
            execution.ending = Ending::MemoryLimit;
        }
        Ok(execution)
    }

    /// A program can print the same words, so the interpreter is tried without it.
    fn refuse_if_never_started(&self, stderr: &[u8], command: Command) -> Result<(), Fault> {
        let said = excerpt(stderr, 40, 200);
        if !NEVER_STARTED.iter().any(|sign| said.contains(sign)) {
            return Ok(());
        }
        let alone = Command { args: vec!["-c".into(), "pass".into()], ..command };
        match self.python.sandbox.run(&alone, Exchange::default())?.ending {
            Ending::Exited(0) => Ok(()),
            _ => Err(compiling::broke("python", &said)),
        }
    }
}

impl Executable for PythonScript {
    fn run(&self, session: &mut Session, invocation: Invocation<'_>) -> Result<Execution, Fault> {
        let mut execution = match self.run_forked(session, invocation) {
            Some(execution) => execution,
            None => self.run_fresh(session, invocation)?,
        };
        execution.files.retain(|name, _| self.files.iter().all(|(own, _)| own != name));
        execution.stderr = self.paths.restore(&execution.stderr);
        Ok(execution)
    }
}
