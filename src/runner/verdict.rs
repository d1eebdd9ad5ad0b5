//! Gives an execution its verdict.

use super::ending::{describe_ending, stderr_shown};
use super::judge::Judge;
use crate::judge::hints::{self, Evidence};
use crate::lang::Session;
use crate::prelude::*;

/// One run of a program, and what it should have printed.
#[derive(Clone, Copy)]
pub struct Attempt<'a> {
    pub program: &'a Program,
    pub execution: &'a Execution,
    pub input: &'a [u8],
    pub expected: &'a [u8],
    pub limits: Limits,
}

impl Judge<'_> {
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
}
