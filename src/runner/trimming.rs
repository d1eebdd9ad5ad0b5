//! Drops what nobody will read of a run, before it is judged, so that a cached run is judged alike.

use crate::prelude::*;

/// How much of each end of standard error is kept, and of an output that will not be judged.
const KEPT_BYTES: usize = 16 << 10;

pub fn trimmed(mut execution: Execution, checks_stderr: bool) -> Execution {
    trim_streams(&mut execution, checks_stderr);
    if !has_exited(&execution) {
        execution.files.values_mut().for_each(|file| file.truncate(KEPT_BYTES));
    }
    execution
}

pub fn trim_streams(execution: &mut Execution, checks_stderr: bool) {
    if !has_exited(execution) {
        execution.stdout.truncate(KEPT_BYTES);
        execution.stdout.shrink_to_fit();
    }
    let length = execution.stderr.len();
    if length > 2 * KEPT_BYTES && !(has_exited(execution) && checks_stderr) {
        execution.stderr.splice(KEPT_BYTES..length - KEPT_BYTES, "\n…\n".bytes());
        execution.stderr.shrink_to_fit();
    }
}

/// Any exit status may be the right one, or become so when a case's files are corrected.
fn has_exited(execution: &Execution) -> bool {
    matches!(execution.ending, Ending::Exited(_))
}
