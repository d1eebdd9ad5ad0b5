//! Judges one output, by the problem's comparison or by its checker.

use super::ending::{LINE_WIDTH, how_it_ended, stderr_shown};
use super::judge::Judge;
use super::request::Question;
use super::tool_limits;
use crate::exec::Exchange;
use crate::judge::checker_score::CheckerScore;
use crate::judge::compare;
use crate::lang::{Invocation, Session};
use crate::prelude::*;

/// Kattis's protocol: any other exit, 0 included, is the checker's own failure.
const ACCEPTED: Ending = Ending::Exited(42);
const REJECTED: Ending = Ending::Exited(43);
const FOR_STUDENT: &str = "teammessage.txt";
const FOR_STAFF: &str = "judgemessage.txt";
const SCORE: &str = "score.txt";
/// Always from 0 to 1, whatever the case's full score.
const MULTIPLIER: &str = "score_multiplier.txt";
const FEEDBACK: [&str; 4] = [FOR_STUDENT, FOR_STAFF, SCORE, MULTIPLIER];

impl Judge<'_> {
    /// Why `output` is wrong, or `None` if it is right.
    pub fn objection(
        &self,
        session: &mut Session,
        question: Question<'_>,
        expected: &[u8],
        output: &[u8],
    ) -> Result<Option<Failure>, Fault> {
        let Some(checker) = &self.checker else {
            let rules = self.problem.comparison;
            let credit = || compare::credit(expected, output, rules);
            return Ok(compare::failure(expected, output, rules).map(|failure| Failure {
                credit: self.problem.partial_credit.then(credit).flatten(),
                ..failure
            }));
        };
        let (ruling, score) = self.ask(checker, session, question, expected, output)?;
        let CheckerScore::Part(credit) = score else { return Ok(None) };
        let wrote = |name: &str| {
            Some(excerpt(ruling.files.get(name)?, 6, LINE_WIDTH)).filter(|it| !it.is_empty())
        };
        let reason = wrote(FOR_STUDENT);
        let usual = match credit {
            Some(_) => "The checker found the output only partly right.",
            None => "The checker rejected the output.",
        };
        Ok(Some(Failure {
            // A checker may accept many outputs, so a diff is only worth showing in place of its reason.
            difference: reason
                .is_none()
                .then(|| compare::difference(expected, output, Comparison::default()))
                .flatten(),
            message: reason.unwrap_or_else(|| usual.to_owned()),
            staff_message: wrote(FOR_STAFF).map(Into::into),
            credit,
            ..Failure::default()
        }))
    }

    /// The checker's run, which ended by accepting or rejecting, and what that comes to.
    fn ask(
        &self,
        checker: &Program,
        session: &mut Session,
        question: Question<'_>,
        expected: &[u8],
        output: &[u8],
    ) -> Result<(Execution, CheckerScore), Fault> {
        let broken = |why| Fault(format!("the checker of {} {why}", self.problem.id));
        let build = || self.compile_tool(checker.clone())?.map_err(broken);
        let checker = self.built.get_or_init(build).as_ref().map_err(Fault::clone)?;
        let own_args = self.problem.checker.iter().flat_map(|tool| &tool.args);
        let own_args = own_args.chain(&question.checking.args).cloned();
        let args: Vec<String> =
            ["test.in", "test.ans", "./"].map(String::from).into_iter().chain(own_args).collect();
        let (input, mut data) = (question.input, question.data.clone());
        // A data file must not pass for one that the checker wrote.
        data.retain(|name, _| !FEEDBACK.contains(&name.as_str()));
        let files = &[("test.in", input), ("test.ans", expected)];
        let is_scored = self.problem.partial_credit && question.checking.full_score != Some(0.0);
        let exchange = Exchange {
            stdin: output,
            data: &data,
            files,
            collect: if is_scored { &FEEDBACK } else { &[FOR_STUDENT, FOR_STAFF] },
            ..Exchange::default()
        };
        let limits = tool_limits(self.problem.limits);
        let key = Digest::builder(if is_scored { "score" } else { "check" });
        let key = with_data(key.value(&args).field(input).field(expected).field(output), &data);
        let has_ruled = |run: &Execution| [ACCEPTED, REJECTED].contains(&run.ending);
        let score = |run: &Execution| {
            let is_accepted = run.ending == ACCEPTED;
            match (run.files.get(SCORE), question.checking.full_score) {
                (Some(written), Some(full)) => CheckerScore::out_of(full, is_accepted, written),
                _ => CheckerScore::of(is_accepted, written_score(run)),
            }
        };
        let is_sound = |run: &Execution| has_ruled(run) && score(run).is_ok();
        let invocation = Invocation { args: &args, exchange, limits, fresh: false };
        let (ruling, _) = checker.run_cached(session, key.finish(), invocation, is_sound)?;
        // What it wrote may quote a hidden test, and a fault's text reaches students.
        let may_quote = self.problem.cases.iter().all(|case| !case.hidden);
        if has_ruled(&ruling) {
            let score = score(&ruling).map_err(|why| {
                let written = written_score(&ruling).filter(|_| may_quote);
                let quote = written.map(|it| format!(" (it wrote \"{}\")", snippet(it)));
                broken(format!("{why}{}", quote.unwrap_or_default()))
            })?;
            return Ok((ruling, score));
        }
        let how = how_it_ended(ruling.ending, limits);
        let stderr = if may_quote { stderr_shown(&ruling.stderr) } else { String::new() };
        let message = format!(
            "the checker of {} failed; it must exit 42 to accept or 43 to reject. {how}\n{stderr}",
            self.problem.id
        );
        Err(Fault::new(message.trim_end()))
    }
}

fn written_score(ruling: &Execution) -> Option<&[u8]> {
    ruling.files.get(SCORE).or(ruling.files.get(MULTIPLIER)).map(Vec::as_slice)
}
