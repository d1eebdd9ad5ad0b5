//! Runs one problem's tests on edited copies of a submission.

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use crate::intake::Sought;
use crate::prelude::*;
use crate::runner::{Builds, Suite, TestSessions};
use crate::threads::map_until;

/// A copy may take this many times as long as the program did on a test, and this much more.
const SLOWER_BY: u64 = 4;
const SPARE_CPU_MS: u64 = 200;

pub struct Workbench<'a, 's> {
    pub suite: &'a Suite<'s>,
    /// What every problem in the assignment looks for.
    pub mains: &'a [Sought],
    pub threads: usize,
}

impl<'s> Workbench<'_, 's> {
    pub fn build(&self, submission: &Submission) -> Builds<'s> {
        Builds::of(self.suite, submission, self.mains)
    }

    /// Every step's cases, under the real limits. A fault of ours is an error.
    pub fn run_all(&self, builds: &Builds<'_>, fresh: bool) -> Result<Vec<Vec<CaseRecord>>, Fault> {
        let steps = (0..self.suite.problem.steps.len()).collect_vec();
        let run = |sessions: &mut TestSessions, &step: &usize| {
            self.suite.run(step, builds.get(self.suite.kind_of(step)), sessions, fresh)
        };
        let sessions = (0..self.threads).map(|_| TestSessions::default());
        let results = map_until(&steps, sessions, run, |_| false);
        self.suite.as_counted(results).into_iter().map(without_faults).collect()
    }
}

/// Why it cannot run, if it cannot. A fault of ours is an error, since it says nothing of the code.
pub fn stop_of<'b>(builds: &'b Builds<'_>) -> Result<Option<&'b (Status, Explanation)>, Fault> {
    match &builds.stopped {
        Some((Status::GraderFault, why)) => Err(Fault::new(why.to_string())),
        stopped => Ok(stopped.as_ref()),
    }
}

fn without_faults(cases: Vec<CaseRecord>) -> Result<Vec<CaseRecord>, Fault> {
    let fault = cases.iter().find(|case| case.verdict == Verdict::GraderFault);
    match fault.and_then(|case| case.failure.as_ref()) {
        Some(failure) => Err(Fault::new(failure.message.clone())),
        None => Ok(cases),
    }
}

/// Tells quickly whether a copy does better than the program. Nothing that it says is final.
pub struct Screening<'a, 's> {
    bench: &'a Workbench<'a, 's>,
    /// By step; empty if the program does not compile.
    before: &'a [Vec<CaseRecord>],
    /// The steps that it failed, the simplest first.
    failed: Vec<usize>,
    /// Those that it passed, each with how many copies it has caught.
    kept: Vec<(usize, AtomicUsize)>,
}

impl<'a, 's> Screening<'a, 's> {
    pub fn new(bench: &'a Workbench<'a, 's>, before: &'a [Vec<CaseRecord>]) -> Self {
        let steps = &bench.suite.problem.steps;
        let is_kept =
            |&step: &usize| before.get(step).is_some_and(|it| count_passed(it) == it.len());
        let sizes: HashMap<&str, usize> =
            bench.suite.output_tests().map(|it| (&*it.test.name, it.given.input.len())).collect();
        let in_order = (0..steps.len()).sorted_by_key(|&step| {
            let size = steps[step].cases().first().and_then(|name| sizes.get(&**name));
            (before.get(step).is_some_and(|cases| cases.iter().any(has_timed_out)), size)
        });
        let (kept, failed): (Vec<usize>, Vec<usize>) = in_order.partition(is_kept);
        let kept = kept.into_iter().map(|step| (step, AtomicUsize::new(0))).collect();
        Self { bench, before, failed, kept }
    }

    /// How many tests it passes, if that is a gain: it must mend the simplest failure and at least
    /// half of them all, and break nothing. Where the program does not compile, compiling is one.
    pub fn try_copy(
        &self,
        copy: &Submission,
        sessions: &mut TestSessions,
    ) -> Result<Option<usize>, Fault> {
        let suite = self.bench.suite;
        let mut builds = Builds::for_a_trial(suite, copy, self.bench.mains);
        if stop_of(&builds)?.is_some() {
            return Ok(None);
        }
        let mut run = |step: usize, is_hurried: bool| {
            builds.hurry(if is_hurried { self.patience(step) } else { u64::MAX });
            let cases = suite.run(step, builds.get(suite.kind_of(step)), sessions, false);
            without_faults(cases).map(|cases| count_passed(&cases))
        };
        if self.before.is_empty() {
            return self.failed.iter().map(|&step| run(step, false).map(Some)).sum();
        }
        let had = |step: usize| count_passed(&self.before[step]);
        let Some((&simplest, others)) = self.failed.split_first() else { return Ok(None) };
        let mut total = run(simplest, true)?;
        if total <= had(simplest) {
            return Ok(None);
        }
        let sharpest = self.kept.iter().sorted_by_cached_key(|it| usize::MAX - it.1.load(Relaxed));
        for (step, caught) in sharpest {
            if run(*step, true)? < had(*step) {
                caught.fetch_add(1, Relaxed);
                return Ok(None);
            }
            total += had(*step);
        }
        let mut unmended = 0;
        for &step in others {
            let now = run(step, false)?;
            unmended += usize::from(now == had(step));
            if now < had(step) || unmended * 2 > self.failed.len() {
                return Ok(None);
            }
            total += now;
        }
        Ok(Some(total))
    }

    /// In milliseconds of CPU time.
    fn patience(&self, step: usize) -> u64 {
        let cases = &self.before[step];
        let usual = match cases.iter().any(has_timed_out) {
            true => {
                self.bench.suite.problem.steps[step].limits().cpu_ms / (2 * SLOWER_BY * SLOWER_BY)
            }
            false => cases.iter().map(|case| case.cpu_ms).max().unwrap_or_default(),
        };
        usual * SLOWER_BY + SPARE_CPU_MS
    }
}

fn has_timed_out(case: &CaseRecord) -> bool {
    matches!(
        case.verdict,
        Verdict::TimeLimit | Verdict::MemoryLimit | Verdict::OutputLimit | Verdict::NotRun
    )
}
