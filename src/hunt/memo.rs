//! Work that several threads may want, done once.

use std::collections::HashMap;
use std::hash::Hash;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

pub struct Memo<K, V>(Mutex<HashMap<K, Arc<OnceLock<V>>>>);

impl<K: Eq + Hash + Clone, V: Clone> Memo<K, V> {
    pub fn new() -> Self {
        Self(Mutex::default())
    }

    /// Threads that want the same key wait for the first; others carry on.
    pub fn get(&self, key: &K, work: impl FnOnce() -> V) -> V {
        let cell = Arc::clone(self.cells().entry(key.clone()).or_default());
        cell.get_or_init(work).clone()
    }

    pub fn forget(&self, key: &K) {
        self.cells().remove(key);
    }

    fn cells(&self) -> MutexGuard<'_, HashMap<K, Arc<OnceLock<V>>>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
