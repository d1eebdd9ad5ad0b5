//! Ctrl-C. Every file is replaced atomically, so stopping at any moment is safe.

use std::sync::{Mutex, PoisonError};

use super::output::note;
use crate::exec;

const INTERRUPTED: i32 = 130;

type Cleanup = Box<dyn FnOnce() + Send>;

static CLEANUPS: Mutex<Vec<Cleanup>> = Mutex::new(Vec::new());

pub fn install() {
    // Without a handler the signal still ends us, and supervisors still kill what they run.
    let _ = ctrlc::set_handler(|| {
        // Held until the exit, so that `checkpoint` never returns after an interrupt.
        let mut cleanups = CLEANUPS.lock().unwrap_or_else(PoisonError::into_inner);
        cleanups.drain(..).for_each(|cleanup| cleanup());
        exec::shut_down();
        note("interrupted; run the same command again to resume");
        std::process::exit(INTERRUPTED);
    });
}

/// Runs `cleanup` if we are interrupted.
pub fn on_interrupt(cleanup: impl FnOnce() + Send + 'static) {
    CLEANUPS.lock().unwrap_or_else(PoisonError::into_inner).push(Box::new(cleanup));
}

/// Returns only if we have not been interrupted. An interrupt makes runs fail; call this before
/// saving or showing their results.
pub fn checkpoint() {
    drop(CLEANUPS.lock());
}
