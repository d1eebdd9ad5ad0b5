//! When a quick build may stand for the usual one, and when making one is worth it.

use std::sync::Mutex;

use crate::prelude::*;
use crate::threads::lock;

/// A problem with a larger input would need the usual build for nearly every program.
pub const LIGHT_INPUT_BYTES: usize = 256 << 10;

/// With the stack, whose frames are of other sizes in the usual build.
const LIGHT_MEMORY_KIB: u64 = 32 << 10;

/// What any process takes, however it was built.
const START_CPU_MS: u64 = 3;

/// One program's runs by its quick build. Once one is not light, none is tried again.
pub struct QuickRuns {
    cpu_ms_left: Mutex<Option<u64>>,
    outlook: Arc<QuickOutlook>,
}

impl QuickRuns {
    pub fn new(worth_cpu_ms: u64, outlook: &Arc<QuickOutlook>) -> Self {
        Self { cpu_ms_left: Mutex::new(Some(worth_cpu_ms)), outlook: Arc::clone(outlook) }
    }

    /// What `run` gives under tighter limits, if it exits far from all of them.
    pub fn settle(
        &self,
        limits: Limits,
        run: impl FnOnce(Limits) -> Result<Execution, Fault>,
    ) -> Option<Execution> {
        let cpu_ms = ((*lock(&self.cpu_ms_left))? + START_CPU_MS).min(limits.cpu_ms / 2);
        let execution = run(Limits { cpu_ms, wall_ms: None, ..limits }).ok().filter(|run| {
            matches!(run.ending, Ending::Exited(_))
                && run.usage.cpu_ms <= cpu_ms
                && run.usage.peak_memory_kib <= LIGHT_MEMORY_KIB.min(limits.memory_kib() / 4)
        });
        let mut left = lock(&self.cpu_ms_left);
        let spent = execution.as_ref().map(|it| it.usage.cpu_ms.saturating_sub(START_CPU_MS));
        let was_in_use = left.is_some();
        *left = left.zip(spent).and_then(|(left, spent)| left.checked_sub(spent));
        if was_in_use && left.is_none() {
            self.outlook.note_miss();
        }
        execution
    }
}

/// How quick builds have done on one problem. It only saves time: either build gives the same result.
#[derive(Default)]
pub struct QuickOutlook(Mutex<QuickTally>);

#[derive(Default)]
struct QuickTally {
    programs: u32,
    tried: u32,
    missed: u32,
}

impl QuickOutlook {
    /// So it is while half have been enough, and ever more seldom otherwise.
    pub fn is_worth_a_try(&self) -> bool {
        let mut tally = lock(&self.0);
        tally.programs += 1;
        let is_worth = 2 * tally.missed <= tally.tried + tally.programs.div_ceil(2).ilog(4);
        tally.tried += u32::from(is_worth);
        is_worth
    }

    fn note_miss(&self) {
        lock(&self.0).missed += 1;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn tries_in_a_class_of_200(misses: impl Fn(usize) -> bool) -> usize {
        let outlook = QuickOutlook::default();
        let tried = (0..200).filter(|_| outlook.is_worth_a_try());
        tried.filter(|student| misses(*student)).for_each(|_| outlook.note_miss());
        lock(&outlook.0).tried as usize
    }

    #[test]
    fn a_slow_class_is_seldom_tried_and_a_slow_student_costs_the_others_little() {
        assert_eq!(tries_in_a_class_of_200(|_| true), 4);
        assert_eq!(tries_in_a_class_of_200(|student| student % 5 == 0), 195);
    }
}
