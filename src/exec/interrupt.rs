//! Ctrl-C. Every file is replaced atomically, so stopping at any moment is safe.

use std::sync::Mutex;

use super::{client, scratch};
use crate::threads::lock;

type Cleanup = Box<dyn FnOnce() + Send>;
static CLEANUPS: Mutex<Vec<Cleanup>> = Mutex::new(Vec::new());

/// Has an interrupt kill every program and remove the scratch, and then call `exit`. Runs in
/// progress end in a fault, never in a result.
pub fn install(exit: fn() -> !) {
    // Without a handler the signal still ends us, and supervisors still kill what they run.
    let _ = ctrlc::set_handler(move || {
        // Held until the exit, so that `checkpoint` never returns after an interrupt.
        let mut cleanups = lock(&CLEANUPS);
        cleanups.drain(..).for_each(|cleanup| cleanup());
        client::cut_all();
        scratch::remove_all();
        exit()
    });
}

/// Runs `cleanup` if we are interrupted.
pub fn on_interrupt(cleanup: impl FnOnce() + Send + 'static) {
    lock(&CLEANUPS).push(Box::new(cleanup));
}

/// Returns only if we have not been interrupted. An interrupt makes runs fail; call this before
/// saving or showing their results.
pub fn checkpoint() {
    drop(CLEANUPS.lock());
}
