//! Shares a class among the cores.
//!
//! A thread takes one student at a time, so that one process can serve all of that student's tests.
//! It puts aside a student whose program has used up its time, so that the others finish first.
//! When no student is left it joins those still in progress, down to single tests, so that a slow
//! submission, or a lone `check`, uses every core too. Each sleeping program adds a thread.

use std::cmp::Reverse;
use std::sync::Mutex;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::thread::{self, Thread};
use std::time::{Duration, Instant};

use super::student::{Batch, Event, Work};
use super::{Engine, TestSessions};
use crate::prelude::*;
use crate::threads::lock;

/// How often to look for a core that a sleeping program has left.
const TICK: Duration = Duration::from_millis(20);

/// From the start of the last student until those who have finished are shown, and between showings.
const STRAGGLING: Duration = Duration::from_secs(5);

/// What only a class needs.
pub struct Pacing<'a> {
    /// How long a student's tests took last time. The slowest start first.
    pub earlier_cpu_ms: &'a dyn Fn(&StudentId) -> u64,
    pub show_finished: ShowFinished<'a>,
}

/// Is given those who have finished and those who have not, while the latter hold the run up. It
/// gives the former back as they were, since a copy would double the run's memory.
type ShowFinished<'a> = &'a dyn Fn(Vec<StudentRecord>, Vec<&Identity>) -> Vec<StudentRecord>;

/// A record for each student, in their order.
pub fn grade(
    engine: &Engine,
    batch: &Batch<'_, '_>,
    on_event: &(dyn Fn(Event) + Sync),
) -> Vec<StudentRecord> {
    let pacing = Pacing { earlier_cpu_ms: &|_| 0, show_finished: &|finished, _| finished };
    grade_paced(engine, batch, on_event, &pacing)
}

pub fn grade_paced(
    engine: &Engine,
    batch: &Batch<'_, '_>,
    on_event: &(dyn Fn(Event) + Sync),
    pacing: &Pacing<'_>,
) -> Vec<StudentRecord> {
    let students = batch.students;
    let slowness = |index: &usize| Reverse((pacing.earlier_cpu_ms)(&students[*index].id));
    let steps = batch.suites.iter().map(|suite| suite.problem.steps.len()).sum::<usize>();
    let pool = ClassPool {
        engine,
        batch,
        on_event,
        order: (0..students.len()).sorted_by_cached_key(slowness).collect(),
        places: students.iter().map(|_| StudentPlace::default()).collect(),
        most_threads: engine.most_programs.min(students.len() * steps),
        started: 0.into(),
        threads: 0.into(),
        has_panicked: false.into(),
        manager: thread::current(),
    };
    thread::scope(|scope| pool.manage(scope, pacing));
    let records = pool.places.iter().map(|place| lock(&place.record).take());
    records.map(|record| record.expect("every student is taken by some thread")).collect()
}

struct ClassPool<'s, 'a> {
    engine: &'a Engine,
    batch: &'a Batch<'s, 'a>,
    on_event: &'a (dyn Fn(Event) + Sync),
    /// In which students are started.
    order: Vec<usize>,
    /// By student.
    places: Vec<StudentPlace<'s, 'a>>,
    most_threads: usize,
    started: AtomicUsize,
    threads: AtomicUsize,
    has_panicked: AtomicBool,
    manager: Thread,
}

#[derive(Default)]
struct StudentPlace<'s, 'a> {
    /// Loaded by the first thread to come.
    work: Mutex<Option<Arc<Work<'s, 'a>>>>,
    /// Every test has been taken by some thread.
    is_closed: AtomicBool,
    record: Mutex<Option<StudentRecord>>,
}

/// Counts a thread out, however it ends.
struct Shift<'p, 's, 'a>(&'p ClassPool<'s, 'a>);

impl Drop for Shift<'_, '_, '_> {
    fn drop(&mut self) {
        self.0.has_panicked.fetch_or(thread::panicking(), Relaxed);
        self.0.threads.fetch_sub(1, Relaxed);
        self.0.manager.unpark();
    }
}

impl ClassPool<'_, '_> {
    fn manage<'p>(&'p self, scope: &'p thread::Scope<'p, '_>, pacing: &Pacing<'_>) {
        let (mut shown, mut last_news) = (0, Instant::now());
        let has_work = || self.places.iter().any(|place| !place.is_closed.load(Relaxed));
        while !self.has_panicked.load(Relaxed) && (self.threads.load(Relaxed) > 0 || has_work()) {
            let missing = self.threads_wanted().saturating_sub(self.threads.load(Relaxed));
            for _ in (0..missing).take_while(|_| has_work()) {
                self.threads.fetch_add(1, Relaxed);
                scope.spawn(|| Shift(self).0.serve());
            }
            thread::park_timeout(TICK);
            if self.has_unstarted() {
                last_news = Instant::now();
            } else if last_news.elapsed() > STRAGGLING {
                shown = self.show_finished(shown, pacing);
                last_news = Instant::now();
            }
        }
    }

    fn threads_wanted(&self) -> usize {
        (self.engine.jobs + self.engine.cores.lent()).min(self.most_threads).max(1)
    }

    fn has_unstarted(&self) -> bool {
        self.started.load(Relaxed) < self.order.len()
    }

    /// Gives how many have been shown.
    fn show_finished(&self, shown: usize, pacing: &Pacing<'_>) -> usize {
        let all = self.places.iter().zip(self.batch.students);
        let (finished, running): (Vec<_>, Vec<_>) = all
            .map(|(place, who)| lock(&place.record).take().map(|it| (place, it)).ok_or(who))
            .partition_result();
        let (places, mut records): (Vec<_>, Vec<_>) = finished.into_iter().unzip();
        let count = records.len();
        if count > shown && !running.is_empty() {
            records = self.engine.cores.beside_others(|| (pacing.show_finished)(records, running));
        }
        for (place, record) in places.into_iter().zip(records) {
            *lock(&place.record) = Some(record);
        }
        count
    }

    fn serve(&self) {
        let mut sessions = TestSessions::default();
        let own = std::iter::repeat_with(|| self.started.fetch_add(1, Relaxed));
        let own = own.map_while(|turn| Some((*self.order.get(turn)?, false)));
        for (index, joins) in own.chain(self.order.iter().rev().map(|index| (*index, true))) {
            self.work_on(index, joins, &mut sessions);
            if self.threads.load(Relaxed) > self.threads_wanted() {
                return;
            }
        }
    }

    fn work_on(&self, index: usize, joins: bool, sessions: &mut TestSessions) {
        let place = &self.places[index];
        let work = {
            let mut slot = lock(&place.work);
            if place.is_closed.load(Relaxed) {
                return;
            }
            Arc::clone(
                slot.get_or_insert_with(|| Arc::new(Work::load(self.batch, self.on_event, index))),
            )
        };
        let is_all_taken = work.run(sessions, joins, || self.has_unstarted());
        // No process outlives one student's tests.
        sessions.end_student();
        if is_all_taken {
            place.is_closed.store(true, Relaxed);
            lock(&place.work).take();
            work.check_style(self.engine);
        }
        // The last thread to leave a student writes the record.
        if let Some(work) = Arc::into_inner(work) {
            let record = work.into_record();
            *lock(&place.record) = Some(record);
            (self.on_event)(Event::StudentDone);
        }
    }
}
