//! Runs the target program on lists of inputs, and finds the first that it fails.

use std::time::Instant;

use super::oracle::{Recipe, Ruling};
use super::{Find, Oracle, Report};
use crate::lang::Session;
use crate::prelude::*;
use crate::runner::{Attempt, Request, Runnable, Sessions};
use crate::threads::{Memo, map_until};

/// Agreeing on an unfair input does no harm, so the validator sees only this many at the start,
/// one in this many afterwards, and every input on which anything goes wrong.
const ALWAYS_VALIDATED: usize = 20;

pub struct Trials<'t, 'a> {
    lanes: Vec<Sessions>,
    bench: Bench<'t, 'a>,
    deadline: Option<Instant>,
    pub out_of_time: bool,
    /// The first failure of an instructor's program that did not stop the hunt.
    pub mishap: Option<Error>,
}

/// What the threads share.
struct Bench<'t, 'a> {
    oracle: &'t Oracle<'a>,
    target: &'t Runnable<'t>,
    outcomes: Memo<Digest, Result<TrialResult>>,
    agreements: Memo<Digest, bool>,
}

#[derive(Clone)]
enum TrialResult {
    Agreed,
    Refused(String),
    Secret,
    Unconfirmed,
    Failed(Box<Find>),
}

impl<'t, 'a> Trials<'t, 'a> {
    pub fn new(
        oracle: &'t Oracle<'a>,
        target: &'t Runnable<'t>,
        threads: usize,
        deadline: Option<Instant>,
    ) -> Self {
        Self {
            lanes: (0..threads.max(1)).map(|_| Sessions::default()).collect(),
            bench: Bench { oracle, target, outcomes: Memo::new(), agreements: Memo::new() },
            deadline,
            out_of_time: false,
            mishap: None,
        }
    }

    pub fn instructor(&mut self) -> &mut Session {
        &mut self.lanes[0].instructor
    }

    /// The first of `recipes` that fails. Those before it are counted in `report`.
    pub fn search(
        &mut self,
        recipes: &[Recipe],
        report: &mut Report,
    ) -> Result<Option<(usize, Find)>> {
        let each =
            |bench: &Bench<'_, '_>, lane: &mut Sessions, (index, recipe): &(usize, &Recipe)| {
                let input = bench.oracle.generate(&mut lane.instructor, **recipe)?;
                let is_sampled = *index < ALWAYS_VALIDATED || index % ALWAYS_VALIDATED == 0;
                let outcome = match !is_sampled && bench.agrees_unvalidated(lane, &input) {
                    true => TrialResult::Agreed,
                    false => bench.outcome(lane, &input)?,
                };
                Ok((Digest::of(&input), outcome))
            };
        let numbered: Vec<(usize, &Recipe)> = recipes.iter().enumerate().collect();
        let outcomes =
            self.until(&numbered, each, |(_, outcome)| matches!(outcome, TrialResult::Failed(_)))?;
        let mut seen = HashSet::new();
        for (index, (input, outcome)) in outcomes.into_iter().enumerate() {
            match outcome {
                TrialResult::Failed(find) => return Ok(Some((index, *find))),
                _ if !seen.insert(input) => report.repeated += 1,
                TrialResult::Agreed => report.agreed += 1,
                TrialResult::Unconfirmed => report.unconfirmed += 1,
                TrialResult::Secret => {}
                TrialResult::Refused(reason) => {
                    let Recipe { seed, size } = recipes[index];
                    report.refused += 1;
                    report.refusal.get_or_insert(format!("seed {seed}, size {size}: {reason}"));
                }
            }
        }
        Ok(None)
    }

    pub fn generate(&mut self, recipes: &[Recipe]) -> Result<Vec<Arc<[u8]>>> {
        let each = |bench: &Bench<'_, '_>, lane: &mut Sessions, recipe: &Recipe| {
            bench.oracle.generate(&mut lane.instructor, *recipe)
        };
        self.until(recipes, each, |_| false)
    }

    /// For making a find smaller. A changed input may be malformed, so one on which the validator
    /// or the reference breaks down is passed over.
    pub fn first_failure(&mut self, inputs: &[Arc<[u8]>]) -> Result<Option<(usize, Find)>> {
        let each = |bench: &Bench<'_, '_>, lane: &mut Sessions, input: &Arc<[u8]>| match bench
            .outcome(lane, input)
        {
            Err(Error::Fault(fault)) => Err(fault.into()),
            outcome => Ok(outcome),
        };
        let outcomes =
            self.until(inputs, each, |outcome| matches!(outcome, Ok(TrialResult::Failed(_))))?;
        for (index, outcome) in outcomes.into_iter().enumerate() {
            match outcome {
                Ok(TrialResult::Failed(find)) => return Ok(Some((index, *find))),
                Ok(_) => {}
                Err(error) => self.mishap = self.mishap.take().or(Some(error)),
            }
        }
        Ok(None)
    }

    /// Maps `items` in order, up to the first result that `ends` the list or is an error, or until
    /// time runs out.
    fn until<I: Sync, O: Send>(
        &mut self,
        items: &[I],
        each: impl Fn(&Bench<'_, '_>, &mut Sessions, &I) -> Result<O> + Sync,
        ends: impl Fn(&O) -> bool + Sync,
    ) -> Result<Vec<O>> {
        let Self { lanes, bench, deadline, .. } = self;
        let is_in_time = || deadline.is_none_or(|deadline| Instant::now() < deadline);
        let results = map_until(
            items,
            lanes.iter_mut(),
            |lane, item| is_in_time().then(|| each(bench, lane, item)),
            |result| !matches!(result, Some(Ok(output)) if !ends(output)),
        );
        self.out_of_time |= matches!(results.last(), Some(None));
        results.into_iter().flatten().collect()
    }
}

impl Bench<'_, '_> {
    /// No input is tried twice.
    fn outcome(&self, lane: &mut Sessions, input: &Arc<[u8]>) -> Result<TrialResult> {
        self.outcomes.get(&Digest::of(input), || {
            match self.oracle.rule(&mut lane.instructor, input)? {
                Ruling::Fair(expected) => self.try_on(lane, input, expected),
                Ruling::Refused(reason) => Ok(TrialResult::Refused(reason)),
                Ruling::Secret => Ok(TrialResult::Secret),
            }
        })
    }

    fn agrees_unvalidated(&self, lane: &mut Sessions, input: &[u8]) -> bool {
        let mut attempt = || -> Result<Verdict> {
            let expected = self.oracle.usual_answer(&mut lane.instructor, input)?;
            let execution = self.target.try_once(&mut lane.student, self.request(input))?;
            Ok(self.verdict(lane, input, &expected, &execution)?.0)
        };
        self.agreements.get(&Digest::of(input), || matches!(attempt(), Ok(Verdict::Passed)))
    }

    /// One try, and if that fails, the run that counts: fresh, and fair under load.
    fn try_on(
        &self,
        lane: &mut Sessions,
        input: &Arc<[u8]>,
        expected: Arc<[u8]>,
    ) -> Result<TrialResult> {
        let request = self.request(input);
        let execution = self.target.try_once(&mut lane.student, request)?;
        let (first, _) = self.verdict(lane, input, &expected, &execution)?;
        if first == Verdict::Passed {
            return Ok(TrialResult::Agreed);
        }
        let execution = self.target.run(&mut lane.student, Request { fresh: true, ..request })?;
        Ok(match self.verdict(lane, input, &expected, &execution)? {
            (verdict, Some(failure)) => {
                let actual = self.oracle.judge.output(&execution).unwrap_or_default().to_vec();
                let input = Arc::clone(input);
                TrialResult::Failed(Box::new(Find { input, expected, actual, verdict, failure }))
            }
            _ if matches!(first, Verdict::TimeLimit | Verdict::GraderFault) => TrialResult::Agreed,
            _ => TrialResult::Unconfirmed,
        })
    }

    fn request<'r>(&'r self, input: &'r [u8]) -> Request<'r> {
        let problem = self.oracle.problem;
        Request {
            io: &problem.io,
            input,
            data: &self.oracle.judge.data,
            limits: problem.limits,
            fresh: false,
        }
    }

    fn verdict(
        &self,
        lane: &mut Sessions,
        input: &[u8],
        expected: &[u8],
        execution: &Execution,
    ) -> Result<(Verdict, Option<Failure>)> {
        let Oracle { problem, judge, .. } = self.oracle;
        // The reference's own output needs no checker.
        if execution.ending == Ending::Exited(0) && judge.output(execution) == Some(expected) {
            return Ok((Verdict::Passed, None));
        }
        let program = &self.target.program;
        let expected = &Expected::only(expected);
        let attempt = Attempt {
            program,
            execution,
            question: self.oracle.question(input),
            expected,
            limits: problem.limits,
        };
        Ok(judge.verdict(&mut lane.instructor, attempt)?)
    }
}
