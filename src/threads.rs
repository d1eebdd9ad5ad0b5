//! Sharing work and data among threads.

use std::collections::HashMap;
use std::hash::Hash;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};
use std::thread;

use itertools::Itertools;

/// None of our locks guards anything that a panic could leave half changed.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Maps `items` in order, on a thread for each of `states`, up to the first result that `ends`
/// the list. Threads may run past that one, but what they find there is dropped.
pub fn map_until<I: Sync, S: Send, O: Send>(
    items: &[I],
    states: impl Iterator<Item = S>,
    each: impl Fn(&mut S, &I) -> O + Sync,
    ends: impl Fn(&O) -> bool + Sync,
) -> Vec<O> {
    let (next, end) = (AtomicUsize::new(0), AtomicUsize::new(items.len()));
    let done = Mutex::new(Vec::new());
    let work = &|mut state: S| {
        let claims = std::iter::repeat_with(|| next.fetch_add(1, Relaxed));
        for index in claims.take_while(|index| *index < end.load(Relaxed)) {
            let result = each(&mut state, &items[index]);
            if ends(&result) {
                end.fetch_min(index + 1, Relaxed);
            }
            lock(&done).push((index, result));
        }
    };
    thread::scope(|scope| {
        states.take(items.len()).for_each(|state| drop(scope.spawn(move || work(state))));
    });
    let done = std::mem::take(&mut *lock(&done)).into_iter().sorted_by_key(|(index, _)| *index);
    done.take(end.into_inner()).map(|(_, result)| result).collect()
}

/// Maps small jobs in order, on a few threads.
pub fn map_each<I: Sync, O: Send>(items: &[I], each: impl Fn(&I) -> O + Sync) -> Vec<O> {
    let cores = thread::available_parallelism().map_or(1, usize::from);
    map_until(items, std::iter::repeat_n((), cores.min(4)), |(), item| each(item), |_| false)
}

/// Does two things side by side.
pub fn both<A, B: Send>(first: impl FnOnce() -> A, second: impl FnOnce() -> B + Send) -> (A, B) {
    thread::scope(|scope| {
        let second = scope.spawn(second);
        (first(), second.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
    })
}

/// Does jobs that write files, a few at a time. The first failure in their order ends the list.
pub fn try_each<I: Sync, O: Send, E: Send>(
    items: &[I],
    each: impl Fn(&I) -> Result<O, E> + Sync,
) -> Result<Vec<O>, E> {
    map_until(items, [(); 4].into_iter(), |(), item| each(item), Result::is_err)
        .into_iter()
        .collect()
}

/// Work that several threads may want, done once.
pub struct Memo<K, V>(Mutex<HashMap<K, Arc<OnceLock<V>>>>);

impl<K: Eq + Hash + Clone, V: Clone> Memo<K, V> {
    pub fn new() -> Self {
        Self(Mutex::default())
    }

    /// Threads that want the same key wait for the first; others carry on.
    pub fn get(&self, key: &K, work: impl FnOnce() -> V) -> V {
        let cell = Arc::clone(lock(&self.0).entry(key.clone()).or_default());
        cell.get_or_init(work).clone()
    }

    pub fn finished(&self) -> Vec<(K, V)> {
        let done = |(key, cell): (&K, &Arc<OnceLock<V>>)| Some((key.clone(), cell.get()?.clone()));
        lock(&self.0).iter().filter_map(done).collect()
    }

    pub fn forget(&self, key: &K) {
        lock(&self.0).remove(key);
    }
}
