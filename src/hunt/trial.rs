//! Runs the suspect program on lists of inputs, and finds the first that it fails.

use std::collections::HashSet;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::thread;
use std::time::Instant;

use super::oracle::{Recipe, Ruling};
use super::{Find, Memo, Oracle, Report};
use crate::error::{Error, Result};
use crate::lang::{Owner, Session};
use crate::model::{Digest, Ending, Execution, Failure, Verdict};
use crate::runner::{Attempt, Request, Runnable};

/// Agreeing on an unfair input does no harm, so the validator sees only this many at the start,
/// one in this many afterwards, and every input on which anything goes wrong.
const ALWAYS_VALIDATED: usize = 20;

pub struct Trials<'t, 'a> {
    lanes: Vec<Lane<'a>>,
    bench: Bench<'t, 'a>,
    deadline: Option<Instant>,
    out_of_time: AtomicBool,
    /// The first failure of an instructor's program that did not stop the hunt.
    pub mishap: Option<Error>,
}

/// One thread's JVMs, which last for the whole hunt.
struct Lane<'a> {
    student: Session<'a>,
    instructor: Session<'a>,
}

/// What the threads share.
struct Bench<'t, 'a> {
    oracle: &'t Oracle<'a>,
    suspect: &'t Runnable<'t>,
    outcomes: Memo<Digest, Result<Outcome>>,
    agreements: Memo<Digest, bool>,
}

#[derive(Clone)]
enum Outcome {
    Agreed,
    Refused(String),
    Secret,
    Unconfirmed,
    Failed(Box<Find>),
}

impl<'t, 'a> Trials<'t, 'a> {
    pub fn new(
        oracle: &'t Oracle<'a>,
        suspect: &'t Runnable<'t>,
        threads: usize,
        deadline: Option<Instant>,
    ) -> Self {
        let session = |owner| oracle.engine.toolchains.session(owner);
        let lane =
            |_| Lane { student: session(Owner::Student), instructor: session(Owner::Instructor) };
        Self {
            lanes: (0..threads.max(1)).map(lane).collect(),
            bench: Bench { oracle, suspect, outcomes: Memo::new(), agreements: Memo::new() },
            deadline,
            out_of_time: AtomicBool::new(false),
            mishap: None,
        }
    }

    pub fn instructor(&mut self) -> &mut Session<'a> {
        &mut self.lanes[0].instructor
    }

    pub fn ran_out_of_time(&self) -> bool {
        self.out_of_time.load(Relaxed)
    }

    /// The first of `recipes` that fails. Those before it are counted in `report`.
    pub fn search(
        &mut self,
        recipes: &[Recipe],
        report: &mut Report,
    ) -> Result<Option<(usize, Find)>> {
        let each =
            |bench: &Bench<'_, '_>, lane: &mut Lane<'_>, (index, recipe): &(usize, &Recipe)| {
                let input = bench.oracle.generate(&mut lane.instructor, **recipe)?;
                let is_sampled = *index < ALWAYS_VALIDATED || index % ALWAYS_VALIDATED == 0;
                let outcome = match !is_sampled && bench.agrees_unvalidated(lane, &input) {
                    true => Outcome::Agreed,
                    false => bench.outcome(lane, &input)?,
                };
                Ok((Digest::of(&input), outcome))
            };
        let numbered: Vec<(usize, &Recipe)> = recipes.iter().enumerate().collect();
        let outcomes =
            self.until(&numbered, each, |(_, outcome)| matches!(outcome, Outcome::Failed(_)))?;
        let mut seen = HashSet::new();
        for (index, (input, outcome)) in outcomes.into_iter().enumerate() {
            match outcome {
                Outcome::Failed(find) => return Ok(Some((index, *find))),
                _ if !seen.insert(input) => report.repeated += 1,
                Outcome::Agreed => report.agreed += 1,
                Outcome::Unconfirmed => report.unconfirmed += 1,
                Outcome::Secret => {}
                Outcome::Refused(reason) => {
                    let Recipe { seed, size } = recipes[index];
                    report.refused += 1;
                    report.refusal.get_or_insert(format!("seed {seed}, size {size}: {reason}"));
                }
            }
        }
        Ok(None)
    }

    pub fn generate(&mut self, recipes: &[Recipe]) -> Result<Vec<Arc<[u8]>>> {
        let each = |bench: &Bench<'_, '_>, lane: &mut Lane<'_>, recipe: &Recipe| {
            bench.oracle.generate(&mut lane.instructor, *recipe)
        };
        self.until(recipes, each, |_| false)
    }

    /// For making a find smaller. A changed input may be malformed, so one on which the validator
    /// or the reference breaks down is passed over.
    pub fn first_failure(&mut self, inputs: &[Arc<[u8]>]) -> Result<Option<(usize, Find)>> {
        let each = |bench: &Bench<'_, '_>, lane: &mut Lane<'_>, input: &Arc<[u8]>| match bench
            .outcome(lane, input)
        {
            Err(Error::Fault(fault)) => Err(fault.into()),
            outcome => Ok(outcome),
        };
        let outcomes =
            self.until(inputs, each, |outcome| matches!(outcome, Ok(Outcome::Failed(_))))?;
        for (index, outcome) in outcomes.into_iter().enumerate() {
            match outcome {
                Ok(Outcome::Failed(find)) => return Ok(Some((index, *find))),
                Ok(_) => {}
                Err(error) => self.mishap = self.mishap.take().or(Some(error)),
            }
        }
        Ok(None)
    }

    /// Maps `items` in order, up to the first result that `ends` the list or is an error. Threads
    /// may run past that one, but what they find there is dropped.
    fn until<I: Sync, O: Send>(
        &mut self,
        items: &[I],
        each: impl Fn(&Bench<'_, '_>, &mut Lane<'_>, &I) -> Result<O> + Sync,
        ends: impl Fn(&O) -> bool + Sync,
    ) -> Result<Vec<O>> {
        let Self { lanes, bench, deadline, out_of_time, .. } = self;
        let (next, end) = (AtomicUsize::new(0), AtomicUsize::new(items.len()));
        let work = |lane: &mut Lane<'_>| {
            let mut done = Vec::new();
            while next.load(Relaxed) < end.load(Relaxed) {
                if deadline.is_some_and(|deadline| Instant::now() >= deadline) {
                    out_of_time.store(true, Relaxed);
                    break;
                }
                let index = next.fetch_add(1, Relaxed);
                let Some(item) = items.get(index) else { break };
                let result = each(bench, lane, item);
                if result.as_ref().map_or(true, &ends) {
                    end.fetch_min(index + 1, Relaxed);
                }
                done.push((index, result));
            }
            done
        };
        let mut done: Vec<(usize, Result<O>)> = thread::scope(|scope| {
            let threads: Vec<_> = lanes.iter_mut().map(|lane| scope.spawn(|| work(lane))).collect();
            let join = |thread: thread::ScopedJoinHandle<'_, _>| {
                thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
            };
            threads.into_iter().flat_map(join).collect()
        });
        done.sort_by_key(|(index, _)| *index);
        done.into_iter().take(end.into_inner()).map(|(_, result)| result).collect()
    }
}

impl Bench<'_, '_> {
    /// No input is tried twice.
    fn outcome(&self, lane: &mut Lane<'_>, input: &Arc<[u8]>) -> Result<Outcome> {
        self.outcomes.get(&Digest::of(input), || {
            match self.oracle.rule(&mut lane.instructor, input)? {
                Ruling::Fair(expected) => self.try_on(lane, input, expected),
                Ruling::Refused(reason) => Ok(Outcome::Refused(reason)),
                Ruling::Secret => Ok(Outcome::Secret),
            }
        })
    }

    fn agrees_unvalidated(&self, lane: &mut Lane<'_>, input: &[u8]) -> bool {
        let mut attempt = || -> Result<Verdict> {
            let expected = self.oracle.usual_answer(&mut lane.instructor, input)?;
            let execution = self.suspect.try_once(&mut lane.student, self.request(input))?;
            Ok(self.verdict(lane, input, &expected, &execution)?.0)
        };
        self.agreements.get(&Digest::of(input), || matches!(attempt(), Ok(Verdict::Passed)))
    }

    /// One try, and if that fails, the run that counts: fresh, and fair under load.
    fn try_on(
        &self,
        lane: &mut Lane<'_>,
        input: &Arc<[u8]>,
        expected: Arc<[u8]>,
    ) -> Result<Outcome> {
        let request = self.request(input);
        let execution = self.suspect.try_once(&mut lane.student, request)?;
        let (first, _) = self.verdict(lane, input, &expected, &execution)?;
        if first == Verdict::Passed {
            return Ok(Outcome::Agreed);
        }
        let execution = self.suspect.run(&mut lane.student, Request { fresh: true, ..request })?;
        Ok(match self.verdict(lane, input, &expected, &execution)? {
            (verdict, Some(failure)) => {
                let actual = self.oracle.judge.output(&execution).unwrap_or_default().to_vec();
                let input = Arc::clone(input);
                Outcome::Failed(Box::new(Find { input, expected, actual, verdict, failure }))
            }
            _ if matches!(first, Verdict::TimeLimit | Verdict::GraderFault) => Outcome::Agreed,
            _ => Outcome::Unconfirmed,
        })
    }

    fn request<'r>(&'r self, input: &'r [u8]) -> Request<'r> {
        let problem = self.oracle.problem;
        Request { io: &problem.io, input, limits: problem.limits, fresh: false }
    }

    fn verdict(
        &self,
        lane: &mut Lane<'_>,
        input: &[u8],
        expected: &[u8],
        execution: &Execution,
    ) -> Result<(Verdict, Option<Failure>)> {
        let Oracle { problem, judge, .. } = self.oracle;
        // The reference's own output needs no checker.
        if execution.ending == Ending::Exited(0) && judge.output(execution) == Some(expected) {
            return Ok((Verdict::Passed, None));
        }
        let program = &self.suspect.program;
        let attempt = Attempt { program, execution, input, expected, limits: problem.limits };
        Ok(judge.verdict(&mut lane.instructor, attempt)?)
    }
}
