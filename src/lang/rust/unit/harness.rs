//! Runs the tests of a built submission.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::building::{BINARIES, HARNESSES, INDEX, TestIndex, build};
use super::compiler::binary_name;
use super::feedback::{Explainer, RETURNED};
use super::protocol::{self, ErrorStream, HarnessReport};
use crate::exec::Exchange;
use crate::lang::rust::binary::{self, Binary, BinaryStart};
use crate::lang::rust::flags::BuildPurpose;
use crate::lang::rust::test_plan::TestPlan;
use crate::lang::rust::{RustToolchain, sensitive};
use crate::lang::toolchain::{Executable, Invocation, Libraries, Session};
use crate::lang::unit::{UnitOutcome, UnitReport};
use crate::paths;
use crate::prelude::*;
use crate::token::random_hex;

/// Tests are built unoptimised and without line numbers, as is quick and as `cargo test` does. Other
/// builds are made only for a submission that needs them. Since optimising may change a float's last
/// digit, which build decides a test follows from that test and that code alone.
pub struct Harnesses {
    toolchain: Arc<RustToolchain>,
    program: Program,
    plan: TestPlan,
    libraries: Libraries,
    first: InstalledTests,
    is_first_optimised: bool,
    optimised: LaterBuild,
    traced: LaterBuild,
    /// Its last test ran out of time in both builds.
    seems_to_loop: AtomicBool,
}

/// `None` if it reaches one of the compiler's limits.
type LaterBuild = OnceLock<Result<Option<InstalledTests>, Fault>>;

pub fn first_build(program: &Program) -> BuildPurpose {
    if sensitive::is_unsafe(program) { BuildPurpose::Tests } else { BuildPurpose::QuickTests }
}

struct InstalledTests {
    index: TestIndex,
    harnesses: BTreeMap<usize, Binary>,
}

impl Harnesses {
    pub fn install(
        toolchain: Arc<RustToolchain>,
        program: &Program,
        plan: TestPlan,
        built: &FileSet,
        libraries: &Libraries,
    ) -> Result<Self, Fault> {
        let purpose = first_build(program);
        let start = toolchain.start_of(purpose, program, libraries);
        Ok(Self {
            first: InstalledTests::new(&toolchain, program, built, &start)?,
            is_first_optimised: purpose == BuildPurpose::Tests,
            program: program.clone(),
            libraries: libraries.clone(),
            optimised: OnceLock::new(),
            traced: OnceLock::new(),
            seems_to_loop: false.into(),
            toolchain,
            plan,
        })
    }

    fn later(&self, purpose: BuildPurpose) -> Result<Option<&InstalledTests>, Fault> {
        let Self { toolchain, program, plan, libraries, .. } = self;
        let install = || {
            let built = build(toolchain, program, plan, libraries, purpose)?;
            let start = BinaryStart::default();
            built.ok().map(|it| InstalledTests::new(toolchain, program, &it, &start)).transpose()
        };
        let cell = if purpose == BuildPurpose::Tests { &self.optimised } else { &self.traced };
        cell.get_or_init(install).as_ref().map(Option::as_ref).map_err(Fault::clone)
    }

    /// Limits must mean what they do for a program, which is optimised.
    fn run_in_either(
        &self,
        session: &mut Session,
        invocation: Invocation<'_>,
    ) -> Result<Execution, Fault> {
        let (program, limits) = (&self.program, invocation.limits);
        let optimised = |session: &mut Session| {
            self.later(BuildPurpose::Tests)?
                .unwrap_or(&self.first)
                .run(program, session, invocation)
        };
        let is_over = |run: &Execution| run.ending == Ending::CpuLimit;
        // If that run is out of time, the other would be too.
        let early = self.seems_to_loop.load(Relaxed).then(|| optimised(session)).transpose()?;
        if let Some(early) = early.clone().filter(is_over) {
            return Ok(early);
        }
        let half = Limits {
            cpu_ms: limits.cpu_ms.div_ceil(2),
            wall_ms: Some(limits.wall_limit_ms()),
            ..limits
        };
        let quick = self.first.run(program, session, Invocation { limits: half, ..invocation })?;
        let could_differ = matches!(
            quick.ending,
            Ending::CpuLimit | Ending::MemoryLimit | Ending::Signalled(_) | Ending::NOT_LOADED
        );
        let decisive =
            could_differ.then(|| early.map_or_else(|| optimised(session), Ok)).transpose()?;
        self.seems_to_loop
            .store(is_over(&quick) && decisive.as_ref().is_some_and(is_over), Relaxed);
        // Optimising can make a loop of an endless recursion, whose overflow aborts.
        Ok(decisive.filter(|it| !(is_over(it) && quick.ending == Ending::ABORTED)).unwrap_or(quick))
    }

    /// A panic in the standard library or in provided code does not say which line of the student's
    /// led to it. The run that finds that line changes no outcome.
    fn add_own_lines(
        &self,
        execution: &mut Execution,
        session: &mut Session,
        invocation: Invocation<'_>,
    ) -> Result<(), Fault> {
        let mut reports = UnitReport::all_in(execution);
        let is_unplaced = |it: &UnitReport| {
            it.outcome == UnitOutcome::Threw
                && it.own_line.is_none()
                && it.assertion.is_none()
                && !it.message.starts_with(RETURNED)
        };
        if reports.iter().any(is_unplaced)
            && let Some(traced) = self.later(BuildPurpose::TracedTests)?
        {
            let again = UnitReport::all_in(&traced.run(&self.program, session, invocation)?);
            for report in reports.iter_mut().filter(|it| is_unplaced(it)) {
                report.own_line = again
                    .iter()
                    .find(|it| it.selector == report.selector)
                    .and_then(|it| it.own_line.clone());
            }
            UnitReport::attach(&reports, execution);
        }
        Ok(())
    }
}

impl Executable for Harnesses {
    fn run(&self, session: &mut Session, invocation: Invocation<'_>) -> Result<Execution, Fault> {
        let mut execution = match self.is_first_optimised {
            true => self.first.run(&self.program, session, invocation)?,
            false => self.run_in_either(session, invocation)?,
        };
        self.add_own_lines(&mut execution, session, invocation)?;
        Ok(execution)
    }
}

impl InstalledTests {
    fn new(
        toolchain: &RustToolchain,
        program: &Program,
        built: &FileSet,
        start: &BinaryStart,
    ) -> Result<Self, Fault> {
        let index = built.iter().find(|(path, _)| path.as_str() == INDEX);
        let index = index.and_then(|(_, json)| serde_json::from_slice(json).ok());
        let index = index.ok_or_else(|| Fault::new("the build has no list of its tests"))?;
        let numbered = |folder: &'static str| {
            let inside =
                built.iter().filter(move |(path, _)| paths::is_within(path.as_str(), folder));
            inside
                .filter_map(|(path, bytes)| Some((path.file_name().parse::<usize>().ok()?, bytes)))
        };
        let mut harnesses = BTreeMap::new();
        for (number, bytes) in numbered(HARNESSES) {
            let mut harness = Binary::install(
                toolchain.sandbox.clone(),
                program,
                &binary::as_built(bytes.clone()),
                start,
            )?;
            numbered(BINARIES)
                .try_for_each(|(number, bytes)| harness.put_on_path(&binary_name(number), bytes))?;
            harnesses.insert(number, harness);
        }
        Ok(Self { index, harnesses })
    }

    fn unbuilt(&self, selector: &str, cause: Option<usize>) -> UnitReport {
        let (outcome, message) = match cause.and_then(|it| self.index.causes.get(it)) {
            Some(cause) if cause.is_students => (UnitOutcome::Unbuilt, cause.text.clone()),
            Some(cause) => (UnitOutcome::Refused, cause.text.clone()),
            None => (UnitOutcome::Refused, "it is not among the tests that were built".to_owned()),
        };
        UnitReport { selector: selector.to_owned(), outcome, message, ..UnitReport::default() }
    }

    fn run(
        &self,
        program: &Program,
        session: &mut Session,
        invocation: Invocation<'_>,
    ) -> Result<Execution, Fault> {
        let (built, unbuilt): (Vec<_>, Vec<_>) =
            invocation.args.iter().partition(|it| self.index.built.contains_key(*it));
        let mut reports = unbuilt
            .iter()
            .map(|it| self.unbuilt(it, self.index.unbuilt.get(*it).copied()))
            .collect_vec();
        let mut selectors: BTreeMap<&str, &str> =
            built.iter().map(|it| (&*self.index.built[*it].1, it.as_str())).collect();
        let harness = built.first().and_then(|it| self.harnesses.get(&self.index.built[*it].0));
        let (mut ending, mut usage) = (Ending::Exited(0), Usage::default());
        while let Some(harness) = harness.filter(|_| !selectors.is_empty()) {
            let names = selectors.keys().copied().collect_vec();
            let (execution, token) = run_once(harness, session, invocation, &names)?;
            (ending, usage) = (execution.ending, execution.usage);
            let [stdout, stderr] =
                [&execution.stdout, &execution.stderr].map(|it| String::from_utf8_lossy(it));
            let (errors, begun) =
                (ErrorStream::read(&stderr), protocol::printed_by(&stdout, &names));
            let explainer = Explainer { program, sources: &self.index.sources, errors: &errors };
            let blank = |name: &str| UnitReport {
                selector: selectors[name].to_owned(),
                cpu_ms: usage.cpu_ms,
                ..UnitReport::default()
            };
            if let Some(said) = HarnessReport::read(&stdout, &token, names.len(), ending)
                .filter(|_| errors.unbuilt.is_none())
            {
                for name in names {
                    let printed =
                        begun.iter().find(|(it, _)| *it == name).map_or("", |(_, text)| text);
                    reports.push(match said.has_failed(name) {
                        true => explainer.failed(blank(name), name, printed, said.note_on(name)),
                        false => UnitReport { outcome: UnitOutcome::Passed, ..blank(name) },
                    });
                }
                break;
            }
            let (name, printed) = begun.last().copied().unwrap_or((names[0], ""));
            if errors.unbuilt.is_none_or(|cause| cause >= self.index.causes.len()) {
                reports.push(
                    explainer
                        .unfinished(blank(name), printed.split(&token).next().unwrap_or_default()),
                );
                break;
            }
            reports.push(self.unbuilt(selectors[name], errors.unbuilt));
            selectors.remove(name);
        }
        let (stdout, stderr, files) = Default::default();
        let mut execution = Execution { ending, stdout, stderr, files, usage };
        UnitReport::attach(&reports, &mut execution);
        Ok(execution)
    }
}

/// Tests that share a process share their time too, and each is charged the same.
fn run_once(
    harness: &Binary,
    session: &mut Session,
    invocation: Invocation<'_>,
    names: &[&str],
) -> Result<(Execution, String), Fault> {
    let token = random_hex()?;
    let (each, count) = (invocation.limits, names.len() as u64);
    let (cpu_ms, wall_ms) =
        (each.cpu_ms.saturating_mul(count), Some(each.wall_limit_ms().saturating_mul(count)));
    // Each test has a thread of its own.
    let limits = Limits { cpu_ms, wall_ms, processes: each.processes + 1, ..each };
    let exchange = Exchange { stdin: token.as_bytes(), ..invocation.exchange };
    let args = &protocol::arguments(names);
    let mut execution =
        harness.run(session, Invocation { args, exchange, limits, ..invocation })?;
    if execution.usage.cpu_ms > cpu_ms
        && matches!(execution.ending, Ending::Exited(_) | Ending::Signalled(_))
    {
        execution.ending = Ending::CpuLimit;
    }
    execution.usage.cpu_ms /= count;
    Ok((execution, token))
}
