//! Turns measurements into limits reached. Waiting for a core or a disk costs a program nothing.

use std::time::{Duration, Instant};

use crate::exec::platform::{SEES_SLEEP, Sample, Totals};
use crate::exec::protocol::{Mode, Plan};
use crate::prelude::*;

/// A longer gap between samples means that we were suspended, and the program with us.
const LONGEST_GAP: Duration = Duration::from_millis(250);

const STEADY_AFTER: Duration = Duration::from_millis(100);

/// The rest leaves room for a runtime's start.
const MOSTLY_PERCENT: u32 = 85;

/// Milliseconds of CPU time from now on, or no limit.
#[derive(Debug, Clone, Copy)]
pub struct Allowance(pub Option<u64>);

/// Readings of the clocks.
#[derive(Debug, Clone, Copy, Default)]
struct Clocks {
    cpu: Duration,
    wall: Duration,
    waited: Duration,
    /// The part of `wall` in which it was seen to sleep or compute.
    spent: Duration,
    /// The part in which it neither computed nor waited to.
    slept: Duration,
}

pub struct Meter {
    limits: Limits,
    started: Instant,
    sampled: Instant,
    now: Clocks,
    /// The limits on time, and the readings from which they count.
    allowance: Option<(Limits, Clocks)>,
    peak_kib: u64,
    /// When its memory last leapt.
    cpu_at_growth: Duration,
    activity: Activity,
}

/// Whether a program is asleep. It takes a few samples in a row to change that.
#[derive(Default)]
struct Activity {
    is_asleep: bool,
    samples_against: u32,
}

impl Activity {
    fn note(&mut self, seems_asleep: bool) {
        self.samples_against =
            if seems_asleep == self.is_asleep { 0 } else { self.samples_against + 1 };
        if self.samples_against == 3 {
            *self = Self { is_asleep: seems_asleep, samples_against: 0 };
        }
    }
}

impl Meter {
    pub fn new(plan: &Plan) -> Self {
        Self::starting(plan.command.limits, plan.mode != Mode::Resident, Instant::now())
    }

    fn starting(limits: Limits, runs_once: bool, started: Instant) -> Self {
        let now = Clocks::default();
        let allowance = runs_once.then_some((limits, now));
        Self {
            limits,
            started,
            sampled: started,
            now,
            allowance,
            peak_kib: 0,
            cpu_at_growth: Duration::ZERO,
            activity: Activity::default(),
        }
    }

    pub fn record(
        &mut self,
        sample: &Sample,
        at: Instant,
        renewal: Option<Allowance>,
    ) -> Option<Ending> {
        let gap = (at - self.sampled).min(LONGEST_GAP);
        let waited = if sample.awaits_disk { gap } else { sample.newly_waited };
        self.now.wall += gap;
        let computed = sample.cpu.saturating_sub(self.now.cpu).min(gap);
        let slept =
            if sample.is_runnable { Duration::ZERO } else { gap.saturating_sub(waited + computed) };
        self.now.spent += if sample.is_runnable { computed } else { gap.saturating_sub(waited) };
        self.now.slept += slept;
        self.sampled = at;
        self.now.cpu = self.now.cpu.max(sample.cpu);
        self.now.waited = (self.now.waited + waited).min(self.now.wall);
        if sample.memory_kib > self.peak_kib + self.peak_kib / 8 {
            self.cpu_at_growth = self.now.cpu;
        }
        self.peak_kib = self.peak_kib.max(sample.memory_kib);
        if let Some(Allowance(cpu_ms)) = renewal {
            let renewed = |cpu_ms| (Limits { cpu_ms, wall_ms: None, ..self.limits }, self.now);
            self.allowance = cpu_ms.map(renewed);
        }
        match self.allowance.is_some() && renewal.is_none() {
            true => self.activity.note(SEES_SLEEP && slept > gap / 2),
            false => self.activity = Activity::default(),
        }
        if sample.tasks > self.limits.processes {
            Some(Ending::ProcessLimit)
        } else if self.is_too_much(sample.memory_kib.saturating_sub(sample.stack_kib)) {
            // The stack is left out so that endless recursion can reach its own end, a crash.
            Some(Ending::MemoryLimit)
        } else {
            self.time_limit(sample.is_runnable)
        }
    }

    /// It has been computing for a while in the same memory, and that is far from its limit.
    pub fn is_steady(&self) -> bool {
        self.now.cpu - self.cpu_at_growth > STEADY_AFTER && !self.is_too_much(self.peak_kib * 4)
    }

    pub fn cpu_left(&self) -> Option<Duration> {
        let (limits, from) = self.allowance?;
        Some(Duration::from_millis(limits.cpu_ms).saturating_sub(self.now.cpu - from.cpu))
    }

    /// A resident that waits for its next request is not.
    pub fn is_asleep(&self) -> bool {
        self.activity.is_asleep
    }

    fn time_limit(&self, is_runnable: bool) -> Option<Ending> {
        let (limits, from) = self.allowance?;
        let backstop = Duration::from_millis(limits.wall_limit_ms());
        let wall = self.now.wall - from.wall;
        // Not every system says how long a program has waited for a core.
        let counted = match is_runnable {
            true => self.now.spent - from.spent,
            false => wall.saturating_sub(self.now.waited - from.waited),
        };
        if self.is_out_of_cpu() {
            Some(Ending::CpuLimit)
        } else if counted > backstop {
            let slept = self.now.slept - from.slept;
            let has_slept = SEES_SLEEP && slept >= backstop / 100 * MOSTLY_PERCENT;
            Some(if has_slept { Ending::Asleep } else { Ending::WallLimit })
        } else if wall > backstop.saturating_mul(20).max(Duration::from_secs(60)) {
            Some(Ending::Starved)
        } else {
            None
        }
    }

    pub fn close(&mut self, totals: Totals) -> Usage {
        self.now.cpu = self.now.cpu.max(totals.cpu);
        self.peak_kib = self.peak_kib.max(totals.peak_kib);
        Usage {
            cpu_ms: self.now.cpu.as_millis() as u64,
            wall_ms: self.started.elapsed().as_millis() as u64,
            waited_ms: self.now.waited.as_millis() as u64,
            peak_memory_kib: self.peak_kib,
        }
    }

    /// A limit passed since the last sample counts too, or the verdict would depend on timing.
    pub fn final_limit(&self, exit: Ending) -> Option<Ending> {
        if self.is_out_of_cpu() {
            Some(Ending::CpuLimit)
        } else if matches!(exit, Ending::Exited(_)) && self.is_too_much(self.peak_kib) {
            Some(Ending::MemoryLimit)
        } else {
            None
        }
    }

    fn is_out_of_cpu(&self) -> bool {
        self.allowance.is_some_and(|(limits, from)| {
            self.now.cpu - from.cpu > Duration::from_millis(limits.cpu_ms)
        })
    }

    fn is_too_much(&self, memory_kib: u64) -> bool {
        memory_kib > self.limits.memory_kib()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SLEEPS: Ending = if SEES_SLEEP { Ending::Asleep } else { Ending::WallLimit };

    /// How and after how many seconds a program ends that does the same every tenth of a second.
    fn fate(cpu_ms: u64, waited_ms: u64, is_runnable: bool) -> Option<(Ending, u64)> {
        let newly_waited = Duration::from_millis(waited_ms);
        fate_of(cpu_ms, &Sample { newly_waited, is_runnable, ..Sample::default() })
    }

    fn fate_of(cpu_ms: u64, always: &Sample) -> Option<(Ending, u64)> {
        let start = Instant::now();
        let mut meter = Meter::starting(Limits::default(), true, start);
        (1..2000).find_map(|tick| {
            let sample = Sample { cpu: Duration::from_millis(cpu_ms * tick), ..always.clone() };
            let at = start + Duration::from_millis(100 * tick);
            Some((meter.record(&sample, at, None)?, tick / 10))
        })
    }

    #[test]
    fn a_loop_gets_all_its_cpu_time_however_long_that_takes() {
        assert_eq!(fate(100, 0, true), Some((Ending::CpuLimit, 2)));
        assert_eq!(fate(5, 95, true), Some((Ending::CpuLimit, 40)));
        assert_eq!(fate(5, 0, true), Some((Ending::CpuLimit, 40)));
    }

    #[test]
    fn the_backstop_leaves_out_waits_for_a_core() {
        assert_eq!(fate(0, 0, false), Some((SLEEPS, 5)));
        assert_eq!(fate(0, 50, false), Some((SLEEPS, 10)));
    }

    #[test]
    fn work_between_naps_is_not_sleep() {
        assert_eq!(fate(10, 0, false), Some((SLEEPS, 5)));
        assert_eq!(fate(20, 0, false), Some((Ending::WallLimit, 5)));
    }

    #[test]
    fn a_program_is_asleep_only_while_somebody_waits_for_it() {
        let start = Instant::now();
        let mut meter = Meter::starting(Limits::default(), false, start);
        let renewals = [(5, Allowance(Some(1000))), (10, Allowance(None))];
        let asleep = (1..15).filter(|tick| {
            let renewal = renewals.iter().find(|(at, _)| at == tick).map(|(_, it)| *it);
            meter.record(&Sample::default(), start + Duration::from_millis(100 * tick), renewal);
            meter.is_asleep()
        });
        assert_eq!(asleep.collect_vec(), if SEES_SLEEP { vec![8, 9] } else { Vec::new() });
    }

    #[test]
    fn the_wall_limit_is_the_same_with_spare_cpu_time_and_asleep_or_at_work() {
        for limits in [Limits::default(), Limits::default().with_spare_cpu()] {
            for (ticks_asleep, ending) in [(40, Ending::WallLimit), (100, SLEEPS)] {
                let start = Instant::now();
                let mut meter = Meter::starting(limits, true, start);
                let end = (1..100_u64).find_map(|tick| {
                    let cpu = Duration::from_millis(100 * tick.saturating_sub(ticks_asleep));
                    let sample = Sample { cpu, is_runnable: !cpu.is_zero(), ..Sample::default() };
                    let at = start + Duration::from_millis(100 * tick);
                    Some((meter.record(&sample, at, None)?, tick))
                });
                assert_eq!(end, Some((ending, 51)));
            }
        }
    }

    #[test]
    fn a_program_that_never_gets_a_core_is_starved() {
        assert_eq!(fate(1, 99, true), Some((Ending::Starved, 100)));
    }

    #[test]
    fn a_stalled_disk_is_not_the_programs_timeout() {
        let stalled = Sample { awaits_disk: true, ..Sample::default() };
        assert_eq!(fate_of(0, &stalled), Some((Ending::Starved, 100)));
    }
}
