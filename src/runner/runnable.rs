//! One program, compiled at most once, whose runs are fair and remembered.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, OnceLock};

use super::engine::{Engine, Stats};
use super::fair_time::FairTime;
use super::quick::{QuickOutlook, QuickRuns};
use super::request::Request;
use super::trimming::trimmed;
use crate::lang::{
    DiskRules, Executable, Invocation, Libraries, Session, Toolchain, ToolchainId, refused_name,
};
use crate::prelude::*;
use crate::store::cache::ProgramLog;
use crate::threads::lock;

/// Room for the instructor's programs, which a student's limits are not meant to bind.
pub fn tool_limits(student: Limits) -> Limits {
    Limits {
        cpu_ms: (student.cpu_ms * 5).max(20_000),
        memory_mib: student.memory_mib.max(1024),
        output_bytes: student.output_bytes.max(64 << 20),
        disk_mib: student.disk_mib.max(256),
        ..student
    }
}

/// One thread's sessions. The instructor's runs checkers, which see what a student's must not.
#[derive(Default)]
pub struct Sessions {
    pub student: Session,
    pub instructor: Session,
}

pub struct Runnable<'a> {
    engine: &'a Engine,
    libraries: Libraries,
    pub program: Program,
    toolchain: Arc<dyn Toolchain>,
    pub version: String,
    log: ProgramLog,
    executable: OnceLock<Result<Box<dyn Executable>, Fault>>,
    /// Serves its light runs, until one needs `executable`.
    quick: Option<Box<(Self, QuickRuns)>>,
    pub(super) time: FairTime,
    weakest_tier: Mutex<Option<Tier>>,
    /// As [`Runnable::hurry`] set it.
    most_cpu_ms: Option<u64>,
}

impl<'a> Runnable<'a> {
    pub fn new(
        engine: &'a Engine,
        program: Program,
        libraries: &Libraries,
        settings: &LanguageSettings,
    ) -> Result<Self, Fault> {
        let toolchain = engine.toolchains.get(program.language, settings)?;
        Ok(Self::with_toolchain(engine, program, libraries, toolchain, None))
    }

    fn with_toolchain(
        engine: &'a Engine,
        program: Program,
        libraries: &Libraries,
        toolchain: Arc<dyn Toolchain>,
        usual: Option<&dyn Toolchain>,
    ) -> Self {
        let ToolchainId { version, digest } = toolchain.identify();
        // A quick build goes in the log of the usual one, whose runs it makes.
        let filed_under = usual.map_or(digest, |usual| usual.identify().digest);
        let key = Digest::builder("build")
            .field(engine.identity)
            .field(filed_under)
            .field(libraries.digest);
        let settings = Digest::builder("built by").field(digest).field(engine.settings).finish();
        let settings = engine.low_limits.of_builds().added_to(settings);
        let log = engine.cache.log(key.field(program.digest()).finish(), settings);
        Self {
            engine,
            libraries: libraries.clone(),
            program,
            toolchain,
            version,
            quick: None,
            time: FairTime::default(),
            log,
            executable: OnceLock::new(),
            weakest_tier: Mutex::new(None),
            most_cpu_ms: None,
        }
    }

    /// The same program, where the course makes errors of warnings, without that.
    pub fn forgiving_warnings(&self) -> Option<Self> {
        let toolchain = self.toolchain.forgiving_warnings()?;
        Some(Self::with_toolchain(
            self.engine,
            self.program.clone(),
            &self.libraries,
            toolchain,
            None,
        ))
    }

    /// For a search that confirms what it finds: nothing is cached from now on, and each run is
    /// taken as it comes, with at most this much time beside its start-up.
    pub(super) fn hurry(&mut self, most_cpu_ms: u64) {
        self.log.detach();
        self.most_cpu_ms = Some(most_cpu_ms);
    }

    /// Call it once, before any run.
    pub fn compile(&self) -> Result<Build<()>, Fault> {
        if let Some((outcome, tier)) = self.log.build() {
            self.ran_in(tier);
            return Ok(outcome);
        }
        let build = self.build()?;
        self.engine.stats.compiled.fetch_add(1, Relaxed);
        Ok(build.map(|files| drop(self.executable.set(self.install(&files)))))
    }

    /// The same, by a quick build if there is one and the `outlook` is that it will be enough.
    pub(super) fn compile_quickly(
        &mut self,
        outlook: &Arc<QuickOutlook>,
    ) -> Result<Build<()>, Fault> {
        let offer = || Arc::clone(&self.toolchain).quick_build(&self.program, &self.libraries);
        let Some(offer) = self.log.build().is_none().then(offer).flatten() else {
            return self.compile();
        };
        let (engine, program) = (self.engine, self.program.clone());
        let mut quick = Self::with_toolchain(
            engine,
            program,
            &self.libraries,
            offer.toolchain,
            Some(&*self.toolchain),
        );
        self.most_cpu_ms.into_iter().for_each(|most| quick.hurry(most));
        let is_built = match quick.log.build() {
            Some((outcome, tier)) => outcome.map(|()| quick.ran_in(tier)).is_ok(),
            None if outlook.is_worth_a_try() => quick.build_quickly(),
            None => false,
        };
        // The usual build has the last word on a failure.
        if !is_built {
            return self.compile();
        }
        quick.tier().map(|tier| self.ran_in(tier));
        self.quick = Some(Box::new((quick, QuickRuns::new(offer.worth_cpu_ms, outlook))));
        Ok(Ok(()))
    }

    fn build_quickly(&self) -> bool {
        let Ok(Ok(files)) = self.build() else { return false };
        self.engine.stats.compiled.fetch_add(1, Relaxed);
        self.engine.stats.built_quickly.fetch_add(1, Relaxed);
        self.executable.set(self.install(&files)).is_ok()
    }

    /// What withholds the mark if it fails.
    pub fn doubt(&self) -> Result<Option<Explanation>, Fault> {
        self.toolchain.doubt(&self.program, &self.libraries)
    }

    /// The weakest tier that any of its steps ran in.
    pub fn tier(&self) -> Option<Tier> {
        *lock(&self.weakest_tier)
    }

    /// Runs it without the cache. A timeout is one that load cannot explain.
    pub fn run(&self, session: &mut Session, request: Request<'_>) -> Result<Execution, Fault> {
        self.run_request(session, request, None)
    }

    fn run_request(
        &self,
        session: &mut Session,
        request: Request<'_>,
        test: Option<Digest>,
    ) -> Result<Execution, Fault> {
        let run = request.invoke(|invocation| self.run_fairly(session, invocation, test))?;
        Ok(trimmed(run, request.io.check_stderr))
    }

    /// As [`Runnable::run`], but a clean exit is kept in the cache.
    pub fn run_once_ever(
        &self,
        session: &mut Session,
        request: Request<'_>,
    ) -> Result<Execution, Fault> {
        let is_clean = |run: &Execution| run.ending == Ending::Exited(0);
        let run = || self.run(session, request);
        Ok(self.kept_or(request.key(), request.limits, run, is_clean)?.0)
    }

    /// Runs it once and takes the result as it comes, for searches that confirm what they find.
    pub fn try_once(
        &self,
        session: &mut Session,
        request: Request<'_>,
    ) -> Result<Execution, Fault> {
        let executable = self.executable()?;
        request.invoke(|invocation| {
            self.engine.cores.beside_others(|| executable.run(session, invocation))
        })
    }

    /// A run that decides cases, which is kept however it ends.
    pub(super) fn run_test(
        &self,
        session: &mut Session,
        key: Digest,
        request: Request<'_>,
    ) -> Result<Execution, Fault> {
        // A reused process would only take part of its time, and then hand the test on.
        let request = Request { fresh: request.fresh || self.time.seems_stuck(), ..request };
        self.kept_test(key, request.limits, || self.run_request(session, request, Some(key)))
    }

    /// The same for unit tests, whose reports are bounded already. A fresh run is never kept.
    pub(super) fn run_units(
        &self,
        session: &mut Session,
        invocation: Invocation<'_>,
    ) -> Result<Execution, Fault> {
        let Invocation { args, exchange, limits, fresh } = invocation;
        if fresh {
            return self.run_fairly(session, invocation, None);
        }
        let key =
            with_data(Digest::builder("units").value(&(args, limits)), exchange.data).finish();
        self.kept_test(key, limits, || self.run_fairly(session, invocation, Some(key)))
    }

    /// Makes a failure our fault if the grader's own limits could have caused it.
    pub(super) fn refuse_if_short(
        &self,
        limits: Limits,
        ending: Ending,
        verdict: Verdict,
    ) -> Result<(), Fault> {
        self.engine.low_limits.refuse_failure(limits, ending, verdict)
    }

    fn kept_test(
        &self,
        key: Digest,
        limits: Limits,
        run: impl FnOnce() -> Result<Execution, Fault>,
    ) -> Result<Execution, Fault> {
        let (execution, was_kept) = self.kept_or(key, limits, run, |_| true)?;
        self.time.note(execution.ending);
        let stats = &self.engine.stats;
        (if was_kept { &stats.tests_from_cache } else { &stats.tests_run }).fetch_add(1, Relaxed);
        Ok(execution)
    }

    /// The run kept under `key`, which must cover all of the invocation; and whether it was.
    pub(super) fn run_cached(
        &self,
        session: &mut Session,
        key: Digest,
        invocation: Invocation<'_>,
        worth_keeping: impl FnOnce(&Execution) -> bool,
    ) -> Result<(Execution, bool), Fault> {
        let run = || Ok(trimmed(self.run_fairly(session, invocation, None)?, false));
        self.kept_or(key, invocation.limits, run, worth_keeping)
    }

    fn kept_or(
        &self,
        key: Digest,
        limits: Limits,
        run: impl FnOnce() -> Result<Execution, Fault>,
        worth_keeping: impl FnOnce(&Execution) -> bool,
    ) -> Result<(Execution, bool), Fault> {
        let key = self.engine.low_limits.of_run(limits).added_to(key);
        if let Some((execution, tier)) = self.log.run(key) {
            self.ran_in(tier);
            return Ok((execution, true));
        }
        let execution = run()?;
        let tier = self.ran_in(self.engine.sandbox.tier()?);
        if worth_keeping(&execution) {
            self.log.keep_run(key, &execution, tier);
        }
        Ok((execution, false))
    }

    /// `test` is the key of a run that decides cases.
    fn run_fairly(
        &self,
        session: &mut Session,
        invocation: Invocation<'_>,
        test: Option<Digest>,
    ) -> Result<Execution, Fault> {
        if let Some(execution) = self.run_quickly(session, invocation) {
            return Ok(execution);
        }
        let executable = self.executable()?;
        let limits = invocation.limits;
        if let Some(most) = self.most_cpu_ms {
            let most = most.saturating_add(executable.cold_start_cpu_ms());
            let short = Limits { cpu_ms: most, wall_ms: None, ..limits };
            let limits = if most < limits.cpu_ms { short } else { limits };
            let invocation = Invocation { limits, ..invocation };
            return self.engine.cores.beside_others(|| executable.run(session, invocation));
        }
        let shortfalls = self.engine.low_limits.of_run(limits);
        self.time.run(self.engine, test, limits, |limits, fresh| {
            let invocation = Invocation { limits, fresh: fresh || invocation.fresh, ..invocation };
            executable.run(session, invocation).map_err(|it| shortfalls.explain(it))
        })
    }

    /// `None` if only the usual build can say.
    fn run_quickly(&self, session: &mut Session, invocation: Invocation<'_>) -> Option<Execution> {
        let (quick, runs) = self.quick.as_deref().filter(|_| !invocation.fresh)?;
        runs.settle(invocation.limits, |limits| {
            let (executable, invocation) =
                (quick.executable()?, Invocation { limits, ..invocation });
            self.engine.cores.beside_others(|| executable.run(session, invocation))
        })
    }

    fn executable(&self) -> Result<&dyn Executable, Fault> {
        let restore = || self.install(&self.built_files()?);
        self.executable.get_or_init(restore).as_deref().map_err(Fault::clone)
    }

    /// For one that compiles.
    pub(super) fn built_files(&self) -> Result<FileSet, Fault> {
        let Stats { compiled, built_again, .. } = &self.engine.stats;
        let build = || {
            (if self.quick.is_some() { built_again } else { compiled }).fetch_add(1, Relaxed);
            self.build()
        };
        let built = self.log.built_files().map_or_else(build, |files| Ok(Ok(files)))?;
        built.map_err(|why| Fault::new(format!("it compiled before, but not now: {why}")))
    }

    fn build(&self) -> Result<Build<FileSet>, Fault> {
        let engine = self.engine;
        let shortfalls = engine.low_limits.of_builds();
        let build = match writable(&self.program.files) {
            Ok(()) => {
                engine.cores.beside_others(|| self.toolchain.build(&self.program, &self.libraries))
            }
            Err(why) => Ok(Err(why)),
        };
        let build = build.map(|build| build.and_then(|files| writable(&files).map(|()| files)));
        let build = build.map_err(|fault| shortfalls.explain(fault))?;
        if let Err(BuildFailure::Rejected(message, _)) = &build {
            shortfalls.refuse(&format!("it did not compile:\n{message}"))?;
        }
        self.log.keep_build(&build, self.ran_in(engine.sandbox.tier()?));
        Ok(build)
    }

    fn install(&self, files: &FileSet) -> Result<Box<dyn Executable>, Fault> {
        Arc::clone(&self.toolchain).install(&self.program, files, &self.libraries)
    }

    fn ran_in(&self, tier: Tier) -> Tier {
        let mut weakest = lock(&self.weakest_tier);
        *weakest = Some(weakest.map_or(tier, |weakest| weakest.min(tier)));
        tier
    }
}

fn writable(files: &FileSet) -> Build<()> {
    let first = DiskRules::THIS_MACHINE.refused(files).pop_first();
    first.map_or(Ok(()), |(path, why)| Err(refused_name(path.as_str(), why)))
}
