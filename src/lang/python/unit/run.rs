//! Runs a build's tests, each in a fork of an interpreter that has imported its file.

use super::feedback::report;
use super::framework;
use super::process::{PyAnswer, PyTestProcess};
use super::requests::PyRequests;
use super::selector::{PyEngine, PySelector};
use crate::exec::Command;
use crate::lang::python::profile::PyTestPlan;
use crate::lang::python::toolchain::PythonToolchain;
use crate::lang::toolchain::{Executable, Invocation, Libraries, Session};
use crate::lang::unit::UnitReport;
use crate::prelude::*;

/// For the framework, in each of its three processes. The test's own limit is checked as it ends.
const FRAMEWORK_MIB: u64 = 128;

/// It keeps the working folder off the module path until the framework has been imported.
const START: &str = "import gc, sys; gc.disable(); sys.path[0] = sys.argv[1]; \
    from _grader.serving import main; del sys.path[0]; main()";

struct PyBuiltTests {
    python: Arc<PythonToolchain>,
    libraries: Libraries,
    requests: PyRequests,
    digest: Digest,
    /// Without its limits.
    command: Command,
}

/// With a digest of all that it was started with.
type KeptInterpreter = Option<(Digest, PyTestProcess)>;

pub fn install(
    python: Arc<PythonToolchain>,
    program: &Program,
    plan: PyTestPlan,
    libraries: &Libraries,
) -> Result<Box<dyn Executable>, Fault> {
    let runner = framework::runner_folder(&python)?.to_owned();
    let mut command = python.interpreter.command();
    command.args = vec!["-c".into(), START.into(), runner.clone().into()];
    command.readable.push(runner);
    command.caps_allocations = true;
    if let Some(folder) = python.library_folder(libraries)? {
        command.env.push(("PYTHONPATH".into(), folder.path().into()));
        command.readable.push(folder.path().to_owned());
    }
    let (requests, digest) = (PyRequests::new(program, plan), program.digest());
    Ok(Box::new(PyBuiltTests { python, libraries: libraries.clone(), requests, digest, command }))
}

impl Executable for PyBuiltTests {
    fn run(&self, session: &mut Session, invocation: Invocation<'_>) -> Result<Execution, Fault> {
        let tests: Vec<_> = invocation.args.iter().map(|it| PySelector::read(it)).try_collect()?;
        let (stdout, stderr, files, usage) = Default::default();
        let mut execution = Execution { ending: Ending::Exited(0), stdout, stderr, files, usage };
        if tests.is_empty() {
            return Ok(execution);
        }
        let forks = cfg!(target_os = "linux") && !invocation.fresh && !self.python.always_fresh;
        let mut answer = self.ask(session, &tests, invocation, forks)?;
        // A fresh run is the definition. Forks and their parents count against these limits together.
        if forks
            && matches!(
                answer.ending,
                Ending::MemoryLimit
                    | Ending::ProcessLimit
                    | Ending::DiskLimit
                    | Ending::Signalled(_)
            )
        {
            answer = self.ask(session, &tests, invocation, false)?;
        }
        let PyAnswer { results, ending, memory_kib, .. } = answer;
        let cpu_ms = results.iter().map(|it| it.cpu_ms).max().unwrap_or(0);
        (execution.ending, execution.usage) =
            (ending, Usage { cpu_ms, peak_memory_kib: memory_kib, ..usage });
        let known = results.into_iter().filter(|it| it.index < tests.len());
        let reports = known.map(|it| UnitReport {
            selector: invocation.args[it.index].clone(),
            ..report(&it, &tests[it.index], &self.requests.program)
        });
        UnitReport::attach(&reports.collect_vec(), &mut execution);
        Ok(execution)
    }
}

impl PyBuiltTests {
    /// All of the `tests` are in one file.
    fn ask(
        &self,
        session: &mut Session,
        tests: &[PySelector],
        invocation: Invocation<'_>,
        forks: bool,
    ) -> Result<PyAnswer, Fault> {
        let (Invocation { exchange, limits, .. }, engine) = (invocation, tests[0].engine);
        let lasting =
            (engine, limits.memory_mib, limits.processes, limits.disk_mib, limits.output_bytes);
        let key = Digest::builder("tests")
            .field(self.digest)
            .field(self.libraries.digest)
            .field(self.python.interpreter.id.digest);
        let key = with_data(key.value(&lasting), exchange.data).finish();
        let (kept, file) =
            (session.kept::<KeptInterpreter>(), self.requests.load(&tests[0], forks));
        let used = kept.take().filter(|(own, _)| *own == key && forks);
        let process = match used.and_then(|(_, process)| process.ready_for(&file)) {
            Some(process) => process,
            None => self.start(engine, invocation, forks)?,
        };
        let mut answer = process.run(&file, &self.requests.run(tests), limits)?;
        *kept = answer.process.take().map(|process| (key, process));
        Ok(answer)
    }

    fn start(
        &self,
        engine: PyEngine,
        invocation: Invocation<'_>,
        forks: bool,
    ) -> Result<PyTestProcess, Fault> {
        framework::find(engine, &self.python.interpreter, &self.libraries)?;
        let Limits { memory_mib, processes, .. } = invocation.limits;
        let own = if forks { 3 } else { 1 };
        let limits = Limits {
            memory_mib: memory_mib + FRAMEWORK_MIB,
            processes: processes + own,
            ..invocation.limits
        };
        let (command, folder) = (
            Command { limits, ..self.command.clone() },
            self.requests.folder(invocation.exchange.data),
        );
        PyTestProcess::start(&self.python.sandbox, &command, &folder, &self.requests.start(engine))
    }
}
