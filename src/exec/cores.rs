//! Who may use the machine: a program for each core, or one alone. A sleeping program holds none.
//!
//! Sleepers that wake may be more than the cores, which a program that reads a clock could notice.
//! So every run that this overlapped is repeated, and for a while no core is lent.

use std::sync::{Condvar, Mutex, PoisonError};
use std::time::{Duration, Instant};

use crate::threads::lock;

/// It doubles each time.
const FIRST_PAUSE: Duration = Duration::from_secs(10);

pub struct Cores {
    count: usize,
    load: Mutex<CoreLoad>,
    changed: Condvar,
}

#[derive(Default)]
struct CoreLoad {
    running: usize,
    /// Of those that are running.
    asleep: usize,
    wakings: u64,
    /// Those that left more programs at work than there are cores.
    crowdings: u64,
    /// When the last pause in lending began, and its length.
    pause: Option<(Instant, Duration)>,
    waiting_to_be_alone: usize,
    has_one_alone: bool,
}

impl CoreLoad {
    fn at_work(&self) -> usize {
        self.running.saturating_sub(self.lent())
    }

    fn lent(&self) -> usize {
        if self.is_paused() { 0 } else { self.asleep }
    }

    fn is_paused(&self) -> bool {
        self.pause.is_some_and(|(start, length)| start.elapsed() < length)
    }
}

/// What a program that is to run alone does about those that sleep.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Sleepers {
    Ignored,
    Awaited,
}

/// Undoes a change to the load when it is dropped.
pub struct CoreClaim<'a> {
    cores: &'a Cores,
    undo: fn(&mut CoreLoad),
}

impl Cores {
    pub fn new(count: usize) -> Self {
        Self { count, load: Mutex::default(), changed: Condvar::new() }
    }

    pub fn lent(&self) -> usize {
        lock(&self.load).lent()
    }

    /// As [`Cores::beside_others`], until it has run uncrowded or `stands_anyway`.
    pub fn uncrowded<T>(
        &self,
        mut work: impl FnMut() -> T,
        stands_anyway: impl Fn(&T) -> bool,
    ) -> T {
        let crowdings = || lock(&self.load).crowdings;
        loop {
            let (before, result, after) = self.beside_others(|| (crowdings(), work(), crowdings()));
            if before == after || stands_anyway(&result) {
                return result;
            }
        }
    }

    /// Runs `work` once a core is free. Never nest it, or it could wait for itself.
    pub fn beside_others<T>(&self, work: impl FnOnce() -> T) -> T {
        let is_free = |load: &CoreLoad| {
            !load.has_one_alone && load.waiting_to_be_alone == 0 && load.at_work() < self.count
        };
        self.change_when(is_free, |load| load.running += 1);
        let _claim = CoreClaim { cores: self, undo: |load| load.running -= 1 };
        work()
    }

    /// Runs `work` once everything else has paused. It can ask whether a sleeper has woken since.
    pub fn alone<T>(&self, sleepers: Sleepers, work: impl FnOnce(&dyn Fn() -> bool) -> T) -> T {
        lock(&self.load).waiting_to_be_alone += 1;
        let is_quiet = |load: &CoreLoad| {
            let others = if sleepers == Sleepers::Awaited { load.running } else { load.at_work() };
            !load.has_one_alone && others == 0
        };
        let (others, wakings) = self.change_when(is_quiet, |load| {
            load.waiting_to_be_alone -= 1;
            load.has_one_alone = true;
            load.running += 1;
            (load.running - 1, load.wakings)
        });
        let undo = |load: &mut CoreLoad| {
            load.has_one_alone = false;
            load.running -= 1;
        };
        let _claim = CoreClaim { cores: self, undo };
        work(&|| others > 0 && lock(&self.load).wakings != wakings)
    }

    /// A sleeping program's core. It takes that back without waiting.
    pub(super) fn lend(&self) -> CoreClaim<'_> {
        lock(&self.load).asleep += 1;
        self.changed.notify_all();
        CoreClaim { cores: self, undo: |load| load.asleep -= 1 }
    }

    fn change_when<T>(
        &self,
        is_ready: impl Fn(&CoreLoad) -> bool,
        change: impl FnOnce(&mut CoreLoad) -> T,
    ) -> T {
        let load = self.changed.wait_while(lock(&self.load), |load| !is_ready(load));
        change(&mut load.unwrap_or_else(PoisonError::into_inner))
    }
}

impl CoreClaim<'_> {
    /// The program goes back to work, where one that is only dropped has ended.
    pub(super) fn wake(self) {
        let mut load = lock(&self.cores.load);
        load.wakings += 1;
        if load.running.saturating_sub(load.asleep - 1) > self.cores.count {
            load.crowdings += 1;
            if !load.is_paused() {
                let length = load.pause.map_or(FIRST_PAUSE, |(_, last)| last.saturating_mul(2));
                load.pause = Some((Instant::now(), length));
            }
        }
    }
}

impl Drop for CoreClaim<'_> {
    fn drop(&mut self) {
        (self.undo)(&mut lock(&self.cores.load));
        self.cores.changed.notify_all();
    }
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
    use std::thread;

    use super::*;

    #[test]
    fn no_more_work_than_cores_and_nobody_beside_one_that_is_alone() {
        let (cores, at_work) = (Cores::new(3), AtomicUsize::new(0));
        let work = |most: usize| {
            assert!(at_work.fetch_add(1, SeqCst) < most);
            thread::yield_now();
            assert!(at_work.fetch_sub(1, SeqCst) <= most);
        };
        let turn = |number: usize| match number % 7 {
            0 => cores.alone(Sleepers::Ignored, |_| work(1)),
            _ => cores.beside_others(|| work(3)),
        };
        thread::scope(|scope| (0..8).for_each(|_| drop(scope.spawn(|| (0..200).for_each(turn)))));
    }

    #[test]
    fn a_sleeper_holds_no_core_and_is_noticed_if_it_wakes_but_not_if_it_ends() {
        let cores = Cores::new(2);
        let disturbs = |event: Box<dyn FnOnce() + '_>| {
            cores.alone(Sleepers::Ignored, |was_disturbed| {
                event();
                was_disturbed()
            })
        };
        cores.beside_others(|| {
            let nap = cores.lend();
            assert_eq!(cores.beside_others(|| cores.lent()), 1);
            assert!(!disturbs(Box::new(|| drop(nap))));
            let nap = cores.lend();
            assert!(disturbs(Box::new(|| nap.wake())));
        });
        assert!(!disturbs(Box::new(|| cores.lend().wake())));
    }

    #[test]
    fn a_run_that_a_woken_sleeper_crowded_is_repeated_and_lending_pauses() {
        let (cores, mut runs) = (Cores::new(1), 0);
        let crowded_once = || {
            runs += 1;
            let nap = cores.lend();
            match runs {
                1 => cores.beside_others(|| nap.wake()),
                _ => assert_eq!(cores.lent(), 0),
            }
        };
        cores.uncrowded(crowded_once, |()| false);
        assert_eq!(runs, 2);
    }
}
