//! Runs built tests, reusing a JVM for as long as each test leaves it as it was.

use super::blame::Reason;
use super::build::UNBUILT;
use super::feedback;
use super::installed::InstalledFramework;
use super::jvm::{JvmAnswer, TestJvm, Told};
use super::mending::Unbuilt;
use super::resources::RESOURCES;
use super::selector::{Selector, TestEngine};
use crate::lang::java::class_path::ClassPath;
use crate::lang::java::warm::ROOMY_CPU_MS;
use crate::lang::java::{JavaToolchain, usable_jars};
use crate::lang::toolchain::{Executable, Invocation, Libraries, Session};
use crate::lang::unit::{UnitOutcome, UnitReport, quote};
use crate::prelude::*;

/// Of each text in a report.
const LONGEST_TEXT: usize = 8 << 10;

struct BuiltTests {
    java: Arc<JavaToolchain>,
    framework: Arc<InstalledFramework>,
    own: ClassPath,
    program: Program,
    /// The package that the tests were moved to.
    package: Option<String>,
    unbuilt: Unbuilt,
}

/// With a digest of all that it was started with.
type KeptJvm = Option<(Digest, TestJvm)>;

pub fn install(
    java: Arc<JavaToolchain>,
    program: &Program,
    package: Option<String>,
    built: &FileSet,
    libraries: &Libraries,
) -> Result<Box<dyn Executable>, Fault> {
    let resources = program.files.iter().filter_map(|(path, bytes)| {
        Some((RelPath::new(path.as_str().strip_prefix(RESOURCES)?)?, bytes.clone()))
    });
    let (unbuilt, classes): (FileSet, FileSet) =
        built.clone().into_iter().partition(|(path, _)| path.as_str() == UNBUILT);
    let unbuilt = unbuilt.values().find_map(|json| serde_json::from_slice(json).ok());
    Ok(Box::new(BuiltTests {
        unbuilt: unbuilt.ok_or_else(|| Fault::new("the build does not say which tests it has"))?,
        framework: java.frameworks.get(&java, libraries)?,
        own: ClassPath::new(resources.chain(classes).collect(), usable_jars(program)),
        program: program.clone(),
        package,
        java,
    }))
}

impl Executable for BuiltTests {
    fn cold_start_cpu_ms(&self) -> u64 {
        ROOMY_CPU_MS
    }

    fn run(&self, session: &mut Session, invocation: Invocation<'_>) -> Result<Execution, Fault> {
        let (mut reports, mut wanted) = (Vec::new(), Vec::new());
        for written in invocation.args {
            let mut selector =
                Selector::read(written).ok_or_else(|| Fault::new("a test has no place"))?;
            if let Some(package) = &self.package {
                selector = selector.moved_to(package);
            }
            let unbuilt = selector.needs().find_map(|part| self.unbuilt.tests.get(&part));
            match unbuilt {
                Some(reason) => reports.push(self.never_built(written, reason)),
                None => wanted.push((written, selector)),
            }
        }
        let (stdout, stderr, files, usage) = Default::default();
        let mut execution = Execution { ending: Ending::Exited(0), stdout, stderr, files, usage };
        if !wanted.is_empty() {
            let mut selectors = wanted.iter().map(|(_, selector)| selector.clone()).collect_vec();
            // A fresh run is the definition of what a test does.
            let is_fresh = invocation.fresh || self.java.always_fresh;
            if let ([only], 1, false) = (&mut selectors[..], invocation.args.len(), is_fresh)
                && only.calls_around.is_some()
            {
                only.engine = TestEngine::Plain;
            }
            let invocation = Invocation { fresh: is_fresh, ..invocation };
            let JvmAnswer { tests, ending, peak_memory_kib, .. } =
                self.ask(session, &selectors, invocation)?;
            let cpu_ms = tests.iter().map(|(_, told)| told.cpu_ms).max().unwrap_or(0);
            (execution.ending, execution.usage) =
                (ending, Usage { cpu_ms, peak_memory_kib, ..usage });
            reports.extend(tests.into_iter().map(|(at, told)| self.report(wanted[at].0, told)));
        }
        UnitReport::attach(&reports, &mut execution);
        Ok(execution)
    }
}

impl BuiltTests {
    fn ask(
        &self,
        session: &mut Session,
        selectors: &[Selector],
        invocation: Invocation<'_>,
    ) -> Result<JvmAnswer, Fault> {
        let (java, Invocation { exchange, limits, fresh, .. }) = (&*self.java, invocation);
        let own = self.own.entries(&java.sandbox)?;
        // The course's libraries come before any jar of the student's.
        let class_path =
            [&own[..1], self.framework.libraries.entries(&java.sandbox)?, &own[1..]].concat();
        let lasting = (limits.memory_mib, limits.processes, limits.disk_mib);
        let key = with_data(
            Digest::builder("jvm").field(own[0].as_os_str().as_encoded_bytes()).value(&lasting),
            exchange.data,
        )
        .finish();
        let kept = session.kept::<KeptJvm>();
        let used = kept.take().filter(|(own, _)| *own == key && !fresh);
        let answer = used.and_then(|(_, jvm)| jvm.run(selectors, limits).ok());
        // What earlier tests left behind must not be what takes this one over a limit.
        let is_sure = |answer: &JvmAnswer| {
            !matches!(
                answer.ending,
                Ending::MemoryLimit
                    | Ending::ProcessLimit
                    | Ending::DiskLimit
                    | Ending::Signalled(_)
            )
        };
        let mut answer = match answer.filter(is_sure) {
            Some(answer) => answer,
            None => TestJvm::start(java, &self.framework, &class_path, exchange.data, limits)?
                .run(selectors, limits)?,
        };
        *kept = answer.jvm.take().filter(|_| !fresh).map(|jvm| (key, jvm));
        Ok(answer)
    }

    fn report(&self, selector: &str, told: Told) -> UnitReport {
        let is_over = told.outcome == UnitOutcome::Unfinished;
        if let Some(reason) =
            told.unbuilt.and_then(|number| self.unbuilt.reasons.get(number)).filter(|_| !is_over)
        {
            return self.never_built(selector, reason);
        }
        let mut report = UnitReport {
            selector: selector.to_owned(),
            outcome: told.outcome,
            printed: both_ends(&told.printed, 40, 200),
            cpu_ms: told.cpu_ms,
            ..UnitReport::default()
        };
        feedback::explain(&mut report, &told.thrown, &self.program);
        report.message = clip(&report.message, LONGEST_TEXT).into_owned();
        report
    }

    fn never_built(&self, selector: &str, reason: &Reason) -> UnitReport {
        let Reason { text, is_students, place: (path, line) } = reason;
        UnitReport {
            selector: selector.to_owned(),
            outcome: if *is_students { UnitOutcome::Unbuilt } else { UnitOutcome::Refused },
            message: text.clone(),
            assertion: quote(&self.program, path, *line),
            ..UnitReport::default()
        }
    }
}
