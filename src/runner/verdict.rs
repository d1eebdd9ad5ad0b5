//! Gives an execution its verdict.

use super::ending::{describe_ending, stderr_shown, uncaught_error};
use super::judge::Judge;
use super::outputs::{Written, because};
use super::request::Question;
use crate::judge::hints::{self, Evidence};
use crate::lang::{self, Session};
use crate::prelude::*;

/// What programs exit with when they choose to fail, and some runtimes when a program crashes.
pub const GENERAL_FAILURE: i32 = 1;

/// Each file that is missing costs a reading of the source.
const NAMES_TRIED: usize = 4;
const DIALOGUE_LINES: usize = 36;
const DIALOGUE_WIDTH: usize = 160;

/// One run of a program, and what it should have ended with.
#[derive(Clone, Copy)]
pub struct Attempt<'a> {
    pub program: &'a Program,
    pub execution: &'a Execution,
    pub question: Question<'a>,
    pub expected: &'a Expected,
    pub limits: Limits,
}

impl Judge<'_> {
    /// `session` runs the checker, so it must be an instructor's.
    pub fn verdict(
        &self,
        session: &mut Session,
        attempt: Attempt<'_>,
    ) -> Result<(Verdict, Option<Failure>), Fault> {
        let Attempt { program, execution, question, expected, .. } = attempt;
        let stopped = stopped(attempt);
        let judged = match stopped {
            Some(_) => Vec::new(),
            None => self.judge_outputs(session, question, expected, execution)?,
        };
        let names_them = !expected.files.is_empty() || expected.stderr.is_some();
        let (verdict, mut failure) = match stopped {
            Some((verdict, message)) => (verdict, because(message)),
            None => match with_status(self.joined(&judged, names_them), attempt) {
                None => return Ok((Verdict::Passed, None)),
                Some(failure) => (Verdict::WrongOutput, failure),
            },
        };
        self.engine.low_limits.refuse_failure(attempt.limits, execution.ending, verdict)?;

        // Hints about an output speak of answers in text. Without one, only the run itself is explained.
        let wrong = judged.iter().find(|it| it.failure.is_some()).filter(|it| {
            it.output.is_some() && matches!(it.written, Written::Stdout | Written::Text(_))
        });
        let comparison = wrong.and(self.checker.is_none().then_some(self.problem.comparison));
        let (output, expected) =
            wrong.map(|it| (it.output.unwrap_or_default(), it.expected)).unwrap_or_default();
        let is_printed = wrong.is_some_and(|it| it.written == Written::Stdout);
        let input = if is_printed { question.input } else { b"" };
        let is_echoed = self.problem.io.echo_input;
        failure.hints = hints::explain(&Evidence {
            verdict,
            program,
            execution,
            output,
            expected,
            input,
            is_echoed,
            comparison,
        });
        let unwritten = judged.iter().filter(|it| it.failure.is_some()).filter_map(|it| {
            // With `allow_stdout`, what was printed is judged for want of the file.
            let usual = self.problem.io.output_file.as_deref();
            let name = if it.written == Written::Stdout { usual } else { it.written.name() };
            name.filter(|name| !execution.files.contains_key(*name))
        });
        let misnamed = unwritten.take(NAMES_TRIED).find_map(|it| hints::misnamed_file(program, it));
        failure.hints.extend(misnamed);
        // No setting forgives a case in which something else is wrong too.
        if failure.outputs.len() > 1 || execution.ending != Ending::Exited(attempt.expected.status)
        {
            failure.hints.iter_mut().for_each(|hint| hint.forgiven_by = None);
        }
        failure.stderr = stderr_shown(&execution.stderr).into();
        if is_echoed {
            failure.dialogue = both_ends(&execution.stdout, DIALOGUE_LINES, DIALOGUE_WIDTH).into();
        }
        Ok((verdict, Some(failure)))
    }
}

/// The verdict that the ending settles, whatever the outputs are.
fn stopped(attempt: Attempt<'_>) -> Option<(Verdict, String)> {
    let Attempt { program, execution, expected, limits, .. } = attempt;
    if expected.status == 0 || !matches!(execution.ending, Ending::Exited(_)) {
        return describe_ending(execution.ending, limits);
    }
    let status = uncaught_error(program, execution)?;
    // A test can ask for a crash, by a status that only crashes give or by its standard error.
    let is_asked_for = status == expected.status
        && (status != GENERAL_FAILURE
            || expected
                .stderr
                .as_ref()
                .is_some_and(|wanted| lang::with_id(program.language).has_crashed(status, wanted)));
    let message = format!(
        "The program ended with an error that it did not handle. It should exit with status {} by \
         its own choice.",
        expected.status
    );
    (!is_asked_for).then_some((Verdict::Crashed, message))
}

/// A wrong exit status comes before any wrong output, and leaves no partial credit.
fn with_status(failure: Option<Failure>, attempt: Attempt<'_>) -> Option<Failure> {
    let wanted = attempt.expected.status;
    let status = match attempt.execution.ending {
        Ending::Exited(status) if status != wanted => status,
        _ => return failure,
    };
    let failure = failure.unwrap_or_default();
    let message = format!(
        "The program exited with status {status}, but should exit with status {wanted}. {}",
        failure.message
    );
    Some(Failure { message: message.trim_end().to_owned(), credit: None, ..failure })
}
