//! Chooses, run by run, between a reused JVM and a fresh one.

use std::sync::Mutex;

use super::warm::{self, WarmJvm};
use super::{Application, fresh};
use crate::lang::toolchain::{Executable, Invocation, Session};
use crate::prelude::*;
use crate::threads::lock;

/// Beside reading this much, a JVM's start-up is a small cost.
const LARGE_INPUT_BYTES: usize = 2 << 20;

/// About what a fresh JVM spends that a warm one would not.
const START_UP_MS: u64 = 250;

impl Executable for Application {
    fn cold_start_cpu_ms(&self) -> u64 {
        warm::ROOMY_CPU_MS
    }

    fn run(&self, session: &mut Session, invocation: Invocation<'_>) -> Result<Execution, Fault> {
        let mut execution = match self.run_warm(session, invocation) {
            Some(execution) => execution,
            None => {
                let execution = fresh::run(&self.java, self, invocation)?;
                self.history.note_fresh(&execution);
                self.java.heavy_inputs.note_fresh(invocation, &execution);
                execution
            }
        };
        execution.stderr = self.names.restore(&execution.stderr);
        Ok(execution)
    }
}

impl Application {
    fn run_warm(&self, session: &mut Session, invocation: Invocation<'_>) -> Option<Execution> {
        let (java, limits) = (&*self.java, invocation.limits);
        let budget_ms = warm::budget_ms(&limits)?;
        if java.always_fresh || invocation.fresh || java.heavy_inputs.include(invocation) {
            return None;
        }
        let program = self.reusable()?;
        if !self.history.is_worth_trying() {
            return None;
        }
        let kept = session.kept::<Option<WarmJvm>>();
        let suitable = kept.take().filter(|jvm| jvm.suits(&limits));
        let execution =
            suitable.or_else(|| java.warm_jvms.take(java, &limits)).and_then(|mut jvm| {
                let reply = jvm.run(java, program, &self.main_class, invocation, budget_ms).ok()?;
                *kept = Some(jvm);
                reply.filter(fresh::is_as_it_seems)
            });
        self.history.note_warm(execution.is_some());
        java.count(|counters| counters.warm_runs += u64::from(execution.is_some()));
        execution
    }
}

/// How a program's latest runs went. It only saves time: either JVM gives the same result.
#[derive(Default)]
pub struct History(Mutex<Latest>);

#[derive(Default)]
struct Latest {
    fresh_ending: Option<Ending>,
    /// Warm runs in a row that settled nothing.
    misses: u32,
    /// Runs to go before the next warm one.
    pause: u32,
}

impl History {
    fn is_worth_trying(&self) -> bool {
        let mut latest = lock(&self.0);
        let is_paused = latest.pause > 0;
        latest.pause = latest.pause.saturating_sub(1);
        !is_paused && latest.fresh_ending.is_none_or(|it| matches!(it, Ending::Exited(_)))
    }

    fn note_warm(&self, settled: bool) {
        let mut latest = lock(&self.0);
        latest.misses = if settled { 0 } else { latest.misses + 1 };
        latest.pause = [0, 0, 2, 8, 32][latest.misses.min(4) as usize];
    }

    fn note_fresh(&self, execution: &Execution) {
        lock(&self.0).fresh_ending = Some(execution.ending);
    }

    pub fn ran_out_of_time(&self) -> bool {
        lock(&self.0).fresh_ending == Some(Ending::CpuLimit)
    }
}

/// The inputs on which the last program to finish did more than a warm run may. The next will
/// probably do as much, and should not do part of it twice. This too only saves time.
#[derive(Default)]
pub struct HeavyInputs(Mutex<HashSet<Digest>>);

impl HeavyInputs {
    fn include(&self, invocation: Invocation<'_>) -> bool {
        if invocation.exchange.stdin.len() > LARGE_INPUT_BYTES {
            return true;
        }
        let key = Self::key(invocation);
        lock(&self.0).contains(&key)
    }

    fn note_fresh(&self, invocation: Invocation<'_>, execution: &Execution) {
        if !matches!(execution.ending, Ending::Exited(_)) {
            return;
        }
        let key = Self::key(invocation);
        let light_ms = warm::budget_ms(&invocation.limits).unwrap_or(0) + START_UP_MS;
        if execution.usage.cpu_ms > light_ms {
            lock(&self.0).insert(key);
        } else {
            lock(&self.0).remove(&key);
        }
    }

    fn key(invocation: Invocation<'_>) -> Digest {
        let Invocation { args, exchange, limits, .. } = invocation;
        let hash = Digest::builder("input").field(exchange.stdin);
        let hash = hash.value(&(args, limits, exchange.echo));
        exchange.data.values().fold(hash, |hash, file| hash.field(file.digest)).finish()
    }
}
