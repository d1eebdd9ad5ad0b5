//! Gives an execution its verdict.

use std::sync::OnceLock;

use super::{Engine, Runnable, tool_limits};
use crate::exec::Exchange;
use crate::intake::{self, locate_tool};
use crate::judge::hints::Evidence;
use crate::judge::{compare, hints};
use crate::lang::{Invocation, Libraries, Session};
use crate::prelude::*;

/// Kattis's protocol: any other exit, 0 included, is the checker's own failure.
const ACCEPTED: Ending = Ending::Exited(42);
const REJECTED: Ending = Ending::Exited(43);
const FOR_STUDENT: &str = "teammessage.txt";
const FOR_STAFF: &str = "judgemessage.txt";

const IDLE: &str = "sat idle until the wall-clock limit: it was asleep, or waiting for something";
const STDERR_LINES: usize = 30;
const LINE_WIDTH: usize = 200;

/// One run of a program, and what it should have printed.
#[derive(Clone, Copy)]
pub struct Attempt<'a> {
    pub program: &'a Program,
    pub execution: &'a Execution,
    pub input: &'a [u8],
    pub expected: &'a [u8],
    pub limits: Limits,
}

/// A problem's comparison or checker.
pub struct Judge<'a> {
    engine: &'a Engine,
    pub problem: &'a Problem,
    pub libraries: Libraries,
    checker: Option<Program>,
    /// Built when the first output needs it.
    built: OnceLock<Result<Runnable<'a>, Fault>>,
}

impl<'a> Judge<'a> {
    pub fn new(engine: &'a Engine, problem: &'a Problem) -> Result<Self> {
        let libraries = intake::load_libraries(&problem.libraries)?;
        let role = format!("the checker of {}", problem.id);
        let checker = problem
            .checker
            .as_ref()
            .map(|tool| locate_tool(&role, tool, &libraries))
            .transpose()?;
        Ok(Self { engine, problem, libraries, checker, built: OnceLock::new() })
    }

    /// One of the problem's own programs, compiled. `role` is as in "reference".
    pub fn tool(&self, role: &str, tool: &Tool) -> Result<Runnable<'a>> {
        let role = format!("the {role} of {}", self.problem.id);
        let built = self.compile(locate_tool(&role, tool, &self.libraries)?)?;
        built.map_err(|why| Error::in_file(&tool.path, format!("{role} {why}")))
    }

    /// A program ready to run, or the end of a sentence that says why not.
    pub fn compile(&self, program: Program) -> Result<Result<Runnable<'a>, String>, Fault> {
        let runnable = Runnable::new(self.engine, program, &self.libraries)?;
        let complaint =
            |why: BuildFailure| format!("does not compile:\n{}", why.to_string().trim_end());
        Ok(runnable.compile()?.map(|()| runnable).map_err(complaint))
    }

    /// Changes whenever the same output could get another verdict.
    pub fn digest(&self) -> Digest {
        let args = self.problem.checker.as_ref().map(|tool| &tool.args);
        let checker = self.checker.as_ref().map(Program::digest);
        let hash = Digest::builder("judge").value(&self.problem.comparison);
        hash.value(&checker).value(&args).finish()
    }

    /// What is judged: standard output, or the named file if the program wrote it.
    pub fn output<'e>(&self, execution: &'e Execution) -> Option<&'e [u8]> {
        match &self.problem.io.output_file {
            Some(name) => execution.files.get(name).map(Vec::as_slice),
            None => Some(&execution.stdout),
        }
    }

    /// `session` runs the checker, so it must be an instructor's.
    pub fn verdict(
        &self,
        session: &mut Session,
        attempt: Attempt<'_>,
    ) -> Result<(Verdict, Option<Failure>), Fault> {
        let Attempt { program, execution, expected, .. } = attempt;
        let output = self.output(execution);
        let because = |message: String| Failure { message, ..Failure::default() };
        let (verdict, mut failure) =
            match (describe_ending(execution.ending, attempt.limits), output) {
                (Some((verdict, message)), _) => (verdict, because(message)),
                (None, None) => {
                    let name = self.problem.io.output_file.as_deref().unwrap_or_default();
                    let text = format!("The program did not write the file {name}.");
                    (Verdict::WrongOutput, because(text))
                }
                (None, Some(output)) => {
                    match self.objection(session, attempt.input, expected, output)? {
                        None => return Ok((Verdict::Passed, None)),
                        Some(failure) => (Verdict::WrongOutput, failure),
                    }
                }
            };
        let shortfalls = self.engine.low_limits.of_run(attempt.limits).behind(execution.ending);
        shortfalls.refuse(&format!("a test ended as {verdict}"))?;
        let comparison = self.checker.is_none().then_some(self.problem.comparison);
        let output = output.unwrap_or_default();
        failure.hints =
            hints::explain(&Evidence { verdict, program, execution, output, expected, comparison });
        failure.stderr = stderr_shown(&execution.stderr);
        Ok((verdict, Some(failure)))
    }

    /// Why `output` is wrong, or `None` if it is right.
    pub fn objection(
        &self,
        session: &mut Session,
        input: &[u8],
        expected: &[u8],
        output: &[u8],
    ) -> Result<Option<Failure>, Fault> {
        let Some(checker) = &self.checker else {
            let rules = self.problem.comparison;
            let difference = compare::difference(expected, output, rules);
            return Ok(difference.map(|difference| mismatch(difference, output, rules)));
        };
        let ruling = self.ask(checker, session, input, expected, output)?;
        let wrote = |name: &str| {
            Some(excerpt(ruling.files.get(name)?, 6, LINE_WIDTH)).filter(|it| !it.is_empty())
        };
        Ok((ruling.ending == REJECTED).then(|| {
            let reason = wrote(FOR_STUDENT);
            Failure {
                // A checker may accept many outputs, so a diff is only worth showing in place of its reason.
                difference: reason
                    .is_none()
                    .then(|| compare::difference(expected, output, Comparison::default()))
                    .flatten(),
                message: reason.unwrap_or_else(|| "The checker rejected the output.".to_owned()),
                staff_message: wrote(FOR_STAFF),
                ..Failure::default()
            }
        }))
    }

    /// The checker's run, which ended by accepting or rejecting.
    fn ask(
        &self,
        checker: &Program,
        session: &mut Session,
        input: &[u8],
        expected: &[u8],
        output: &[u8],
    ) -> Result<Execution, Fault> {
        let broken = |why| Fault(format!("the checker of {} {why}", self.problem.id));
        let build = || self.compile(checker.clone())?.map_err(broken);
        let checker = self.built.get_or_init(build).as_ref().map_err(Fault::clone)?;
        let own_args = self.problem.checker.iter().flat_map(|tool| tool.args.iter().cloned());
        let args: Vec<String> =
            ["test.in", "test.ans", "./"].map(String::from).into_iter().chain(own_args).collect();
        let files = &[("test.in", input), ("test.ans", expected)];
        let exchange = Exchange { stdin: output, files, collect: &[FOR_STUDENT, FOR_STAFF] };
        let limits = tool_limits(self.problem.limits);
        let key = Digest::builder("check").value(&args).field(input).field(expected).field(output);
        let has_ruled = |run: &Execution| [ACCEPTED, REJECTED].contains(&run.ending);
        let invocation = Invocation { args: &args, exchange, limits, fresh: false };
        let (ruling, _) = checker.run_cached(session, key.finish(), invocation, has_ruled)?;
        if has_ruled(&ruling) {
            return Ok(ruling);
        }
        let how = how_it_ended(ruling.ending, limits);
        // Its standard error may quote a hidden test, and a fault's text reaches students.
        let may_quote = self.problem.cases.iter().all(|case| !case.hidden);
        let stderr = if may_quote { stderr_shown(&ruling.stderr) } else { String::new() };
        let message = format!(
            "the checker of {} failed; it must exit 42 to accept or 43 to reject. {how}\n{stderr}",
            self.problem.id
        );
        Err(Fault::new(message.trim_end()))
    }
}

fn mismatch(difference: Difference, output: &[u8], rules: Comparison) -> Failure {
    let Difference { line, column, .. } = difference;
    let message = match (&difference.expected, &difference.actual) {
        _ if output.is_empty() => "The program printed nothing.".to_owned(),
        _ if rules.any_order => "The output does not have the expected lines, in any order.".into(),
        // Where lines repeat, what is missing may be from the middle.
        (_, None) => {
            format!("Part of the output is missing: it has only {}.", count(line - 1, "line"))
        }
        (None, _) => format!("The output goes on too long, at line {line}."),
        _ => format!("The output differs at line {line}, column {column}."),
    };
    Failure { message, difference: Some(difference), ..Failure::default() }
}

/// The verdict that an ending settles by itself, with its reason; `None` for a clean exit.
pub fn describe_ending(ending: Ending, limits: Limits) -> Option<(Verdict, String)> {
    let seconds = limits.cpu_ms as f64 / 1000.0;
    let (verdict, what) = match ending {
        Ending::Exited(0) => return None,
        Ending::Exited(status) => (Verdict::Crashed, format!("exited with status {status}")),
        Ending::Signalled(6) => (Verdict::Crashed, "aborted (signal 6)".to_owned()),
        Ending::Signalled(11) => {
            (Verdict::Crashed, "used memory that is not its own (signal 11)".to_owned())
        }
        Ending::Signalled(signal) => (Verdict::Crashed, format!("was ended by signal {signal}")),
        Ending::CpuLimit => {
            (Verdict::TimeLimit, format!("used more than its {seconds} s of CPU time"))
        }
        Ending::WallLimit => (Verdict::TimeLimit, IDLE.to_owned()),
        Ending::MemoryLimit => (
            Verdict::MemoryLimit,
            format!("needed more than its {} MiB of memory", limits.memory_mib),
        ),
        Ending::OutputLimit => (
            Verdict::OutputLimit,
            format!("wrote more than its {} KiB of output", limits.output_bytes >> 10),
        ),
        Ending::ProcessLimit => (
            Verdict::ResourceLimit,
            format!("started more than its {} processes or threads", limits.processes),
        ),
        Ending::DiskLimit => (
            Verdict::ResourceLimit,
            format!("wrote too many files, or more than its {} MiB of disk", limits.disk_mib),
        ),
        Ending::Starved => {
            (Verdict::GraderFault, "did not get its time on a busy machine".to_owned())
        }
    };
    Some((verdict, format!("The program {what}.")))
}

pub fn how_it_ended(ending: Ending, limits: Limits) -> String {
    describe_ending(ending, limits).map_or("The program exited with status 0.".into(), |it| it.1)
}

/// A stack trace's cause is at its top, but debugging output may come before it.
fn stderr_shown(stderr: &[u8]) -> String {
    both_ends(stderr.trim_ascii(), STDERR_LINES, LINE_WIDTH)
}
