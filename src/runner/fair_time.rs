//! Decides when one program's timeouts count. Load can inflate CPU time, so only a run with the
//! machine to itself shows that a program is slow. The rest is there to spend no time twice.

use std::sync::Mutex;
use std::sync::atomic::Ordering::Relaxed;

use super::Engine;
use super::trimming::trim_streams;
use crate::exec::{self, Sleepers};
use crate::prelude::*;
use crate::threads::lock;

const KILLED: Ending = Ending::Signalled(9);

/// What a test's run gives in place of a timeout that must wait. Run it again after
/// [`FairTime::allow_waiting`] has been turned off.
pub fn undecided_yet() -> Fault {
    Fault::new("a timeout was never confirmed")
}

#[derive(Default)]
pub struct FairTime(Mutex<TimeHistory>);

#[derive(Default)]
struct TimeHistory {
    /// Some run has used up its time, and not by sleeping.
    has_overrun: bool,
    has_timed_out_alone: bool,
    /// Some test has ended in time.
    has_finished: bool,
    has_had_a_turn_alone: bool,
    allows_waiting: bool,
    /// By test.
    waiting: HashMap<Digest, BusyRun>,
}

/// A run beside others.
struct BusyRun {
    execution: Execution,
    /// It was given a quarter more CPU time.
    was_spared: bool,
}

impl TimeHistory {
    fn seems_stuck(&self) -> bool {
        self.has_overrun && !self.has_finished
    }

    fn counts(&self, run: &BusyRun, limits: Limits) -> bool {
        match run.execution.ending {
            // A machine short of memory kills the program first.
            Ending::Starved | KILLED => false,
            Ending::Asleep => true,
            // That is by the wall clock, and nothing was spared.
            Ending::OwnTimeout => false,
            Ending::CpuLimit | Ending::WallLimit => {
                let ends_no_test = !self.has_finished && !self.allows_waiting;
                self.has_timed_out_alone && (run.was_spared || ends_no_test)
            }
            _ => run.execution.usage.cpu_ms <= limits.cpu_ms,
        }
    }
}

impl FairTime {
    /// While this is on, more tests are to come, and a timeout may wait for what they show.
    pub fn allow_waiting(&self, allows: bool) {
        lock(&self.0).allows_waiting = allows;
    }

    pub fn has_overrun(&self) -> bool {
        lock(&self.0).has_overrun
    }

    /// It has used up its time, and has not ended a test yet.
    pub fn seems_stuck(&self) -> bool {
        lock(&self.0).seems_stuck()
    }

    /// How a test ended, whether it was run or came from the cache.
    pub fn note(&self, ending: Ending) {
        lock(&self.0).has_finished |= !is_out_of_time(ending);
    }

    /// `run` takes the limits, and whether it must use a new process.
    pub fn run(
        &self,
        engine: &Engine,
        test: Option<Digest>,
        limits: Limits,
        mut run: impl FnMut(Limits, bool) -> Result<Execution, Fault>,
    ) -> Result<Execution, Fault> {
        let earlier = test.and_then(|test| lock(&self.0).waiting.remove(&test));
        let mut first = match earlier {
            Some(first) => first,
            // Its next test can show what a repeat of the last would.
            None if self.claims_a_turn_alone() => return self.run_alone(engine, limits, None, run),
            None => self.run_beside_others(engine, limits, test.is_some(), &mut run)?,
        };
        let mut history = lock(&self.0);
        if history.counts(&first, limits) {
            return Ok(first.execution);
        }
        if let Some(test) = test.filter(|_| history.allows_waiting && history.seems_stuck())
            && is_timeout(first.execution.ending)
        {
            trim_streams(&mut first.execution, false);
            history.waiting.insert(test, first);
            return Err(undecided_yet());
        }
        let needs_no_turn_alone = history.has_timed_out_alone && !first.was_spared;
        drop(history);
        if needs_no_turn_alone {
            first = self.run_beside_others(engine, limits, false, &mut run)?;
        }
        if lock(&self.0).counts(&first, limits) {
            return Ok(first.execution);
        }
        self.run_alone(engine, limits, Some(first), run)
    }

    fn claims_a_turn_alone(&self) -> bool {
        let mut history = lock(&self.0);
        history.allows_waiting
            && history.seems_stuck()
            && !std::mem::replace(&mut history.has_had_a_turn_alone, true)
    }

    fn run_beside_others(
        &self,
        engine: &Engine,
        limits: Limits,
        can_wait: bool,
        run: &mut impl FnMut(Limits, bool) -> Result<Execution, Fault>,
    ) -> Result<BusyRun, Fault> {
        let attempt = || {
            let history = lock(&self.0);
            let was_spared = history.has_finished || !(can_wait && history.allows_waiting);
            drop(history);
            let execution = run(if was_spared { limits.with_spare_cpu() } else { limits }, false)?;
            lock(&self.0).has_overrun |= is_timeout(execution.ending);
            Ok(BusyRun { execution, was_spared })
        };
        // A timeout has rules of its own.
        let is_over = |run: &BusyRun| is_out_of_time(run.execution.ending);
        engine.cores.uncrowded(attempt, |run| run.as_ref().is_ok_and(is_over))
    }

    fn run_alone(
        &self,
        engine: &Engine,
        limits: Limits,
        first: Option<BusyRun>,
        mut run: impl FnMut(Limits, bool) -> Result<Execution, Fault>,
    ) -> Result<Execution, Fault> {
        let is_short_of_memory = first.as_ref().is_some_and(|it| it.execution.ending == KILLED);
        let mut sleepers = if is_short_of_memory { Sleepers::Awaited } else { Sleepers::Ignored };
        loop {
            let decided = engine.cores.alone(sleepers, |was_disturbed| {
                // Another thread may have confirmed a timeout while this one waited.
                if let Some(first) = first.as_ref().filter(|it| lock(&self.0).counts(it, limits)) {
                    return Some(Ok(first.execution.clone()));
                }
                engine.stats.rerun_alone.fetch_add(1, Relaxed);
                let result = taken_as_final(limits, || run(limits, true));
                let ending = result.as_ref().ok().map(|it| it.ending);
                if !matches!(ending, Some(Ending::Exited(_))) && was_disturbed() {
                    return None;
                }
                lock(&self.0).has_timed_out_alone |= ending.is_some_and(is_timeout);
                Some(result)
            });
            match decided {
                Some(result) => return result,
                None => sleepers = Sleepers::Awaited,
            }
        }
    }
}

/// Whatever still looks like the machine's doing is our fault.
fn taken_as_final(
    limits: Limits,
    run: impl FnOnce() -> Result<Execution, Fault>,
) -> Result<Execution, Fault> {
    let kills = exec::memory_kills();
    let mut execution = run()?;
    match execution.ending {
        Ending::Starved => {
            return Err(Fault::new(
                "the machine is too busy to give the program its time; grade again when it is quieter",
            ));
        }
        // The signal is the program's own doing only if the kernel killed nothing meanwhile.
        KILLED if kills.is_none() || kills != exec::memory_kills() => {
            return Err(Fault::new(
                "the machine killed the program twice, probably for want of memory; free some and grade again",
            ));
        }
        Ending::Exited(_) | Ending::Signalled(_) if execution.usage.cpu_ms > limits.cpu_ms => {
            execution.ending = Ending::CpuLimit;
        }
        _ => {}
    }
    Ok(execution)
}

fn is_out_of_time(ending: Ending) -> bool {
    is_timeout(ending) || ending == Ending::Asleep
}

/// Of the kind that load could explain.
fn is_timeout(ending: Ending) -> bool {
    matches!(ending, Ending::CpuLimit | Ending::WallLimit)
}
