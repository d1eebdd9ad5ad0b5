//! Runs the tests of a built submission.

use std::sync::OnceLock;

use super::building::{BINARIES, HARNESSES, INDEX, TestIndex, build};
use super::compiler::binary_name;
use super::feedback::{Explainer, RETURNED};
use super::protocol::{self, ErrorStream, HarnessReport};
use crate::exec::Exchange;
use crate::lang::rust::RustToolchain;
use crate::lang::rust::binary::{self, Binary, BinaryStart};
use crate::lang::rust::flags::BuildPurpose;
use crate::lang::rust::test_plan::TestPlan;
use crate::lang::toolchain::{Executable, Invocation, Libraries, Session};
use crate::lang::unit::{UnitOutcome, UnitReport};
use crate::paths;
use crate::prelude::*;
use crate::token::random_hex;

/// Ample for an endless recursion to fill a test's stack, and how that ends.
const OVERFLOW_CPU_MS: u64 = 100;
const ABORTED: Ending = Ending::Signalled(6);

/// Tests are built without line numbers, which is quicker. A build with them is made only for a
/// submission that needs it.
pub struct Harnesses {
    toolchain: Arc<RustToolchain>,
    program: Program,
    plan: TestPlan,
    libraries: Libraries,
    installed: InstalledTests,
    is_optimised: bool,
    /// `None` if it reaches one of the compiler's limits.
    traced: OnceLock<Result<Option<InstalledTests>, Fault>>,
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
        start: BinaryStart,
    ) -> Result<Self, Fault> {
        let installed = InstalledTests::new(&toolchain, program, built, &start)?;
        let (program, libraries) = (program.clone(), libraries.clone());
        Ok(Self {
            toolchain,
            program,
            plan,
            libraries,
            installed,
            is_optimised: !start.is_quick,
            traced: OnceLock::new(),
        })
    }

    fn traced(&self) -> Result<Option<&InstalledTests>, Fault> {
        let Self { toolchain, program, plan, libraries, .. } = self;
        let install = || {
            let built = build(toolchain, program, plan, libraries, BuildPurpose::TracedTests)?;
            let start = BinaryStart::default();
            built.ok().map(|it| InstalledTests::new(toolchain, program, &it, &start)).transpose()
        };
        self.traced.get_or_init(install).as_ref().map(Option::as_ref).map_err(Fault::clone)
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
            && let Some(traced) = self.traced()?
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
        let mut execution = self.installed.run(&self.program, session, invocation)?;
        // Optimising can make a loop of an endless recursion, which `cargo test` shows as a crash.
        if self.is_optimised
            && execution.ending == Ending::CpuLimit
            && let Some(traced) = self.traced()?
        {
            let cpu_ms = invocation.limits.cpu_ms.min(OVERFLOW_CPU_MS);
            let limits = Limits { cpu_ms, ..invocation.limits };
            let plain = traced.run(&self.program, session, Invocation { limits, ..invocation })?;
            if plain.ending == ABORTED {
                return Ok(plain);
            }
        }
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
