//! Judges one output, by the problem's comparison or by its checker.

use super::ending::{LINE_WIDTH, how_it_ended, stderr_shown};
use super::judge::Judge;
use super::tool_limits;
use crate::exec::Exchange;
use crate::judge::compare;
use crate::lang::{Invocation, Session};
use crate::prelude::*;

/// Kattis's protocol: any other exit, 0 included, is the checker's own failure.
const ACCEPTED: Ending = Ending::Exited(42);
const REJECTED: Ending = Ending::Exited(43);
const FOR_STUDENT: &str = "teammessage.txt";
const FOR_STAFF: &str = "judgemessage.txt";

impl Judge<'_> {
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
        let exchange = Exchange {
            stdin: output,
            files,
            collect: &[FOR_STUDENT, FOR_STAFF],
            ..Exchange::default()
        };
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
