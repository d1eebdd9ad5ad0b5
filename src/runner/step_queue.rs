//! The steps of one student's problem, which threads take in turn.

use std::sync::{Mutex, PoisonError};

use super::suite::{Suite, one_for_each};
use crate::prelude::*;
use crate::threads::lock;

#[derive(Clone, Copy)]
pub enum StepChoice {
    InOrder,
    Smallest,
    /// So that no long test is left to run by itself at the end.
    Largest,
}

pub struct StepQueue {
    /// The visible ones first.
    steps: Vec<QueuedStep>,
    /// After this many timeouts, the later steps do not count, and so need not run.
    stops_after: Option<usize>,
    states: Mutex<Vec<StepState>>,
}

struct QueuedStep {
    number: usize,
    is_hidden: bool,
    size: usize,
}

#[derive(PartialEq)]
enum StepState {
    Left,
    Running,
    /// Its timeout waits for the other steps.
    Waiting,
    Done(Vec<CaseRecord>),
}

impl StepState {
    fn timeouts(&self) -> usize {
        if let Self::Done(cases) = self { timeouts_in(cases) } else { 0 }
    }
}

fn timeouts_in(cases: &[CaseRecord]) -> usize {
    cases.iter().filter(|case| case.verdict == Verdict::TimeLimit).count()
}

impl Suite<'_> {
    /// Each step's cases as they count under the problem's `stop_after_timeouts`.
    pub fn as_counted(&self, by_step: Vec<Vec<CaseRecord>>) -> Vec<Vec<CaseRecord>> {
        self.stopped_after(self.problem.stop_after_timeouts, by_step)
    }

    /// Which steps count follows from their order, never from which thread came first.
    fn stopped_after(
        &self,
        most: Option<usize>,
        mut by_step: Vec<Vec<CaseRecord>>,
    ) -> Vec<Vec<CaseRecord>> {
        let mut timeouts = 0;
        for step in self.steps_that_are(false).chain(self.steps_that_are(true)) {
            match most.filter(|most| timeouts >= *most) {
                Some(most) => {
                    by_step[step].iter_mut().for_each(|case| *case = not_run(&case.name, most))
                }
                None => timeouts += timeouts_in(&by_step[step]),
            }
        }
        by_step
    }
}

impl StepQueue {
    pub fn new(suite: &Suite<'_>, stops_after: Option<usize>) -> Self {
        let of_kind = |is_hidden| {
            let queued =
                move |number| QueuedStep { number, is_hidden, size: suite.size_of(number) };
            suite.steps_that_are(is_hidden).map(queued)
        };
        let steps = of_kind(false).chain(of_kind(true)).collect_vec();
        let states = Mutex::new(steps.iter().map(|_| StepState::Left).collect());
        Self { steps, stops_after, states }
    }

    pub fn tries_all(&self) -> bool {
        self.stops_after.is_none()
    }

    /// A step's number. A hidden one is taken only once no visible one is left.
    pub fn take(&self, with_hidden: bool, next: StepChoice) -> Option<usize> {
        let mut states = lock(&self.states);
        let first = states.iter().position(|state| *state == StepState::Left)?;
        let is_hidden = self.steps[first].is_hidden;
        if (is_hidden && !with_hidden) || self.has_stopped(&states[..first]) {
            return None;
        }
        let is_like =
            |at: &usize| states[*at] == StepState::Left && self.steps[*at].is_hidden == is_hidden;
        let left = (first..states.len()).filter(is_like);
        let at = match next {
            StepChoice::Smallest if self.tries_all() => {
                left.min_by_key(|at| self.steps[*at].size)?
            }
            StepChoice::Largest if self.tries_all() => {
                left.rev().max_by_key(|at| self.steps[*at].size)?
            }
            _ => first,
        };
        states[at] = StepState::Running;
        Some(self.steps[at].number)
    }

    /// A step with no `cases` waits. Once only such are left, they are queued again, after a call
    /// of `stop_waiting`.
    pub fn finish(
        &self,
        number: usize,
        cases: Option<Vec<CaseRecord>>,
        stop_waiting: impl FnOnce(),
    ) {
        let mut states = lock(&self.states);
        let at = self.steps.iter().position(|step| step.number == number).expect("it was taken");
        states[at] = cases.map_or(StepState::Waiting, StepState::Done);
        if !states.iter().any(|state| matches!(state, StepState::Left | StepState::Running)) {
            stop_waiting();
            let waiting = states.iter_mut().filter(|state| **state == StepState::Waiting);
            waiting.for_each(|state| *state = StepState::Left);
        }
    }

    pub fn into_records(self, suite: &Suite<'_>) -> Vec<CaseRecord> {
        let states = self.states.into_inner().unwrap_or_else(PoisonError::into_inner);
        // Its program was never to be run.
        if states.iter().all(|state| *state == StepState::Left) {
            return Vec::new();
        }
        let in_order =
            self.steps.iter().map(|step| step.number).zip(states).sorted_by_key(|it| it.0);
        let records = in_order.map(|(number, state)| match state {
            StepState::Done(cases) => cases,
            _ => one_for_each(suite.problem.steps[number].cases(), Ok(Vec::new())),
        });
        // These are copies, with no spare room in their texts: a whole class's are held to the end.
        suite.stopped_after(self.stops_after, records.collect()).concat()
    }

    fn has_stopped(&self, earlier: &[StepState]) -> bool {
        self.stops_after
            .is_some_and(|most| earlier.iter().map(StepState::timeouts).sum::<usize>() >= most)
    }
}

fn not_run(name: &str, timeouts: usize) -> CaseRecord {
    let message = format!(
        "Testing stops once a program has run out of time on {}, so this test was not run and earns nothing.",
        count(timeouts, "test")
    );
    CaseRecord::failed(name, Verdict::NotRun, Failure { message, ..Failure::default() })
}
