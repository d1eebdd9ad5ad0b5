//! Keeps `marks.csv`, the report and the feedback up to date, away from the marker's keystrokes.

use std::sync::mpsc::SyncSender;
use std::sync::{Mutex, mpsc};
use std::thread;
use std::time::{Duration, Instant};

use super::PageState;
use crate::prelude::*;
use crate::report::Edition;
use crate::store::secrets::conceal_afresh;
use crate::threads::lock;

/// How often to look for changes made by others.
const WATCH_INTERVAL: Duration = Duration::from_secs(2);
/// A regrade may hold the folder's lock for minutes, and publishes for itself when it ends.
const PATIENCE_AT_EXIT: Duration = Duration::from_secs(15);

pub struct Publisher {
    state: Arc<PageState>,
    wake: SyncSender<()>,
    /// What was last published. Held throughout publishing.
    published: Mutex<Option<Digest>>,
    trouble: Mutex<Option<String>>,
}

impl Publisher {
    /// Publishes at once, since the last server may have been killed before it could.
    pub fn start(state: Arc<PageState>) -> Arc<Self> {
        let (wake, woken) = mpsc::sync_channel(1);
        let publisher =
            Arc::new(Self { state, wake, published: Mutex::default(), trouble: Mutex::default() });
        let worker = Arc::clone(&publisher);
        thread::spawn(move || {
            loop {
                let started = Instant::now();
                let trouble = worker.publish().err().map(|error| error.to_string());
                *lock(&worker.trouble) = trouble;
                // Resting as long as it worked leaves a large class's marker half the processor.
                thread::sleep(started.elapsed().min(WATCH_INTERVAL));
                let _ = woken.recv_timeout(WATCH_INTERVAL);
            }
        });
        publisher
    }

    pub fn nudge(&self) {
        // A full channel already holds a nudge.
        let _ = self.wake.try_send(());
    }

    /// Why the reports are behind the marks, if they are.
    pub fn trouble(&self) -> Option<String> {
        lock(&self.trouble).clone()
    }

    pub fn finish(self: Arc<Self>) -> Result<()> {
        let (done, outcome) = mpsc::channel();
        thread::spawn(move || done.send(self.publish()));
        (outcome.recv_timeout(PATIENCE_AT_EXIT))
            .unwrap_or_else(|_| Err(Fault::new("the results folder is busy").into()))
    }

    fn publish(&self) -> Result<()> {
        let mut published = lock(&self.published);
        let before = self.state.results()?;
        if *published == Some(before.stamp_with_marks()) {
            return Ok(());
        }
        let _lock = before.folder.lock(|| {})?;
        drop(before);
        // Read again: whoever held the lock may have regraded.
        let results = self.state.results()?;
        let stamp = results.stamp_with_marks();
        let mut record = results.record.clone();
        conceal_afresh(&self.state.config, &results.assignment, &mut record.students);
        let class = results.store.mark(&results.assignment, record)?;
        Edition::of(&class, &results.folder)?.publish()?;
        *published = Some(stamp);
        Ok(())
    }
}
